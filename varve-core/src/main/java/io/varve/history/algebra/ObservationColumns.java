package io.varve.history.algebra;

import io.varve.Column;
import io.varve.Type;
import io.varve.files.Contents;
import io.varve.history.definition.HistorySchema;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Weighted;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Observations as rows: the data columns, {@link #TIME}, the {@link #PRECEDENCE} if the history has
 * one, and {@link #KIND}. While a run reads them they also have {@link #FILE} and {@link #LINE}.
 */
public final class ObservationColumns {
  public static final String TIME = "(time)";
  public static final String PRECEDENCE = "(precedence)";
  public static final String KIND = "(kind)";
  public static final String FILE = Contents.FILE.name();
  public static final String LINE = "(line)";

  /** Whether an event is the start or the end of an adopted version, which is never squashed. */
  public static final String ADOPTED = "(adopted)";

  /** The numbers are stored. A row that is not SEEN has values for just its key and PER columns. */
  public enum Kind {
    SEEN(0),
    DELETED(1),
    /** A rejected row, which is neither an observation nor an absence. */
    REJECTED(2),
    /** Stands for rows of erased keys, so that their time still counts. It has no key. */
    ERASED(3),
    /** Among a snapshot's hidden observations, the precedence of one row that the versions show. */
    RANK(4),
    /**
     * Among a snapshot's hidden observations, the precedence of all other rows that the versions
     * show. It has no key.
     */
    USUAL_RANK(5),
    /** A row that two stray quotes may have made part of a cell. It is never stored. */
    SWALLOWED(6);

    private final long number;

    Kind(long number) {
      this.number = number;
    }

    public Expr literal() {
      return Expr.of(number);
    }

    public Expr of(Scope row) {
      return row.ref(KIND).equalTo(literal());
    }

    public Plan among(Plan rows) {
      return rows.filter(of(rows.scope()));
    }
  }

  private ObservationColumns() {}

  /** The columns of an observation in a state file. */
  public static List<Column> columns(HistorySchema schema) {
    List<Column> columns = new ArrayList<>(schema.data());
    columns.add(new Column(TIME, schema.timeType()));
    Optional.ofNullable(schema.precedence())
        .ifPresent(type -> columns.add(new Column(PRECEDENCE, type)));
    columns.add(new Column(KIND, Type.BIGINT));
    return columns;
  }

  /** The columns of an observation while a run reads it, with its file and line. */
  public static List<Column> located(HistorySchema schema) {
    List<Column> columns = columns(schema);
    columns.add(new Column(FILE, Type.STRING));
    columns.add(new Column(LINE, Type.BIGINT));
    return columns;
  }

  /** The columns of an event in the event log. */
  public static List<Column> logged(HistorySchema schema) {
    List<Column> columns = columns(schema);
    columns.add(new Column(VersionIntervals.ID, Type.STRING));
    columns.add(new Column(ADOPTED, Type.BOOLEAN));
    return columns;
  }

  public static List<String> names(HistorySchema schema) {
    return new Scope(columns(schema), 0).names();
  }

  /** Rows of one kind, with NULL for the columns that these lack. */
  public static Plan as(Kind kind, Plan rows, HistorySchema schema) {
    List<String> others = rows.scope().names().stream().filter(name -> !name.equals(KIND)).toList();
    return rows.select(others).extend(kind.literal().as(KIND)).conformTo(located(schema));
  }

  /** Keeps the rows that state something about a key: observations and deletions. */
  public static Plan real(Plan rows) {
    return rows.filter(rows.ref(KIND).atMost(Kind.DELETED.literal()));
  }

  /** The rows that have (SEMI) or lack (ANTI) a row of the same values among the others. */
  public static Plan sameAs(Plan.Join.Kind kind, Plan rows, Plan others, List<String> names) {
    return rows.join(
        kind,
        others,
        (l, r) ->
            Expr.all(
                names.stream()
                    .map(name -> l.ref(name).identity().matches(r.ref(name).identity()))
                    .toList()));
  }

  /** The rows that are (SEMI) or are not (ANTI) from these files. */
  public static Plan ofFiles(Plan.Join.Kind kind, Plan rows, Collection<String> paths) {
    if (paths.isEmpty()) {
      return kind == Plan.Join.Kind.ANTI ? rows : Plan.empty(rows.columns());
    }
    return rows.joinMatching(
        kind,
        new Plan.Values(
            List.of(Contents.FILE), paths.stream().map(path -> List.of(Expr.of(path))).toList()),
        List.of(FILE));
  }

  public static Plan distinct(Plan rows) {
    return Weighted.of(rows).consolidate().withoutWeights();
  }

  /** The values of these columns that more than one row has. */
  public static Plan repeated(Plan rows, List<String> columns) {
    Plan counted = rows.groupBy(columns, Aggregation.count("(count)"));
    return counted.filter(Expr.of(1).lessThan(counted.ref("(count)"))).select(columns);
  }
}
