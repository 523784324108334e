package io.varve.table.format;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.Column;
import io.varve.Type;
import java.util.List;
import java.util.stream.Stream;

/**
 * Small files that list the rows which one commit added and removed. They spare a reader of the
 * change from decoding the large files that lost those rows. Varve names its own in a commit's
 * {@code commitInfo}, and they have the form of those of Delta's change data feed.
 */
public final class ChangeFiles {
  /**
   * Other tools' VACUUM covers this folder too, so a removed row does not outlive their retention.
   */
  public static final String FOLDER = "_change_data";

  /** The column after the table's own. */
  public static final Column TYPE = new Column("_change_type", Type.STRING);

  public static final String INSERT = "insert";
  public static final String DELETE = "delete";

  /** The row that an update replaced. */
  public static final String PREIMAGE = "update_preimage";

  static final String FIELD = "varveChangeFiles";

  /** Other writers' feeds are not known to list a row as often as it was changed. */
  private static final List<String> EXACT_WRITERS = List.of("Apache-Spark/", "Databricks-Runtime/");

  private ChangeFiles() {}

  /** Whether {@link #TYPE} can be told from a table's own columns. It has no field id. */
  public static boolean fit(Metadata metadata) {
    return !ColumnMapping.byId(metadata)
        && ColumnMapping.fields(metadata).stream()
            .noneMatch(field -> field.name().equalsIgnoreCase(TYPE.name()));
  }

  /** The files that hold the whole change of the commit with these actions, or none. */
  public static List<DataFile> of(List<JsonNode> actions) {
    JsonNode info = CommitInfo.in(actions);
    Stream<JsonNode> files =
        EXACT_WRITERS.stream().anyMatch(info.path("engineInfo").asText()::startsWith)
            ? actions.stream().map(action -> action.path("cdc")).filter(JsonNode::isObject)
            : info.path(FIELD).valueStream();
    return files.map(DataFile::of).toList();
  }
}
