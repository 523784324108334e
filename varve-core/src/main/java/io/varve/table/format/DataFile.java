package io.varve.table.format;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A Parquet file as one version sees it.
 *
 * @param uri as the log writes it, which is how a later entry must write it to remove the file
 */
public record DataFile(
    String uri,
    Partition partition,
    long bytes,
    long modified,
    Statistics statistics,
    Optional<DeletionVector> vector,
    Map<String, String> tags) {

  /** From a file action of a log entry. A removal may leave out all but the path and the vector. */
  public static DataFile of(JsonNode action) {
    return new DataFile(
        action.path("path").asText(),
        new Partition(Json.texts(action.path("partitionValues"))),
        action.path("size").asLong(),
        action.path("modificationTime").asLong(),
        Statistics.parse(action.path("stats").asText("{}")),
        Optional.of(action.path("deletionVector")).filter(JsonNode::isObject).map(DataFile::vector),
        Json.texts(action.path("tags")));
  }

  private static DeletionVector vector(JsonNode vector) {
    return new DeletionVector(
        vector.path("storageType").asText(),
        vector.path("pathOrInlineDv").asText(),
        Optional.of(vector.path("offset")).filter(JsonNode::isNumber).map(JsonNode::asInt),
        vector.path("sizeInBytes").asInt(),
        vector.path("cardinality").asLong());
  }

  /** The same file with another deletion vector is another member of the log's set of files. */
  public String id() {
    return vector.map(v -> uri + " " + v.uniqueId()).orElse(uri);
  }

  /** Empty for a removal that leaves the size out. */
  public OptionalLong knownBytes() {
    return bytes > 0 ? OptionalLong.of(bytes) : OptionalLong.empty();
  }

  public long maskedRows() {
    return vector.map(DeletionVector::cardinality).orElse(0L);
  }

  public DataFile maskedBy(DeletionVector newVector, long storedRows) {
    return new DataFile(
        uri,
        partition,
        bytes,
        modified,
        statistics.widened(storedRows),
        Optional.of(newVector),
        tags);
  }

  /** The same for two lists just when they have the same {@linkplain #id ids}. */
  public static String fingerprint(List<DataFile> files) {
    return DigestUtils.sha256Hex(
        files.stream().map(DataFile::id).sorted().map(id -> id + "\n").collect(joining()));
  }
}
