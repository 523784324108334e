package io.varve.duckdb;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.plan.Types;
import io.varve.storage.LocalPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sorts a scan's files by how they are read. A session looks at a file's footer once. */
final class Readings {
  /** A path may hold another file by the time it is read again. */
  private record Look(Path file, long bytes, long modified, boolean ofAnyWriter) {}

  private final Map<Look, Optional<FileFacts>> footers = new HashMap<>();

  Map<Reading, List<ScanFile>> of(Plan.Scan scan) {
    // Under column mapping, a struct in a file may have none of today's fields.
    boolean mapped =
        scan.fields().stream().flatMap(ParquetField::all).anyMatch(field -> field.id().isPresent());
    if (!mapped && scan.stored().stream().map(Column::type).noneMatch(Readings::hasTime)) {
      return Map.of(Reading.of(scan, Optional.empty()), scan.files());
    }
    Map<Optional<FileFacts>, Reading> known = new HashMap<>();
    Map<Reading, List<ScanFile>> alike = new LinkedHashMap<>();
    for (ScanFile file : scan.files()) {
      Optional<FileFacts> footer = footer(LocalPaths.require(file.path()), mapped);
      if (scan.byId()) {
        footer.ifPresent(facts -> facts.columns().requireIds(file.path()));
      }
      Reading reading = known.computeIfAbsent(footer, facts -> Reading.of(scan, facts));
      alike.computeIfAbsent(reading, unused -> new ArrayList<>()).add(file);
    }
    return alike;
  }

  private Optional<FileFacts> footer(Path file, boolean ofAnyWriter) {
    return footers.computeIfAbsent(
        new Look(file, file.toFile().length(), file.toFile().lastModified(), ofAnyWriter),
        look -> FileFacts.read(look.file(), look.ofAnyWriter()));
  }

  private static boolean hasTime(Type type) {
    return Types.isTime(type) || Types.parts(type).stream().anyMatch(Readings::hasTime);
  }
}
