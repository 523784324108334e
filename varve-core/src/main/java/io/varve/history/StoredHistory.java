package io.varve.history;

import io.varve.Column;
import io.varve.Time;
import io.varve.VarveException;
import io.varve.history.Ledger.Snapshot;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.plan.Scope;
import io.varve.plan.SortKey;
import io.varve.plan.WindowCall;
import io.varve.table.DeltaTable;
import io.varve.table.Documents;
import io.varve.table.Role;
import io.varve.table.State;
import io.varve.table.TableVersion;
import io.varve.table.Transaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** One Delta version of a history: its definition, its ledger and its rows. */
public final class StoredHistory {

  private static final String DEFINITION = "varve.definition";

  private static final String MARKED = "(marked)";

  private final String name;
  private final TableVersion table;
  private final Definition definition;
  private final Shape shape;
  private @Nullable Ledger ledger;

  private StoredHistory(String name, TableVersion table) {
    this.name = name;
    this.table = table;
    definition =
        Documents.read(table.properties().getOrDefault(DEFINITION, ""), Definition.class, name);
    List<Column> columns = table.columns();
    List<Column> data =
        columns.stream().filter(column -> !Shape.OWN_COLUMNS.contains(column.name())).toList();
    Scope scope = new Scope(columns, 0);
    if (!scope.names().containsAll(Shape.OWN_COLUMNS)
        || !scope.names().containsAll(definition.key())) {
      throw changedByOthers();
    }
    shape = Shape.of(data, definition, scope.ref(Shape.VALID_FROM).type());
  }

  public static StoredHistory of(String name, TableVersion table) {
    if (Role.of(table) != Role.HISTORY) {
      throw VarveException.usage(
          name + " is not a history", "name a history; varve status lists them");
    }
    return new StoredHistory(name, table);
  }

  /** Puts a history's definition and progress into the commit that has its rows. */
  static void record(Transaction commit, DeltaTable table, Definition definition, Ledger ledger) {
    Role.HISTORY.record(commit);
    commit.setProperty(DEFINITION, Documents.write(definition));

    List<Path> files =
        ledger.snapshots().stream()
            .flatMap(snapshot -> snapshot.marks().files().stream())
            .map(table::stateFile)
            .toList();
    commit.setState(new State(Documents.write(ledger), files));
  }

  String name() {
    return name;
  }

  TableVersion table() {
    return table;
  }

  Definition definition() {
    return definition;
  }

  public Shape shape() {
    return shape;
  }

  Ledger ledger() {
    if (ledger == null) {
      ledger = Documents.read(table.state().document(), Ledger.class, name);
    }
    return ledger;
  }

  VarveException changedByOthers() {
    return VarveException.data(
        "another tool changed the rows or columns of "
            + name
            + ", so it no longer follows from its snapshots",
        "RESTORE it to the last version that Varve wrote; varve verify "
            + name
            + " shows what differs");
  }

  /** A column, for a filter on the table. */
  Expr column(String column) {
    return new Scope(table.columns(), 0).ref(column);
  }

  /** {@code validfrom ≤ time < validto}, as a filter on the table. */
  public Expr validAt(Time time) {
    Expr at = shape.literal(time);
    Expr to = column(Shape.VALID_TO);
    return column(Shape.VALID_FROM).atMost(at).and(to.isNull().or(at.lessThan(to)));
  }

  /** The versions that a change at or after this time can alter. */
  Plan versionsReaching(Time time) {
    Expr to = column(Shape.VALID_TO);
    boolean afterAll = ledger().byTime().ceilingKey(time) == null;
    return table.scan(afterAll ? to.isNull() : to.isNull().or(shape.literal(time).atMost(to)));
  }

  /**
   * The rows of the snapshot that was loaded for a time, rebuilt without its files. Where they are
   * just the open versions, they have their {@code validfrom} too.
   */
  Plan population(Time time) {
    NavigableMap<Time, Snapshot> snapshots = ledger().byTime();
    boolean last = snapshots.higherKey(time) == null;
    Plan versions = table.scan(last ? column(Shape.VALID_TO).isNull() : validAt(time));
    List<Snapshot> marked = Ledger.markedSince(snapshots.headMap(time, true));
    if (marked.isEmpty()) {
      return versions.select(last ? shape.dataAnd(Shape.VALID_FROM) : shape.dataNames());
    }
    Plan marks = latestMarks(marked);
    Scope version = versions.scope();
    Scope mark = marks.scope().after(versions);
    Expr markIsNewer = version.ref(Shape.VALID_FROM).lessThan(mark.ref(MARKED));
    List<String> uncompared = shape.uncompared();
    List<Named> outputs = new ArrayList<>();
    for (String column : shape.dataNames()) {
      Expr opening = version.ref(column);
      outputs.add(
          (uncompared.contains(column)
                  ? new Expr.If(markIsNewer, mark.ref(column), opening)
                  : opening)
              .as(column));
    }
    return versions.joinMatching(Plan.Join.Kind.LEFT, marks, shape.key()).project(outputs);
  }

  private Plan latestMarks(List<Snapshot> snapshots) {
    List<ScanFile> files = new ArrayList<>();
    for (Snapshot snapshot : snapshots) {
      for (String file : snapshot.marks().files()) {
        files.add(
            new ScanFile(
                table.table().stateFile(file),
                List.of(shape.literal(snapshot.time())),
                new RoaringBitmap(),
                false));
      }
    }
    Plan marks =
        new Plan.Scan(files, shape.marked(), List.of(new Column(MARKED, shape.timeType())), false);
    if (snapshots.size() == 1) {
      return marks;
    }
    Plan ranked =
        marks.window(
            shape.key(),
            List.of(SortKey.descending(marks.ref(MARKED))),
            WindowCall.rowNumber("(rank)"));
    return ranked.filter(ranked.ref("(rank)").equalTo(Expr.of(1)));
  }
}
