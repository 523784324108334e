package io.varve.view;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.derive.ViewPlan;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Token;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.ViewDefinition;
import io.varve.sql.syntax.ViewDefinition.Policy;
import io.varve.table.write.Layout;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A view's definition, as plans over the tables as they are. */
public record CompiledView(
    String name, ViewDefinition definition, ViewPlan plan, Constraints constraints) {
  /**
   * Compiles a definition.
   *
   * @param query its query's tokens, whose places errors name
   */
  public static CompiledView of(
      String name, ViewDefinition definition, List<Token> query, Tables tables) {
    ViewPlan plan = new ViewPlan(QueryCompiler.compile(query, tables));
    return new CompiledView(
        name,
        definition,
        plan,
        Constraints.compile(name, definition.constraints(), plan.plan().columns()));
  }

  public List<Column> columns() {
    return plan.plan().columns();
  }

  public List<String> sources() {
    return Plans.sources(plan.plan()).stream().map(Plan.Source::name).distinct().sorted().toList();
  }

  /** Each as {@code table.column}. */
  Stream<String> columnsRead() {
    return Plans.sources(plan.plan()).stream()
        .flatMap(
            source -> source.columns().stream().map(column -> source.name() + "." + column.name()));
  }

  /** Refuses a query that cannot be maintained, if the policy promises that it is. */
  public void requirePolicyFits() {
    Policy policy = definition.policy();
    if (plan.whyFull().isPresent()
        && (policy == Policy.INCREMENTAL || policy == Policy.INCREMENTAL_STRICT)) {
      throw VarveException.usage(
          name + " cannot be " + policy.sql() + ": its query " + plan.whyFull().get(),
          "use REFRESH POLICY AUTO or FULL");
    }
  }

  /** Why every refresh is a full one, if it is. Such a view keeps no state. */
  Optional<String> alwaysFull() {
    return definition.policy() == Policy.FULL ? Optional.of("its policy is FULL") : plan.whyFull();
  }

  String fingerprint() {
    return Progress.fingerprint(plan.encoding());
  }

  Layout layout() {
    return new Layout(plan.uniqueKey(), plan.uniqueKey(), Optional.empty()).removingStoredRows();
  }
}
