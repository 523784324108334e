package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Listener;
import io.varve.Location;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Type;
import io.varve.duckdb.DuckDbProvider;
import io.varve.engine.Engine;
import io.varve.engine.Session;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.change.Changes;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import io.varve.zset.ZSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A table that Varve's table layer and Spark take turns on. */
abstract class TableFixture {
  final Engine engine = new DuckDbProvider().start(Settings.defaults());
  final Session session = engine.open();
  DeltaTable table;

  private final Listener listener =
      new Listener() {
        @Override
        public void warning(String message) {
          throw new AssertionError(message);
        }
      };

  @BeforeEach
  void placeTable(@TempDir Path lake) {
    table = DeltaTable.at(Location.of(lake.resolve("my table é")));
  }

  @AfterEach
  void closeEngine() {
    session.close();
    engine.close();
  }

  static List<Column> columns(String spelling) {
    return ((Type.Struct) Type.parse("STRUCT<" + spelling + ">")).fields();
  }

  /** Runs a statement in Spark, with {@code $t} for the table. */
  List<Row> spark(String statement) {
    return Spark.sql(statement.replace("$t", Spark.table(table.folder().toPath())));
  }

  TableVersion latest() {
    return table.latest().orElseThrow();
  }

  void create(List<Column> columns, Map<String, String> properties) {
    try (Transaction transaction = Transaction.create(table, columns, listener)) {
      properties.forEach(transaction::setProperty);
      transaction.commit("CREATE TABLE");
    }
  }

  void commit(Consumer<Transaction> work) {
    try (Transaction transaction = Transaction.on(latest(), listener)) {
      work.accept(transaction);
      transaction.commit("WRITE");
    }
  }

  void change(List<Row> added, List<Row> removed) {
    commit(
        transaction -> {
          List<Column> columns = transaction.columns();
          transaction.apply(
              session, bag(columns, added).minus(bag(columns, removed)), Layout.plain());
        });
  }

  private static Weighted bag(List<Column> columns, List<Row> rows) {
    List<List<Expr.Literal>> literals = new ArrayList<>();
    for (Row row : rows) {
      literals.add(
          IntStream.range(0, columns.size())
              .mapToObj(i -> new Expr.Literal(row.get(i), columns.get(i).type()))
              .toList());
    }
    return Weighted.of(new Plan.Values(columns, literals));
  }

  ZSet<Row> rows(Plan plan) {
    return ZSet.fromBag(session.query(plan).toList());
  }

  ZSet<Row> sum(Changes changes) {
    assertThat(changes).isInstanceOf(Changes.Available.class);
    List<Column> columns = ((Changes.Available) changes).rows().columns();
    ZSet<Row> sum = ZSet.fromBag(List.<Row>of());
    for (Row row : session.query(((Changes.Available) changes).rows().plan()).toList()) {
      sum =
          sum.plus(
              ZSet.of(
                  Row.of(columns, row.values().subList(0, columns.size()).toArray()),
                  (Long) row.get(columns.size())));
    }
    return sum;
  }

  void assertBothRead(List<Row> expected) {
    assertThat(rows(latest().scan())).as("Varve").isEqualTo(ZSet.fromBag(expected));
    assertThat(Spark.read(table.folder().toPath())).as("Spark").isEqualTo(ZSet.fromBag(expected));
  }
}
