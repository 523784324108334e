package io.varve.spark.parquet;

import io.varve.Location;
import io.varve.engine.parquet.FileTarget;
import io.varve.engine.parquet.VectorFile;
import io.varve.engine.parquet.WrittenVector;
import io.varve.spark.job.JavaSerialization;
import io.varve.spark.job.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.roaringbitmap.RoaringBitmap;
import scala.Tuple2;

/** Has the executors gather row indexes by data file, and write them as deletion vectors. */
public final class VectorWrites {
  private record Made(long number, String name, VectorFile.Entry entry) implements Serializable {}

  private VectorWrites() {}

  /**
   * @param masked a bitmap for each of the {@code files}
   */
  public static Map<Long, WrittenVector> write(
      JavaRDD<InternalRow> positions,
      Broadcast<byte[]> masked,
      int files,
      Workspace workspace,
      FileTarget target) {
    JavaPairRDD<Long, byte[]> parts = positions.mapPartitionsToPair(VectorWrites::gather);
    if (parts.getNumPartitions() > 1) {
      parts =
          parts.partitionBy(
              new HashPartitioner(Math.max(1, Math.min(files, parts.getNumPartitions()))));
    }
    JavaPairRDD<Long, byte[]> byFile = parts;
    Destination destination = Destination.of(target, workspace.hadoop());
    Function<Made, Location> fileOf = made -> target.folder(0).resolve(made.name());
    List<Made> written =
        Destination.write(
            target,
            () ->
                byFile.mapPartitions(own -> write(own, masked, destination)).collect().stream()
                    .map(parcel -> JavaSerialization.open(parcel, Made.class))
                    .toList(),
            fileOf);
    Map<Long, WrittenVector> vectors = new HashMap<>();
    written.forEach(made -> vectors.put(made.number(), made.entry().in(fileOf.apply(made))));
    return vectors;
  }

  private static Iterator<Tuple2<Long, byte[]>> gather(Iterator<InternalRow> rows) {
    Map<Long, RoaringBitmap> found = new HashMap<>();
    rows.forEachRemaining(
        row ->
            found
                .computeIfAbsent(row.getLong(0), file -> new RoaringBitmap())
                .add(Math.toIntExact(row.getLong(1))));
    return found.entrySet().stream()
        .map(file -> new Tuple2<>(file.getKey(), JavaSerialization.of(file.getValue())))
        .iterator();
  }

  private static Iterator<byte[]> write(
      Iterator<Tuple2<Long, byte[]>> parts, Broadcast<byte[]> masked, Destination destination)
      throws IOException {
    if (!parts.hasNext()) {
      return Collections.emptyIterator();
    }
    RoaringBitmap[] before = JavaSerialization.open(masked.value(), RoaringBitmap[].class);
    Map<Long, RoaringBitmap> after = new TreeMap<>();
    parts.forEachRemaining(
        part ->
            after
                .computeIfAbsent(part._1(), file -> before[Math.toIntExact(file)].clone())
                .or(JavaSerialization.open(part._2(), RoaringBitmap.class)));
    org.apache.hadoop.fs.Path file = destination.newFile(0);
    VectorFile vectors = new VectorFile();
    List<byte[]> made = new ArrayList<>();
    after.forEach(
        (number, rows) ->
            made.add(JavaSerialization.of(new Made(number, file.getName(), vectors.add(rows)))));
    try (OutputStream out = file.getFileSystem(destination.hadoop()).create(file, false)) {
      out.write(vectors.content());
    }
    return made.iterator();
  }
}
