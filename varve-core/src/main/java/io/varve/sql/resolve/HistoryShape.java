package io.varve.sql.resolve;

import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Scope;
import java.util.List;
import java.util.Optional;

/**
 * The roles of a history's columns.
 *
 * @param own the names of all that the history adds to its source's
 * @param deleted the column that is TRUE of a delete marker, if it has those
 */
public record HistoryShape(
    List<String> key,
    String from,
    String to,
    String active,
    Optional<String> deleted,
    List<String> own) {
  public static final String DELETED = "isdeleted";

  public String hash() {
    return own.get(3);
  }

  Expr isVersion(Scope row) {
    return deleted.map(name -> row.ref(name).not()).orElse(Expr.of(true));
  }

  /**
   * {@code validfrom ≤ time < validto}, where an open version has no end, whatever is stored for
   * it.
   */
  Expr validAt(Scope row, Expr time) {
    return Expr.all(
        List.of(
            Functions.call("<=", List.of(row.ref(from), time)),
            row.ref(active).or(Functions.call("<", List.of(time, row.ref(to)))),
            isVersion(row)));
  }
}
