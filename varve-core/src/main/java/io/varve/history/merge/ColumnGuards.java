package io.varve.history.merge;

import static java.util.Objects.requireNonNull;

import io.varve.Problem;
import io.varve.Row;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.ReadOptions;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns.Kind;
import io.varve.history.algebra.SnapshotDiff;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.RunContext;
import io.varve.history.state.PerValues;
import io.varve.history.validate.Guards;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.text.Words;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the column that a new snapshot would change for nearly every key, as broken extracts do.
 */
record ColumnGuards(
    RunContext context,
    HistorySchema schema,
    MergedSnapshot merged,
    CountedRows before,
    SnapshotStep step) {
  private static final String ROWS = "(rows)";

  /** The number of changed keys is known already, so most snapshots need no further query. */
  Optional<Problem> problem() {
    SnapshotDiff boundary = step.boundary();
    long changed = boundary.rowsLeft();
    if (changed < GivenOptions.FEWEST_REFUSED
        || context.definition().kind() == HistoryClauses.Kind.COMMITS) {
      return Optional.empty();
    }
    boolean per = !schema.per().isEmpty();
    return (per || GivenOptions.exceeds(changed, share(), before.count())
            ? blank()
            : Optional.<Problem>empty())
        .or(
            () ->
                per || changed == before.count() || step.hasRejectedKeys()
                    ? ofFolders()
                    : Optional.empty());
  }

  private BigDecimal share() {
    return context.definition().loading().given().maxDeleteShare();
  }

  private Plan judged(Plan rows) {
    return PerValues.ofParts(Plan.Join.Kind.SEMI, rows, merged.judged(), schema);
  }

  private Plan delivered() {
    return judged(Kind.SEEN.among(merged.rows().rows()));
  }

  private Optional<Problem> blank() {
    List<String> columns =
        schema.dataNames().stream()
            .filter(name -> !schema.keyAndPer().contains(name) && !merged.lacking().contains(name))
            .toList();
    Map<List<@Nullable String>, Row> now = filled(delivered(), columns);
    now.values()
        .removeIf(
            counts ->
                count(counts, ROWS) == 0
                    || columns.stream().noneMatch(name -> count(counts, name) == 0));
    if (now.isEmpty()) {
      return Optional.empty();
    }
    for (Map.Entry<List<@Nullable String>, Row> earlier :
        filled(judged(before.rows()), columns).entrySet()) {
      Row was = earlier.getValue();
      Row is = now.get(earlier.getKey());
      List<String> blank =
          columns.stream()
              .filter(
                  name ->
                      is != null
                          && count(is, name) == 0
                          && GivenOptions.exceeds(count(was, name), share(), count(was, ROWS)))
              .toList();
      if (!blank.isEmpty()) {
        return Optional.of(
            new Problem(
                String.format(
                    Locale.ROOT,
                    "%s%s has no value at all in %s; before it, %s was filled for %,d of %s",
                    merged.source(),
                    schema.per().isEmpty() ? "" : " for " + PerValues.shown(earlier.getKey()),
                    Words.some(blank),
                    blank.get(0),
                    count(was, blank.get(0)),
                    Words.count(count(was, ROWS), "key")),
                new Guards(context).skipOrAccept(merged.time())));
      }
    }
    return Optional.empty();
  }

  /** For each PER value, counts its rows and the values in each column that are not NULL. */
  private Map<List<@Nullable String>, Row> filled(Plan rows, List<String> columns) {
    Aggregation[] counts =
        Stream.concat(
                Stream.of(Aggregation.count(ROWS)),
                columns.stream().map(name -> Aggregation.count(name, rows.ref(name))))
            .toArray(Aggregation[]::new);
    Map<List<@Nullable String>, Row> byValue = new LinkedHashMap<>();
    context
        .session()
        .query(rows.groupBy(schema.per(), counts).sortBy(schema.per()))
        .toList()
        .forEach(row -> byValue.put(PerValues.texts(row, schema.per().size()), row));
    return byValue;
  }

  private Optional<Problem> ofFolders() {
    ReadOptions options = context.definition().loading().readOptions();
    List<String> columns =
        merged.judged().stream()
            .flatMap(part -> part.files().stream())
            .flatMap(file -> file.folderColumns().keySet().stream())
            .distinct()
            .flatMap(key -> options.columnOf(key).stream())
            .filter(name -> schema.compared().contains(name) && !schema.per().contains(name))
            .toList();
    for (String column : columns) {
      List<String> names = schema.keyAnd(column);
      Plan pairs =
          before
              .rows()
              .select(names)
              .joinMatching(Plan.Join.Kind.INNER, delivered().groupBy(names), schema.key());
      Expr same =
          pairs.scope().ref(names.size() - 1).matches(pairs.scope().ref(2 * names.size() - 1));
      Row counts =
          context
              .session()
              .only(
                  pairs.groupBy(
                      List.of(), Aggregation.count(ROWS), Aggregation.count("(same)").where(same)));
      if (count(counts, ROWS) >= GivenOptions.FEWEST_REFUSED && count(counts, "(same)") == 0) {
        Guards guards = new Guards(context);
        return Optional.of(
            new Problem(
                "the column %s, which comes from the folders of %s, would give each of %s a new version"
                    .formatted(column, merged.source(), Words.count(count(counts, ROWS), "key")),
                "%s if it only says how the files were written, or %s if it is data%s"
                    .formatted(
                        context.optionSyntax().of("ignore", column),
                        guards.option("accept", merged.time()),
                        guards.where())));
      }
    }
    return Optional.empty();
  }

  private static long count(Row counts, String name) {
    return (Long) requireNonNull(counts.get(name));
  }
}
