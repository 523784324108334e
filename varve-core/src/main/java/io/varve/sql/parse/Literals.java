package io.varve.sql.parse;

import static io.varve.sql.parse.ParseTrees.start;
import static io.varve.sql.parse.ParseTrees.token;
import static io.varve.sql.parse.ParseTrees.tokens;
import static io.varve.sql.parse.ParseTrees.unsupported;
import static java.util.stream.Collectors.joining;

import io.varve.Bytes;
import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.shaded.antlr4.ParserRuleContext;
import io.varve.shaded.spark4.SqlBaseParser.BooleanLiteralContext;
import io.varve.shaded.spark4.SqlBaseParser.ConstantContext;
import io.varve.shaded.spark4.SqlBaseParser.DataTypeContext;
import io.varve.shaded.spark4.SqlBaseParser.IntervalLiteralContext;
import io.varve.shaded.spark4.SqlBaseParser.NullLiteralContext;
import io.varve.shaded.spark4.SqlBaseParser.NumericLiteralContext;
import io.varve.shaded.spark4.SqlBaseParser.StringLiteralContext;
import io.varve.shaded.spark4.SqlBaseParser.TypeConstructorContext;
import io.varve.sql.lex.Token;
import io.varve.sql.lex.Token.Kind;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.Expression;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads literals and type names, as Spark types them. */
final class Literals {
  private static final Pattern NUMBER = Pattern.compile("(.*?)(bd|[lsydf]|)");
  private static final Set<String> TIME_TYPES =
      Set.of("DATE", "TIMESTAMP", "TIMESTAMP_LTZ", "TIMESTAMP_NTZ");

  private Literals() {}

  static Expression constant(ConstantContext node) {
    Token at = start(node);
    if (node instanceof NumericLiteralContext) {
      return new Expression.Literal(
          at, number(at.is("-") ? "-" + token(node.stop).text() : at.text(), token(node.stop)));
    } else if (node instanceof StringLiteralContext) {
      return string(node);
    } else if (node instanceof NullLiteralContext) {
      return new Expression.Literal(at, Expr.nullOf(Type.VOID));
    } else if (node instanceof BooleanLiteralContext) {
      return new Expression.Literal(at, Expr.of(at.is("TRUE")));
    } else if (node instanceof IntervalLiteralContext
        || (node instanceof TypeConstructorContext && at.is("INTERVAL"))) {
      return IntervalLiterals.read(tokens(node));
    } else if (!(node instanceof TypeConstructorContext)) {
      throw unsupported(node);
    }
    Token text = token(node.stop);
    String type = at.text().toUpperCase(Locale.ROOT);
    if (text.kind() == Kind.STRING && TIME_TYPES.contains(type)) {
      return new Expression.Literal(at, time(Type.parse(type), text));
    }
    throw Errors.unsupported(
        at,
        "a literal of the type " + type,
        "use CAST, or put an operator or a comma before " + text.text());
  }

  /** Texts in a row are one text. To the grammar, {@code X'0A'} is a text too. */
  static Expression string(ParserRuleContext node) {
    List<Token> parts = tokens(node);
    Token at = parts.get(0);
    if (parts.size() == 1 && at.kind() != Kind.SYMBOL) {
      return new Expression.Literal(
          at, at.kind() == Kind.BINARY ? binary(at) : Expr.of(at.value()));
    }
    for (Token part : parts) {
      if (part.kind() != Kind.STRING) {
        throw part.kind() == Kind.BINARY
            ? Errors.unexpected(part)
            : unsupported(part, "a parameter without a value");
      }
    }
    return new Expression.Literal(at, Expr.of(parts.stream().map(Token::value).collect(joining())));
  }

  static Type type(DataTypeContext node) {
    // A cast to text of a stated length is a cast to STRING in Spark.
    String text =
        Token.text(tokens(node)).replaceFirst("(?i)^(var)?char ?\\( ?\\d+ ?\\)$", "STRING");
    return Errors.at(start(node), () -> Type.parse(text));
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
