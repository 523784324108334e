package io.varve.table.write;

import static io.varve.table.scan.RowPositions.FILE;
import static java.util.stream.Collectors.joining;

import io.varve.Row;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.SortKey;
import io.varve.plan.ValueRange;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import io.varve.table.format.DataFile;
import io.varve.table.log.DeletionVectors;
import io.varve.table.log.TableFolder;
import io.varve.table.scan.FileSlice;
import io.varve.table.scan.RowPositions;
import io.varve.table.scan.ScanBuilder;
import io.varve.table.scan.ScanSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Finds the rows that a change removes, as positions in files. */
record RowFinder(
    TableFolder table,
    ScanBuilder scans,
    DeletionVectors masks,
    Weighted change,
    ChangeSummary summary) {

  private static final String POSITION = Plan.Scan.POSITION.name();
  private static final String WANTED = "(wanted)";
  private static final String COPY = "(copy)";
  private static final int FEW_COLUMNS = 2;
  private static final long LEAST_SIFTED_ROWS = 50_000;

  /**
   * Each file that loses rows, with a new deletion vector that masks them too. Each row is found
   * exactly as often as its weight says.
   */
  Map<DataFile, DataFile> mask(
      Session session, StagedFiles newFiles, List<DataFile> files, Layout layout) {
    if (summary.removed() == 0) {
      return Map.of();
    }
    Expr range = summary.mayBeRemoved(change.scope(), change.scope().names());
    List<DataFile> candidates = files.stream().filter(file -> scans.mayMatch(file, range)).toList();
    Weighted removed = change.filter(change.weight().lessThan(Expr.of(0))).negate();
    Plan found =
        layout.uniqueKey().isEmpty()
            ? (layout.removesStoredRows()
                    ? byFewColumns(session, candidates, removed)
                    : Optional.<Plan>empty())
                .orElseGet(() -> byValue(candidates, removed))
            : byKey(candidates, removed, layout.uniqueKey());

    return new DeletionVectorWriter(table, masks, session, newFiles)
        .mask(
            new RowPositions(found, summary.removed()),
            candidates,
            () -> requireStored(session, candidates, removed));
  }

  private void requireStored(Session session, List<DataFile> files, Weighted removed) {
    List<String> names = removed.scope().names();
    Weighted excess =
        removed.minus(Weighted.of(scan(files, names, masks::of).select(names))).consolidate();
    List<Row> lacking =
        session.query(excess.plan().filter(Expr.of(0).lessThan(excess.weight())).limit(1)).toList();
    if (!lacking.isEmpty()) {
      Row row = lacking.get(0);
      String values =
          IntStream.range(0, names.size())
              .mapToObj(i -> names.get(i) + " = " + Objects.requireNonNullElse(row.text(i), "NULL"))
              .collect(joining(", "));
      throw VarveException.data(
          "a change removes the row (%s) from %s more often than it is there, by %s; nothing was written"
              .formatted(values, table.name(), row.text(names.size())),
          "compute the change from the table's current rows");
    }
  }

  /** It also finds masked rows, which are cheaper to drop from the few found than from all. */
  private Plan byKey(List<DataFile> files, Weighted removed, List<String> key) {
    return among(inRange(scan(files, key, file -> new RoaringBitmap()), key), removed, key);
  }

  /**
   * Every removed row is among those that agree with one in a few columns. If there are no more of
   * those than are removed, they are the very rows, and the other columns need not be decoded.
   */
  private Optional<Plan> byFewColumns(Session session, List<DataFile> files, Weighted removed) {
    List<String> few =
        removed.scope().names().stream().filter(this::tellsRowsApart).limit(FEW_COLUMNS).toList();
    if (few.isEmpty() || !isWorthSifting(files)) {
      return Optional.empty();
    }
    Plan.Materialized found =
        session.materialize(
            among(inRange(scan(files, few, masks::of), few), removed, few)
                .select(RowPositions.NAMES));
    if (found.rows() == summary.removed()) {
      return Optional.of(found);
    }
    session.release(found);
    return Optional.empty();
  }

  private boolean isWorthSifting(List<DataFile> files) {
    return ScanSize.of(files).rows() >= Math.max(LEAST_SIFTED_ROWS, 10 * summary.removed());
  }

  /** Numbers the stored copies of each removed row, and takes as many as are wanted. */
  private Plan byValue(List<DataFile> files, Weighted removed) {
    List<String> names = removed.scope().names();
    Plan wanted = removed.plan().window(List.of(), List.of(), WindowCall.rowNumber(WANTED));
    Plan copies =
        sifted(files, removed)
            .join(Plan.Join.Kind.INNER, wanted, (l, r) -> same(l, r, names))
            .select(List.of(FILE.name(), POSITION, WANTED, Weighted.WEIGHT));
    // In file order, so that the copies taken touch few files.
    List<SortKey> order = List.of(SortKey.ascending(copies.ref(FILE.name())));
    Plan numbered = copies.window(List.of(WANTED), order, WindowCall.rowNumber(COPY));
    return numbered.filter(numbered.ref(COPY).atMost(numbered.ref(Weighted.WEIGHT)));
  }

  /** On large tables, filter on one selective column before comparing all columns. */
  private Plan sifted(List<DataFile> files, Weighted removed) {
    List<String> names = removed.scope().names();
    Plan rows = scan(files, names, masks::of);
    List<String> sieve = names.stream().filter(this::tellsRowsApart).limit(1).toList();
    if (sieve.isEmpty() || !isWorthSifting(files)) {
      return inRange(rows, names);
    }
    return among(inRange(rows, sieve), removed, sieve);
  }

  /** A guess from the removed rows' range, which affects only speed. */
  private boolean tellsRowsApart(String column) {
    ValueRange range = summary.removedRange(column);
    if (range.hasNull()) {
      return false;
    } else if (range.min() instanceof Number min && range.max() instanceof Number max) {
      return max.doubleValue() - min.doubleValue() >= summary.removed() / 16.0;
    }
    return range.min() instanceof String first && !first.equals(range.max());
  }

  private Plan inRange(Plan rows, List<String> names) {
    return rows.filter(summary.mayBeRemoved(rows.scope(), names));
  }

  private Plan among(Plan rows, Weighted removed, List<String> names) {
    return rows.join(
        Plan.Join.Kind.SEMI, removed.plan().select(names), (l, r) -> same(l, r, names));
  }

  private Expr same(Scope stored, Scope removed, List<String> names) {
    return Expr.all(
        names.stream()
            .map(
                name ->
                    summary
                        .removedRange(name)
                        .matching(stored.ref(name).identity(), removed.ref(name).identity()))
            .toList());
  }

  private Plan scan(
      List<DataFile> files, List<String> names, Function<DataFile, RoaringBitmap> hidden) {
    List<FileSlice> numbered = new ArrayList<>();
    for (DataFile file : files) {
      numbered.add(FileSlice.allBut(file, hidden.apply(file), Expr.of(numbered.size())));
    }
    return scans.of(numbered, names, List.of(FILE), true);
  }
}
