package io.varve.table.change;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Scope;
import io.varve.plan.Weighted;
import io.varve.table.TableVersion;
import io.varve.table.format.DataFile;
import io.varve.table.scan.FileSlice;
import io.varve.table.scan.ScanBuilder;
import io.varve.table.scan.ScanSize;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The Z-set that takes a table from one version to another, found from its log. */
public sealed interface Changes {
  /** {@code to − from}. Either may be the older. */
  static Changes between(TableVersion from, TableVersion to) {
    return ChangeSearch.between(from, to);
  }

  /**
   * As {@link #between}, without reading the older version unless another tool has changed rows
   * since. A table that was dropped and made again counts its versions anew, so the caller must
   * check {@link TableVersion#id}.
   */
  static Changes since(long fromVersion, TableVersion to) {
    return ChangeSearch.since(fromVersion, to);
  }

  /** The change cannot be told any more, or not in the later columns. */
  record Unavailable(String reason) implements Changes {}

  /** The change, in the columns of the version that it leads to. */
  final class Available implements Changes {
    private static final List<Column> WEIGHT = List.of(new Column(Weighted.WEIGHT, Type.BIGINT));

    private final List<Term> terms;
    private final List<String> alteredColumns;
    private final boolean passingRows;

    /**
     * Some of the change, and how to read it.
     *
     * @param slices labelled with their weights
     * @param listed {@link ChangeFiles}
     */
    record Term(ScanBuilder scans, List<FileSlice> slices, List<DataFile> listed) {
      private Weighted read(List<String> names, Expr filter) {
        List<FileSlice> read =
            slices.stream().filter(slice -> scans.mayMatch(slice.file(), filter)).toList();
        List<Weighted> parts = new ArrayList<>();
        if (!read.isEmpty() || listed.isEmpty()) {
          parts.add(new Weighted(scans.of(read, names, WEIGHT, false)));
        }
        if (!listed.isEmpty()) {
          parts.add(scans.ofChangeFiles(listed, names));
        }
        return Weighted.sum(parts).filter(filter);
      }
    }

    Available(List<Term> terms, List<String> alteredColumns, boolean passingRows) {
      this.passingRows = passingRows;
      this.terms = terms;
      this.alteredColumns = alteredColumns;
    }

    /** Whether no row was touched. A change that is not empty may still consolidate to nothing. */
    public boolean isEmpty() {
      return slices().findAny().isEmpty() && listed().isEmpty();
    }

    /** Whether every weight is positive. */
    public boolean onlyAdds() {
      return listed().isEmpty() && slices().allMatch(slice -> slice.labels().contains(Expr.of(1)));
    }

    /** Whether it may add and remove a row that neither of the two versions has. */
    public boolean hasPassingRows() {
      return passingRows;
    }

    /** Not consolidated. A column that the first version lacks is NULL in its rows. */
    public Weighted rows() {
      return rows(Expr.of(true));
    }

    /** The rows that meet a condition. Files that have none are not opened. */
    public Weighted rows(Expr filter) {
      return Weighted.sum(
          terms.stream()
              .map(term -> term.read(new Scope(term.scans().columns(), 0).names(), filter))
              .toList());
    }

    /** Just the named columns. */
    public Weighted columns(List<String> names) {
      return Weighted.sum(terms.stream().map(term -> term.read(names, Expr.of(true))).toList());
    }

    /** How many rows {@link #rows} has, estimated for files without statistics. */
    public long rowsRead() {
      return ScanSize.of(slices().filter(slice -> !slice.only()).map(FileSlice::file).toList())
              .rows()
          + ScanSize.of(listed()).rows()
          + slices()
              .filter(FileSlice::only)
              .mapToLong(slice -> slice.positions().getLongCardinality())
              .sum();
    }

    /**
     * The columns that are new, renamed, of another type, or dropped and added again. What was
     * computed from the first version's column of such a name is not brought up to date by this
     * change, even if it is empty.
     */
    public List<String> alteredColumns() {
      return alteredColumns;
    }

    private List<DataFile> listed() {
      return terms.stream().flatMap(term -> term.listed().stream()).toList();
    }

    private Stream<FileSlice> slices() {
      return terms.stream().flatMap(term -> term.slices().stream());
    }
  }
}
