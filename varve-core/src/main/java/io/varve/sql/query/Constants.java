package io.varve.sql.query;

import io.varve.Bytes;
import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.sql.Token;
import io.varve.sql.Token.Kind;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads literals and type names, as Spark types them. */
final class Constants {
  private static final Pattern NUMBER = Pattern.compile("(.*?)(bd|[lsydf]|)");
  private static final Set<String> TIME_TYPES =
      Set.of("DATE", "TIMESTAMP", "TIMESTAMP_LTZ", "TIMESTAMP_NTZ");

  private Constants() {}

  /** The literal that comes next, if one does. */
  static Optional<Mark> read(Cursor in) {
    Token first = in.peek(0);
    Kind second = in.peek(1).kind();
    if (first.is("INTERVAL") && Intervals.startsPart(in, 1)) {
      in.expect("INTERVAL");
      return Optional.of(Intervals.read(in));
    }
    Expr value;
    if (first.kind() == Kind.NUMBER || (first.is("-") && second == Kind.NUMBER)) {
      value = signedNumber(in);
    } else if (first.kind() == Kind.STRING) {
      StringBuilder text = new StringBuilder();
      while (in.peek(0).kind() == Kind.STRING) {
        text.append(in.next().value());
      }
      value = Expr.of(text.toString());
    } else if (first.kind() == Kind.BINARY) {
      value = binary(in.next());
    } else if (second == Kind.STRING && Cursor.isAny(first, TIME_TYPES)) {
      value = time(Type.parse(in.next().text()), in.next());
    } else if (first.is("TRUE") || first.is("FALSE")) {
      value = Expr.of(in.next().is("TRUE"));
    } else if (in.accept("NULL")) {
      value = Expr.nullOf(Type.VOID);
    } else {
      return Optional.empty();
    }
    return Optional.of(new Mark.Constant(value));
  }

  static Type type(Cursor in) {
    Token first = in.name();
    StringBuilder text = new StringBuilder(first.text());
    for (int depth = 0; depth > 0 || in.sees("(") || (in.sees("<") && isContainer(first)); ) {
      Token token = in.next();
      if (token.kind() == Kind.SYMBOL) {
        depth +=
            token
                .text()
                .chars()
                .map(c -> c == '(' || c == '<' ? 1 : c == ')' || c == '>' ? -1 : 0)
                .sum();
      }
      text.append(token.isName() && in.peek(-2).isName() ? " " : "").append(token.text());
      if (depth <= 0) {
        break;
      }
    }
    // A cast to text of a stated length is a cast to STRING in Spark.
    String spelled = text.toString().replaceFirst("(?i)^(var)?char\\(\\d+\\)$", "STRING");
    return Errors.at(first, () -> Type.parse(spelled));
  }

  private static boolean isContainer(Token type) {
    return type.is("ARRAY") || type.is("MAP") || type.is("STRUCT");
  }

  private static Expr signedNumber(Cursor in) {
    String sign = in.accept("-") ? "-" : "";
    Token token = in.next();
    return number(sign + token.value(), token);
  }

  static Expr number(String text, Token token) {
    Matcher parts = NUMBER.matcher(text.trim().toLowerCase(Locale.ROOT));
    try {
      if (parts.matches()) {
        String digits = parts.group(1);
        return switch (parts.group(2)) {
          case "y" -> new Expr.Literal(Byte.valueOf(digits), Type.TINYINT);
          case "s" -> new Expr.Literal(Short.valueOf(digits), Type.SMALLINT);
          case "l" -> Expr.of(Long.parseLong(digits));
          case "f" -> finite(Float.valueOf(digits), Type.FLOAT);
          case "d" -> finite(Double.valueOf(digits), Type.DOUBLE);
          case "bd" -> decimal(new BigDecimal(digits));
          default -> plain(digits);
        };
      }
      throw new NumberFormatException(text);
    } catch (NumberFormatException e) {
      throw token.error(
          text + " is not a number that its type can hold",
          "write at most 38 digits, or a DOUBLE such as 1e40");
    }
  }

  private static Expr plain(String digits) {
    if (digits.contains("e")) {
      return finite(Double.valueOf(digits), Type.DOUBLE);
    }
    BigDecimal value = new BigDecimal(digits);
    int bits = digits.contains(".") ? Long.SIZE : value.unscaledValue().bitLength();
    if (bits < Integer.SIZE) {
      return new Expr.Literal(value.intValue(), Type.INT);
    }
    return bits < Long.SIZE ? Expr.of(value.longValue()) : decimal(value);
  }

  private static Expr finite(Number value, Type type) {
    if (!Double.isFinite(value.doubleValue())) {
      throw new NumberFormatException();
    }
    return new Expr.Literal(value, type);
  }

  private static Expr decimal(BigDecimal value) {
    int scale = Math.max(0, value.scale());
    long precision = scale + Math.max(0, (long) value.precision() - value.scale());
    if (precision > Type.Decimal.MAX_PRECISION) {
      throw new NumberFormatException();
    }
    return new Expr.Literal(value.setScale(scale), new Type.Decimal((int) precision, scale));
  }

  private static Expr binary(Token token) {
    String digits = token.value();
    if (!digits.chars().allMatch(HexFormat::isHexDigit)) {
      throw token.error(token.text() + " is not hexadecimal", "use the digits 0-9 and A-F");
    }
    byte[] bytes = HexFormat.of().parseHex("0".repeat(digits.length() % 2) + digits);
    return new Expr.Literal(Bytes.of(bytes), Type.BINARY);
  }

  private static Expr time(Type type, Token token) {
    Expr value = Errors.at(token, () -> Functions.cast(Expr.of(token.value()), type, true));
    if (value.equals(Expr.nullOf(type))) {
      throw token.error("there is no " + type + " " + token.text(), "correct the literal");
    }
    return value instanceof Expr.Literal
        ? value
        : Functions.cast(Expr.of(token.value()), type, false);
  }
}
