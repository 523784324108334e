package io.varve.table;

import java.util.Optional;

/**
 * Where the log says that the masked rows of a data file are listed.
 *
 * @param storageType {@link #INLINE}, {@link #BY_ID} or {@link #BY_PATH}, which says how to read
 *     {@code pathOrInlineDv}
 * @param cardinality how many rows it masks
 */
record DeletionVector(
    String storageType,
    String pathOrInlineDv,
    Optional<Integer> offset,
    int sizeInBytes,
    long cardinality) {
  static final String INLINE = "i";
  static final String BY_ID = "u";
  static final String BY_PATH = "p";

  /** The protocol's {@code uniqueId}. It goes into the stored fingerprint of a version's files. */
  String uniqueId() {
    return storageType + pathOrInlineDv + offset.map(at -> "@" + at).orElse("");
  }
}
