package io.varve.history.merge;

import static java.util.Objects.requireNonNull;

import io.varve.Problem;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.files.FileFingerprint;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.Quoting;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.ObservationColumns.Kind;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.RunContext;
import io.varve.history.state.Ledger;
import io.varve.history.state.Ledger.Part;
import io.varve.history.state.PerValues;
import io.varve.history.validate.Guards;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.PatternFunction;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.TextFunction;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.text.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Checks a new snapshot against the one before it. With PER, each value is checked on its own keys.
 */
final class SnapshotGuards {
  private static final String STAYS = "(stays)";

  /**
   * What one part does to its keys.
   *
   * @param open how many open keys its PER value had before
   */
  private record Effect(Part part, String source, long open, long deleted) {}

  private final RunContext context;
  private final HistorySchema schema;
  private final MergedSnapshot merged;
  private final CountedRows before;
  private final SnapshotStep step;
  private final Collection<Ledger.Snapshot> admitted;
  private final Guards guards;
  private final BigDecimal share;

  /**
   * Prepares the checks of one snapshot.
   *
   * @param admitted the snapshots before it, including those that this run has admitted
   */
  SnapshotGuards(
      RunContext context,
      HistorySchema schema,
      MergedSnapshot merged,
      CountedRows before,
      SnapshotStep step,
      Collection<Ledger.Snapshot> admitted) {
    this.admitted = admitted;
    this.context = context;
    this.schema = schema;
    this.merged = merged;
    this.before = before;
    this.step = step;
    guards = new Guards(context);
    share = context.definition().loading().given().maxDeleteShare();
  }

  /** Returns at most one problem for each part, which names the likeliest cause. */
  List<Problem> problems() {
    if (merged.judged().isEmpty()) {
      return List.of();
    }
    Optional<Problem> quotes = swallowedKey();
    if (quotes.isPresent() || context.accepts(merged.time())) {
      return quotes.stream().toList();
    }
    List<Problem> problems =
        effects().stream()
            .flatMap(effect -> cutShort(effect).or(() -> deletions(effect)).stream())
            .toList();
    return problems.isEmpty()
        ? new ColumnGuards(context, schema, merged, before, step).problem().stream().toList()
        : problems;
  }

  private List<Effect> effects() {
    if (schema.per().isEmpty()) {
      return List.of(
          new Effect(
              merged.judged().get(0), merged.source(), before.count(), step.boundary().deleted()));
    }
    Map<List<@Nullable String>, Part> parts = new HashMap<>();
    merged.judged().forEach(part -> parts.put(part.per(), part));
    List<Effect> effects = new ArrayList<>();
    for (Row value : step.owned().orElseGet(this::owned)) {
      Part part = requireNonNull(parts.get(PerValues.texts(value, schema.per().size())));
      effects.add(
          new Effect(
              part,
              merged.source() + " for " + PerValues.shown(part.per()),
              (Long) requireNonNull(value.get(SnapshotStep.OPEN)),
              (Long) requireNonNull(value.get(SnapshotStep.DELETED))));
    }
    return effects;
  }

  private List<Row> owned() {
    Plan staying = step.after().rows().select(schema.key()).extend(Expr.of(true).as(STAYS));
    Plan owned =
        PerValues.ofParts(Plan.Join.Kind.SEMI, before.rows(), merged.judged(), schema)
            .joinMatching(Plan.Join.Kind.LEFT, staying, schema.key());
    return context
        .session()
        .query(
            owned.groupBy(
                schema.per(),
                Aggregation.count(SnapshotStep.OPEN),
                Aggregation.count(SnapshotStep.DELETED).where(owned.ref(STAYS).isNull())))
        .toList();
  }

  private Optional<Problem> swallowedKey() {
    if (!merged.rows().mixed() || step.boundary().deleted() == 0) {
      return Optional.empty();
    }
    return context
        .first(
            Kind.SWALLOWED
                .among(merged.rows().rows())
                .joinMatching(Plan.Join.Kind.SEMI, deletedKeys(), schema.key()))
        .map(
            row ->
                new Problem(
                    "%s line %s has a quoted cell that swallows the row of %s, which would be deleted"
                        .formatted(
                            row.get(ObservationColumns.FILE),
                            row.get(ObservationColumns.LINE),
                            schema.keyOf(row)),
                    Quoting.doubt(context.optionSyntax())));
  }

  private Plan deletedKeys() {
    return before
        .rows()
        .select(schema.key())
        .joinMatching(Plan.Join.Kind.ANTI, step.after().rows(), schema.key());
  }

  private Optional<Problem> cutShort(Effect effect) {
    List<String> unended =
        effect.part().files().stream()
            .filter(file -> Boolean.FALSE.equals(file.ended()))
            .map(FileFingerprint::path)
            .toList();
    if (unended.isEmpty() || effect.deleted() == 0 || share.compareTo(BigDecimal.ONE) == 0) {
      return Optional.empty();
    }
    List<Boolean> earlier =
        earlierFiles(effect.part()).stream()
            .flatMap(file -> file.endsWithLineEnd().stream())
            .toList();
    if (!earlier.contains(true) || Collections.frequency(earlier, false) >= unended.size()) {
      return Optional.empty();
    }
    return Optional.of(
        new Problem(
            "%s seems cut short: %s lacks the last line end that the snapshot before had, and it would delete %s"
                .formatted(
                    effect.source(),
                    Words.some(unended),
                    keys(effect.deleted(), effect.open(), context)),
            "copy it again; or " + guards.skipOrAccept(merged.time())));
  }

  /**
   * The files of the snapshot before. A file that grows holds that snapshot too, so the stored
   * ledger comes first.
   */
  private List<FileFingerprint> earlierFiles(Part part) {
    NavigableMap<Time, Ledger.Snapshot> earlier = new TreeMap<>();
    admitted.forEach(snapshot -> earlier.put(snapshot.time(), snapshot));
    earlier.putAll(context.ledger().byTime());
    return earlier.headMap(merged.time(), false).descendingMap().values().stream()
        .flatMap(snapshot -> snapshot.parts().stream())
        .filter(each -> each.per().equals(part.per()))
        .findFirst()
        .map(Part::files)
        .orElse(List.of());
  }

  private Optional<Problem> deletions(Effect effect) {
    return deletions(
            context,
            merged.time(),
            effect.source(),
            effect.part().rows(),
            effect.deleted(),
            effect.open())
        .map(
            problem ->
                renamedKeys(effect)
                    .map(
                        how ->
                            new Problem(
                                problem.fact() + "; " + how,
                                "correct the keys; or "
                                    + guards.option("skip", merged.time())
                                    + " to pass over it, or "
                                    + guards.option("accept", merged.time())
                                    + " to end their histories and start them anew"
                                    + guards.where()))
                    .orElse(problem));
  }

  /** A table may well be emptied, but an empty extract is a broken one. */
  static Optional<Problem> deletions(
      RunContext context, Time time, String source, long rows, long deleted, long open) {
    boolean empty = rows == 0 && context.definition().kind() != HistoryClauses.Kind.COMMITS;
    boolean tooMany =
        GivenOptions.exceeds(
            deleted, context.definition().loading().given().maxDeleteShare(), open);
    return (!empty && !tooMany) || context.accepts(time)
        ? Optional.empty()
        : Optional.of(
            new Problem(
                "%s %swould delete %s"
                    .formatted(
                        source, rows == 0 ? "has no rows, and " : "", keys(deleted, open, context)),
                new Guards(context).skipOrAccept(time)));
  }

  private static String keys(long deleted, long open, RunContext context) {
    return String.format(
        Locale.ROOT, "%,d of %s of %s", deleted, Words.count(open, "open key"), context.name());
  }

  /** Returns a hint if most of the deleted keys came back in another letter case or padding. */
  private Optional<String> renamedKeys(Effect effect) {
    Plan deleted =
        PerValues.ofParts(Plan.Join.Kind.SEMI, before.rows(), List.of(effect.part()), schema)
            .joinMatching(Plan.Join.Kind.SEMI, deletedKeys(), schema.key())
            .select(schema.key());
    Plan added =
        step.after()
            .rows()
            .select(schema.key())
            .joinMatching(Plan.Join.Kind.ANTI, before.rows(), schema.key());
    BiFunction<Scope, Scope, Expr> alike =
        (l, r) ->
            Expr.all(
                schema.key().stream()
                    .map(name -> plain(l.ref(name)).matches(plain(r.ref(name))))
                    .toList());
    long back = context.session().count(deleted.join(Plan.Join.Kind.SEMI, added, alike));
    if (back == 0 || 2 * back < effect.deleted()) {
      return Optional.empty();
    }
    Row pair = context.first(deleted.join(Plan.Join.Kind.INNER, added, alike)).orElseThrow();
    int width = schema.key().size();
    List<@Nullable String> texts = PerValues.texts(pair, 2 * width);
    return Optional.of(
        String.format(
            Locale.ROOT,
            "%,d of them came back in another letter case or padding, such as '%s' as '%s'",
            back,
            PerValues.shown(texts.subList(0, width)),
            PerValues.shown(texts.subList(width, 2 * width))));
  }

  private static Expr plain(Expr key) {
    return !key.type().equals(Type.STRING)
        ? key
        : new Expr.Call(
            PatternFunction.REGEXP_REPLACE,
            List.of(
                new Expr.Call(TextFunction.LOWER, List.of(key), Type.STRING),
                Expr.of("\\s+|(?<![0-9])0+|\\.0+$"),
                Expr.of("")),
            Type.STRING);
  }
}
