package io.varve.sql.resolve;

import io.varve.plan.Plan;
import io.varve.plan.Positions;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a query can see, apart from the columns of its own tables.
 *
 * @param named the queries of the enclosing WITH clauses, by lower-case name
 * @param outer the query around this one, if it is a subquery
 * @param within the plain views that it is a part of, the outermost first
 */
record Context(
    Tables tables,
    Placeholders placeholders,
    Map<String, Plan> named,
    @Nullable Correlation outer,
    List<String> within) {
  /** For a query that sees no other. */
  Context alone() {
    return new Context(tables, placeholders, Map.of(), null, within);
  }

  /** For the query of a plain view. */
  Context inView(String name, Tables scope) {
    return new Context(
        scope, placeholders, Map.of(), null, Positions.concat(within, List.of(name)));
  }

  Context with(String name, Plan plan) {
    Map<String, Plan> more = new HashMap<>(named);
    more.put(name.toLowerCase(Locale.ROOT), plan);
    return new Context(tables, placeholders, more, outer, within);
  }

  Context inside(Correlation correlation) {
    return new Context(tables, placeholders, named, correlation, within);
  }
}
