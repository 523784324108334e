package io.varve.table;

import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** Builds one file of deletion vectors. Kernel does not write them. */
final class DeletionVectors {
  private static final int FORMAT_VERSION = 1;
  static final int PORTABLE_MAGIC = 1681511377;

  private final UUID id = UUID.randomUUID();
  private final ByteArrayOutputStream content = new ByteArrayOutputStream();

  DeletionVectors() {
    content.write(FORMAT_VERSION);
  }

  DeletionVectorDescriptor add(RoaringBitmap masked) {
    byte[] data = serialized(masked);
    CRC32 checksum = new CRC32();
    checksum.update(data);
    int offset = content.size();
    content.writeBytes(
        ByteBuffer.allocate(data.length + 2 * Integer.BYTES)
            .putInt(data.length)
            .put(data)
            .putInt((int) checksum.getValue())
            .array());
    return new DeletionVectorDescriptor(
        DeletionVectorDescriptor.UUID_DV_MARKER,
        Base85Codec.encodeUUID(id),
        Optional.of(offset),
        data.length,
        masked.getLongCardinality());
  }

  /** A 64-bit bitmap with one bucket, that of the indexes whose upper half is 0. */
  private static byte[] serialized(RoaringBitmap masked) {
    RoaringBitmap compact = masked.clone();
    compact.runOptimize();
    ByteBuffer data =
        ByteBuffer.allocate(2 * Integer.BYTES + Long.BYTES + compact.serializedSizeInBytes())
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(PORTABLE_MAGIC)
            .putLong(1)
            .putInt(0);
    compact.serialize(data);
    return data.array();
  }

  boolean isEmpty() {
    return content.size() == 1;
  }

  String fileName() {
    return fileName(id);
  }

  static String fileName(UUID id) {
    return "deletion_vector_" + id + ".bin";
  }

  byte[] content() {
    return content.toByteArray();
  }
}
