package io.varve.table.format;

import java.util.Optional;

/**
 * Where the log says that the masked rows of a data file are listed.
 *
 * @param storageType {@link #INLINE}, {@link #BY_ID} or {@link #BY_PATH}, which says how to read
 *     {@code pathOrInlineDv}
 * @param cardinality how many rows it masks
 */
public record DeletionVector(
    String storageType,
    String pathOrInlineDv,
    Optional<Integer> offset,
    int sizeInBytes,
    long cardinality) {
  public static final String INLINE = "i";
  public static final String BY_ID = "u";
  public static final String BY_PATH = "p";

  /** The protocol's {@code uniqueId}. It goes into the stored fingerprint of a version's files. */
  public String uniqueId() {
    return storageType + pathOrInlineDv + offset.map(at -> "@" + at).orElse("");
  }
}
