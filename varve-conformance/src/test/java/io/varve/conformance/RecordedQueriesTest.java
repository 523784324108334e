package io.varve.conformance;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.plan.Plan;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Lexer;
import io.varve.sql.parse.Script;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.Query;
import io.varve.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.junit.jupiter.api.Test;

/**
 * Compiles the queries of Spark's own SQL tests. Each one that Spark parses must give a plan, or be
 * refused with a reason and a position. No query is run.
 */
class RecordedQueriesTest {
  private static final Pattern VIEW =
      Pattern.compile(
          "(?is)create\\s+(?:or replace\\s+)?(?:temp\\w*\\s+)?(?:view|table)\\s+(\\w+)\\s*(\\([\\w\\s,]*\\))?\\s*(?:using \\w+\\s+)?as\\s+(.*)");
  private static final Pattern TABLE =
      Pattern.compile("(?is)create\\s+table\\s+(\\w+)\\s*\\((.*)\\)\\s*using.*");
  private static final Pattern BARE_ERROR =
      Pattern.compile("syntax error|ends too early|never closed|: expected ");

  private enum Outcome {
    COMPILED,
    UNSUPPORTED,
    /** The tests' tables that come from files, or that have a type which Varve lacks. */
    TABLE_MISSING,
    /** For a name or a type that does not fit. Many of the queries are meant to fail. */
    REFUSED,
    NOT_PARSED_BY_SPARK
  }

  private final Map<String, List<Column>> columns = new HashMap<>();
  private final Tables tables =
      new Tables() {
        @Override
        public Optional<Plan.Source> find(String name, OptionalLong version) {
          return Optional.ofNullable(columns.get(name.toLowerCase(Locale.ROOT)))
              .map(found -> new Plan.Source(name, version, found));
        }

        @Override
        public List<String> names() {
          return List.of();
        }
      };

  @Test
  void eachIsCompiledOrRefusedByName() {
    Map<Outcome, Integer> counts = new EnumMap<>(Outcome.class);
    List<String> faults = new ArrayList<>();
    for (RecordedFile file : RecordedFile.all()) {
      columns.clear();
      for (RecordedFile.Entry entry : file.entries()) {
        try {
          if (entry.isQuery()) {
            counts.merge(
                entry.output().split("\n", 2)[0].endsWith("ParseException")
                    ? Outcome.NOT_PARSED_BY_SPARK
                    : outcome(entry.sql()),
                1,
                Integer::sum);
          } else {
            define(entry.sql());
          }
        } catch (RuntimeException e) {
          faults.add(file.name() + ": " + entry.sql() + "\n" + e);
        }
      }
    }
    System.out.println("Spark's recorded queries: " + counts);
    assertThat(faults).isEmpty();
    assertThat(counts.get(Outcome.COMPILED)).isGreaterThan(6000);
  }

  /** Throws what is no proper refusal. */
  private Outcome outcome(String sql) {
    try {
      Script.forEach(
          sql,
          name -> name,
          statement -> {
            Query query =
                statement instanceof Statement.Insert insert
                    ? insert.query()
                    : ((Statement.QueryStatement) statement).query();
            QueryCompiler.compile(query, tables);
          });
      return Outcome.COMPILED;
    } catch (VarveException e) {
      String fact = e.problems().get(0).fact();
      if (BARE_ERROR.matcher(fact).find() && !parsesInSpark(sql)) {
        return Outcome.NOT_PARSED_BY_SPARK;
      } else if (BARE_ERROR.matcher(fact).find() || !fact.startsWith("line ")) {
        throw e;
      } else if (fact.contains("there is no table ")) {
        return Outcome.TABLE_MISSING;
      }
      return fact.contains("supported") || fact.contains("there is no type")
          ? Outcome.UNSUPPORTED
          : Outcome.REFUSED;
    }
  }

  /** Some results were recorded under other settings than the defaults. */
  private static boolean parsesInSpark(String sql) {
    try {
      new SparkSqlParser().parsePlan(sql);
      return true;
    } catch (Exception e) {
      assertThat(e).isInstanceOf(ParseException.class);
      return false;
    }
  }

  /** Notes the columns of the table or the view that a statement makes, if Varve can have it. */
  private void define(String sql) {
    Matcher view = VIEW.matcher(sql);
    Matcher table = TABLE.matcher(sql);
    try {
      if (view.matches()) {
        String query =
            "SELECT * FROM (" + view.group(3) + "\n) v" + requireNonNullElse(view.group(2), "");
        columns.put(
            forget(view.group(1)), QueryCompiler.compile(Lexer.tokens(query), tables).columns());
      } else if (table.matches()) {
        columns.put(
            forget(table.group(1)),
            ((Type.Struct) Type.parse("STRUCT<" + table.group(2) + ">")).fields());
      }
    } catch (VarveException unsupported) {
      // The queries that read it count as missing a table.
    }
  }

  private String forget(String name) {
    String key = name.toLowerCase(Locale.ROOT);
    columns.remove(key);
    return key;
  }
}
