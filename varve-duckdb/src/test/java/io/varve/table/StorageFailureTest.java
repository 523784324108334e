package io.varve.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Location;
import io.varve.VarveException;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.storage.LocalDisk;
import io.varve.storage.Storage;
import io.varve.table.format.TableProperties;
import io.varve.table.log.State;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StorageFailureTest extends TableFixture {
  /** Notes each write, and fails one of them after it has taken effect. */
  private static final class Failing extends LocalDisk {
    final List<String> writes = new ArrayList<>();
    final Map<Path, Path> linked = new HashMap<>();
    private final int failAt;

    Failing(int failAt) {
      this.failAt = failAt;
    }

    @Override
    protected void create(Path file, Content content) throws IOException {
      super.create(file, content);
      wrote("create", file);
    }

    @Override
    protected void link(Path draft, Path file) throws IOException {
      super.link(draft, file);
      linked.put(file, draft);
      wrote("link", file);
    }

    @Override
    protected void force(Path path) throws IOException {
      super.force(path);
      wrote("force", path);
    }

    @Override
    public void putIfAbsent(Location file, byte[] content, Guard guard) throws IOException {
      wrote("put", file.toPath());
      super.putIfAbsent(file, content, guard);
    }

    private void wrote(String verb, Path path) throws IOException {
      writes.add(verb + " " + path);
      if (writes.size() == failAt) {
        throw new IOException("No space left on device");
      }
    }
  }

  private void prepare(String name) {
    table = DeltaTable.at(Location.of(lake.resolve(name)));
    create(ID, TableProperties.DELETION_VECTORS + "=true", "delta.checkpointInterval=2");
    apply(ids(0, 10));
  }

  private void update(Storage storage) {
    TableVersion base = new DeltaTable(table.folder(), storage).latest().orElseThrow();
    try (Transaction transaction = Transaction.on(base, listener)) {
      Weighted change = weighted(ID, ids(1, 11).minus(ids(0, 10)));
      transaction.apply(session, change, Layout.plain());
      transaction.setState(
          new State("new", transaction.writeState(session, change.positivePart()).paths()));
      transaction.commit("WRITE");
    }
  }

  @Test
  void everythingNamedIsOnDiskBeforeTheEntry() throws IOException {
    prepare("t");
    Set<Path> old = contents(table.folder().toPath());
    Failing storage = new Failing(0);
    update(storage);

    List<Path> added =
        contents(table.folder().toPath()).stream()
            .filter(file -> !old.contains(file) && !file.startsWith("_delta_log"))
            .map(table.folder().toPath()::resolve)
            .toList();
    int put = storage.writes.indexOf("put " + table.log().entry(2));
    List<String> before = storage.writes.subList(0, put);
    assertThat(added).hasSize(4);
    for (Path file : added) {
      // A link and its draft are one file, so either may be forced.
      assertThat(before).containsAnyOf("force " + file, "force " + storage.linked.get(file));
      assertThat(before).containsSubsequence("link " + file, "force " + file.getParent());
    }
    assertThat(storage.writes.get(put + 4)).isEqualTo("force " + table.log().folder().toPath());
  }

  @Test
  void failureAtAnyWriteCommitsAllOrNothingAndSaysWhich() throws IOException {
    prepare("counted");
    Failing counted = new Failing(0);
    update(counted);

    Set<Long> outcomes = new HashSet<>();
    for (int write = 1; write <= counted.writes.size(); write++) {
      prepare("t" + write);
      Set<Path> before = contents(table.folder().toPath());
      warnings.clear();
      try {
        update(new Failing(write));
        assertThat(rows()).isEqualTo(ids(1, 11));
        assertThat(rows(Plan.Scan.of(latest().state().files(), ID))).isEqualTo(ids(10, 11));
        assertThat(warnings).singleElement().asString().contains("is committed, but");
      } catch (VarveException e) {
        assertThat(e.kind()).isEqualTo(VarveException.Kind.RETRY);
        assertThat(contents(table.folder().toPath())).isEqualTo(before);
      }
      outcomes.add(latest().version());
    }
    assertThat(outcomes).containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void unknownOutcomeKeepsTheFiles() throws IOException {
    prepare("t");
    Path hidden = lake.resolve("entry");
    Storage unreadable =
        new LocalDisk() {
          @Override
          public void putIfAbsent(Location file, byte[] content, Guard guard) throws IOException {
            if (!file.equals(table.log().entry(2))) {
              super.putIfAbsent(file, content, guard);
              return;
            }
            Files.write(hidden, content);
            Files.createDirectory(file.toPath());
            throw new IOException("Connection timed out");
          }
        };
    assertRefused(
        () -> update(unreadable), VarveException.Kind.RETRY, "cannot tell whether version 2");

    Files.move(hidden, table.log().entry(2).toPath(), StandardCopyOption.REPLACE_EXISTING);
    assertThat(rows()).isEqualTo(ids(1, 11));
  }
}
