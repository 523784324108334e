package io.varve.history;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Plan;
import java.util.List;

/** The keys that ERASE took out. The ledger keeps a hash of each, so that it stays out. */
final class ErasedKeys {
  private static final Column HASH = new Column("(key hash)", Type.STRING);

  private ErasedKeys() {}

  /** The rows that the ledger keeps for these keys. */
  static Plan hashes(Plan keys, Shape schema) {
    return keys.project(List.of(Shape.hash(keys.scope().named(schema.key())).as(HASH.name())));
  }

  /** These rows, less those of erased keys. */
  static Plan without(Plan rows, Shape schema, Work context) {
    return context.ledger().erased().isEmpty()
        ? rows
        : join(Plan.Join.Kind.ANTI, rows, schema, context);
  }

  static Plan among(Plan rows, Shape schema, Work context) {
    return join(Plan.Join.Kind.SEMI, rows, schema, context);
  }

  private static Plan join(Plan.Join.Kind kind, Plan rows, Shape schema, Work context) {
    return rows.join(
        kind,
        context.state(context.ledger().erased(), List.of(HASH)),
        (row, erased) -> Shape.hash(row.named(schema.key())).equalTo(erased.ref(HASH.name())));
  }
}
