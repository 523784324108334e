package io.varve.table;

import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.util.VectorUtils;
import io.varve.VarveException;
import io.varve.engine.Session;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * A Parquet file as one version sees it.
 *
 * @param uri as the log spells it, which is how a later entry must spell it to remove the file
 */
record DataFile(
    String uri,
    long bytes,
    long modified,
    Statistics statistics,
    Optional<DeletionVectorDescriptor> vector,
    Map<String, String> tags) {

  static DataFile of(AddFile add) {
    return new DataFile(
        add.getPath(),
        add.getSize(),
        add.getModificationTime(),
        Statistics.parse(add.getStatsJson().orElse("{}")),
        add.getDeletionVector(),
        add.getTags().map(VectorUtils::<String, String>toJavaMap).orElse(Map.of()));
  }

  /** The same file with another deletion vector is another member of the log's set of files. */
  String id() {
    return vector.map(v -> uri + " " + v.getUniqueId()).orElse(uri);
  }

  Path path(DeltaTable table) {
    try {
      URI parsed = new URI(uri);
      return parsed.isAbsolute() && !parsed.getScheme().equals("file")
          ? NioFileIO.path(uri)
          : table.folder().resolve(parsed.getPath());
    } catch (URISyntaxException e) {
      throw VarveException.data(
          "the log of " + table.name() + " names the file " + uri + ", which is not a URI",
          "rewrite the table with the tool that wrote it");
    }
  }

  long maskedRows() {
    return vector.map(DeletionVectorDescriptor::getCardinality).orElse(0L);
  }

  /** The rows in the Parquet file, masked or not. */
  long storedRows(Session session, DeltaTable table) {
    return statistics.rows().orElseGet(() -> session.describe(path(table)).rows());
  }

  DataFile maskedBy(DeletionVectorDescriptor newVector, long storedRows) {
    return new DataFile(
        uri, bytes, modified, statistics.widened(storedRows), Optional.of(newVector), tags);
  }
}
