package io.varve.history.source;

import io.varve.Column;
import io.varve.Problem;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.engine.UnionBuilder;
import io.varve.files.Contents;
import io.varve.files.Conversion;
import io.varve.files.InputFile;
import io.varve.files.RejectShare;
import io.varve.files.options.HeaderMatch;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.ObservationColumns.Kind;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.LoadSettings;
import io.varve.history.run.Checked;
import io.varve.history.run.ErasedKeys;
import io.varve.history.run.Problems;
import io.varve.history.run.RejectedRows;
import io.varve.history.run.RunContext;
import io.varve.history.validate.PrecedenceOrder;
import io.varve.history.validate.SourceSchema;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Types;
import io.varve.sql.RowCondition;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.sql.syntax.HistoryClauses.Precedence;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a source's rows into {@link ObservationColumns observations}. It collects the rejected
 * rows, and counts those of erased keys, for the run to record at its end.
 */
public final class ObservationReader {
  private final RunContext context;
  private final HistorySchema schema;
  private final LoadSettings loading;
  private final List<SourceSchema> sourceSchemas;
  private final List<Column> wanted;
  private final Optional<Expr> deleted;
  private final UnionBuilder rejects;
  private boolean judgesRejects = true;

  private final UnionBuilder origins;

  private long keptOut;

  public ObservationReader(
      RunContext context,
      HistorySchema schema,
      LoadSettings loading,
      List<SourceSchema> sourceSchemas) {
    this.context = context;
    this.schema = schema;
    this.loading = loading;
    this.sourceSchemas = sourceSchemas;
    wanted = new ArrayList<>(schema.data());
    loading.controls().forEach(name -> wanted.add(new Column(name, controlType(name))));
    deleted = Optional.ofNullable(loading.deleteWhen()).map(this::condition);
    if (context.definition().kind() == HistoryClauses.Kind.COMMITS) {
      wanted.add(new Column(ObservationColumns.TIME, schema.timeType()));
    }
    rejects = new UnionBuilder(RejectedRows.columns(schema), context.session());
    origins =
        new UnionBuilder(
            Stream.concat(
                    schema.columns(schema.per()).stream(),
                    Stream.of(Contents.FILE, new Column(ObservationColumns.KIND, Type.BIGINT)))
                .toList(),
            context.session());
  }

  private Type controlType(String name) {
    if (name.equals(loading.asOfColumn())) {
      return schema.timeType();
    }
    List<String> ordering =
        Optional.ofNullable(loading.precedence()).map(Precedence::columns).orElse(List.of());
    return ordering.contains(name) && schema.precedence() != null
        ? PrecedenceOrder.types(schema.precedence(), ordering.size()).get(ordering.indexOf(name))
        : context
            .definition()
            .types()
            .getOrDefault(name, SourceSchema.typeOf(name, sourceSchemas).orElse(Type.STRING));
  }

  private Expr condition(String text) {
    try {
      String table = context.definition().source().table().orElse(context.name());
      Scope row = new Scope(wanted, 0);
      List<Named> visible = row.named();
      List<Named> headers = context.definition().source().hasLines() ? headersIn(row) : List.of();
      List<Named> all = Stream.concat(visible.stream(), headers.stream()).toList();
      Expr condition = RowCondition.compile(text, table, all.stream().map(Named::column).toList());
      return Exprs.mapRefs(condition, ref -> all.get(ref.index()).value()).matches(Expr.of(true));
    } catch (VarveException e) {
      Problem problem = e.problems().get(0);
      throw VarveException.usage(
          "in the DELETE WHEN of " + context.name() + ": " + problem.fact(), problem.next());
    }
  }

  /** The columns that the DELETE WHEN names by their headers, under those headers. */
  private List<Named> headersIn(Scope row) {
    Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    known.addAll(row.names());
    return loading.deleteWhenNames().stream()
        .filter(word -> row.has(HeaderMatch.column(word, loading.renames())) && known.add(word))
        .map(word -> row.ref(HeaderMatch.column(word, loading.renames())).as(word))
        .toList();
  }

  /**
   * A reader for rows that are not being admitted. It sets no limit on rejected rows, and collects
   * its own.
   */
  public ObservationReader rereading() {
    ObservationReader again = new ObservationReader(context, schema, loading, sourceSchemas);
    again.judgesRejects = false;
    return again;
  }

  /** The columns to read: the data columns, and then the control columns. */
  List<Column> wanted() {
    return wanted;
  }

  /** The rejected rows so far, in the columns of {@link RejectedRows}. */
  public Optional<Plan> rejects() {
    return rejects.isEmpty() ? Optional.empty() : Optional.of(rejects.all());
  }

  /**
   * Converts a table's rows. It leaves out those that have problems, so there is always a result.
   */
  public Checked<CountedRows> observe(Plan rows, String source) {
    Contents contents =
        Conversion.of(context.session(), rows, wanted, schema.key(), loading.readOptions(), source);
    return Checked.of(contents, Problems.of(contents.problems()))
        .flatMap(read -> observe(read, null, source));
  }

  /**
   * Turns converted rows into observations.
   *
   * @param time that of all the rows, unless they carry their own
   * @param source the name of their table; rows of files carry their own path
   */
  Checked<CountedRows> observe(Contents contents, @Nullable Time time, String source) {
    Session session = context.session();
    Plan rows = project(contents.rows(), time, source);
    long count = contents.count();
    List<Problems> problems = new ArrayList<>();
    List<Plan> bad = new ArrayList<>();
    contents.rejected().ifPresent(found -> bad.add(rejected(found, time, source)));
    if (time == null) {
      Expr at = rows.ref(ObservationColumns.TIME);
      Plan timeless = rows.filter(at.isNull());
      long without = session.count(timeless);
      if (without > 0) {
        rejectTimeless(timeless, without).reportTo(problems::add).ifPresent(bad::add);
        rows = rows.filter(at.isNotNull());
        count -= without;
      }
    }
    if (bad.isEmpty() && context.ledger().erased().isEmpty() && contents.swallowed().isEmpty()) {
      return Checked.of(
          new CountedRows(rows, count, contents.held(), deleted.isPresent()),
          Problems.all(problems));
    }
    List<Plan> all = new ArrayList<>(List.of(ErasedKeys.without(rows, schema, context)));
    if (!context.ledger().erased().isEmpty()) {
      all.add(
          ObservationColumns.as(
              Kind.ERASED,
              ErasedKeys.among(rows, schema, context).groupBy(timeAndFile(schema.per())),
              schema));
    }
    if (contents.swallowed().isPresent()) {
      Plan swallowed =
          project(contents.swallowed().get(), time, source)
              .joinMatching(Plan.Join.Kind.SEMI, rows, timeAndFile(List.of()));
      all.add(ObservationColumns.as(Kind.SWALLOWED, swallowed, schema));
    }
    if (!bad.isEmpty()) {
      Plan.Materialized kept = withoutErased(session.materialize(Plan.union(bad)));
      if (judgesRejects) {
        RejectShare.check(
            session,
            rows,
            kept,
            loading.given(),
            (from, problem) -> problems.add(Problems.ofCause("rejects", "file", from, problem)));
      }
      all.add(rejectedKeys(kept, rows));
      Plan.Materialized observed = session.materialize(Plan.union(all));
      rejects.add(kept, List.of(kept));
      all = List.of(observed);
    }
    Plan.Materialized materialized =
        all.get(0) instanceof Plan.Materialized done ? done : session.materialize(Plan.union(all));
    contents.held().forEach(session::release);
    if (!context.ledger().erased().isEmpty()) {
      keptOut += count - session.count(ObservationColumns.real(materialized));
      recordOrigins(materialized);
    }
    return Checked.of(CountedRows.of(materialized, true), Problems.all(problems));
  }

  /** Rejected rows of erased keys are counted, and not kept. */
  private Plan.Materialized withoutErased(Plan.Materialized rejected) {
    if (context.ledger().erased().isEmpty()) {
      return rejected;
    }
    Plan.Materialized kept =
        context.session().materialize(ErasedKeys.without(rejected, schema, context));
    if (kept.rows() < rejected.rows()) {
      keptOut += rejected.rows() - kept.rows();
      recordOrigins(
          ObservationColumns.as(
              Kind.ERASED,
              ErasedKeys.among(rejected, schema, context).groupBy(timeAndFile(schema.per())),
              schema));
    }
    context.session().release(rejected);
    return kept;
  }

  private void recordOrigins(Plan observed) {
    Plan.Materialized groups =
        context.session().materialize(observed.groupBy(origins.all().scope().names()));
    origins.add(groups, List.of(groups));
  }

  /** How many rows were of erased keys. */
  public long keptOut() {
    return keptOut;
  }

  /** The kinds, PER values and files of the observations, if the history has erased keys. */
  public Plan origins() {
    return origins.all();
  }

  private static List<String> timeAndFile(List<String> others) {
    return Stream.concat(
            others.stream(), Stream.of(ObservationColumns.TIME, ObservationColumns.FILE))
        .toList();
  }

  private static Named file(Scope row, String source) {
    return (row.has(ObservationColumns.FILE) ? row.ref(ObservationColumns.FILE) : Expr.of(source))
        .as(ObservationColumns.FILE);
  }

  /** The observations of rows that have the {@link #wanted} columns first. */
  private Plan project(Plan rows, @Nullable Time time, String source) {
    Scope row = rows.scope();
    List<Named> outputs = new ArrayList<>();
    for (Column column : schema.data()) {
      Expr value = row.ref(column.name());
      if (schema.key().contains(column.name()) && Types.isFloating(column.type())) {
        // As keys, −0.0 and 0.0 are one.
        Expr zero = Expr.of(0).castTo(column.type());
        value = new Expr.If(value.equalTo(zero), zero, value);
      }
      boolean identifies = schema.keyAndPer().contains(column.name());
      outputs.add(
          (deleted.isEmpty() || identifies
                  ? value
                  : new Expr.If(deleted.get(), Expr.nullOf(column.type()), value))
              .as(column.name()));
    }
    outputs.add(time(row, time).as(ObservationColumns.TIME));
    if (loading.precedence() != null && schema.precedence() != null) {
      outputs.add(
          PrecedenceOrder.value(row, loading.precedence(), schema.precedence())
              .as(ObservationColumns.PRECEDENCE));
    }
    outputs.add(
        deleted
            .<Expr>map(gone -> new Expr.If(gone, Kind.DELETED.literal(), Kind.SEEN.literal()))
            .orElse(Kind.SEEN.literal())
            .as(ObservationColumns.KIND));
    outputs.add(file(row, source));
    if (context.definition().source().hasLines() && row.has(InputFile.LINE)) {
      outputs.add(row.ref(InputFile.LINE).as(ObservationColumns.LINE));
    }
    return rows.project(outputs).conformTo(ObservationColumns.located(schema));
  }

  private Expr time(Scope row, @Nullable Time time) {
    return time != null
        ? schema.literal(time)
        : row.ref(Objects.requireNonNullElse(loading.asOfColumn(), ObservationColumns.TIME));
  }

  private Plan rejected(Plan rows, @Nullable Time time, String source) {
    List<Named> outputs =
        new ArrayList<>(
            rows.scope().named(schema.keyAnd(Contents.REASON.name(), Contents.ROW.name())));
    outputs.addAll(rows.scope().named(schema.per()));
    outputs.add(time(rows.scope(), time).as(ObservationColumns.TIME));
    outputs.add(file(rows.scope(), source));
    if (context.definition().source().hasLines()) {
      outputs.add(rows.ref(Contents.LINE.name()).as(ObservationColumns.LINE));
    }
    return rows.project(outputs).conformTo(RejectedRows.columns(schema));
  }

  /** Rows without a time are rejected if bad rows are set aside, and else refused. */
  private Checked<Plan> rejectTimeless(Plan rows, long count) {
    String fact = loading.asOfColumn() + " is empty";
    if (loading.given().rejectsBadRows()) {
      return Checked.of(
          rows.extend(
                  Expr.of(fact).as(Contents.REASON.name()),
                  RejectedRows.json(rows.scope(), schema).as(Contents.ROW.name()))
              .conformTo(RejectedRows.columns(schema)));
    }
    Row first =
        context
            .session()
            .only(rows.sortBy(List.of(ObservationColumns.FILE, ObservationColumns.LINE)).limit(1));
    Object line = first.get(ObservationColumns.LINE);
    return Checked.refused(
        Problems.data(
            "%s, %s: %s (%s in all)"
                .formatted(
                    first.get(ObservationColumns.FILE),
                    line == null ? schema.keyOf(first) : "line " + line,
                    fact,
                    Words.count(count, "row")),
            "give every row its time"));
  }

  /** A rejected row whose time is unreadable may belong to any time that came with it. */
  private Plan rejectedKeys(Plan rejected, Plan good) {
    Plan keyed =
        rejected.filter(
            Expr.any(schema.key().stream().map(name -> rejected.ref(name).isNotNull()).toList()));
    Expr time = keyed.ref(ObservationColumns.TIME);
    Plan anyTime =
        keyed
            .filter(time.isNull())
            .select(
                Stream.concat(schema.keyAndPer().stream(), Stream.of(ObservationColumns.FILE))
                    .toList())
            .joinMatching(
                Plan.Join.Kind.INNER,
                good.groupBy(timeAndFile(List.of())),
                List.of(ObservationColumns.FILE))
            .select(timeAndFile(schema.keyAndPer()));
    return ObservationColumns.as(
        Kind.REJECTED,
        Plan.union(
            List.of(anyTime, keyed.filter(time.isNotNull()).select(anyTime.scope().names()))),
        schema);
  }
}
