package io.varve.bench;

import static java.util.Objects.requireNonNull;

import io.varve.Row;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Lexer;
import io.varve.sql.resolve.Tables;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Tables that are plans, and queries over them through Varve's compiler. */
record BoundTables(Session session, Map<String, Plan> plans) implements Tables {
  Plan compile(String query) {
    return QueryCompiler.compile(Lexer.tokens(query), this);
  }

  List<Row> run(String query) {
    Plan bound =
        Plans.rewrite(
            compile(query),
            node ->
                node instanceof Plan.Source source
                    ? requireNonNull(plans.get(source.name()))
                    : node);
    return session.query(bound).toList();
  }

  @Override
  public Optional<Plan.Source> find(String name, OptionalLong version) {
    String key = name.toLowerCase(Locale.ROOT);
    return Optional.ofNullable(plans.get(key))
        .map(rows -> new Plan.Source(key, version, rows.columns()));
  }

  @Override
  public List<String> names() {
    return List.copyOf(plans.keySet());
  }
}
