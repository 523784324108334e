package io.varve.sql.syntax;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.varve.storage.Database;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What CREATE HISTORY or a track said, but for its options. A clause that was left out is null or
 * empty. The nested records are stored as JSON, so their components' names are part of the stored
 * format.
 *
 * @param table the source, unless that is files
 * @param deleteWhen a condition, as it was written
 */
public record HistoryClauses(
    @Nullable Kind kind,
    @Nullable String table,
    List<String> key,
    @Nullable String asOf,
    @Nullable Counter version,
    List<String> per,
    @Nullable Precedence precedence,
    @Nullable String deleteWhen,
    @Nullable Compare compare,
    @Nullable Adopt adopt,
    @Nullable Database database) {

  public static final HistoryClauses NONE =
      new HistoryClauses(
          null, null, List.of(), null, null, List.of(), null, null, null, null, null);

  /** What the source's rows are. */
  public enum Kind {
    SNAPSHOTS,
    EVENTS,
    COMMITS
  }

  /**
   * The source's load counter.
   *
   * @param through the query that says how far it is complete
   */
  public record Counter(String column, @Nullable String through) {}

  /**
   * The column that decides between rows of one key and time.
   *
   * @param then what decides where this column is the same
   */
  public record Precedence(
      String column,
      boolean ascending,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Precedence then) {
    /** Adds a last column to a precedence, or starts one. */
    public static Precedence after(@Nullable Precedence first, String column, boolean ascending) {
      return first == null
          ? new Precedence(column, ascending, null)
          : new Precedence(first.column, first.ascending, after(first.then, column, ascending));
    }

    /** This and those after it. */
    public List<Precedence> steps() {
      return Stream.iterate(this, Objects::nonNull, Precedence::then).toList();
    }

    public List<String> columns() {
      return steps().stream().map(Precedence::column).toList();
    }
  }

  /** Which columns count as a change: just these, or all except these. */
  public record Compare(boolean except, List<String> columns) {
    public static final Compare ALL = new Compare(true, List.of());

    public boolean includes(String column) {
      return columns.contains(column) != except;
    }

    /** The same, with one column fewer compared. */
    public Compare without(String column) {
      Stream<String> others = columns.stream().filter(name -> !name.equals(column));
      return !includes(column)
          ? this
          : new Compare(
              except, Stream.concat(others, except ? Stream.of(column) : Stream.empty()).toList());
    }
  }

  /** A Type 2 table to start from, and the names of its own columns. */
  public record Adopt(String table, String validFrom, String validTo, @Nullable String id) {}
}
