package io.varve.sql.resolve;

import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Plan.Join.Kind;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.sql.lex.Token;
import io.varve.sql.resolve.Relation.Field;
import io.varve.sql.rewrite.Decorrelation;
import io.varve.sql.rewrite.Subquery;
import io.varve.sql.syntax.Errors;
import io.varve.sql.syntax.QueryLimits;
import io.varve.sql.syntax.TableReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Binds one join. */
final class Joins {
  private final TableReference.Join join;
  private final Context context;
  private final Token token;
  private final Kind kind;
  private final boolean rightOuter;

  private Joins(TableReference.Join join, Context context) {
    this.join = join;
    this.context = context;
    token = join.at();
    rightOuter = join.kind() == TableReference.Join.Kind.RIGHT;
    kind =
        switch (join.kind()) {
          case INNER -> Kind.INNER;
          case LEFT, RIGHT -> Kind.LEFT;
          case FULL -> Kind.FULL;
          case SEMI -> Kind.SEMI;
          case ANTI -> Kind.ANTI;
        };
  }

  static Relation bind(TableReference.Join join, Context context) {
    int joins = 0;
    for (TableReference left = join;
        left instanceof TableReference.Join inner;
        left = inner.left()) {
      QueryLimits.requireFewJoins(++joins, join.at());
    }
    return new Joins(join, context).bind();
  }

  private Relation bind() {
    Relation left = FromClause.bind(join.left(), context);
    Correlation lateral = new Correlation(Names.of(context, left.fields()));
    Relation right =
        FromClause.bind(
            join.right(), FromClause.isLateral(join.right()) ? context.inside(lateral) : context);
    int width = Positions.width(left.plan());
    List<Field> rightFields = right.shifted(width);
    List<Field> fields = new ArrayList<>(Positions.concat(left.fields(), rightFields));
    Expr on = condition(left.fields(), rightFields, fields);
    Subquery dependent =
        FromClause.isLateral(join.right())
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
    } else if (kind != Kind.FULL
        && !rightOuter
        && context.placeholders().find(List.of(on), Deferred.Nested.class).isEmpty()) {
      plan =
          Decorrelation.join(
              kind, left.plan(), dependent, new Stage(left.plan(), context).lower(on));
    } else {
      throw Errors.unsupported(
          token,
          "LATERAL in this join",
          "use an inner, left, semi or anti join, without a subquery in ON");
    }
    return new Relation(
        plan,
        kind == Kind.SEMI || kind == Kind.ANTI
            ? fields.subList(0, fields.size() - rightFields.size())
            : fields);
  }

  /** For USING and NATURAL, it also puts the shared columns first among the fields. */
  private Expr condition(List<Field> left, List<Field> right, List<Field> fields) {
    List<Token> shared = new ArrayList<>(join.using());
    if (join.natural()) {
      for (Field field : left) {
        if (!field.hidden()
            && right.stream().anyMatch(other -> other.name().equalsIgnoreCase(field.name()))) {
          shared.add(token.standingFor(field.name()));
        }
      }
    } else if (join.on().isPresent()) {
      return new Expressions(Names.of(context, fields)).condition(join.on().get());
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
    Expr value = Names.of(context.alone(), side).resolve(List.of(name));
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
