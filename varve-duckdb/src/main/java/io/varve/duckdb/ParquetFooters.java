package io.varve.duckdb;

import io.varve.Column;
import io.varve.Type;
import io.varve.engine.ParquetFooter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Describes Parquet files. */
final class ParquetFooters {
  private static final Pattern NANOSECONDS = Pattern.compile("(TIMESTAMP(?:TZ)?)_NS(?=[,)\\[]|$)");

  private ParquetFooters() {}

  /** Takes the file as {@link FileNames#pattern} spells it. */
  static ParquetFooter read(DuckDbSession session, String file) {
    String from = " FROM read_parquet(" + file + ", hive_partitioning = false)";
    List<String> types = session.fetch("DESCRIBE SELECT *" + from, row -> row.getString(2));
    List<Field> fields = fields(session, file);
    List<String> names = fields.stream().map(Field::name).toList();
    List<Column> columns = new ArrayList<>();
    Map<String, String> unsupported = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      String type = types.get(i);
      if (fields.get(i).digits() > Type.Decimal.MAX_PRECISION) {
        // DuckDB would round it to a DOUBLE.
        unsupported.put(name, "a decimal of " + fields.get(i).digits() + " digits");
      } else if (NANOSECONDS.matcher(type).find()
          && count(session, from + " WHERE " + losesDigits("#" + (i + 1), type)) > 0) {
        unsupported.put(name, "a timestamp finer than a microsecond");
      } else if (!type.equals("\"NULL\"")) {
        DuckDbTypes.parse(type)
            .ifPresentOrElse(
                parsed -> columns.add(new Column(name, parsed)), () -> unsupported.put(name, type));
      }
    }
    return new ParquetFooter(count(session, from), names, columns, unsupported);
  }

  /** Whether a value has, at any depth, a time that microseconds do not hold. */
  private static String losesDigits(String value, String type) {
    return "%1$s IS DISTINCT FROM CAST(CAST(%1$s AS %2$s) AS %3$s)"
        .formatted(value, NANOSECONDS.matcher(type).replaceAll("$1"), type);
  }

  /** An element of Parquet's schema tree. {@code digits} is the widest decimal's in or below it. */
  private record Field(String name, int children, int digits) {}

  /** The columns as stored. DESCRIBE makes up a name for the second of id and ID. */
  private static List<Field> fields(DuckDbSession session, String file) {
    Iterator<Field> tree =
        session
            .fetch(
                "SELECT name, num_children, precision FROM parquet_schema("
                    + file
                    + ") ORDER BY column_id",
                row -> new Field(row.getString(1), row.getInt(2), row.getInt(3)))
            .iterator();
    return children(tree.next(), tree);
  }

  private static List<Field> children(Field parent, Iterator<Field> tree) {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < parent.children(); i++) {
      Field field = tree.next();
      int digits =
          children(field, tree).stream().mapToInt(Field::digits).reduce(field.digits(), Math::max);
      fields.add(new Field(field.name(), field.children(), digits));
    }
    return fields;
  }

  private static long count(DuckDbSession session, String from) {
    return session.fetch("SELECT count(*)" + from, row -> row.getLong(1)).get(0);
  }
}
