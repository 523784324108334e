package io.varve.table;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.RETRY;
import static io.varve.VarveException.Kind.USAGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Location;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.storage.LocalDisk;
import io.varve.table.change.ForeignWrites;
import io.varve.table.format.TableProperties;
import io.varve.table.log.State;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitTest extends TableFixture {
  private static final String VECTORS = TableProperties.DELETION_VECTORS + "=true";

  @Test
  void loserIsNotRebasedAndLeavesNothing() throws IOException {
    create(ID);
    Transaction loser = begin();
    apply(ids(0, 1));
    Set<Path> won = contents(lake);

    loser.apply(session, weighted(ID, ids(5, 6)), Layout.plain());
    assertRefused(() -> loser.commit("WRITE"), RETRY, "another writer changed t");
    loser.close();
    assertThat(contents(lake)).isEqualTo(won);
  }

  @Test
  void ofRacingCommitsExactlyOneLands() throws Exception {
    create(ID);
    CyclicBarrier together = new CyclicBarrier(3);
    table =
        new DeltaTable(
            table.folder(),
            new LocalDisk() {
              @Override
              protected void link(Path draft, Path file) throws IOException {
                try {
                  if (file.getParent().endsWith("_delta_log")
                      && file.toString().endsWith(".json")) {
                    together.await();
                  }
                } catch (InterruptedException | java.util.concurrent.BrokenBarrierException e) {
                  throw new IOException(e);
                }
                super.link(draft, file);
              }
            });
    ExecutorService threads = Executors.newFixedThreadPool(3);
    for (int round = 1; round <= 30; round++) {
      TableVersion base = latest();
      List<String> winners = new ArrayList<>();
      for (Future<Optional<String>> rival :
          threads.invokeAll(Stream.of("a", "b", "c").map(name -> rival(base, name)).toList())) {
        rival.get().ifPresent(winners::add);
      }
      assertThat(latest().version()).isEqualTo(round);
      assertThat(winners).containsExactly(latest().state().document());
    }
    threads.shutdown();
  }

  private Callable<Optional<String>> rival(TableVersion base, String name) {
    return () -> {
      try (Transaction transaction = Transaction.on(base, listener)) {
        transaction.setState(new State(name, List.of()));
        transaction.commit("WRITE");
        return Optional.of(name);
      } catch (VarveException e) {
        assertThat(e.kind()).isEqualTo(RETRY);
        return Optional.empty();
      }
    };
  }

  @Test
  void staleWriterCannotCommitToARecreatedTable() throws IOException {
    create(ID);
    try (Transaction stale = begin()) {
      Files.move(table.folder().toPath(), lake.resolve("dropped"));
      create(columns("other STRING"));
      assertRefused(() -> stale.commit("WRITE"), RETRY, "another writer");
    }
    assertThat(latest().version()).isZero();
  }

  @Test
  void firstRunThatFailsLeavesNoFolder() {
    try (Transaction transaction = Transaction.create(table, ID, listener)) {
      Plan rows = weighted(ID, ids(0, 3)).positivePart();
      transaction.overwrite(session, rows, Layout.plain());
      transaction.writeState(session, rows);
      Plan failing = rows.project(List.of(Expr.of("x").castTo(Type.BIGINT).as("id")));
      assertRefused(() -> transaction.overwrite(session, failing, Layout.plain()), DATA, "'x'");
    }
    assertThat(table.folder().toPath()).doesNotExist();
    assertThat(table.latest()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a b", "50%", "%20", "a+b", "[x]*", "it's \"q\"", "履歴 é", "a:b#c?d", "k=v"})
  void copyWorksUnderAnyName(String name) throws IOException {
    table = DeltaTable.at(Location.of(lake.resolve(name).resolve(name)));
    create(ID, VECTORS, "delta.checkpointInterval=2");
    apply(ids(0, 9));
    try (Transaction transaction = begin()) {
      transaction.apply(session, weighted(ID, ids(0, 1).negate()), Layout.plain());
      List<Location> kept =
          transaction.writeState(session, weighted(ID, ids(7, 8)).positivePart()).paths();
      transaction.setState(new State("{\"é\": 1}", kept));
      transaction.commit("WRITE");
    }
    assertThat(rows()).isEqualTo(ids(1, 9));

    table =
        DeltaTable.at(
            Location.of(Files.move(table.folder().toPath(), lake.resolve("moved " + name))));
    apply(ids(1, 2).negate());
    assertThat(rows()).isEqualTo(ids(2, 9));
    assertThat(latest().state().document()).isEqualTo("{\"é\": 1}");
    assertThat(rows(Plan.Scan.of(latest().state().files(), ID))).isEqualTo(ids(7, 8));
    assertThat(table.at(1).state()).isEqualTo(State.empty());
    assertThat(warnings).isEmpty();
  }

  @Test
  void missingManifestIsNamed() throws IOException {
    try (Transaction transaction = Transaction.create(table, ID, listener)) {
      transaction.setState(new State("{}", List.of()));
      transaction.commit("WRITE");
    }
    String manifest = latest().properties().get(TableProperties.STATE);
    Files.delete(table.stateFile(manifest).toPath());
    assertRefused(() -> latest().state(), DATA, "the state of t is missing", manifest);
  }

  @Test
  void checkpointAloneHasStatisticsVectorsAndProperties() throws IOException {
    create(ID, VECTORS, "delta.checkpointInterval=3", "owner=me");
    apply(ids(0, 10));
    apply(ids(10, 20));
    apply(ids(0, 2).negate());
    for (int version = 0; version < 3; version++) {
      Files.delete(table.log().entry(version).toPath());
    }

    assertThat(rows()).isEqualTo(ids(2, 20));
    assertThat(latest().properties()).containsEntry("owner", "me");
    Plan.Filter low = (Plan.Filter) latest().scan(new Scope(ID, 0).ref("id").lessThan(Expr.of(5)));
    assertThat(((Plan.Scan) low.input()).files()).hasSize(1);
    assertRefused(() -> table.at(1), USAGE, "has no version 1");
    assertRefused(() -> table.at(4), USAGE, "has no version 4");
    assertRefused(() -> create(ID), RETRY, "another writer");
  }

  @Test
  void checkpointKeepsExpiredEntriesAndDropsHadoopsStaleChecksum() throws IOException {
    create(ID, "delta.checkpointInterval=1");
    apply(ids(0, 1));
    for (Path file : contents(table.log().folder().toPath())) {
      Files.setLastModifiedTime(
          table.log().folder().toPath().resolve(file), FileTime.from(Instant.EPOCH));
    }
    Path checksum =
        Files.createFile(table.log().folder().toPath().resolve("._last_checkpoint.crc"));
    apply(ids(1, 2));

    assertThat(table.log().entry(0).toPath()).exists();
    assertThat(checksum).doesNotExist();
    assertThat(table.log().folder().toPath().resolve("_last_checkpoint"))
        .content(UTF_8)
        .contains("\"version\":2");
  }

  @Test
  void checkpointThatFailsHalfwayIsNotPublished() throws IOException {
    create(ID, "delta.checkpointInterval=3");
    apply(ids(0, 1));
    apply(ids(1, 2));
    byte[] entry = Files.readAllBytes(table.log().entry(1).toPath());
    try (Transaction transaction = begin()) {
      Files.writeString(table.log().entry(1).toPath(), "unreadable for now");
      transaction.commit("WRITE");
    }
    Files.write(table.log().entry(1).toPath(), entry);

    assertThat(warnings).singleElement().asString().contains("its checkpoint failed");
    assertThat(rows()).isEqualTo(ids(0, 2));
    assertThat(contents(table.log().folder().toPath())).hasSize(4);
  }

  @Test
  void openingReadsOnlyTheNewestEntry() throws IOException {
    create(ID, "delta.checkpointInterval=2", "owner=me");
    for (int id = 0; id < 3; id++) {
      apply(ids(id, id + 1));
    }
    Files.writeString(table.log().checkpoint(2).toPath(), "damaged");

    assertThat(latest().properties()).containsEntry("owner", "me");
    assertThat(ForeignWrites.changedRows(latest())).isFalse();
    assertRefused(() -> latest().scan(), DATA, "cannot read the log of t");
  }

  @Test
  void aKindFromALaterReleaseIsNotTakenForAPlainTable() throws IOException {
    create(ID, "varve.kind=view");
    commitEdited(entry -> entry.replace("\"view\"", "\"stream\""));

    assertRefused(this::latest, USAGE, "t is of the kind 'stream'", "upgrade Varve");
  }
}
