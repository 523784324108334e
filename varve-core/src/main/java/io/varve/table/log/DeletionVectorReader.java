package io.varve.table.log;

import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.engine.parquet.VectorFile;
import io.varve.engine.parquet.WrittenVector;
import io.varve.storage.Storage;
import io.varve.table.format.DeletionVector;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** Reads deletion vectors, whether they lie in the log or in a file. */
public final class DeletionVectorReader {
  public static final String PREFIX = "deletion_vector_";
  public static final String SUFFIX = ".bin";
  private static final int UUID_LENGTH = 20;

  /** The older layout, in which each bitmap has a length before it rather than a key. */
  private static final int NATIVE_MAGIC = 1681511376;

  private DeletionVectorReader() {}

  static String fileName(UUID id) {
    return PREFIX + id + SUFFIX;
  }

  /** Empty for a vector that lies in the log. */
  public static Optional<Location> file(TableFolder table, DeletionVector vector) {
    String place = vector.pathOrInlineDv();
    if (vector.storageType().equals(DeletionVector.INLINE)) {
      return Optional.empty();
    } else if (vector.storageType().equals(DeletionVector.BY_PATH)) {
      return Optional.of(table.resolve(place));
    }
    int cut = place.length() - UUID_LENGTH;
    String name = fileName(Base85Codec.decodeUUID(place.substring(cut)));
    return Optional.of(table.location().resolve(place.substring(0, cut)).resolve(name));
  }

  /**
   * The row indexes that a vector masks.
   *
   * @param pending its file, if that is still in memory
   */
  static RoaringBitmap read(
      TableFolder table, DeletionVector vector, Optional<VectorFile> pending) {
    Optional<Location> file = file(table, vector);
    try {
      RoaringBitmap rows =
          bitmap(
              file.isPresent()
                  ? stored(table.storageOf(file.get()), file.get(), vector, pending)
                  : Base85Codec.decodeBytes(vector.pathOrInlineDv(), vector.sizeInBytes()));
      if (rows.getLongCardinality() != vector.cardinality()) {
        throw new IllegalArgumentException("it does not mask as many rows as the log says");
      }
      return rows;
    } catch (NoSuchFileException
        | EOFException
        | IllegalArgumentException
        | BufferUnderflowException e) {
      throw VarveException.data(
          "cannot read a deletion vector of "
              + table.name()
              + " in "
              + file.orElse(table.log().folder())
              + ": "
              + e,
          "restore " + table.location() + " from a backup");
    } catch (IOException e) {
      throw VarveException.retry("cannot read a deletion vector of " + table.name() + ": " + e, e);
    }
  }

  private static byte[] stored(
      Storage storage, Location file, DeletionVector vector, Optional<VectorFile> pending)
      throws IOException {
    int offset = vector.offset().orElse(0);
    int length = vector.sizeInBytes() + 2 * Integer.BYTES;
    try (DataInputStream in =
        new DataInputStream(
            pending.isPresent()
                ? pending.get().read(offset, length)
                : storage.read(file, offset, length))) {
      int size = in.readInt();
      byte[] data = in.readNBytes(vector.sizeInBytes());
      CRC32 checksum = new CRC32();
      checksum.update(data);
      if (size != data.length || in.readInt() != (int) checksum.getValue()) {
        throw new IllegalArgumentException("its checksum does not match");
      }
      return data;
    }
  }

  private static RoaringBitmap bitmap(byte[] bytes) throws IOException {
    ByteBuffer data = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int magic = data.getInt();
    if (magic != VectorFile.PORTABLE_MAGIC && magic != NATIVE_MAGIC) {
      throw new IllegalArgumentException("its format is unknown");
    }
    long buckets = magic == NATIVE_MAGIC ? data.getInt() : data.getLong();
    RoaringBitmap rows = new RoaringBitmap();
    if (buckets > 0) {
      int keyOrLength = data.getInt();
      if (buckets > 1 || (magic != NATIVE_MAGIC && keyOrLength != 0)) {
        throw new IllegalArgumentException("it masks rows beyond the first 2^32");
      }
      rows.deserialize(data);
    }
    return rows;
  }

  /** How the log is to name a vector that lies in a file with a {@link #fileName}. */
  public static DeletionVector describe(WrittenVector vector) {
    UUID id = UUID.fromString(vector.file().name().substring(PREFIX.length()).replace(SUFFIX, ""));
    return new DeletionVector(
        DeletionVector.BY_ID,
        Base85Codec.encodeUUID(id),
        Optional.of(vector.offset()),
        vector.bytes(),
        vector.rows());
  }
}
