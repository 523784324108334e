package io.varve.sql.resolve;

import io.varve.plan.Plan;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a query can see, apart from the columns of its own tables.
 *
 * @param named the queries of the enclosing WITH clauses, by lower-case name
 * @param outer the query around this one, if it is a subquery
 */
record Context(
    Tables tables,
    Placeholders placeholders,
    Map<String, Plan> named,
    @Nullable Correlation outer) {

  Context with(String name, Plan plan) {
    Map<String, Plan> more = new HashMap<>(named);
    more.put(name.toLowerCase(Locale.ROOT), plan);
    return new Context(tables, placeholders, more, outer);
  }

  Context inside(Correlation correlation) {
    return new Context(tables, placeholders, named, correlation);
  }
}
