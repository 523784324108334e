package io.varve.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.duckdb.DuckDbProvider;
import io.varve.engine.Engine;
import io.varve.engine.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * sqllogictest through Varve's compiler. It takes every n-th query of its files, by default every
 * 150th; {@code -Dsqllogictest.every=2} takes over 50,000.
 */
class SqlLogicTest {
  private static final int EVERY = Integer.getInteger("sqllogictest.every", 150);
  private static final Pattern TABLE = Pattern.compile("CREATE TABLE (\\w+)");
  private static final List<String> FILES =
      Stream.concat(
              IntStream.rangeClosed(1, 5).mapToObj(i -> "select" + i),
              Stream.of(
                      "random/aggregates",
                      "random/expr",
                      "random/groupby",
                      "random/select",
                      "index/between/10",
                      "index/commute/10",
                      "index/in/10",
                      "index/orderby/10",
                      "index/orderby_nosort/10",
                      "index/random/10")
                  .map(folder -> folder + "/slt_good_0"))
          .toList();

  private enum Outcome {
    PASSED,
    /** Spark's {@code /} is not integer division. With DIV in its place, the answer is right. */
    PASSED_WITH_DIV,
    /** ANSI mode fails on overflow, on division by zero and on {@code +text}. SQLite does not. */
    ANSI_ERROR,
    REFUSED,
    WRONG
  }

  @Test
  void answersRightlyOrNotAtAll(@TempDir Path folder) throws IOException, SQLException {
    Map<Outcome, List<String>> outcomes = new EnumMap<>(Outcome.class);
    Stream.of(Outcome.values()).forEach(outcome -> outcomes.put(outcome, new ArrayList<>()));
    try (Engine engine = new DuckDbProvider().start(Settings.defaults())) {
      for (String file : FILES) {
        LogicScript script = LogicScript.read(file);
        try (Session session = engine.open()) {
          BoundTables tables = load(script, session, folder);
          for (int i = 0; i < script.queries().size(); i += EVERY) {
            LogicScript.Query query = script.queries().get(i);
            StringBuilder report = new StringBuilder(file + ": " + query.sql().replace('\n', ' '));
            outcomes.get(outcome(query, tables, report)).add(report.toString());
          }
        }
      }
    }
    Files.write(
        Path.of("target", "sqllogictest.txt"),
        outcomes.entrySet().stream()
            .filter(entry -> entry.getKey() != Outcome.PASSED)
            .flatMap(
                entry -> entry.getValue().stream().map(report -> entry.getKey() + " " + report))
            .toList());
    outcomes.forEach((outcome, queries) -> System.out.println(outcome + " " + queries.size()));
    int total = outcomes.values().stream().mapToInt(List::size).sum();
    assertThat(outcomes.get(Outcome.WRONG)).isEmpty();
    assertThat(outcomes.get(Outcome.PASSED).size() + outcomes.get(Outcome.PASSED_WITH_DIV).size())
        .isGreaterThan(total * 99 / 100);
  }

  private static Outcome outcome(
      LogicScript.Query query, BoundTables tables, StringBuilder report) {
    try {
      if (query.isAnswered(values(tables, query.sql()))) {
        return Outcome.PASSED;
      }
      boolean divides =
          query.sql().contains("/")
              && query.isAnswered(values(tables, query.sql().replace("/", " DIV ")));
      return divides ? Outcome.PASSED_WITH_DIV : Outcome.WRONG;
    } catch (VarveException e) {
      String fact = e.problems().get(0).fact();
      report.append(" -- ").append(fact);
      if (e.kind() == VarveException.Kind.DATA
          && fact.matches("(?is).*(overflow|by zero|out of range|cannot cast).*")) {
        return Outcome.ANSI_ERROR;
      }
      return e.kind() == VarveException.Kind.USAGE ? Outcome.REFUSED : Outcome.WRONG;
    }
  }

  /** SQLite's REAL is Spark's DOUBLE. */
  private static List<List<Object>> values(BoundTables tables, String sql) {
    return tables.run(sql.replace("AS REAL", "AS DOUBLE")).stream().map(Row::values).toList();
  }

  /** Plain DuckDB runs the statements, since only queries are under test. */
  private static BoundTables load(LogicScript script, Session session, Path folder)
      throws SQLException {
    BoundTables tables = new BoundTables(session, new HashMap<>());
    List<String> names = new ArrayList<>();
    try (Duck duck = new Duck(folder)) {
      for (String statement : script.statements()) {
        TABLE.matcher(statement).results().forEach(table -> names.add(table.group(1)));
        if (!statement.matches("(?s)CREATE (UNIQUE )?INDEX.*")) {
          duck.run(statement.replace(" FLOAT", " DOUBLE").replace(" PRIMARY KEY", ""));
        }
      }
      for (String name : names) {
        List<Column> columns = new ArrayList<>();
        duck.forEach(
            "DESCRIBE " + name,
            row ->
                columns.add(new Column(row.get(0).toString(), Type.parse(row.get(1).toString()))));
        List<Object[]> rows = new ArrayList<>();
        duck.forEach("FROM " + name, row -> rows.add(row.toArray()));
        tables.plans().put(name, session.load(columns, sink -> rows.forEach(sink::add)));
      }
    }
    return tables;
  }
}
