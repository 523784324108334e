package io.varve.table;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.plan.Scope;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import io.varve.plan.WindowCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.roaringbitmap.RoaringBitmap;

/** Finds the rows that a change removes, as positions in files. */
record Removals(DeltaTable table, Masks masks, Weighted change, ChangeSummary summary) {
  private static final Column FILE = new Column("(file)", Type.BIGINT);
  private static final String POSITION = Plan.Scan.POSITION.name();
  private static final String WANTED = "(wanted)";
  private static final String COPY = "(copy)";

  /**
   * For each file that has any, the row indexes. Each row is found exactly as often as its weight
   * says.
   */
  Map<DataFile, RoaringBitmap> locate(Session session, List<DataFile> files, List<String> key) {
    if (summary.removed() == 0) {
      return Map.of();
    }
    Expr range = summary.mayBeRemoved(change.scope());
    List<DataFile> candidates =
        files.stream()
            .filter(file -> new Skipping(change.columns(), file.statistics()).mayMatch(range))
            .toList();
    Weighted removed = change.filter(change.weight().lessThan(Expr.of(0))).negate();
    Plan found = key.isEmpty() ? byValue(candidates, removed) : byKey(candidates, removed, key);

    Map<DataFile, RoaringBitmap> positions = new LinkedHashMap<>();
    session
        .positions(found.select(List.of(FILE.name(), POSITION)))
        .forEach(
            (number, rows) -> {
              DataFile file = candidates.get(Math.toIntExact(number));
              rows.andNot(masks.of(file));
              if (!rows.isEmpty()) {
                positions.put(file, rows);
              }
            });
    long count = positions.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
    if (count != summary.removed()) {
      throw VarveException.bug(
          "a change removes %s rows from %s, but %s rows match; nothing was written"
              .formatted(summary.removed(), table.name(), count),
          null);
    }
    return positions;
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
    List<ScanFile> numbered = new ArrayList<>();
    for (DataFile file : files) {
      numbered.add(
          new ScanFile(
              file.path(table), List.of(Expr.of(numbered.size())), hidden.apply(file), false));
    }
    List<Column> read = change.scope().named(names).stream().map(Named::column).toList();
    return new Plan.Scan(numbered, read, List.of(FILE), true)
        .filter(summary.mayBeRemoved(new Scope(read, 0)));
  }
}
