package io.varve.duckdb.function;

import io.varve.Column;
import io.varve.Type;
import io.varve.duckdb.callback.Callback;
import io.varve.duckdb.syntax.Literals;
import io.varve.duckdb.syntax.Sql;
import io.varve.plan.NestedTypes;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.List;

/** Spark's casts. DuckDB's own take more text, and round where Spark truncates. */
public record CastSql(boolean orNull) {
  private static final String PLAIN_DATE = "[1-9]\\d{3}-\\d\\d-\\d\\d";
  private static final String PLAIN_TIME =
      PLAIN_DATE + "([ T]([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?)?";
  private static final String PLAIN_NUMBER = "-?\\d{1,18}(\\.\\d{1,18})?";

  static String of(String value, Type from, Type to) {
    return new CastSql(false).toSql(value, from, to);
  }

  /** A widening in which the fields of structs are found by name, at any depth. */
  static String byName(String value, Type from, Type to) {
    return from.equals(to) || !Types.isNested(from)
        ? of(value, from, to)
        : nested(value, from, to, true, CastSql::byName);
  }

  private interface PartCast {
    String toSql(String value, Type from, Type to);
  }

  public String toSql(String value, Type from, Type to) {
    if (from.equals(to)) {
      return value;
    } else if (from.equals(Type.VOID)) {
      // The operand may be one that fails.
      return "CASE WHEN " + value + " IS NOT NULL THEN " + Literals.toSql(null, to) + " END";
    } else if (to.equals(Type.STRING)) {
      return TextCastSql.toSql(value, from);
    } else if (Types.isNested(from)) {
      // SQL has no cast to a struct that gained fields. Those are matched by name.
      return nested(
          value, from, to, Types.parts(from).size() != Types.parts(to).size(), this::toSql);
    } else if (from.equals(Type.STRING)) {
      return to.equals(Type.BINARY) ? "encode(" + value + ")" : checked(read(to), value, to);
    } else if (Types.isTime(from)) {
      return fromTime(value, from, to);
    } else if (from.equals(Type.BOOLEAN)) {
      return plain("CAST(" + value + " AS TINYINT)", to);
    } else if (to.equals(Type.BOOLEAN)) {
      return "(" + value + " <> 0)";
    }
    return to.equals(Type.TIMESTAMP) ? seconds(value, from) : number(value, from, to);
  }

  private String plain(String value, Type to) {
    return (orNull ? "TRY_" : "") + Sql.cast(value, to);
  }

  /** Takes a template that gives NULL for what does not convert. */
  private String checked(String template, String value, Type to) {
    String failure =
        "error('cannot cast ''' || $0 || ''' to " + to + "; try_cast would give NULL')";
    return Sql.fill(
        orNull
            ? template
            : "coalesce(" + template + ", CASE WHEN $0 IS NOT NULL THEN " + failure + " END)",
        value);
  }

  private static String read(Type to) {
    String java = Callback.READ.sql("$0", "'" + to + "'");
    String either = "CASE WHEN regexp_full_match($0, '%s') THEN %s ELSE %s END";
    if (to.equals(Type.DATE)) {
      return either.formatted(
          PLAIN_DATE, "TRY_CAST($0 AS DATE)", "DATE '1970-01-01' + CAST(" + java + " AS INT)");
    } else if (Types.isTime(to)) {
      return ofMicros(
          either.formatted(
              PLAIN_TIME, "epoch_us(TRY_CAST($0 AS TIMESTAMP))", "CAST(" + java + " AS BIGINT)"),
          to);
    }
    String plain =
        to.equals(Type.BOOLEAN) ? "true|false" : Types.isIntegral(to) ? "-?\\d+" : PLAIN_NUMBER;
    return "TRY_" + Sql.cast(either.formatted(plain, "$0", java), to);
  }

  private String number(String value, Type from, Type to) {
    if (Types.isIntegral(from)) {
      return plain(value, to);
    } else if (Types.isIntegral(to)) {
      // Spark takes 2^63, the double nearest to the greatest BIGINT, for it.
      return Types.isFloating(from) && to.equals(Type.BIGINT)
          ? Sql.fill(
              "CASE WHEN $0 = 9223372036854775808e0 THEN 9223372036854775807 ELSE "
                  + plain("trunc($0)", to)
                  + " END",
              value)
          : plain("trunc(" + value + ")", to);
    } else if (from instanceof Type.Decimal decimal) {
      return to instanceof Type.Decimal ? plain(value, to) : floating(value, decimal, to);
    } else if (to instanceof Type.Decimal) {
      // The digits that it prints with are rounded, not its binary value.
      String digits =
          "CASE WHEN $0 = 0 OR abs($0) BETWEEN 1e-3 AND 1e15 THEN CAST($0 AS VARCHAR) WHEN isfinite($0) THEN "
              + Callback.PLAIN_NUMBER.sql("$0")
              + " END";
      return plain(Sql.fill(digits, of(value, from, Type.DOUBLE)), to);
    }
    return to.equals(Type.DOUBLE)
        ? Sql.cast(value, to)
        : Sql.fill(
            "coalesce(TRY_CAST($0 AS FLOAT), CAST($0 * CAST('inf' AS DOUBLE) AS FLOAT))", value);
  }

  /** DuckDB rounds twice, unless the digits fit a double. */
  private static String floating(String value, Type.Decimal from, Type to) {
    String exact = Sql.cast("CAST($0 AS VARCHAR)", to);
    if (to.equals(Type.FLOAT) || from.scale() > 15) {
      return Sql.fill(exact, value);
    }
    return from.precision() <= 15
        ? Sql.cast(value, to)
        : Sql.fill(
            "CASE WHEN abs(CAST($0 AS DOUBLE)) < 1e"
                + (15 - from.scale())
                + " THEN CAST($0 AS DOUBLE) ELSE "
                + exact
                + " END",
            value);
  }

  private String seconds(String value, Type from) {
    String wide =
        Types.isFloating(from)
            ? "CAST($0 AS DOUBLE)"
            : Types.isIntegral(from)
                ? "CAST($0 AS HUGEINT)"
                : "CAST($0 AS DECIMAL(38," + Math.min(18, ((Type.Decimal) from).scale()) + "))";
    return checked(
        "TRY(make_timestamptz(CAST(trunc(" + wide + " * 1000000) AS BIGINT)))",
        value,
        Type.TIMESTAMP);
  }

  /** By way of microseconds, since DuckDB's calendar for time zones is slow. */
  private String fromTime(String value, Type from, Type to) {
    String micros = "epoch_us(" + value + ")";
    if (to.equals(Type.DATE)) {
      return Sql.cast(of(value, from, Type.TIMESTAMP_NTZ), to);
    } else if (Types.isTime(to)) {
      return ofMicros(micros, to);
    }
    return Types.isIntegral(to)
        ? plain(TimeSql.floorDivide(micros, 1_000_000), to)
        : toSql("(CAST(" + micros + " AS DOUBLE) / 1e6)", Type.DOUBLE, to);
  }

  private static String ofMicros(String micros, Type to) {
    return (to.equals(Type.TIMESTAMP) ? "make_timestamptz(" : "make_timestamp(") + micros + ")";
  }

  private static String nested(String value, Type from, Type to, boolean byName, PartCast part) {
    List<Type> a = Types.parts(from);
    List<Type> b = Types.parts(to);
    if (from instanceof Type.ArrayOf) {
      return Sql.cast(
          "list_transform(" + value + ", lambda e: " + part.toSql("e", a.get(0), b.get(0)) + ")",
          to);
    } else if (from instanceof Type.MapOf) {
      String entry =
          "{'key': "
              + part.toSql("e['key']", a.get(0), b.get(0))
              + ", 'value': "
              + part.toSql("e['value']", a.get(1), b.get(1))
              + "}";
      return Sql.cast(
          "map_from_entries(list_transform(map_entries(" + value + "), lambda e: " + entry + "))",
          to);
    }
    Type.Struct source = (Type.Struct) from;
    return Sql.let(
        value,
        struct -> {
          List<String> fields = new ArrayList<>();
          for (Column field : ((Type.Struct) to).fields()) {
            int i =
                byName
                    ? NestedTypes.field(source, field.name())
                        .map(source.fields()::indexOf)
                        .orElse(-1)
                    : fields.size();
            fields.add(
                i < 0
                    ? Literals.toSql(null, field.type())
                    : part.toSql(NestedSql.field(struct, from, i), a.get(i), field.type()));
          }
          return "CASE WHEN "
              + struct
              + " IS NOT NULL THEN "
              + NestedSql.struct(fields, to)
              + " END";
        });
  }
}
