package io.varve.cli;

import io.varve.Column;
import io.varve.History;
import io.varve.Lake;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Time;
import io.varve.Type;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "show",
    description = "Print a history's rows: all, those valid at a time, or one key's.",
    footer = {
      "%nExamples:",
      "  varve show loans --key 1001",
      "  varve show loans --as-of 2026-03-31 --format csv"
    })
@SuppressWarnings("NullAway.Init")
final class ShowVerb implements Verb {
  private static final int HASH_DIGITS_SHOWN = 8;

  @Parameters(paramLabel = "NAME", description = "The history.")
  private String name;

  @Option(
      names = "--as-of",
      paramLabel = "TIME",
      description = "Only the versions valid at this time.")
  private Optional<Time> asOf = Optional.empty();

  @Option(
      names = "--key",
      paramLabel = "VALUES",
      description = "Only this key: a value for each of its columns, as a line of CSV.")
  private Optional<String> key = Optional.empty();

  @Override
  public int run(Lake lake, Output output) throws IOException {
    History all = lake.history(name);
    History history =
        key.map(text -> all.forKey(all.key().size() == 1 ? List.of(text) : Csv.fields(text)))
            .orElse(all);
    try (Rows rows = asOf.map(history::asOf).orElseGet(history::versions)) {
      Iterable<Row> shortened =
          () ->
              StreamSupport.stream(rows.spliterator(), false)
                  .map(ShowVerb::withShortHash)
                  .iterator();
      output.rows(rows.columns(), output.isForPeople() ? shortened : rows);
    }
    return 0;
  }

  private static Row withShortHash(Row row) {
    @Nullable Object[] values = row.values().toArray();
    int hash = row.columns().indexOf(new Column("hashdiff", Type.STRING));
    if (hash >= 0 && values[hash] instanceof String digits && digits.length() > HASH_DIGITS_SHOWN) {
      values[hash] = digits.substring(0, HASH_DIGITS_SHOWN) + "…";
    }
    return Row.of(row.columns(), values);
  }
}
