package io.varve.sql.resolve;

import io.varve.plan.Plan;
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
}
