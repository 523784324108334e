package io.varve.conformance;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The tables that Spark's tests find in place. */
final class RecordedTables {
  private static final String TENK =
      "unique1 INT, unique2 INT, two INT, four INT, ten INT, twenty INT, hundred INT, thousand INT, twothousand INT, fivethous INT, tenthous INT, odd INT, even INT, stringu1 STRING, stringu2 STRING, string4 STRING";
  private static final Map<String, String> QUERIES =
      Map.of(
          "testdata",
          "SELECT CAST(id AS INT) AS key, CAST(id AS STRING) AS value FROM range(1, 101)",
          "arraydata",
          "SELECT * FROM VALUES (array(1, 2, 3), array(array(1, 2, 3))), (array(2, 3, 4), array(array(2, 3, 4))) t(arraycol, nestedarraycol)",
          "mapdata",
          "SELECT map_from_arrays(sequence(1, n), transform(sequence(1, n), i -> chr(96 + i) || (6 - n))) AS mapcol FROM VALUES 5, 4, 3, 2, 1 t(n)",
          "aggtest",
          fromFile("agg", "a INT, b FLOAT"),
          "onek",
          fromFile("onek", TENK),
          "tenk1",
          fromFile("tenk", TENK));

  private RecordedTables() {}

  /** The statements that make those which a file names. */
  static List<String> statementsFor(RecordedFile file) {
    return QUERIES.entrySet().stream()
        .filter(
            table ->
                file.entries().stream()
                    .anyMatch(
                        entry -> entry.sql().toLowerCase(Locale.ROOT).contains(table.getKey())))
        .map(table -> "CREATE TABLE " + table.getKey() + " USING parquet AS " + table.getValue())
        .toList();
  }

  private static String fromFile(String name, String schema) {
    List<Column> columns = ((Type.Struct) Type.parse("STRUCT<" + schema + ">")).fields();
    return IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    "CAST(cells[%d] AS %s) AS %s"
                        .formatted(i, columns.get(i).type(), columns.get(i).name()))
            .collect(joining(", ", "SELECT ", ""))
        + " FROM (SELECT split(line, '\t') AS cells FROM explode(split('"
        + RecordedFile.text("test-data/postgresql/" + name + ".data").strip()
        + "', '\n')) t(line))";
  }
}
