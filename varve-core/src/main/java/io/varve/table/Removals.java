package io.varve.table;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/** Finds the rows that a change removes, as positions in files. */
record Removals(
    DeltaTable table, Scans scans, Masks masks, Weighted change, ChangeSummary summary) {
  private static final Column FILE = new Column("(file)", Type.BIGINT);
  private static final String POSITION = Plan.Scan.POSITION.name();
  private static final String WANTED = "(wanted)";
  private static final String COPY = "(copy)";

  /**
   * Each file that loses rows, with a new deletion vector that masks them too. Each row is found
   * exactly as often as its weight says.
   */
  Map<DataFile, DataFile> mask(
      Session session, NewFiles newFiles, List<DataFile> files, List<String> key) {
    if (summary.removed() == 0) {
      return Map.of();
    }
    Expr range = summary.mayBeRemoved(change.scope());
    List<DataFile> candidates = files.stream().filter(file -> scans.mayMatch(file, range)).toList();
    Weighted removed = change.filter(change.weight().lessThan(Expr.of(0))).negate();
    Plan found = key.isEmpty() ? byValue(candidates, removed) : byKey(candidates, removed, key);

    Map<DataFile, DataFile> masked = new HashMap<>();
    newFiles
        .placeVectors(
            session.writeVectors(
                found.select(List.of(FILE.name(), POSITION)),
                candidates.stream().map(masks::of).toList(),
                newFiles.staging()))
        .forEach(
            (number, vector) -> {
              DataFile file = candidates.get(Math.toIntExact(number));
              if (vector.getCardinality() > file.maskedRows()) {
                masked.put(file, file.maskedBy(vector, file.storedRows(session, table)));
              }
            });
    long count =
        masked.entrySet().stream()
            .mapToLong(file -> file.getValue().maskedRows() - file.getKey().maskedRows())
            .sum();
    if (count != summary.removed()) {
      requireStored(session, candidates, removed);
      throw VarveException.bug(
          "a change removes %s rows from %s, but %s rows match; nothing was written"
              .formatted(summary.removed(), table.name(), count),
          null);
    }
    return masked;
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
    return scan(files, key, file -> new RoaringBitmap())
        .join(Plan.Join.Kind.SEMI, removed.plan().select(key), (l, r) -> same(l, r, key));
  }

  /** Numbers the stored copies of each removed row, and takes as many as are wanted. */
  private Plan byValue(List<DataFile> files, Weighted removed) {
    List<String> names = removed.scope().names();
    Plan wanted = removed.plan().window(List.of(), List.of(), WindowCall.rowNumber(WANTED));
    Plan copies =
        scan(files, names, masks::of)
            .join(Plan.Join.Kind.INNER, wanted, (l, r) -> same(l, r, names))
            .select(List.of(FILE.name(), POSITION, WANTED, Weighted.WEIGHT));
    // In file order, so that the copies taken touch few files.
    List<SortKey> order = List.of(SortKey.ascending(copies.ref(FILE.name())));
    Plan numbered = copies.window(List.of(WANTED), order, WindowCall.rowNumber(COPY));
    return numbered.filter(numbered.ref(COPY).atMost(numbered.ref(Weighted.WEIGHT)));
  }

  private Expr same(Scope stored, Scope removed, List<String> names) {
    List<Expr> conditions = new ArrayList<>();
    for (String name : names) {
      Expr left = stored.ref(name).identity();
      Expr right = removed.ref(name).identity();
      // Engines join faster on plain equality, which says the same when one side has no NULL.
      boolean plain = !summary.removedRange(name).hasNull() && !Types.isNested(left.type());
      conditions.add(plain ? left.equalTo(right) : left.matches(right));
    }
    return Expr.all(conditions);
  }

  private Plan scan(
      List<DataFile> files, List<String> names, Function<DataFile, RoaringBitmap> hidden) {
    List<Slice> numbered = new ArrayList<>();
    for (DataFile file : files) {
      numbered.add(Slice.allBut(file, hidden.apply(file), Expr.of(numbered.size())));
    }
    Plan scan = scans.of(numbered, names, List.of(FILE), true);
    return scan.filter(summary.mayBeRemoved(new Scope(scan.columns().subList(0, names.size()), 0)));
  }
}
