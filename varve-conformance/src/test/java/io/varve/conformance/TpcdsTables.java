package io.varve.conformance;

import static java.util.stream.Collectors.joining;

import io.trino.tpcds.Results;
import io.trino.tpcds.Table;
import io.varve.Column;
import io.varve.Lake;
import io.varve.Row;
import io.varve.Type;
import io.varve.function.value.TextValues;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The tables of TPC-DS, with the first rows that its generator makes. */
final class TpcdsTables {
  private static final int DEMOGRAPHICS = 8000;

  private TpcdsTables() {}

  static List<Table> all() {
    return Table.getBaseTables().stream().filter(table -> table != Table.DBGEN_VERSION).toList();
  }

  static void create(Lake lake) {
    all()
        .forEach(
            table ->
                lake.sql(
                    columns(table).stream()
                        .map(column -> column.name() + " " + column.type())
                        .collect(joining(", ", "CREATE TABLE " + table.getName() + " (", ")"))));
  }

  /**
   * The calendar and the clock are whole. The demographics are cut short, and their keys follow.
   */
  static List<Row> rows(Table table, int most) {
    List<Column> columns = columns(table);
    int limit =
        table == Table.CUSTOMER_DEMOGRAPHICS
            ? DEMOGRAPHICS
            : table == Table.DATE_DIM || table == Table.TIME_DIM ? Integer.MAX_VALUE : most;
    return StreamSupport.stream(
            Results.constructResults(
                    table,
                    io.trino.tpcds.Session.getDefaultSession().withScale(0.01).withTable(table))
                .spliterator(),
            false)
        .limit(limit)
        .map(
            texts ->
                Row.of(
                    columns,
                    IntStream.range(0, columns.size())
                        .mapToObj(i -> value(texts.get(0).get(i), columns.get(i)))
                        .toArray()))
        .toList();
  }

  private static Object value(String text, Column column) {
    Object value = text == null ? null : TextValues.read(text, column.type());
    // Some queries divide by a sum of a few amounts.
    if (value instanceof BigDecimal amount && amount.signum() == 0) {
      return new BigDecimal("0.01");
    }
    // Q90 divides by the sales of pages of this size.
    if (value instanceof Integer count && column.name().equals("wp_char_count")) {
      return 5000 + count % 300;
    }
    return value instanceof Long key && column.name().endsWith("cdemo_sk")
        ? (Object) (key % DEMOGRAPHICS + 1)
        : value;
  }

  private static List<Column> columns(Table table) {
    // Spark's queries have an older name for one column.
    return Stream.of(table.getColumns())
        .map(
            column ->
                new Column(
                    column.getName().replace("review_date_sk", "review_date"),
                    switch (column.getType().getBase()) {
                      case IDENTIFIER -> Type.BIGINT;
                      case INTEGER -> Type.INT;
                      case DATE -> Type.DATE;
                      case DECIMAL ->
                          new Type.Decimal(
                              column.getType().getPrecision().orElseThrow(),
                              column.getType().getScale().orElseThrow());
                      case CHAR, VARCHAR, TIME -> Type.STRING;
                    }))
        .toList();
  }
}
