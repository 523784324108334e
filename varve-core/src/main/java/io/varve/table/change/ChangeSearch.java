package io.varve.table.change;

import io.varve.Location;
import io.varve.plan.Positions;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.format.ChangeFiles;
import io.varve.table.format.Features;
import io.varve.table.format.FileChange;
import io.varve.table.format.Metadata;
import io.varve.table.scan.FileLocations;
import io.varve.table.scan.FileSlice;
import io.varve.table.scan.ScanBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Finds a way to read a change. Walking the commits skips compactions, so it comes first, with
 * their change files and then without. Subtracting the two versions needs neither the entries nor
 * the files in between.
 */
final class ChangeSearch {
  private final long from;
  private final Metadata before;
  private final TableVersion to;
  private final DeltaTable table;
  private final ColumnLineage lineage;

  private ChangeSearch(long from, Metadata before, TableVersion to) {
    Features.requireReadable(to.table().name(), to.metadata());
    this.from = from;
    this.before = before;
    this.to = to;
    this.table = to.table();
    this.lineage = new ColumnLineage(table.name(), before, to.metadata());
  }

  static Changes between(TableVersion from, TableVersion to) {
    if (!from.table().folder().equals(to.table().folder())) {
      return new Changes.Unavailable(from.table() + " and " + to.table() + " are different tables");
    }
    return new ChangeSearch(from.version(), from.metadata(), to)
        .find(walk(from.version(), to), () -> Optional.of(from));
  }

  static Changes since(long from, TableVersion to) {
    Optional<CommitRange> walk = from < 0 ? Optional.empty() : walk(from, to);
    Optional<Metadata> before =
        walk.isPresent() && walk.get().metadata().isEmpty()
            ? Optional.of(to.metadata())
            : to.metadataAt(from);
    return before.isEmpty()
        ? forgotten(to.table(), from)
        : new ChangeSearch(from, before.get(), to).find(walk, () -> to.table().find(from));
  }

  private static Optional<CommitRange> walk(long from, TableVersion to) {
    return CommitRange.of(
        to,
        Math.min(from, to.version()),
        Math.max(from, to.version()),
        from <= to.version() && ChangeFiles.fit(to.metadata()));
  }

  private Changes find(Optional<CommitRange> walk, Supplier<Optional<TableVersion>> start) {
    if (!before.id().equals(to.id())) {
      return new Changes.Unavailable(table.name() + " was dropped and made again");
    } else if (lineage.conflict().isPresent()) {
      return new Changes.Unavailable(lineage.conflict().get());
    }
    return walk.flatMap(this::read)
        .or(
            () ->
                walk.filter(range -> !range.listed().isEmpty())
                    .flatMap(unused -> CommitRange.of(to, from, to.version(), false))
                    .flatMap(this::read))
        .or(() -> start.get().map(this::subtract))
        .orElseGet(() -> forgotten(table, from));
  }

  private Optional<Changes> read(CommitRange walk) {
    FileChange files = from <= to.version() ? walk.files() : walk.files().negate();
    if (!isSound(walk)
        || FileLocations.missing(table.files(), Positions.concat(files.all(), walk.listed()))
            .isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        available(
            walk.passingRows(),
            new Changes.Available.Term(
                new ScanBuilder(table.files(), to.metadata()),
                FileSlice.of(files, to.masks()),
                walk.listed())));
  }

  /** A compaction keeps the rows only as the schema of its time shows them. */
  private boolean isSound(CommitRange walk) {
    List<Metadata> all = new ArrayList<>(walk.metadata());
    all.add(before);
    if (!walk.partitionsKnown()
        && (!to.partitionColumns().isEmpty()
            || all.stream().anyMatch(m -> !m.partitionColumns().isEmpty()))) {
      return false;
    }
    return all.stream()
        .filter(metadata -> !metadata.schema().equals(to.metadata().schema()))
        .map(metadata -> new ColumnLineage(table.name(), metadata, to.metadata()))
        .allMatch(step -> step.conflict().isEmpty() && !step.revives());
  }

  private Changes subtract(TableVersion start) {
    FileChange both = new FileChange(to.files(), start.files());
    FileChange files = lineage.revives() ? both : both.consolidate();
    Optional<Location> missing = FileLocations.missing(table.files(), files.all());
    if (missing.isPresent()) {
      return new Changes.Unavailable(
          "the change to %s from version %s to %s needs files that were vacuumed, such as %s"
              .formatted(table.name(), from, to.version(), missing.get().name()));
    }
    ScanBuilder scans = new ScanBuilder(table.files(), to.metadata());
    return lineage.revives()
        ? available(
            false,
            term(new FileChange(files.added(), List.of()), scans),
            term(
                new FileChange(List.of(), files.removed()),
                new ScanBuilder(table.files(), to.metadata(), lineage.inOldRows())))
        : available(false, term(files, scans));
  }

  private Changes.Available.Term term(FileChange files, ScanBuilder scans) {
    return new Changes.Available.Term(scans, FileSlice.of(files, to.masks()), List.of());
  }

  private Changes available(boolean passingRows, Changes.Available.Term... terms) {
    return new Changes.Available(List.of(terms), lineage.altered(), passingRows);
  }

  private static Changes forgotten(DeltaTable table, long version) {
    return new Changes.Unavailable(table.log().lacks(version));
  }
}
