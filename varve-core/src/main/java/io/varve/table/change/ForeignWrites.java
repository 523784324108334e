package io.varve.table.change;

import io.varve.VarveException;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.format.DataFile;
import io.varve.table.format.Metadata;
import io.varve.table.format.TableProperties;
import java.util.List;
import java.util.Optional;

/**
 * Tells whether a version still has the rows that Varve committed. Each of our commits signs the
 * properties with its version and a fingerprint of its files, and a RESTORE brings both back.
 */
public final class ForeignWrites {
  private ForeignWrites() {}

  public static Metadata signed(Metadata metadata, long version, List<DataFile> files) {
    return metadata
        .withProperty(TableProperties.FORMAT, String.valueOf(TableProperties.CURRENT_FORMAT))
        .withProperty(TableProperties.VERSION, String.valueOf(version))
        .withProperty(TableProperties.FILES, DataFile.fingerprint(files));
  }

  /** The version that Varve last committed; empty if it never wrote the table. */
  private static Optional<Long> signedVersion(TableVersion current) {
    return Optional.ofNullable(current.properties().get(TableProperties.VERSION))
        .filter(signed -> signed.matches("\\d{1,18}"))
        .map(Long::valueOf);
  }

  /** What other tools have done since Varve's last commit. */
  public static Changes change(TableVersion current) {
    return signedVersion(current)
        .map(ours -> Changes.since(ours, current))
        .orElseGet(() -> new Changes.Unavailable("Varve never wrote " + current.table().name()));
  }

  /**
   * Whether another tool has changed the rows since Varve's last commit. Compacting, vacuuming,
   * setting properties and restoring one of Varve's versions do not. It is true of a table that
   * Varve never wrote, and where the log entries that would tell have been cleaned up.
   */
  public static boolean changedRows(TableVersion current) {
    return signedVersion(current).map(ours -> changedSince(ours, current)).orElse(true);
  }

  private static boolean changedSince(long ours, TableVersion current) {
    String files = current.properties().getOrDefault(TableProperties.FILES, "");
    if (ours == current.version() || DataFile.fingerprint(current.files()).equals(files)) {
      return false;
    }
    DeltaTable table = current.table();
    long lastChange = current.version();
    while (lastChange > ours && keepsRows(table, lastChange)) {
      lastChange--;
    }
    if (lastChange == ours) {
      return false;
    }
    // The last change may have restored our files, or what an OPTIMIZE had made of them.
    Optional<String> restored = fingerprint(table, lastChange);
    boolean same = restored.equals(Optional.of(files));
    for (long v = ours + 1; !same && restored.isPresent() && keepsRows(table, v); v++) {
      same = restored.equals(fingerprint(table, v));
    }
    return !same;
  }

  /** An entry that has been cleaned up may have done anything. */
  private static boolean keepsRows(DeltaTable table, long version) {
    return table.facts(version).filter(facts -> !facts.changesRows()).isPresent();
  }

  private static Optional<String> fingerprint(DeltaTable table, long version) {
    try {
      return Optional.of(DataFile.fingerprint(table.at(version).files()));
    } catch (VarveException e) {
      if (e.kind() == VarveException.Kind.RETRY) {
        throw e;
      }
      // The log no longer reaches back to that version.
      return Optional.empty();
    }
  }
}
