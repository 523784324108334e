package io.varve.sql.resolve;

import static java.util.Objects.requireNonNull;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Iteration;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Errors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets an expression be typed before the operators under it exist. A {@link Deferred} value appears
 * in it as a reference with a negative index, which a {@link Stage} later replaces by a column.
 */
final class Placeholders {
  private final List<Deferred> values = new ArrayList<>();
  private final Map<Deferred, Expr.Ref> known = new HashMap<>();
  private final Map<Expr.Ref, Token> positions = new HashMap<>();
  private int loops;

  Expr.Ref parameter(Type type) {
    return append(new Deferred.Parameter(), type);
  }

  /** Equal values share a placeholder. Subqueries are too big to compare. */
  Expr.Ref add(Deferred value, Type type, Token token) {
    if (value.operands().stream().anyMatch(Iteration::isOpen)) {
      throw Errors.unsupported(
          token,
          "a lambda's parameter in an aggregate, a window or a subquery",
          "compute that outside the lambda");
    }
    Expr.Ref ref =
        value instanceof Deferred.Nested
            ? append(value, type)
            : known.computeIfAbsent(value, unused -> append(value, type));
    positions.put(ref, token);
    return ref;
  }

  private Expr.Ref append(Deferred value, Type type) {
    values.add(value);
    return new Expr.Ref(-values.size(), type);
  }

  Deferred get(Expr.Ref placeholder) {
    return values.get(-1 - placeholder.index());
  }

  /** Where the value was last written. */
  Token token(Expr.Ref placeholder) {
    return requireNonNull(positions.get(placeholder));
  }

  /** The references in an expression, and in the operands of its placeholders. */
  Set<Expr.Ref> reached(Expr expr) {
    Set<Expr.Ref> refs = new LinkedHashSet<>();
    for (Expr.Ref ref : Exprs.refs(expr)) {
      if (refs.add(ref) && ref.isPlaceholder()) {
        get(ref).operands().forEach(operand -> refs.addAll(reached(operand)));
      }
    }
    return refs;
  }

  /** The placeholders of one kind that the expressions reach. */
  List<Expr.Ref> find(List<Expr> exprs, Class<? extends Deferred> kind) {
    return exprs.stream()
        .flatMap(expr -> reached(expr).stream())
        .filter(ref -> ref.isPlaceholder() && kind.isInstance(get(ref)))
        .distinct()
        .toList();
  }

  /** A name for a {@link Plan.Recursive} that no other in the query has. */
  String loopName() {
    return "r" + loops++;
  }
}
