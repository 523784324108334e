package io.varve.table.write;

import io.varve.VarveException;
import io.varve.table.format.DataFile;
import io.varve.table.format.Metadata;
import io.varve.table.format.Protocol;
import io.varve.table.format.TableProperties;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Whether a table uses deletion vectors: as a transaction was told, or else by its size. */
final class DeletionVectorPolicy {
  /** Below this, rewriting a file is cheap, and more readers can open a table without vectors. */
  private static final long ROWS_FOR_DELETION_VECTORS = 100_000;

  private Optional<String> note = Optional.empty();
  private boolean given;

  /** With a property set. The change feed brings vectors along, because they keep it exact. */
  Metadata withProperty(Metadata metadata, Map.Entry<String, String> property) {
    Metadata next = metadata.withProperty(property.getKey(), property.getValue());
    given |= property.getKey().equals(TableProperties.DELETION_VECTORS);
    return property.equals(Map.entry(TableProperties.CHANGE_FEED, "true")) && !given
        ? next.withProperty(TableProperties.DELETION_VECTORS, "true")
        : next;
  }

  /** After a write to a table that had no rows. */
  Metadata afterFilling(Metadata metadata, String table, long rows) {
    if (rows == 0 || metadata.properties().containsKey(TableProperties.DELETION_VECTORS)) {
      return metadata;
    }
    boolean on = rows >= ROWS_FOR_DELETION_VECTORS || metadata.isOn(TableProperties.CHANGE_FEED);
    if (on) {
      note =
          Optional.of(
              String.format(
                  Locale.ROOT,
                  "%s has %,d rows, so it uses deletion vectors, which some readers refuse; to opt"
                      + " out, create it with --deletion-vectors false or the table property %s = false",
                  table,
                  rows,
                  TableProperties.DELETION_VECTORS));
    }
    return metadata.withProperty(TableProperties.DELETION_VECTORS, String.valueOf(on));
  }

  /**
   * Whether this transaction turns them off in a table that has the feature.
   *
   * @throws VarveException if the table has a change data feed. Spark reads the feed of earlier
   *     versions under the latest protocol, and would ignore their vectors
   */
  boolean dropsFeature(Metadata metadata, String table) {
    boolean drops =
        given
            && !metadata.isOn(TableProperties.DELETION_VECTORS)
            && metadata.protocol().readerFeatures().contains(Protocol.DELETION_VECTORS);
    if (drops && metadata.isOn(TableProperties.CHANGE_FEED)) {
      throw VarveException.usage(
          table + " has a change data feed, which needs its deletion vectors",
          "keep them, or also set the table property " + TableProperties.CHANGE_FEED + " to false");
    }
    return drops;
  }

  /**
   * Without the table feature if they were turned off, so that readers need not know it. Earlier
   * versions still have it, and checkpoint protection keeps other writers from mistaking those.
   *
   * @param files of the version that is being made
   */
  Metadata withFeatureDropped(Metadata metadata, String table, List<DataFile> files, long version) {
    if (!dropsFeature(metadata, table)) {
      return metadata;
    } else if (files.stream().anyMatch(file -> file.vector().isPresent())) {
      throw new IllegalStateException("the masked files of " + table + " must be rewritten first");
    }
    Protocol protocol = metadata.protocol();
    return metadata
        .withProtocol(
            protocol
                .withoutReaderFeature(Protocol.DELETION_VECTORS)
                .withWriterFeature(Protocol.CHECKPOINT_PROTECTION))
        .withProperty(TableProperties.PROTECTED_BEFORE, String.valueOf(version));
  }

  /** What to tell the user once the choice is committed. */
  Optional<String> note() {
    return note;
  }
}
