package io.varve.table.write;

import io.varve.VarveException;
import io.varve.plan.Plan;
import io.varve.table.TableVersion;
import io.varve.table.format.ColumnMapping;
import io.varve.table.format.Features;
import io.varve.table.format.Metadata;
import io.varve.table.format.TableProperties;
import io.varve.table.log.State;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** What RESTORE takes from an earlier version, and what it must not take back. */
final class Restoration {
  /** These say what has happened to the log or to the protocol, which no commit undoes. */
  private static final Pattern LASTING =
      Pattern.compile(
          "delta\\.(columnMapping\\..*|.*[iI]nCommitTimestamp.*|requireCheckpointProtection.*)|varve\\.(erasures|purgedErasures)");

  private Restoration() {}

  static Metadata metadata(TableVersion latest, TableVersion earlier) {
    Metadata now = latest.metadata();
    String name = latest.table().name();
    Features.requireWritable(name, earlier.metadata());
    if (now.isOn(TableProperties.APPEND_ONLY)) {
      throw VarveException.usage(
          name + " is append-only, and cannot be restored",
          "set the table property " + TableProperties.APPEND_ONLY + " to false");
    } else if (Erasures.of(latest) != Erasures.of(earlier)) {
      throw VarveException.usage(
          "keys were erased from " + name + " after version " + earlier.version(),
          "restore a later version");
    } else if (ColumnMapping.isOn(earlier.metadata()) && !ColumnMapping.isOn(now)) {
      throw VarveException.usage(
          name + " had column mapping at version " + earlier.version() + ", and has none now",
          "use CREATE OR REPLACE TABLE … AS SELECT from that version");
    }
    // Both refuse a version whose files were vacuumed.
    Plan unusedRows = earlier.scan();
    State unusedState = earlier.state();
    Metadata then =
        ColumnMapping.isOn(now) ? ColumnMapping.turnedOn(earlier.metadata()) : earlier.metadata();
    Map<String, String> properties = new HashMap<>(then.properties());
    properties.keySet().removeIf(LASTING.asMatchPredicate());
    now.properties()
        .forEach(
            (key, value) -> {
              if (LASTING.matcher(key).matches()) {
                properties.put(key, value);
              }
            });
    return new Metadata(
        now.id(),
        now.name(),
        then.description(),
        now.created(),
        then.schema(),
        then.partitionColumns(),
        properties,
        now.protocol());
  }
}
