package io.varve.view;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.derive.ViewPlan;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.Scope;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Token;
import io.varve.sql.resolve.ForwardingTables;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.ViewDefinition;
import io.varve.sql.syntax.ViewDefinition.Policy;
import io.varve.table.write.Layout;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A view's definition, as plans over the tables as they are.
 *
 * @param plainViews a fingerprint of each that it reads through
 */
public record CompiledView(
    String name,
    ViewDefinition definition,
    ViewPlan plan,
    Constraints constraints,
    Map<String, String> plainViews) {
  /**
   * Compiles a definition.
   *
   * @param query its query's tokens, whose places errors name
   */
  public static CompiledView of(
      String name, ViewDefinition definition, List<Token> query, Tables tables) {
    Map<String, String> plainViews = new TreeMap<>();
    Tables watched =
        new ForwardingTables(tables) {
          @Override
          public Optional<View> view(String read) {
            Optional<View> found = super.view(read);
            found.ifPresent(
                view ->
                    plainViews.put(
                        read.toLowerCase(Locale.ROOT), Progress.fingerprint(view.definition())));
            return found;
          }
        };
    ViewPlan plan =
        new ViewPlan(declared(name, definition.columns(), QueryCompiler.compile(query, watched)));
    return new CompiledView(
        name,
        definition,
        plan,
        Constraints.compile(name, definition.constraints(), plan.plan().columns()),
        plainViews);
  }

  /** The query's rows under the columns that the definition lists, if it does. */
  private static Plan declared(String name, List<ViewDefinition.Output> columns, Plan rows) {
    if (columns.isEmpty()) {
      return rows;
    } else if (columns.size() != Positions.width(rows)) {
      throw VarveException.usage(
          "%s lists %s, and its query has %s"
              .formatted(name, Words.count(columns.size(), "column"), Positions.width(rows)),
          "list each of them, or none");
    }
    Scope row = rows.scope();
    List<Named> outputs = new ArrayList<>();
    for (ViewDefinition.Output column : columns) {
      Expr value = row.ref(outputs.size());
      outputs.add(
          (column.type() == null ? value : Functions.coerce(value, column.type()))
              .as(column.name()));
    }
    return rows.project(outputs);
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

  public String fingerprint() {
    return Progress.fingerprint(plan.encoding());
  }

  Layout layout() {
    return new Layout(
            plan.uniqueKey(),
            definition.clusterBy().isEmpty() ? plan.uniqueKey() : List.of(),
            Optional.empty())
        .removingStoredRows();
  }
}
