package io.varve.table.scan;

import io.varve.Location;
import io.varve.engine.Session;
import io.varve.table.format.DataFile;
import io.varve.table.log.DeletionVectorReader;
import io.varve.table.log.TableFolder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the files that a log's entries name. */
public final class FileLocations {
  private FileLocations() {}

  /** The Parquet file, and that of its deletion vector if there is one. */
  public static List<Location> of(TableFolder table, DataFile file) {
    return Stream.concat(
            Stream.of(table.resolve(file.uri())),
            file.vector().flatMap(vector -> DeletionVectorReader.file(table, vector)).stream())
        .toList();
  }

  /** A Parquet or deletion vector file of these that is gone, if any is. */
  public static Optional<Location> missing(TableFolder table, List<DataFile> files) {
    return table.missing(files.stream().flatMap(file -> of(table, file).stream()).toList());
  }

  /** The rows in the Parquet file, masked or not. */
  public static long storedRows(TableFolder table, DataFile file, Session session) {
    return file.statistics()
        .rows()
        .orElseGet(() -> session.describe(table.resolve(file.uri())).rows());
  }
}
