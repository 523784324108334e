package io.varve.sql.query;

import static java.util.Objects.requireNonNull;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Positions;
import io.varve.plan.Types;
import io.varve.sql.Token;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlCase;

/** Binds scalar expressions. The function table decides every type and every coercion. */
final class Expressions {
  private static final Set<String> NILADIC = Set.of("current_date", "current_timestamp");

  private final Names names;
  private final Transcript text;

  Expressions(Names names) {
    this.names = names;
    text = names.context().text();
  }

  /** The value of what must be a whole constant. */
  static long whole(Expr value, Token token, String what) {
    if (value instanceof Expr.Literal literal
        && literal.value() instanceof Number number
        && Types.isIntegral(value.type())) {
      return number.longValue();
    }
    throw token.error(what + " must be a whole number", "write it out as one");
  }

  /** Those of {@code (a, b)}, or else the node alone. */
  static List<SqlNode> elements(SqlNode node) {
    return node.getKind() == SqlKind.ROW ? ((SqlCall) node).getOperandList() : List.of(node);
  }

  List<Expr> row(SqlNode node) {
    return all(elements(node));
  }

  List<Expr> all(List<SqlNode> nodes) {
    return nodes.stream().map(this::bind).toList();
  }

  Expr condition(SqlNode node) {
    Expr value = bind(node);
    if (value.type().equals(Type.VOID)) {
      return Expr.nullOf(Type.BOOLEAN);
    } else if (!value.type().equals(Type.BOOLEAN)) {
      throw text.token(node)
          .error(
              "a condition must be BOOLEAN, and this is " + value.type(),
              "compare it with something");
    }
    return value;
  }

  Expr bind(SqlNode node) {
    Expr value = meaning(node);
    QueryLimits.requireSmall(value, text.token(node));
    return value;
  }

  private Expr meaning(SqlNode node) {
    if (node instanceof SqlIdentifier name && !name.isStar()) {
      List<Token> path = text.path(name);
      String word = Names.spelled(path).toLowerCase(Locale.ROOT);
      return NILADIC.contains(word)
          ? names.find(path).orElseGet(() -> call(node, word, List.of()))
          : names.resolve(path);
    } else if (text.mark(node) instanceof Mark.Constant constant) {
      return constant.value();
    } else if (text.mark(node) instanceof Mark.Interval) {
      throw Errors.unsupported(
          text.token(node), "an INTERVAL as a value", "add it to a date or a timestamp");
    } else if (SqlUtil.isNull(node) && node instanceof SqlLiteral) {
      return Expr.nullOf(Type.VOID);
    } else if (node.isA(SqlKind.QUERY)) {
      return Subqueries.scalar(node, names);
    } else if (node instanceof SqlCase choice) {
      return choice(choice);
    } else if (node instanceof SqlCall call) {
      return call.getOperator() instanceof SqlUnresolvedFunction
              || call.isA(Set.of(SqlKind.OVER, SqlKind.FILTER))
          ? Calls.bind(call, names)
          : operator(call);
    }
    throw Cursor.unexpected(text.token(node));
  }

  private Expr choice(SqlCase choice) {
    List<Expr> conditions = choice.getWhenOperands().stream().map(this::condition).toList();
    List<Expr> results =
        Positions.concat(
            all(choice.getThenOperands()), List.of(bind(requireNonNull(choice.getElseOperand()))));
    return Errors.at(text.token(choice), () -> Functions.caseWhen(conditions, results));
  }

  private Expr operator(SqlCall call) {
    List<SqlNode> operands = call.getOperandList();
    String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
    SqlNode first = call.operand(0);
    return switch (call.getKind()) {
      case AND ->
          Expr.all(operands.stream().flatMap(o -> Exprs.conjuncts(condition(o)).stream()).toList());
      case OR ->
          Expr.any(operands.stream().flatMap(o -> Exprs.disjuncts(condition(o)).stream()).toList());
      case NOT -> condition(first).not();
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          call(call, name, compared(operands));
      case PLUS, MINUS, TIMES, DIVIDE, MOD -> arithmetic(call, name);
      case PLUS_PREFIX -> call(call, "positive", all(operands));
      case MINUS_PREFIX -> call(call, text.token(call).is("~") ? "~" : "negative", all(operands));
      case IS_NULL -> bind(first).isNull();
      case IS_NOT_NULL -> bind(first).isNotNull();
      case IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          negated(name.contains("not"), condition(first).matches(Expr.of(name.endsWith("true"))));
      case IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM ->
          negated(!name.contains("not"), call(call, "<=>", compared(operands)));
      case BETWEEN -> negated(((SqlBetweenOperator) call.getOperator()).isNegated(), between(call));
      case IN, NOT_IN -> negated(call.getKind() == SqlKind.NOT_IN, in(call));
      case LIKE, RLIKE -> like(call, name);
      case EXISTS -> Subqueries.exists(first, names);
      case ITEM -> subscript(bind(first), call.operand(1));
      case ROW -> Calls.struct(operands, names, text.token(call));
      default ->
          throw Errors.unsupported(
              text.token(call),
              name.toUpperCase(Locale.ROOT) + " in this place",
              "rewrite the query without it");
    };
  }

  private List<Expr> compared(List<SqlNode> nodes) {
    return CharPadding.aligned(nodes.stream().map(this::operand).toList());
  }

  private CharPadding.Operand operand(SqlNode node) {
    Expr value = bind(node);
    return new CharPadding.Operand(
        value,
        node instanceof SqlIdentifier name && value.type().equals(Type.STRING)
            ? names.width(text.path(name))
            : OptionalInt.empty());
  }

  private static Expr negated(boolean negate, Expr condition) {
    return negate ? condition.not() : condition;
  }

  private Expr call(SqlNode at, String function, List<Expr> operands) {
    return Errors.at(text.token(at), () -> Functions.call(function, operands));
  }

  private Expr between(SqlCall call) {
    List<Expr> values = all(call.getOperandList());
    return call(call, ">=", values.subList(0, 2))
        .and(call(call, "<=", List.of(values.get(0), values.get(2))));
  }

  private Expr in(SqlCall call) {
    SqlNode set = call.operand(1);
    return set instanceof SqlNodeList list
        ? call(call, "in", compared(Positions.concat(List.of(call.<SqlNode>operand(0)), list)))
        : Subqueries.in(row(call.operand(0)), set, names);
  }

  private Expr like(SqlCall call, String name) {
    boolean not = name.startsWith("not ");
    String function = name.replace("not ", "");
    String quantifier = Calls.function(call.operand(1), text);
    if (!Set.of("any", "some", "all").contains(quantifier)) {
      return negated(not, call(call, function, all(call.getOperandList())));
    }
    Expr value = bind(call.operand(0));
    List<Expr> matches =
        all(call.<SqlCall>operand(1).getOperandList()).stream()
            .map(pattern -> negated(not, call(call, function, List.of(value, pattern))))
            .toList();
    return quantifier.equals("all") ? Expr.all(matches) : Expr.any(matches);
  }

  private Expr subscript(Expr value, SqlNode index) {
    Mark mark = text.mark(index);
    if (mark instanceof Mark.TypeName target) {
      return Errors.at(text.token(index), () -> Functions.cast(value, target.type(), false));
    } else if (mark instanceof Mark.Field field) {
      return Errors.at(text.token(index), () -> Functions.field(value, field.name()));
    }
    Expr key = bind(index);
    return Errors.at(text.token(index), () -> Functions.item(value, key));
  }

  private Expr arithmetic(SqlCall call, String symbol) {
    SqlNode left = call.operand(0);
    SqlNode right = call.operand(1);
    if (left.isA(Set.of(SqlKind.PLUS, SqlKind.DIVIDE))
        && text.mark(((SqlCall) left).operand(1)) instanceof Mark.Infix infix) {
      String function =
          switch (infix.function()) {
            case "<<" -> "shiftleft";
            case ">>" -> "shiftright";
            case ">>>" -> "shiftrightunsigned";
            default -> infix.function();
          };
      return call(
          ((SqlCall) left).operand(1), function, all(List.of(((SqlCall) left).operand(0), right)));
    }
    boolean plus = symbol.equals("+");
    if (plus || symbol.equals("-")) {
      List<Mark.Interval.Part> parts = interval(right);
      if (!parts.isEmpty()) {
        return shifted(left, parts, !plus);
      } else if (plus && !interval(left).isEmpty()) {
        return shifted(right, interval(left), false);
      }
    }
    return call(call, symbol, all(call.getOperandList()));
  }

  /**
   * The parts of an interval, which may be multiplied by a whole number; none for anything else.
   */
  private List<Mark.Interval.Part> interval(SqlNode node) {
    if (text.mark(node) instanceof Mark.Interval interval) {
      return interval.parts();
    } else if (node.getKind() == SqlKind.TIMES) {
      SqlCall product = (SqlCall) node;
      for (int side = 0; side < 2; side++) {
        if (text.mark(product.operand(side)) instanceof Mark.Interval interval) {
          Expr factor = bind(product.operand(1 - side));
          if (!Types.isIntegral(factor.type())) {
            throw Errors.unsupported(
                text.token(node),
                "an INTERVAL times a " + factor.type(),
                "multiply by a whole number");
          }
          return Intervals.times(interval.parts(), factor);
        }
      }
    }
    return List.of();
  }

  private Expr shifted(SqlNode node, List<Mark.Interval.Part> parts, boolean back) {
    Expr time = bind(node);
    for (Mark.Interval.Part part : Intervals.merged(parts)) {
      Expr before = time;
      Expr amount = back ? call(node, "negative", List.of(part.amount())) : part.amount();
      time = Errors.at(text.token(node), () -> Functions.addInterval(before, amount, part.unit()));
    }
    return time;
  }
}
