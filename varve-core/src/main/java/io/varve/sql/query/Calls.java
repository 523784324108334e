package io.varve.sql.query;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Positions;
import io.varve.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.jspecify.annotations.Nullable;

/** Binds calls of functions by name: scalar ones, aggregates, and those that are special forms. */
final class Calls {
  /** Their first operand is a unit, which may be a bare word. */
  private static final Set<String> WITH_UNIT =
      Set.of(
          "extract",
          "timestampadd",
          "timestampdiff",
          "timediff",
          "dateadd",
          "date_add",
          "datediff",
          "date_diff");

  private final Names names;
  private final Transcript text;
  private final SqlCall call;
  private final Token token;
  private final String function;

  private Calls(SqlCall call, Names names) {
    this.call = call;
    this.names = names;
    text = names.context().text();
    token = name(call, text);
    function = function(call, text);
  }

  static Token name(SqlCall call, Transcript text) {
    if (call.getOperator() instanceof SqlUnresolvedFunction named
        && named.getNameAsId().isSimple()) {
      return text.name(named.getNameAsId());
    }
    throw text.token(call).error("a function's name is expected here", "write it without a schema");
  }

  /** The lower-case name of the function that the node calls; empty text if it calls none. */
  static String function(SqlNode node, Transcript text) {
    return node instanceof SqlCall call && call.getOperator() instanceof SqlUnresolvedFunction
        ? name(call, text).value().toLowerCase(Locale.ROOT)
        : "";
  }

  static Expr bind(SqlCall written, Names names) {
    boolean over = written.getKind() == SqlKind.OVER;
    SqlCall filtered = over ? written.operand(0) : written;
    SqlNode filter = filtered.getKind() == SqlKind.FILTER ? filtered.operand(1) : null;
    Calls call = new Calls(filter == null ? filtered : filtered.operand(0), names);
    return over
        ? call.windowed(filter, new Windows(written.operand(1), names))
        : call.plain(filter);
  }

  private boolean isAggregate() {
    return Functions.aggregateNames().contains(function);
  }

  private boolean ignoresNulls() {
    return text.mark(call.getOperator().getNameAsId()) == Mark.Flag.IGNORE_NULLS;
  }

  private Expr windowed(@Nullable SqlNode filter, Windows window) {
    if (Windows.isFunction(function) && filter == null && call.getFunctionQuantifier() == null) {
      return window.function(function, operands(names), ignoresNulls(), token);
    } else if (!isAggregate()) {
      throw token.error(
          function + " is not a function that can have this OVER",
          "use an aggregate or a window function");
    }
    return window.aggregate(aggregation(filter, names), token);
  }

  private Expr plain(@Nullable SqlNode filter) {
    if (isAggregate()) {
      return aggregate(
          aggregation(filter, names.withAliases(names.aliases(), column -> true)), names.context());
    } else if (Windows.isFunction(function)) {
      throw token.error(function + " needs a window", "add OVER (ORDER BY …)");
    } else if (filter != null || call.getFunctionQuantifier() != null || ignoresNulls()) {
      throw token.error(
          function + " is not an aggregate", "leave out DISTINCT, FILTER and IGNORE NULLS");
    } else if (TableFunctions.GENERATORS.contains(function)) {
      throw token.error(
          function + " cannot be part of an expression",
          "make it an item of the select list, or use LATERAL VIEW");
    }
    return switch (function) {
      case "cast", "try_cast" -> cast();
      case "struct" -> struct(call.getOperandList(), names, token);
      case "grouping" -> grouping().castTo(Type.TINYINT);
      case "grouping_id" -> grouping();
      default -> scalar();
    };
  }

  /** An aggregate of outer columns alone belongs to the outer query. */
  private Expr aggregate(Aggregation aggregation, Context context) {
    Deferred value = new Deferred.Aggregated(aggregation);
    List<Expr.Ref> refs =
        value.operands().stream().flatMap(operand -> Exprs.refs(operand).stream()).toList();
    Correlation outer = context.outer();
    if (outer != null
        && !refs.isEmpty()
        && refs.stream().allMatch(ref -> outer.argument(ref).isPresent())) {
      Aggregation outside =
          Exprs.map(aggregation, e -> Exprs.mapRefs(e, ref -> outer.argument(ref).orElseThrow()));
      return outer.parameter(aggregate(outside, outer.around().context()));
    }
    return context.placeholders().add(value, aggregation.type(), token);
  }

  private Aggregation aggregation(@Nullable SqlNode filter, Names inside) {
    boolean distinct = call.getFunctionQuantifier() != null;
    boolean ofRows =
        function.equals("count")
            && !distinct
            && call.operandCount() == 1
            && call.operand(0) instanceof SqlIdentifier star
            && star.isStar()
            && star.names.size() == 1;
    List<Expr> given = ofRows ? List.of() : operands(inside);
    if (ignoresNulls() && !function.matches("first|last|(first|last|any)_value")) {
      throw token.error(function + " does not take IGNORE NULLS", "leave it out");
    }
    List<Expr> operands = ignoresNulls() ? Positions.concat(given, List.of(Expr.of(true))) : given;
    Expr condition = filter == null ? Expr.of(true) : new Expressions(inside).condition(filter);
    return Errors.at(
        token, () -> Functions.aggregate(function, function, operands, distinct, condition));
  }

  private List<Expr> operands(Names visible) {
    List<Expr> operands = new ArrayList<>();
    for (SqlNode node : call.getOperandList()) {
      if (node instanceof SqlIdentifier star && star.isStar()) {
        operands.addAll(Positions.values(SelectList.star(star, visible)));
      } else if (operands.isEmpty() && takesUnit() && node instanceof SqlIdentifier) {
        operands.add(Expr.of(text.name(node).value()));
      } else {
        operands.add(new Expressions(visible).bind(node));
      }
    }
    return operands;
  }

  private boolean takesUnit() {
    return WITH_UNIT.contains(function) && (function.equals("extract") || call.operandCount() == 3);
  }

  private Expr scalar() {
    if (!Functions.scalarNames().contains(function)) {
      Set<String> known = new HashSet<>(Functions.scalarNames());
      known.addAll(Functions.aggregateNames());
      known.addAll(Windows.functions());
      throw Errors.unknown(
          token,
          "supported function",
          function,
          known,
          "docs/functions.md lists those that there are");
    }
    List<Expr> operands = operands(names);
    String name =
        takesUnit() && !function.equals("extract")
            ? (function.endsWith("add") ? "timestampadd" : "timestampdiff")
            : function;
    return Errors.at(token, () -> Functions.call(name, operands));
  }

  private Expr cast() {
    if (call.operandCount() != 2 || !(text.mark(call.operand(1)) instanceof Mark.TypeName target)) {
      throw token.error("this cast has no type", "write CAST(value AS type)");
    }
    Expr value = new Expressions(names).bind(call.operand(0));
    return Errors.at(
        token, () -> Functions.cast(value, target.type(), function.equals("try_cast")));
  }

  private Expr grouping() {
    if (function.equals("grouping") && call.operandCount() != 1) {
      throw token.error("grouping takes one key", "use grouping_id for several");
    }
    Deferred bits =
        new Deferred.GroupingBits(operands(names.withAliases(names.aliases(), column -> true)));
    return names.context().placeholders().add(bits, Type.BIGINT, token);
  }

  /** Fields are named after their columns or aliases, and otherwise by position. */
  static Expr struct(List<SqlNode> items, Names names, Token token) {
    List<Named> fields = new ArrayList<>();
    for (SqlNode item : items) {
      if (item instanceof SqlIdentifier star && star.isStar()) {
        fields.addAll(SelectList.star(star, names));
      } else if (names.context().text().mark(item) instanceof Mark.Alias alias) {
        fields.add(fields.remove(fields.size() - 1).value().as(alias.name()));
      } else {
        Expr value = new Expressions(names).bind(item);
        fields.add(
            value.as(
                SelectList.name(item, names.context().text()).orElse("col" + (fields.size() + 1))));
      }
    }
    List<Expr> operands =
        fields.stream().flatMap(field -> Stream.of(Expr.of(field.name()), field.value())).toList();
    return Errors.at(token, () -> Functions.call("named_struct", operands));
  }
}
