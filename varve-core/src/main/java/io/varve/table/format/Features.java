package io.varve.table.format;

import io.varve.Column;
import io.varve.VarveException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Refuses, by name, a table that we would read wrongly or whose rules we would break. */
public final class Features {
  private static final Set<String> READABLE =
      Set.of(
          "columnMapping",
          "deletionVectors",
          "timestampNtz",
          "typeWidening",
          "typeWidening-preview",
          "v2Checkpoint",
          "variantType",
          "variantType-preview",
          "variantShredding",
          "variantShredding-preview",
          "vacuumProtocolCheck");

  /** A protocol may list some of these without the table using them. Use is checked apart. */
  private static final Set<String> WRITABLE =
      Set.of(
          "allowColumnDefaults",
          "appendOnly",
          "changeDataFeed",
          "checkConstraints",
          Protocol.CHECKPOINT_PROTECTION,
          "domainMetadata",
          "generatedColumns",
          "identityColumns",
          "inCommitTimestamp",
          "invariants");

  /** Keys of a field's metadata that bind a writer, each with what users call it. */
  private static final Map<String, String> FIELD_RULES =
      Map.of(
          "delta.invariants",
          "invariants",
          "delta.generationExpression",
          "generatedColumns",
          "delta.identity.start",
          "identityColumns",
          CharWidths.NOTE,
          "CHAR or VARCHAR lengths");

  private static final Set<String> CHANGE_FEED_COLUMNS =
      Set.of("_change_type", "_commit_version", "_commit_timestamp");

  private Features() {}

  public static void requireKnownFormat(String table, Metadata metadata) {
    String format = metadata.properties().get(TableProperties.FORMAT);
    if (format != null && !format.equals(String.valueOf(TableProperties.CURRENT_FORMAT))) {
      throw VarveException.usage(
          "%s is stored in format %s, and this Varve knows only format %s"
              .formatted(table, format, TableProperties.CURRENT_FORMAT),
          "upgrade Varve");
    }
  }

  public static void requireReadable(String table, Metadata metadata) {
    refuse("read", table, unreadable(metadata));
  }

  public static void requireWritable(String table, Metadata metadata) {
    Set<String> used = unreadable(metadata);
    metadata.protocol().writerFeatures().stream()
        .filter(feature -> !READABLE.contains(feature) && !WRITABLE.contains(feature))
        .forEach(used::add);
    if (metadata.protocol().writer() > Protocol.NAMING_WRITER) {
      used.add("writer version " + metadata.protocol().writer());
    }
    FIELD_RULES.forEach(
        (key, feature) -> {
          if (metadata.schema().notes(key)) {
            used.add(feature);
          }
        });
    if (metadata.properties().keySet().stream().anyMatch(k -> k.startsWith("delta.constraints."))) {
      used.add("checkConstraints");
    }
    if (metadata.schema().requiresNestedValues()) {
      used.add("NOT NULL inside a nested column");
    }
    if (!metadata.schema().unreadable().isEmpty()) {
      used.add("VARIANT columns");
    }
    if (metadata.schema().hasType("void")) {
      used.add("VOID columns");
    }
    refuse("write", table, used);
  }

  /** For work that takes whole rows, and must not leave a column out unasked. */
  public static void requireWholeRows(String table, Metadata metadata, Collection<String> leftOut) {
    for (String column : metadata.schema().unreadable()) {
      if (leftOut.stream().noneMatch(column::equalsIgnoreCase)) {
        throw VarveException.usage(
            "column %s.%s has the type variant, which Varve does not support"
                .formatted(table, column),
            "read the other columns through a view");
      }
    }
  }

  /** The change feed adds columns of its own to the table's. */
  public static void requireRoomForChangeFeed(String table, List<Column> columns) {
    for (Column column : columns) {
      if (CHANGE_FEED_COLUMNS.contains(column.name().toLowerCase(Locale.ROOT))) {
        throw VarveException.usage(
            table + " cannot have both a change data feed and a column " + column.name(),
            "rename the column, or turn " + TableProperties.CHANGE_FEED + " off");
      }
    }
  }

  private static Set<String> unreadable(Metadata metadata) {
    Set<String> used = new TreeSet<>(metadata.protocol().readerFeatures());
    used.removeAll(READABLE);
    if (!Set.of("none", "name", "id").contains(ColumnMapping.mode(metadata))) {
      used.add("columnMapping in the mode " + ColumnMapping.mode(metadata));
    }
    // They change which texts are equal, though the protocol binds only writers to them.
    if (metadata.schema().notes("__COLLATIONS")) {
      used.add("collations");
    }
    return used;
  }

  private static void refuse(String verb, String table, Set<String> features) {
    if (!features.isEmpty()) {
      throw VarveException.usage(
          "Varve cannot %s %s, which uses %s".formatted(verb, table, String.join(", ", features)),
          "drop that with the tool that added it, or copy the rows to a table without it");
    }
  }
}
