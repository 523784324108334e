package io.varve.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.Pins;
import io.varve.engine.Run;
import io.varve.files.Contents;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.TextFunction;
import io.varve.table.DeltaTable;
import io.varve.table.Erasures;
import io.varve.table.Layout;
import io.varve.table.Lease;
import io.varve.table.TableVersion;
import io.varve.table.Transaction;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The rows that a history set aside. Its state has them, so that they land with the rest of their
 * batch; the table {@code <name>_rejects} is a copy, which any run brings up to date.
 */
public final class Rejects {
  private static final String COPY_OF = "varve.rejects";

  /** How many erasures the history had had when the copy was made. */
  private static final String ERASURES = "varve.rejectsErasures";

  private static final String SUFFIX = "_rejects";

  private Rejects() {}

  /** The columns of a rejected row in a state file. It has its key and PER values where those were readable. */
  static List<Column> columns(Shape shape) {
    List<Column> columns = new ArrayList<>(shape.columns(shape.keyAndPer()));
    columns.add(new Column(Observed.TIME, shape.timeType()));
    columns.add(new Column(Observed.FILE, Type.STRING));
    columns.addAll(List.of(Contents.LINE, Contents.REASON, Contents.ROW));
    return columns;
  }

  /** A row's data as a JSON object of texts. */
  static Expr json(Scope row, Shape shape) {
    List<Expr> members = new ArrayList<>(List.of(Expr.of(",")));
    for (Column column : shape.data()) {
      Expr text = new Expr.Cast(row.ref(column.name()), Type.STRING, true);
      members.add(
          concat(
              quoted(Expr.of(column.name())), Expr.of(":"), quoted(text).orElse(Expr.of("null"))));
    }
    Expr object = new Expr.Call(TextFunction.CONCAT_WS, members, Type.STRING);
    // Control characters occur only within its strings, so one pass serves all the columns.
    for (char control = 0; control < ' '; control++) {
      object = replace(object, String.valueOf(control), escape(control));
    }
    return concat(Expr.of("{"), object, Expr.of("}"));
  }

  static Expr quoted(Expr text) {
    Expr escaped = replace(replace(text, "\\", "\\\\"), "\"", "\\\"");
    return concat(Expr.of("\""), escaped, Expr.of("\""));
  }

  /** As in the rows that the reading of files rejects. */
  private static String escape(char control) {
    return switch (control) {
      case '\b' -> "\\b";
      case '\t' -> "\\t";
      case '\n' -> "\\n";
      case '\f' -> "\\f";
      case '\r' -> "\\r";
      default -> "\\u" + HexFormat.of().withUpperCase().toHexDigits(control);
    };
  }

  private static Expr replace(Expr text, String from, String to) {
    return new Expr.Call(
        TextFunction.REPLACE, List.of(text, Expr.of(from), Expr.of(to)), Type.STRING);
  }

  private static Expr concat(Expr... parts) {
    return new Expr.Call(TextFunction.CONCAT, List.of(parts), Type.STRING);
  }

  /**
   * The ledger with a run's rejected rows, and with the earlier ones converted to the new schema.
   */
  static Ledger keep(
      Ledger ledger,
      Work work,
      Shape old,
      Shape shape,
      Optional<Plan> rejected,
      StateWriter writer) {
    List<String> files = new ArrayList<>(ledger.rejects());
    if (!files.isEmpty() && !columns(old).equals(columns(shape))) {
      Plan rows = work.state(ledger.rejects(), columns(old));
      files.clear();
      files.addAll(
          writer.write(
              rows.project(
                  columns(shape).stream()
                      .map(
                          column ->
                              new Expr.Cast(rows.ref(column.name()), column.type(), true)
                                  .as(column.name()))
                      .toList())));
    }
    long count = rejected.map(work.session()::count).orElse(0L);
    if (count > 0) {
      files.addAll(writer.write(rejected.orElseThrow()));
      work.listener()
          .warning(Words.count(count, "bad row") + " set aside in " + work.name() + SUFFIX);
    }
    return ledger.withRejects(List.copyOf(files));
  }

  /** The name of a history's copy, if it has one. */
  public static Optional<String> tableOf(String history, Catalog catalog) {
    String name = history + SUFFIX;
    return catalog.has(name)
            && !catalog.isLink(name)
            && new Pins(catalog)
                .readable(name)
                .filter(table -> table.properties().containsKey(COPY_OF))
                .isPresent()
        ? Optional.of(name)
        : Optional.empty();
  }

  /** Refuses to overwrite a table of the user's. */
  static void requireRoom(String history, Catalog catalog) {
    catalog.place(history + SUFFIX);
    if (catalog.has(history + SUFFIX)
        && (catalog.isLink(history + SUFFIX)
            || !catalog.latest(history + SUFFIX).properties().containsKey(COPY_OF))) {
      throw VarveException.usage(
          history
              + SUFFIX
              + " exists, and is not the list of the rows that "
              + history
              + " rejected",
          "keep that table under another name, or do not reject bad rows");
    }
  }

  /** Brings the copy up to date, and pins it. */
  public static void copy(StoredHistory history, Catalog catalog, Pins pins, Run run) {
    boolean wanted =
        !history.ledger().rejects().isEmpty()
            || history.definition().loading().given().rejectsBadRows();
    if (!wanted && tableOf(history.name(), catalog).isEmpty()) {
      return;
    }
    requireRoom(history.name(), catalog);
    String name = history.name() + SUFFIX;
    DeltaTable table = catalog.table(name);
    try (Lease lease = table.lease()) {
      Optional<TableVersion> base = table.latest();
      // Read after the copy: a run that stalled must not bring back what a rival has erased since.
      Optional<TableVersion> latest = history.table().table().latest();
      if (latest.filter(found -> found.id().equals(history.table().id())).isEmpty()) {
        return;
      }
      StoredHistory current = StoredHistory.of(history.name(), latest.get());
      List<String> files = current.ledger().rejects();
      String content = UUID.nameUUIDFromBytes(String.join(" ", files).getBytes(UTF_8)).toString();
      if (base.filter(found -> content.equals(found.properties().get(COPY_OF))).isPresent()) {
        pins.pin(name, Erasures.settled(base.get()));
        return;
      }
      Plan kept = Work.on(current, run).state(files, columns(current.shape()));
      // A source that had to be read again gives its bad rows again.
      Plan rows =
          Observed.distinct(
              kept.project(
                  List.of(
                      kept.ref(Observed.FILE).as("file"),
                      kept.ref(Observed.LINE).as("line"),
                      kept.ref(Contents.REASON.name()).as("reason"),
                      kept.ref(Contents.ROW.name()).as("row"),
                      kept.ref(Observed.TIME).as("as_of"))));
      try (Transaction commit = Transaction.next(table, base, rows.columns(), run.listener())) {
        commit.setProperty(COPY_OF, content);
        String erasures = String.valueOf(Erasures.of(current.table()));
        base.filter(found -> !found.properties().getOrDefault(ERASURES, "0").equals(erasures))
            .ifPresent(found -> Erasures.record(commit, found));
        commit.setProperty(ERASURES, erasures);
        commit.overwrite(
            run.session(), rows, new Layout(List.of(), List.of("file", "line"), Optional.empty()));
        pins.pin(name, Erasures.settled(table.at(commit.commit("WRITE"))));
      }
    }
  }
}
