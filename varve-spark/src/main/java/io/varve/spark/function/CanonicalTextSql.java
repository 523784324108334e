package io.varve.spark.function;

import io.varve.Column;
import io.varve.Type;
import io.varve.engine.render.CanonicalText;
import io.varve.spark.syntax.Sql;
import java.util.List;

/** Spark's functions for the {@link CanonicalText}. */
final class CanonicalTextSql extends CanonicalText {
  @Override
  protected String simple(String value, Type.Simple type) {
    String text = Sql.cast(value, Type.STRING);
    return switch (type) {
      case STRING -> value;
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, VOID -> text;
      case DATE -> date(value, text);
      case FLOAT, DOUBLE -> JavaFunctions.BITS + "(" + Sql.cast(value, Type.DOUBLE) + ")";
      case BINARY -> "lower(hex(" + value + "))";
      case TIMESTAMP, TIMESTAMP_NTZ ->
          "CAST(unix_micros(" + Sql.cast(value, Type.TIMESTAMP) + ") AS STRING)";
    };
  }

  /** A year after 9999 has no sign, and one before 1 counts back from there. */
  private static String date(String value, String text) {
    return ("CASE WHEN %1$s IS NULL OR year(%1$s) >= 1 THEN trim(LEADING '+' FROM %2$s)"
            + " ELSE concat(format_string('%%04d', 1 - year(%1$s)), right(%2$s, 6), ' (BC)') END")
        .formatted(value, text);
  }

  @Override
  protected String decimal(String value, Type.Decimal type) {
    String text = Sql.cast(value, Type.STRING);
    return type.scale() == 0
        ? text
        : "trim(TRAILING '.' FROM trim(TRAILING '0' FROM " + text + "))";
  }

  @Override
  protected String literal(String text) {
    return Sql.text(text);
  }

  @Override
  protected String field(String struct, Column field) {
    return Sql.field(struct, field);
  }

  @Override
  protected String length(String text) {
    return "CAST(octet_length(" + text + ") AS STRING)";
  }

  @Override
  protected String concat(List<String> texts) {
    return "concat_ws('', " + String.join(", ", texts) + ")";
  }

  @Override
  protected String joinEach(String array, String element, String text, boolean sorted) {
    String texts = "transform(%s, %s -> %s)".formatted(array, element, text);
    return "array_join(" + (sorted ? "sort_array(" + texts + ")" : texts) + ", '')";
  }
}
