package io.varve.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.VarveException;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.storage.LocalDisk;
import io.varve.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StorageFailureTest extends TableFixture {
  /** Notes each write, and fails one of them after it has taken effect. */
  private static final class Failing extends LocalDisk {
    final List<String> writes = new ArrayList<>();
    private final int failAt;

    Failing(int failAt) {
      this.failAt = failAt;
    }

    @Override
    public void create(Path file, byte[] content) throws IOException {
      super.create(file, content);
      wrote("create", file);
    }

    @Override
    public void move(Path from, Path to) throws IOException {
      super.move(from, to);
      wrote("move", to);
    }

    @Override
    public void force(Path path) throws IOException {
      super.force(path);
      wrote("force", path);
    }

    @Override
    public void putIfAbsent(Path file, byte[] content, Guard guard) throws IOException {
      wrote("put", file);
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
    table = DeltaTable.at(lake.resolve(name));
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
    Set<Path> old = contents(table.folder());
    Failing storage = new Failing(0);
    update(storage);

    List<String> expected =
        contents(table.folder()).stream()
            .filter(file -> !old.contains(file) && !file.startsWith("_delta_log"))
            .map(file -> "force " + table.folder().resolve(file))
            .toList();
    int put = storage.writes.indexOf("put " + table.log().entry(2));
    assertThat(expected).hasSize(4);
    assertThat(storage.writes.subList(0, put))
        .containsAll(expected)
        .endsWith("force " + table.folder(), "force " + table.stateFolder());
    assertThat(storage.writes.get(put + 3)).isEqualTo("force " + table.log().folder());
  }

  @Test
  void failureAtAnyWriteCommitsAllOrNothingAndSaysWhich() throws IOException {
    prepare("counted");
    Failing counted = new Failing(0);
    update(counted);

    Set<Long> outcomes = new HashSet<>();
    for (int write = 1; write <= counted.writes.size(); write++) {
      prepare("t" + write);
      Set<Path> before = contents(table.folder());
      warnings.clear();
      try {
        update(new Failing(write));
        assertThat(rows()).isEqualTo(ids(1, 11));
        assertThat(rows(Plan.Scan.of(latest().state().files(), ID))).isEqualTo(ids(10, 11));
        assertThat(warnings).singleElement().asString().contains("is committed, but");
      } catch (VarveException e) {
        assertThat(e.kind()).isEqualTo(VarveException.Kind.RETRY);
        assertThat(contents(table.folder())).isEqualTo(before);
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
          public void putIfAbsent(Path file, byte[] content, Guard guard) throws IOException {
            create(hidden, content);
            Files.createDirectory(file);
            throw new IOException("Connection timed out");
          }
        };
    assertRefused(
        () -> update(unreadable), VarveException.Kind.RETRY, "cannot tell whether version 2");

    Files.move(hidden, table.log().entry(2), StandardCopyOption.REPLACE_EXISTING);
    assertThat(rows()).isEqualTo(ids(1, 11));
  }
}
