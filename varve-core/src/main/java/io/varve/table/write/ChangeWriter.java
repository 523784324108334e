package io.varve.table.write;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import io.varve.table.format.DataFile;
import io.varve.table.format.Metadata;
import io.varve.table.format.TableProperties;
import io.varve.table.log.DeletionVectors;
import io.varve.table.log.TableFolder;
import io.varve.table.scan.FileLocations;
import io.varve.table.scan.FileSlice;
import io.varve.table.scan.RowPositions;
import io.varve.table.scan.ScanBuilder;
import io.varve.table.scan.ScanSize;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes the files of a table's next version, which holds {@code table + change}, or other rows
 * altogether.
 */
final class ChangeWriter {
  private static final int LEADING_COLUMNS = 6;
  private static final int MOST_SMALL_FILES = 2;
  private static final long MOST_SMALL_ROWS = 10_000;
  private static final long UNCOUNTED = Long.MAX_VALUE / 2;

  private final TableFolder table;
  private final Metadata metadata;
  private final DeletionVectors masks;
  private final StagedFiles newFiles;
  private final Session session;
  private final Layout layout;
  private final ScanBuilder scans;

  /** The table's files after a write, and what the write did. */
  record Result(List<DataFile> files, RowCounts applied) {}

  ChangeWriter(
      TableFolder table,
      Metadata metadata,
      DeletionVectors masks,
      StagedFiles newFiles,
      Session session,
      Layout layout) {
    this.table = table;
    this.metadata = metadata;
    this.masks = masks;
    this.newFiles = newFiles;
    this.session = session;
    this.layout = layout;
    this.scans = new ScanBuilder(table, metadata);
  }

  /** Adds a change that is consolidated, and cheap to read several times. */
  Result apply(List<DataFile> before, Weighted change) {
    ChangeSummary summary =
        ChangeSummary.of(session, change, isSmall(before) ? List.of() : locating(change));
    RowCounts applied = new RowCounts(summary.added(), summary.removed());
    if (applied.equals(new RowCounts(0, 0))) {
      return new Result(before, applied);
    }
    requireRemovable(summary.removed());
    Map<DataFile, DataFile> masked =
        new RowFinder(table, scans, masks, change, summary).mask(session, newFiles, before, layout);

    Map<DataFile, RoaringBitmap> moved = new LinkedHashMap<>();
    List<DataFile> after = keep(before, masked, moved);
    Plan added =
        summary.heaviest() > 1
            ? change.positivePart()
            : change
                .plan()
                .filter(Expr.of(0).lessThan(change.weight()))
                .project(change.scope().named());
    after.addAll(write(summary.added() > 0 ? List.of(added) : List.of(), summary.added(), moved));
    return new Result(after, applied);
  }

  /** Whether searching all of a table costs less than finding out where to search. */
  private boolean isSmall(List<DataFile> files) {
    return layout.coldUnless().isEmpty()
        && files.size() <= MOST_SMALL_FILES
        && ScanSize.of(files).rows() <= MOST_SMALL_ROWS;
  }

  /** The columns that say where a removed row lies. */
  private List<String> locating(Weighted change) {
    List<String> selective = layout.uniqueKey();
    if (selective.isEmpty()) {
      // Tables tend to be in the order of their first columns, or else of a time.
      List<Column> columns = change.columns();
      selective =
          columns.stream()
              .filter(
                  column ->
                      columns.indexOf(column) < LEADING_COLUMNS || Types.isTime(column.type()))
              .map(Column::name)
              .toList();
    }
    return Stream.of(selective, layout.coldUnless().stream().toList(), metadata.partitionColumns())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  /** As {@link #apply} of rows that all have weight 1. They are read once. */
  Result append(List<DataFile> before, Plan rows) {
    return replace(before, RowPositions.NONE, rows, UNCOUNTED);
  }

  /**
   * Removes the rows at some places, and adds others.
   *
   * @param most how many rows are added at most
   */
  Result replace(List<DataFile> before, RowPositions removed, Plan rows, long most) {
    requireRemovable(removed.count());
    Map<DataFile, RoaringBitmap> moved = new LinkedHashMap<>();
    List<DataFile> after =
        keep(
            before,
            new DeletionVectorWriter(table, masks, session, newFiles)
                .mask(removed, before, () -> {}),
            moved);
    List<DataFile> written = write(List.of(rows), most, moved);
    after.addAll(written);
    long stayed =
        moved.entrySet().stream()
            .mapToLong(
                file ->
                    FileLocations.storedRows(table, file.getKey(), session)
                        - file.getValue().getLongCardinality())
            .sum();
    return new Result(after, new RowCounts(rowsIn(written) - stayed, removed.count()));
  }

  Result overwrite(List<DataFile> before, Plan rows) {
    long removed = rowsIn(before);
    requireRemovable(removed);
    // Hot and cold rows may be read in turn, and are computed once.
    Optional<Plan.Materialized> held = layout.coldUnless().map(unused -> session.materialize(rows));
    List<DataFile> after =
        held.isPresent()
            ? write(List.of(held.get()), held.get().rows(), Map.of())
            : write(List.of(rows), UNCOUNTED, Map.of());
    held.ifPresent(session::release);
    return new Result(after, new RowCounts(rowsIn(after), removed));
  }

  /** The same rows in fewer files, none of them masked. */
  List<DataFile> optimize(List<DataFile> before) {
    return rewrite(before, Compaction.chooseAll(before, this::group));
  }

  /** The same rows, with those of the chosen files in new ones. */
  List<DataFile> rewrite(List<DataFile> before, List<DataFile> chosen) {
    Map<DataFile, RoaringBitmap> moved = new LinkedHashMap<>();
    chosen.forEach(file -> moved.put(file, masks.of(file)));
    List<DataFile> after = new ArrayList<>(before);
    after.removeIf(moved::containsKey);
    after.addAll(write(List.of(), 0, moved));
    return after;
  }

  private Compaction.Group group(DataFile file) {
    // Another tool's OPTIMIZE makes files that hold both kinds of row.
    boolean mayBeHot = scans.mayMatch(file, layout.isCold(new Scope(scans.columns(), 0)).not());
    return new Compaction.Group(scans.partitionOf(file), !mayBeHot);
  }

  /**
   * Returns the files that stay, with new deletion vectors where they lose rows.
   *
   * @param moved takes the files whose remaining rows are to be written anew, with the other rows
   */
  private List<DataFile> keep(
      List<DataFile> files, Map<DataFile, DataFile> masked, Map<DataFile, RoaringBitmap> moved) {
    // A change feed would report a moved row as deleted and inserted; append-only forbids a move.
    boolean mayMove =
        !metadata.isOn(TableProperties.CHANGE_FEED) && !metadata.isOn(TableProperties.APPEND_ONLY);
    Set<DataFile> merged = mayMove ? Set.copyOf(Compaction.choose(files, this::group)) : Set.of();
    List<DataFile> kept = new ArrayList<>();
    for (DataFile file : files) {
      if (!masked.containsKey(file) && !merged.contains(file)) {
        kept.add(file);
        continue;
      }
      DataFile next = masked.getOrDefault(file, file);
      long stored = FileLocations.storedRows(table, next, session);
      if (next.maskedRows() == stored) {
        continue;
      }
      boolean worthMoving =
          merged.contains(file) || Compaction.mostlyMasked(next.maskedRows(), stored);
      if (metadata.isOn(TableProperties.DELETION_VECTORS) && !(mayMove && worthMoving)) {
        kept.add(next);
      } else if (mayMove) {
        moved.put(file, masks.of(next));
      } else {
        throw VarveException.usage(
            table.name() + " has a change data feed, which Varve keeps exact by deletion vectors",
            "set the table property " + TableProperties.DELETION_VECTORS + " to true");
      }
    }
    return kept;
  }

  /** Writes new rows together with those that remain in the moved files. */
  private List<DataFile> write(List<Plan> rows, long count, Map<DataFile, RoaringBitmap> moved) {
    List<Plan> parts = new ArrayList<>(rows);
    if (!moved.isEmpty()) {
      parts.add(
          scans.of(
              moved.entrySet().stream()
                  .map(file -> FileSlice.allBut(file.getKey(), file.getValue()))
                  .toList()));
    }
    if (parts.isEmpty()) {
      return List.of();
    }
    List<DataFile> files =
        new DataFileWriter(table.name(), metadata, newFiles, session, layout)
            .write(Plan.union(parts), count + ScanSize.of(List.copyOf(moved.keySet())).rows());
    metadata.schema().required().forEach(column -> requireValues(files, column));
    return files;
  }

  private void requireValues(List<DataFile> files, String column) {
    Expr isNull = new Scope(scans.columns(), 0).ref(column).isNull();
    List<FileSlice> suspects =
        files.stream()
            .filter(file -> scans.mayMatch(file, isNull))
            .map(file -> FileSlice.allBut(file, masks.of(file)))
            .toList();
    if (!suspects.isEmpty() && session.count(scans.of(suspects).filter(isNull)) > 0) {
      throw VarveException.data(
          table.name() + "." + column + " is NOT NULL, and a new row has no value for it",
          "give every row a value there");
    }
  }

  private void requireRemovable(long rows) {
    if (rows > 0 && metadata.isOn(TableProperties.APPEND_ONLY)) {
      throw VarveException.usage(
          table.name() + " is append-only, and this would remove " + rows + " of its rows",
          "set the table property " + TableProperties.APPEND_ONLY + " to false");
    }
  }

  private long rowsIn(List<DataFile> files) {
    return files.stream()
        .mapToLong(f -> FileLocations.storedRows(table, f, session) - f.maskedRows())
        .sum();
  }
}
