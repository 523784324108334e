package io.varve.table.write;

import io.varve.plan.Expr;
import io.varve.plan.Scope;
import java.util.List;
import java.util.Optional;

/**
 * What a writer knows about a table's rows, which decides how they are laid out in files.
 *
 * @param uniqueKey columns in which no two rows agree, NULL matching NULL; empty if there are none
 * @param sortBy the order of rows within a file. The table records it, so that later writers and
 *     OPTIMIZE keep it; empty to use the order that the table has
 * @param coldUnless a BOOLEAN column. Rows where it is false are cold: they are not expected to
 *     change, and never share a file with the others
 * @param removesStoredRows whether each row that a change removes is known to be in the table, so
 *     that a few of its columns may be enough to find it
 */
public record Layout(
    List<String> uniqueKey,
    List<String> sortBy,
    Optional<String> coldUnless,
    boolean removesStoredRows) {
  public Layout {
    uniqueKey = List.copyOf(uniqueKey);
    sortBy = List.copyOf(sortBy);
  }

  public Layout(List<String> uniqueKey, List<String> sortBy, Optional<String> coldUnless) {
    this(uniqueKey, sortBy, coldUnless, false);
  }

  public Layout removingStoredRows() {
    return new Layout(uniqueKey, sortBy, coldUnless, true);
  }

  /** No unique key, no cold rows, and whatever order the table has. */
  public static Layout plain() {
    return new Layout(List.of(), List.of(), Optional.empty());
  }

  /** TRUE of cold rows and FALSE of the others. */
  Expr isCold(Scope row) {
    return coldUnless.map(name -> row.ref(name).matches(Expr.of(false))).orElse(Expr.of(false));
  }
}
