package io.varve.duckdb.function;

import static java.util.stream.Collectors.joining;

import io.varve.duckdb.callback.Callback;
import io.varve.duckdb.syntax.Quoting;
import io.varve.duckdb.syntax.Sql;
import io.varve.function.value.TimePattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes and reads times by a pattern: in DuckDB where that is sure to agree, else in Java. */
record TimePatternSql(String pattern) {
  /** A field as strftime names it, and the digits that both read alike, if it is read. */
  private record Field(String code, String digits) {}

  private static final Map<String, Field> FIELDS =
      Map.ofEntries(
          Map.entry("yyyy", new Field("%Y", "[1-9]\\d{3}")),
          Map.entry("MM", new Field("%m", "(0[1-9]|1[0-2])")),
          Map.entry("dd", new Field("%d", "[0-3]\\d")),
          Map.entry("HH", new Field("%H", "([01]\\d|2[0-3])")),
          Map.entry("mm", new Field("%M", "[0-5]\\d")),
          Map.entry("ss", new Field("%S", "[0-5]\\d")),
          Map.entry("SSS", new Field("%g", "")),
          Map.entry("SSSSSS", new Field("%f", "")),
          Map.entry("MMM", new Field("%b", "")),
          Map.entry("MMMM", new Field("%B", "")),
          Map.entry("EEE", new Field("%a", "")),
          Map.entry("EEEE", new Field("%A", "")),
          Map.entry("'T'", new Field("T", "T")));

  String format(String time) {
    String java = Callback.FORMAT_TIME.sql("epoch_us($0)", "$1");
    String template =
        fields()
            .map(
                fields ->
                    "CASE WHEN year($0) BETWEEN 1000 AND 9999 THEN strftime($0, "
                        + codes(fields)
                        + ") ELSE "
                        + java
                        + " END")
            .orElse(java);
    return Sql.fill(template, time, Quoting.text(pattern));
  }

  /** NULL for text that does not fit. */
  String parse(String text) {
    String java = "make_timestamp(CAST(" + Callback.PARSE_TIME.sql("$0", "$1") + " AS BIGINT))";
    String template =
        fields()
            .filter(this::isReadable)
            .map(
                fields ->
                    "CASE WHEN regexp_full_match($0, '%s') THEN try_strptime($0, %s) ELSE %s END"
                        .formatted(
                            fields.stream().map(Field::digits).collect(joining()),
                            codes(fields),
                            java))
            .orElse(java);
    return Sql.fill(template, text, Quoting.text(pattern));
  }

  /** The two differ on a missing year, and on a field that comes twice. */
  private boolean isReadable(List<Field> fields) {
    List<String> codes =
        fields.stream().map(Field::code).filter(code -> code.startsWith("%")).toList();
    return codes.contains("%Y")
        && Set.copyOf(codes).size() == codes.size()
        && fields.stream().noneMatch(field -> field.digits().isEmpty());
  }

  private static String codes(List<Field> fields) {
    return fields.stream().map(Field::code).collect(joining("", "'", "'"));
  }

  private Optional<List<Field>> fields() {
    List<Field> fields = new ArrayList<>();
    for (String part : TimePattern.of(pattern).parts()) {
      Field field =
          part.matches("[-/:., _]") ? new Field(part, "[" + part + "]") : FIELDS.get(part);
      if (field == null) {
        return Optional.empty();
      }
      fields.add(field);
    }
    return fields.isEmpty() ? Optional.empty() : Optional.of(fields);
  }
}
