package io.varve.history.run;

import io.varve.Column;
import io.varve.Type;
import io.varve.history.definition.HistorySchema;
import io.varve.plan.Plan;
import java.util.List;

/** The keys that ERASE took out. The ledger keeps a hash of each, so that it stays out. */
public final class ErasedKeys {
  private static final Column HASH = new Column("(key hash)", Type.STRING);

  private ErasedKeys() {}

  /** The rows that the ledger keeps for these keys. */
  public static Plan hashes(Plan keys, HistorySchema schema) {
    return keys.project(
        List.of(HistorySchema.hash(keys.scope().named(schema.key())).as(HASH.name())));
  }

  /** These rows, less those of erased keys. */
  public static Plan without(Plan rows, HistorySchema schema, RunContext context) {
    return context.ledger().erased().isEmpty()
        ? rows
        : join(Plan.Join.Kind.ANTI, rows, schema, context);
  }

  public static Plan among(Plan rows, HistorySchema schema, RunContext context) {
    return join(Plan.Join.Kind.SEMI, rows, schema, context);
  }

  private static Plan join(
      Plan.Join.Kind kind, Plan rows, HistorySchema schema, RunContext context) {
    return rows.join(
        kind,
        context.state(context.ledger().erased(), List.of(HASH)),
        (row, erased) ->
            HistorySchema.hash(row.named(schema.key())).equalTo(erased.ref(HASH.name())));
  }
}
