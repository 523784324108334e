package io.varve.sql.resolve;

import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.sql.syntax.PlainView;
import io.varve.sql.syntax.TableReference;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/** What a query may read. */
public interface Tables {
  /**
   * A table at a version, or at its latest.
   *
   * @param name {@code name} or {@code schema.name}, in any letter case
   */
  Optional<Plan.Source> find(String name, OptionalLong version);

  /** The n of a column, given by its position, that its table declares as CHAR(n). */
  default OptionalInt charWidth(Plan.Source table, int column) {
    return OptionalInt.empty();
  }

  /** For suggestions. */
  List<String> names();

  /** The name that {@link #find} takes for one that may have the lake's own name before it. */
  default String resolve(String written) {
    return written;
  }

  /** A plain view, and what its own query may read. */
  record View(PlainView definition, Tables scope) {}

  /** The plain view of this name. It is asked for only if there is no such table. */
  default Optional<View> view(String name) {
    return Optional.empty();
  }

  /** The version that a table had at a time, which reads no column. */
  default long versionAt(String name, Expr time) {
    throw VarveException.usage("TIMESTAMP AS OF is not supported here", "use VERSION AS OF");
  }

  /** The roles of a table's columns, if it is a history. */
  default Optional<HistoryShape> history(String name) {
    return Optional.empty();
  }

  /** The table's further columns, whose type cannot be read. */
  default List<String> unreadableColumns(Plan.Source table) {
    return List.of();
  }

  /** Is told of each place where a query names a table or a plain view. */
  default void named(TableReference.Table place, String name) {}
}
