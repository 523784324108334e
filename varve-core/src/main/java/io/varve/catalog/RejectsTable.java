package io.varve.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.VarveException;
import io.varve.engine.run.LazySession;
import io.varve.files.Contents;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.table.DeltaTable;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.log.Lease;
import io.varve.table.write.Erasures;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import io.varve.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The table {@code <owner>_rejects}, which lists the bad rows that were set aside. COPY INTO
 * appends to it. A history keeps its rejected rows in its state, so that they land with the rest of
 * their batch, and this table is a copy of them.
 */
public record RejectsTable(Catalog catalog, String owner) {
  private static final String COPY_OF = "varve.rejects";

  /** How many erasures the history had had when the copy was made. */
  private static final String ERASURES = "varve.rejectsErasures";

  /**
   * A history's rejected rows.
   *
   * @param files the state files that have them
   * @param rows what to list, from {@link #listed}
   */
  public record Copy(List<String> files, TableVersion history, Plan rows) {}

  public static String nameOf(String owner) {
    return owner + "_rejects";
  }

  public String name() {
    return nameOf(owner);
  }

  /**
   * Gives rows with the columns of {@link Contents#rejected} those of the table, and any further
   * ones.
   */
  public static Plan listed(Plan rejected, Named... more) {
    return rejected.project(
        Stream.concat(
                Stream.of(
                    rejected.ref(Contents.FILE.name()).as("file"),
                    rejected.ref(Contents.LINE.name()).as("line"),
                    rejected.ref(Contents.REASON.name()).as("reason"),
                    rejected.ref(Contents.ROW.name()).as("row")),
                Stream.of(more))
            .toList());
  }

  /**
   * Adds the rows that COPY INTO rejected. This comes before the owner's commit, so that no row is
   * lost between the two. Rows that a run listed before it failed are not listed again.
   */
  public void append(Plan rejected, LazySession run) {
    Plan rows = listed(rejected);
    DeltaTable table = catalog.place(name());
    try (Lease lease = table.lease()) {
      Optional<TableVersion> base = table.latest();
      if (catalog.isLink(name())
          || base.filter(
                  found ->
                      TableKind.of(found) != TableKind.TABLE
                          || !found.columns().equals(rows.columns()))
              .isPresent()) {
        throw VarveException.usage(
            name() + " exists, and is not a table of file, line, reason and row",
            "keep that table under another name, or copy without the option bad_rows");
      }
      Plan unlisted =
          base.isEmpty()
              ? rows
              : rows.joinMatching(Plan.Join.Kind.ANTI, base.get().scan(), rows.scope().names());
      try (Transaction commit = Transaction.next(table, base, rows.columns(), run.listener())) {
        commit.append(run.session(), unlisted);
        commit.commit("WRITE");
      }
    }
    long count = run.session().count(rows);
    run.listener()
        .warning(
            Words.count(count, "bad row")
                + (count == 1 ? " was" : " were")
                + " set aside in "
                + name());
  }

  /** The table's name, if it exists and is a history's copy. */
  public Optional<String> findCopy() {
    return catalog.has(name())
            && !catalog.isLink(name())
            && new PinnedVersions(catalog).readable(name()).filter(RejectsTable::isCopy).isPresent()
        ? Optional.of(name())
        : Optional.empty();
  }

  /** Refuses to let a history's copy overwrite a table of the user's. */
  public void requireRoomForCopy() {
    catalog.place(name());
    if (catalog.has(name()) && (catalog.isLink(name()) || !isCopy(catalog.latest(name())))) {
      throw VarveException.usage(
          name() + " exists, and is not the list of the rows that " + owner + " rejected",
          "keep that table under another name, or do not reject bad rows");
    }
  }

  private static boolean isCopy(TableVersion table) {
    return table.properties().containsKey(COPY_OF);
  }

  /**
   * Brings a history's copy up to date, and returns its version.
   *
   * @param latest gives the history's rejected rows, unless it has been dropped. It is asked after
   *     the copy is read, so that a run that stalled cannot bring back what another has erased
   *     since.
   */
  public Optional<TableVersion> replace(Supplier<Optional<Copy>> latest, LazySession run) {
    requireRoomForCopy();
    DeltaTable table = catalog.table(name());
    try (Lease lease = table.lease()) {
      Optional<TableVersion> base = table.latest();
      return latest.get().map(copy -> Erasures.settled(write(copy, table, base, run)));
    }
  }

  private static TableVersion write(
      Copy copy, DeltaTable table, Optional<TableVersion> base, LazySession run) {
    String content =
        UUID.nameUUIDFromBytes(String.join(" ", copy.files()).getBytes(UTF_8)).toString();
    if (base.filter(found -> content.equals(found.properties().get(COPY_OF))).isPresent()) {
      return base.get();
    }
    try (Transaction commit =
        Transaction.next(table, base, copy.rows().columns(), run.listener())) {
      commit.setProperty(COPY_OF, content);
      String erasures = String.valueOf(Erasures.of(copy.history()));
      base.filter(found -> !found.properties().getOrDefault(ERASURES, "0").equals(erasures))
          .ifPresent(found -> Erasures.record(commit, found));
      commit.setProperty(ERASURES, erasures);
      commit.overwrite(
          run.session(),
          copy.rows(),
          new Layout(List.of(), List.of("file", "line"), Optional.empty()));
      return table.at(commit.commit("WRITE"));
    }
  }
}
