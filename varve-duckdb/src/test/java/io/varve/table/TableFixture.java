package io.varve.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Column;
import io.varve.Listener;
import io.varve.Location;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.engine.run.LazyEngine;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.table.write.Layout;
import io.varve.table.write.RowCounts;
import io.varve.table.write.Transaction;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A table to test on, an engine, and short ways to say what the tests do. */
abstract class TableFixture {
  static final List<Column> ID = columns("id BIGINT");
  private static LazyEngine engine;

  final Session session = engine.start().session();
  final List<String> notes = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  final Listener listener =
      new Listener() {
        @Override
        public void note(String message) {
          notes.add(message);
        }

        @Override
        public void warning(String message) {
          warnings.add(message);
        }
      };

  @TempDir Path lake;
  DeltaTable table;

  @BeforeAll
  static void startEngine() {
    engine = new LazyEngine(Settings.defaults());
  }

  @BeforeEach
  void placeTable() {
    table = DeltaTable.at(Location.of(lake.resolve("t")));
  }

  @AfterEach
  void closeSession() {
    session.close();
  }

  @AfterAll
  static void closeEngine() {
    engine.close();
  }

  static List<Column> columns(String spelling) {
    return ((Type.Struct) Type.parse("STRUCT<" + spelling + ">")).fields();
  }

  /** The ids in {@code [from, to)}. */
  static ZSet<Row> ids(long from, long to) {
    return ZSet.fromBag(LongStream.range(from, to).mapToObj(id -> Row.of(ID, id)).toList());
  }

  Weighted weighted(List<Column> columns, ZSet<Row> change) {
    List<Column> all = new ArrayList<>(columns);
    all.add(new Column(Weighted.WEIGHT, Type.BIGINT));
    return new Weighted(
        session.load(
            all,
            sink ->
                change
                    .weights()
                    .forEach(
                        (row, weight) -> {
                          Object[] values = Arrays.copyOf(row.values().toArray(), all.size());
                          values[columns.size()] = weight;
                          sink.add(values);
                        })));
  }

  TableVersion latest() {
    return table.latest().orElseThrow();
  }

  Transaction begin() {
    return Transaction.on(latest(), listener);
  }

  /** Makes an empty table. Each property is {@code key=value}. */
  void create(List<Column> columns, String... properties) {
    try (Transaction transaction = Transaction.create(table, columns, listener)) {
      for (String property : properties) {
        String[] parts = property.split("=", 2);
        transaction.setProperty(parts[0], parts[1]);
      }
      transaction.commit("CREATE TABLE");
    }
  }

  void commit(Consumer<Transaction> work) {
    try (Transaction transaction = begin()) {
      work.accept(transaction);
      transaction.commit("WRITE");
    }
  }

  long optimize() {
    try (Transaction transaction = begin()) {
      long replaced = transaction.optimize(session, Layout.plain());
      transaction.commit("OPTIMIZE");
      return replaced;
    }
  }

  RowCounts apply(ZSet<Row> change) {
    return apply(change, Layout.plain());
  }

  RowCounts apply(ZSet<Row> change, Layout layout) {
    try (Transaction transaction = begin()) {
      RowCounts applied =
          transaction.apply(session, weighted(transaction.columns(), change), layout);
      transaction.commit("WRITE");
      return applied;
    }
  }

  ZSet<Row> rows(Plan plan) {
    return ZSet.fromBag(session.query(plan).toList());
  }

  ZSet<Row> rows() {
    return rows(latest().scan());
  }

  /** Commits as another tool: the last entry's protocol and metadata, edited as text. */
  void commitEdited(UnaryOperator<String> edit) throws IOException {
    long version = latest().version();
    List<String> lines =
        Files.readAllLines(table.log().entry(version).toPath()).stream()
            .filter(line -> line.startsWith("{\"protocol") || line.startsWith("{\"metaData"))
            .toList();
    Files.writeString(
        table.log().entry(version + 1).toPath(), edit.apply(String.join("\n", lines)) + "\n");
  }

  static Set<Path> contents(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).map(folder::relativize).collect(Collectors.toSet());
    }
  }

  static void assertRefused(Runnable action, VarveException.Kind kind, String... facts) {
    assertThatThrownBy(action::run)
        .hasMessageContainingAll(facts)
        .isInstanceOfSatisfying(VarveException.class, e -> assertThat(e.kind()).isEqualTo(kind));
  }
}
