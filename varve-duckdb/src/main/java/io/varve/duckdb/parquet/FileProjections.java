package io.varve.duckdb.parquet;

import io.varve.Column;
import io.varve.Location;
import io.varve.Type;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.plan.Types;
import io.varve.storage.FileInfo;
import io.varve.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sorts a scan's files by how they are read. A session looks at a file's footer once. */
final class FileProjections {
  /**
   * @param stamp empty for a file from a log, which never changes. A source file may be replaced
   */
  private record Look(Location file, String stamp, boolean ofAnyWriter) {}

  private final Map<Look, Optional<FileFacts>> footers = new HashMap<>();

  Map<FileProjection, List<ScanFile>> of(Plan.Scan scan) {
    // Under column mapping, a struct in a file may have none of today's fields.
    boolean mapped =
        scan.fields().stream().flatMap(ParquetField::all).anyMatch(field -> field.id().isPresent());
    if (!mapped && scan.stored().stream().map(Column::type).noneMatch(FileProjections::hasTime)) {
      return Map.of(FileProjection.of(scan, Optional.empty()), scan.files());
    }
    Map<Optional<FileFacts>, FileProjection> known = new HashMap<>();
    Map<FileProjection, List<ScanFile>> alike = new LinkedHashMap<>();
    for (ScanFile file : scan.files()) {
      Optional<FileFacts> footer = footer(file, mapped);
      if (scan.byId()) {
        footer.ifPresent(facts -> facts.columns().requireIds(file.path()));
      }
      FileProjection reading =
          known.computeIfAbsent(footer, facts -> FileProjection.of(scan, facts));
      alike.computeIfAbsent(reading, unused -> new ArrayList<>()).add(file);
    }
    return alike;
  }

  private Optional<FileFacts> footer(ScanFile file, boolean ofAnyWriter) {
    Location path = file.path();
    Optional<FileInfo> now =
        file.bytes().isPresent() ? Optional.empty() : Storage.of(path).lookUp(path);
    long bytes = file.bytes().orElse(now.map(FileInfo::bytes).orElse(0L));
    return footers.computeIfAbsent(
        new Look(path, now.map(FileInfo::stamp).orElse(""), ofAnyWriter),
        look -> FileFacts.read(path, bytes, ofAnyWriter));
  }

  private static boolean hasTime(Type type) {
    return Types.isTime(type) || Types.parts(type).stream().anyMatch(FileProjections::hasTime);
  }
}
