package io.varve.cli;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Explanation;
import io.varve.Lake;
import io.varve.Row;
import io.varve.Type;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Print the steps of the next refresh, with their SQL. Writes nothing.",
    footer = {"%nExample:", "  varve explain branch_totals"})
@SuppressWarnings("NullAway.Init")
final class ExplainVerb implements Verb {
  private static final List<Column> COLUMNS =
      Stream.of("name", "strategy", "reason", "sql")
          .map(name -> new Column(name, Type.STRING))
          .toList();

  @Parameters(paramLabel = "NAME", description = "The view or history.")
  private String name;

  @Override
  public int run(Lake lake, Output output) throws IOException {
    Explanation explanation = lake.explain(name);
    String strategy = explanation.strategy().name().toLowerCase(Locale.ROOT);
    String sql =
        Stream.concat(
                explanation.sql().stream(), explanation.stages().stream().map(ExplainVerb::text))
            .map(ExplainVerb::terminated)
            .collect(joining("\n\n"));
    if (output.isForPeople()) {
      output.line(
          explanation.name()
              + "  "
              + strategy
              + "  "
              + explanation.reason()
              + (sql.isEmpty() ? "" : "\n\n" + sql));
    } else {
      output.rows(
          COLUMNS,
          List.of(Row.of(COLUMNS, explanation.name(), strategy, explanation.reason(), sql)));
    }
    return 0;
  }

  /** Ends a statement with a semicolon, unless the text ends in one already, or in a comment. */
  private static String terminated(String text) {
    return text.endsWith(";") || text.startsWith("--", text.lastIndexOf('\n') + 1)
        ? text
        : text + ";";
  }

  private static String text(Explanation.Stage stage) {
    return String.format(
        Locale.ROOT,
        "-- %s: %,d %s in the last run%n%s",
        stage.name(),
        stage.rows(),
        stage.rows() == 1 ? "row" : "rows",
        stage.sql());
  }
}
