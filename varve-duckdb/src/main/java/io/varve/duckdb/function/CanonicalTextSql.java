package io.varve.duckdb.function;

import io.varve.Column;
import io.varve.Type;
import io.varve.duckdb.syntax.Quoting;
import io.varve.engine.render.CanonicalText;
import java.util.List;

/** DuckDB's functions for the {@link CanonicalText}. */
final class CanonicalTextSql extends CanonicalText {
  @Override
  protected String simple(String value, Type.Simple type) {
    return switch (type) {
      case STRING -> value;
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DATE, VOID -> "CAST(" + value + " AS VARCHAR)";
      case FLOAT, DOUBLE ->
          "CASE WHEN isnan(%1$s) THEN '7ff8000000000000' ELSE lower(hex(CAST(CAST(CAST(%1$s AS DOUBLE) AS BIT) AS BLOB))) END"
              .formatted(value);
      case BINARY -> "lower(hex(" + value + "))";
      case TIMESTAMP, TIMESTAMP_NTZ -> "CAST(epoch_us(" + value + ") AS VARCHAR)";
    };
  }

  @Override
  protected String decimal(String value, Type.Decimal type) {
    // DuckDB leaves out the 0 before the point when all digits are behind it.
    String text = "CAST(" + value + " AS VARCHAR)";
    if (type.scale() == type.precision()) {
      text = "regexp_replace(" + text + ", '^(-?)\\.', '\\10.')";
    }
    return type.scale() == 0 ? text : "rtrim(rtrim(" + text + ", '0'), '.')";
  }

  @Override
  protected String literal(String text) {
    return Quoting.text(text);
  }

  @Override
  protected String field(String struct, Column field) {
    return "struct_extract(" + struct + ", " + Quoting.text(field.name()) + ")";
  }

  @Override
  protected String length(String text) {
    return "strlen(" + text + ")";
  }

  @Override
  protected String concat(List<String> texts) {
    return "concat(" + String.join(", ", texts) + ")";
  }

  @Override
  protected String joinEach(String array, String element, String text, boolean sorted) {
    String texts = "list_transform(%s, lambda %s: %s)".formatted(array, element, text);
    return "array_to_string(" + (sorted ? "list_sort(" + texts + ")" : texts) + ", '')";
  }
}
