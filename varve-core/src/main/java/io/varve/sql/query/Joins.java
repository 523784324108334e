package io.varve.sql.query;

import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plan.Join.Kind;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.sql.Lexer;
import io.varve.sql.Token;
import io.varve.sql.query.Relation.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Binds one join. */
final class Joins {
  private final SqlJoin join;
  private final Context context;
  private final Token token;
  private final Kind kind;
  private final boolean rightOuter;

  private Joins(SqlJoin join, Context context) {
    this.join = join;
    this.context = context;
    token = context.text().token(join.getJoinTypeNode());
    rightOuter = join.getJoinType() == JoinType.RIGHT;
    kind =
        switch (join.getJoinType()) {
          case LEFT -> says("SEMI") ? Kind.SEMI : says("ANTI") ? Kind.ANTI : Kind.LEFT;
          case RIGHT -> Kind.LEFT;
          case FULL -> Kind.FULL;
          default -> Kind.INNER;
        };
  }

  private boolean says(String word) {
    return context.text().joinWords(join).stream().anyMatch(token -> token.is(word));
  }

  static Relation bind(SqlJoin join, Context context) {
    int joins = 0;
    for (SqlNode left = join; left instanceof SqlJoin inner; left = inner.getLeft()) {
      QueryLimits.requireFewJoins(++joins, context.text().token(join));
    }
    return new Joins(join, context).bind();
  }

  private Relation bind() {
    Relation left = FromClause.bind(join.getLeft(), context);
    Correlation lateral = new Correlation(Names.of(context, left.fields()));
    Relation right =
        FromClause.bind(
            join.getRight(),
            FromClause.isLateral(join.getRight()) ? context.inside(lateral) : context);
    int width = Positions.width(left.plan());
    List<Field> rightFields = right.shifted(width);
    List<Field> fields = new ArrayList<>(Positions.concat(left.fields(), rightFields));
    Expr on = condition(left.fields(), rightFields, fields);
    Subquery dependent =
        FromClause.isLateral(join.getRight())
            ? lateral.close(right.plan())
            : new Subquery(right.plan(), Map.of());
    Plan plan;
    if (kind == Kind.INNER) {
      Stage stage =
          new Stage(Decorrelation.join(kind, left.plan(), dependent, Expr.of(true)), context);
      stage.filter(on);
      plan = stage.plan();
    } else if (dependent.arguments().isEmpty()) {
      plan = outer(left.plan(), right.plan(), on);
    } else if (kind == Kind.LEFT
        && !rightOuter
        && context.placeholders().find(List.of(on), Deferred.Nested.class).isEmpty()) {
      plan =
          Decorrelation.join(
              kind, left.plan(), dependent, new Stage(left.plan(), context).lower(on));
    } else {
      throw Errors.unsupported(
          token, "LATERAL in this join", "use an inner or a left join, without a subquery in ON");
    }
    return new Relation(
        plan,
        kind == Kind.SEMI || kind == Kind.ANTI
            ? fields.subList(0, fields.size() - rightFields.size())
            : fields);
  }

  /** For USING and NATURAL, it also puts the shared columns first among the fields. */
  private Expr condition(List<Field> left, List<Field> right, List<Field> fields) {
    List<Token> shared = new ArrayList<>();
    SqlNode condition = join.getCondition();
    if (join.isNatural()) {
      for (Field field : left) {
        if (!field.hidden()
            && right.stream().anyMatch(other -> other.name().equalsIgnoreCase(field.name()))) {
          shared.addAll(token.standingFor(Lexer.quoted(field.name())));
        }
      }
    } else if (condition instanceof SqlNodeList using) {
      using.forEach(name -> shared.add(context.text().name(name)));
    } else if (condition != null) {
      return new Expressions(Names.of(context, fields)).condition(condition);
    }
    List<Expr> equalities = new ArrayList<>();
    for (Token name : shared) {
      Field l = hide(left, name, fields);
      Field r = hide(right, name, fields);
      List<Expr> pair = List.of(l.value(), r.value());
      Expr value =
          kind == Kind.FULL
              ? Errors.at(name, () -> Functions.call("coalesce", pair))
              : pair.get(rightOuter ? 1 : 0);
      fields.add(
          equalities.size(),
          new Field(
              List.of(), (rightOuter ? r : l).name(), value, false, (rightOuter ? r : l).width()));
      List<Expr> compared =
          CharPadding.aligned(
              Stream.of(l, r).map(f -> new CharPadding.Operand(f.value(), f.width())).toList());
      equalities.add(Errors.at(name, () -> Functions.call("=", compared)));
    }
    return Expr.all(equalities);
  }

  private Field hide(List<Field> side, Token name, List<Field> fields) {
    Context alone =
        new Context(context.text(), context.tables(), context.placeholders(), Map.of(), null);
    Expr value = Names.of(alone, side).resolve(List.of(name));
    Field field =
        side.stream().filter(f -> !f.hidden() && f.value().equals(value)).findFirst().orElseThrow();
    fields.replaceAll(
        f -> f.equals(field) ? new Field(f.qualifier(), f.name(), value, true, f.width()) : f);
    return field;
  }

  /** A subquery in the condition is evaluated on the side that it reads. */
  private Plan outer(Plan left, Plan right, Expr on) {
    int width = Positions.width(left);
    Placeholders placeholders = context.placeholders();
    Stage l = new Stage(left, context);
    Stage r = new Stage(right, context).shiftedBy(width);
    Map<Expr.Ref, Stage> sides = new HashMap<>();
    for (Expr.Ref ref : Exprs.refs(on)) {
      List<Boolean> reads =
          placeholders.reached(ref).stream()
              .filter(c -> !c.isPlaceholder())
              .map(c -> c.index() < width)
              .distinct()
              .toList();
      if (reads.size() > 1) {
        throw Errors.unsupported(
            placeholders.token(ref),
            "a subquery that reads both sides of an outer, semi or anti join",
            "move it to WHERE");
      }
      Stage side = reads.contains(false) ? r : l;
      sides.put(ref, side);
      side.lower(ref);
    }
    Plan first = (rightOuter ? r : l).plan();
    int leftAt = rightOuter ? Positions.width(first) : 0;
    int rightAt = rightOuter ? 0 : Positions.width(first);
    Expr condition =
        Exprs.mapRefs(
            on,
            ref ->
                r.equals(sides.get(ref))
                    ? Positions.shift(r.lower(ref), rightAt)
                    : Positions.shift(l.lower(ref), leftAt));
    Plan joined = new Plan.Join(kind, first, (rightOuter ? l : r).plan(), condition);
    if (kind == Kind.SEMI || kind == Kind.ANTI) {
      return joined;
    }
    return joined.project(
        Positions.concat(
            new Scope(left.columns(), leftAt).named(),
            new Scope(right.columns(), rightAt).named()));
  }
}
