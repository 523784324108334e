package io.varve.spark.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.varve.plan.ScanFile;
import io.varve.spark.job.Broadcasts;
import io.varve.spark.job.JavaSerialization;
import io.varve.spark.storage.Locations;
import java.io.Serializable;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.api.java.UDF2;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Of a row's file, as the bytes of its URI, and its index: the file's number in its scan, or -1 if
 * the row is not read.
 */
final class Locator implements UDF2<byte[], Long, Integer> {
  private static final long serialVersionUID = 1;

  private record Mask(int number, RoaringBitmap positions, boolean only) implements Serializable {}

  private record Masks(Map<String, Mask> byFile) implements Serializable {}

  private record Current(ByteBuffer uri, Mask mask) {}

  /** So that an executor decodes a scan's masks once, and not in each task. */
  private static final Map<byte[], Masks> DECODED =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Broadcast<byte[]> masks;
  private transient @Nullable Current current;

  private Locator(Broadcast<byte[]> masks) {
    this.masks = masks;
  }

  static Locator of(List<ScanFile> files, Broadcasts broadcasts) {
    Map<String, Mask> byFile = new HashMap<>();
    for (ScanFile file : files) {
      byFile.put(
          Locations.key(file.path()), new Mask(byFile.size(), file.positions(), file.only()));
    }
    return new Locator(broadcasts.of(new Masks(byFile)));
  }

  @Override
  public Integer call(byte[] name, Long position) {
    Current file = current;
    if (file == null || !Arrays.equals(file.uri().array(), name)) {
      String uri = new String(name, UTF_8);
      Masks all =
          DECODED.computeIfAbsent(
              masks.value(), bytes -> JavaSerialization.open(bytes, Masks.class));
      Mask mask = requireNonNull(all.byFile().get(Locations.key(URI.create(uri))), uri);
      file = new Current(ByteBuffer.wrap(name.clone()), mask);
      current = file;
    }
    boolean listed = file.mask().positions().contains(Math.toIntExact(position));
    return listed == file.mask().only() ? file.mask().number() : -1;
  }
}
