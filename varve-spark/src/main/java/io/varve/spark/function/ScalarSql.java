package io.varve.spark.function;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Iteration;
import io.varve.plan.LibraryFunction;
import io.varve.plan.NestedFunction;
import io.varve.plan.NumberFunction;
import io.varve.plan.Operator;
import io.varve.plan.PatternFunction;
import io.varve.plan.Scalar;
import io.varve.plan.TextFunction;
import io.varve.plan.TimeFunction;
import io.varve.plan.Variable;
import io.varve.spark.syntax.FieldsByName;
import io.varve.spark.syntax.Sql;
import java.util.ArrayList;
import java.util.List;

/** Writes the SQL for one call of a scalar function. The dialect casts the result to its type. */
public record ScalarSql(Expr.Call call, List<String> operands) {
  private static final String INSTANT = "CAST($0 AS TIMESTAMP)";

  public String toSql() {
    Scalar function = call.function();
    if (function instanceof Operator operator) {
      return operator(operator);
    } else if (function instanceof NumberFunction number) {
      return number(number);
    } else if (function instanceof TextFunction text) {
      return text(text);
    } else if (function instanceof PatternFunction pattern) {
      return pattern(pattern);
    } else if (function instanceof TimeFunction time) {
      return time(time);
    } else if (function instanceof NestedFunction nested) {
      return nested(nested);
    } else if (function instanceof Iteration iteration) {
      return iteration(iteration);
    } else if (function instanceof Variable variable) {
      return variable.name();
    } else if (function instanceof LibraryFunction library && library.isOwn()) {
      return Sql.function(JavaFunctions.OWN, List.of(Sql.text(library.name()), named("array")));
    }
    return ownName();
  }

  private String operator(Operator operator) {
    return switch (operator) {
      case AND, OR -> infix(operator.name());
      case NOT -> fill("(NOT $0)");
      case IS_NULL -> fill("($0 IS NULL)");
      case EQUAL -> infix("=");
      case NULL_SAFE_EQUAL -> infix("<=>");
      case LESS -> infix("<");
      case LESS_OR_EQUAL -> infix("<=");
      case IN ->
          "(" + operands.get(0) + Sql.function(" IN ", operands.subList(1, operands.size())) + ")";
      case COALESCE, GREATEST, LEAST -> ownName();
      case NULL_IF -> named("nullif");
      case FAIL -> named(JavaFunctions.FAIL);
      case NEGATE -> fill("(- $0)");
      case ADD -> arithmetic("+");
      case SUBTRACT -> arithmetic("-");
      case MULTIPLY -> arithmetic("*");
      case CANONICAL_TEXT -> new CanonicalTextSql().of(operands.get(0), type(0));
      // Spark's to_json takes no plain string.
      case JSON_STRING -> "btrim(to_json(array(" + operands.get(0) + ")), '[]')";
      case ROW_HASH -> rowHash();
    };
  }

  private String number(NumberFunction function) {
    return switch (function) {
      case DIVIDE -> arithmetic("/");
      case QUOTIENT -> infix("div");
      case REMAINDER -> infix("%");
      case IS_NAN -> named("isnan");
      case BIT_AND -> infix("&");
      case BIT_OR -> infix("|");
      case BIT_XOR -> infix("^");
      case BIT_NOT -> fill("(~ $0)");
      case SHIFT_LEFT -> named("shiftleft");
      case SHIFT_RIGHT -> named("shiftright");
      case PMOD, TRY_ADD, TRY_SUBTRACT, TRY_MULTIPLY, TRY_DIVIDE, ABS, SIGN -> ownName();
      case FLOOR, CEIL, ROUND, BROUND, SQRT, CBRT, POWER, EXP, LN, LOG10, LOG -> ownName();
      case SIN, COS, TAN, ASIN, ACOS, ATAN, ATAN2 -> ownName();
    };
  }

  private String text(TextFunction function) {
    return switch (function) {
      case TRIM -> named("btrim");
      case LTRIM -> fill("trim(LEADING $1 FROM $0)");
      case RTRIM -> fill("trim(TRAILING $1 FROM $0)");
      case STARTS_WITH -> named("startswith");
      case ENDS_WITH -> named("endswith");
      case CONCAT, CONCAT_WS, LENGTH, OCTET_LENGTH, UPPER, LOWER, INITCAP, SUBSTRING -> ownName();
      case RIGHT, OVERLAY, LPAD, RPAD, LOCATE, CONTAINS, REPLACE, TRANSLATE, REPEAT -> ownName();
      case REVERSE, SPLIT_PART, SUBSTRING_INDEX, ASCII, CHR, HEX, UNHEX, BASE64 -> ownName();
      case UNBASE64, MD5, SHA1, SHA2, CRC32 -> ownName();
    };
  }

  private String pattern(PatternFunction function) {
    return switch (function) {
      case LIKE -> fill("($0 LIKE $1 ESCAPE $2)");
      case RLIKE, REGEXP_EXTRACT, REGEXP_EXTRACT_ALL, REGEXP_REPLACE, SPLIT -> ownName();
    };
  }

  /** The session's zone is UTC, so a cast between the two timestamp types moves nothing. */
  private String time(TimeFunction function) {
    return switch (function) {
      case YEAR, QUARTER, MONTH, DAY, LAST_DAY, HOUR, MINUTE, SECOND -> ownName();
      case MAKE_DATE, DATEDIFF, MONTHS_BETWEEN -> ownName();
      case DAY_OF_YEAR -> named("dayofyear");
      case ISO_DAY -> fill("weekday($0) + 1");
      case ISO_WEEK -> named("weekofyear");
      case ISO_YEAR -> fill("extract(YEAROFWEEK FROM $0)");
      case EXACT_SECOND -> fill("extract(SECOND FROM $0)");
      case MILLIS -> fill("unix_millis(" + INSTANT + ")");
      case MICROS -> fill("unix_micros(" + INSTANT + ")");
      case OF_MICROS -> named("timestamp_micros");
      case ADD_DAYS -> named("date_add");
      case ADD_MONTHS ->
          type(0).equals(Type.DATE) ? ownName() : fill("timestampadd(MONTH, $1, $0)");
      case ADD_MICROS -> fill("timestamp_micros(unix_micros(" + INSTANT + ") + $1)");
      case WHOLE_MONTHS -> fill("timestampdiff(MONTH, $0, $1)");
      case TRUNCATE -> fill("date_trunc($1, " + INSTANT + ")");
      case FORMAT -> fill("date_format(" + INSTANT + ", $1)");
      case PARSE -> named("to_timestamp");
      case TRY_PARSE -> named("try_to_timestamp");
      case FROM_UTC -> fill("from_utc_timestamp(" + INSTANT + ", $1)");
      case TO_UTC -> fill("to_utc_timestamp(" + INSTANT + ", $1)");
    };
  }

  private String nested(NestedFunction function) {
    return switch (function) {
      case STRUCT -> Sql.struct(((Type.Struct) call.type()).fields(), operands);
      case FIELD -> {
        Type owner = type(0) instanceof Type.ArrayOf array ? array.element() : type(0);
        int position = (Integer) Sql.constant(call, 1);
        yield Sql.field(operands.get(0), ((Type.Struct) owner).fields().get(position));
      }
      case WIDEN_BY_NAME ->
          Sql.cast(FieldsByName.everywhere(operands.get(0), type(0), call.type()), call.type());
      case ITEM -> fill("($0)[$1]");
      case LOOK_UP -> named("try_element_at");
      case ARRAY_FILL ->
          fill("CASE WHEN $1 IS NOT NULL THEN transform($0, f -> coalesce(f, $1)) END");
      case ARRAY_REVERSE -> named("reverse");
      case SORT_ASCENDING -> fill("sort_array($0, TRUE)");
      case SORT_DESCENDING -> fill("sort_array($0, FALSE)");
      case ARRAY, MAP, GET, ELEMENT_AT, TRY_ELEMENT_AT, SIZE, ARRAY_CONTAINS -> ownName();
      case ARRAY_POSITION, ARRAY_JOIN, ARRAY_DISTINCT, ARRAY_COMPACT, FLATTEN, SLICE -> ownName();
      case SEQUENCE, MAP_KEYS, MAP_VALUES, MAP_ENTRIES, MAP_FROM_ARRAYS -> ownName();
    };
  }

  private String iteration(Iteration iteration) {
    String lambda = "(" + String.join(", ", iteration.variables()) + ") -> ";
    return switch (iteration.kind()) {
      case TRANSFORM -> fill("transform($0, " + lambda + "$1)");
      case FILTER -> fill("filter($0, " + lambda + "$1)");
      case REDUCE ->
          Sql.function(
              "aggregate",
              List.of(
                  operands.get(0),
                  Sql.cast(operands.get(1), call.type()),
                  lambda + Sql.cast(operands.get(2), call.type())));
    };
  }

  private String arithmetic(String operator) {
    return call.type() instanceof Type.Decimal result
        ? new DecimalSql(type(0), type(1), result).toSql(operator, operands.get(0), operands.get(1))
        : infix(operator);
  }

  private String rowHash() {
    List<Column> fields = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < operands.size(); i += 2) {
      fields.add(new Column((String) Sql.constant(call, i), type(i + 1)));
      values.add(operands.get(i + 1));
    }
    return "sha2(" + new CanonicalTextSql().ofFields(fields, values) + ", 256)";
  }

  private Type type(int operand) {
    return call.operands().get(operand).type();
  }

  private String ownName() {
    return named(call.function().sqlName());
  }

  private String named(String function) {
    return Sql.function(function, operands);
  }

  private String infix(String operator) {
    return Sql.infix(operator, operands);
  }

  private String fill(String template) {
    return Sql.fill(template, operands);
  }
}
