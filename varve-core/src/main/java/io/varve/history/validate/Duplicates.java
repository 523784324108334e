package io.varve.history.validate;

import io.varve.Problem;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Time;
import io.varve.engine.Session;
import io.varve.files.options.OptionSyntax;
import io.varve.history.algebra.CountedRows;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.LoadSettings;
import io.varve.history.run.Checked;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.sql.syntax.HistoryClauses.Precedence;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * Leaves one observation for each key and time: equal rows count once, precedence decides between
 * others, and rows that still differ are a conflict.
 */
public final class Duplicates {
  private static final int KEYS_SHOWN = 3;

  private static final String RANK = "(rank)";

  private final RunContext context;
  private final HistorySchema schema;
  private final LoadSettings loading;
  private final Session session;
  private final List<String> slot;

  /**
   * The rows that count, and those that lost by precedence. Both read the rows that {@code winners}
   * keeps materialized.
   */
  public record Resolved(CountedRows winners, Plan losers) {}

  public Duplicates(RunContext context, HistorySchema schema, LoadSettings loading) {
    this.context = context;
    this.schema = schema;
    this.loading = loading;
    session = context.session();
    slot = schema.keyAnd(ObservationColumns.TIME);
  }

  /**
   * Refuses rows that conflict. The result has the columns of the given rows except their file and
   * line, and takes over their materialized rows.
   */
  public Checked<Resolved> resolve(CountedRows observations, String source) {
    Plan rows =
        observations.mixed() ? ObservationColumns.real(observations.rows()) : observations.rows();
    List<String> values = new ArrayList<>(rows.scope().names());
    values.removeAll(List.of(ObservationColumns.FILE, ObservationColumns.LINE));
    Plan.Materialized repeated = session.materialize(ObservationColumns.repeated(rows, slot));
    List<Plan.Materialized> held = new ArrayList<>(observations.held());
    held.add(repeated);
    if (repeated.rows() == 0) {
      long count = observations.mixed() ? session.count(rows) : observations.count();
      Plan all = rows.select(values);
      return Checked.of(
          new Resolved(
              new CountedRows(all, count, held, observations.mixed()), Plan.empty(all.columns())));
    }
    Plan sharing = rows.joinMatching(Plan.Join.Kind.SEMI, repeated, slot);
    Optional<PrecedenceOrder> order =
        loading.precedence() == null || schema.precedence() == null
            ? Optional.empty()
            : Optional.of(new PrecedenceOrder(context, schema, loading));
    Problems ties =
        order.map(found -> found.checkTies(rows, sharing, source)).orElse(Problems.NONE);
    if (!ties.isEmpty()) {
      session.release(repeated);
      return Checked.refused(ties);
    }
    Plan.Materialized duplicates =
        session.materialize(
            order
                .map(found -> found.ranked(sharing, RANK))
                .orElseGet(() -> sharing.extend(Expr.of(1).as(RANK))));
    Expr wins = duplicates.ref(RANK).equalTo(Expr.of(1));
    Plan.Materialized resolved =
        session.materialize(ObservationColumns.distinct(duplicates.filter(wins).select(values)));
    held.addAll(List.of(duplicates, resolved));
    if (resolved.rows() != repeated.rows()) {
      Problems conflicts =
          report(ObservationColumns.repeated(resolved, slot), duplicates.filter(wins), source);
      held.forEach(session::release);
      return Checked.refused(conflicts);
    }
    Plan all =
        Plan.union(
            List.of(
                rows.joinMatching(Plan.Join.Kind.ANTI, repeated, slot).select(values), resolved));
    return Checked.of(
        new Resolved(
            new CountedRows(all, session.count(all), held, observations.mixed()),
            ObservationColumns.distinct(duplicates.filter(wins.not()).select(values))));
  }

  private Problems report(Plan conflicts, Plan candidates, String source) {
    long total = session.count(conflicts);
    List<Row> keys = session.query(conflicts.sortBy(slot).limit(KEYS_SHOWN)).toList();
    StringJoiner examples = new StringJoiner("; for ", source + " has rows that differ for ", "");
    for (Row key : keys) {
      List<Expr> same =
          key.columns().stream()
              .map(
                  c ->
                      candidates
                          .ref(c.name())
                          .matches(new Expr.Literal(key.get(c.name()), c.type())))
              .toList();
      Time time = HistorySchema.time(key.get(ObservationColumns.TIME));
      examples.add(
          schema.keyOf(key)
              + (source.contains(time.toString()) ? "" : " at " + time)
              + ": "
              + difference(candidates.filter(Expr.all(same))));
    }
    if (total > KEYS_SHOWN) {
      examples.add(Words.count(total - KEYS_SHOWN, "more key") + " too");
    }
    String next = next(HistorySchema.time(keys.get(0).get(ObservationColumns.TIME)));
    return Problems.ofCause(
        List.of("conflict", next), "snapshot", source, new Problem(examples.toString(), next));
  }

  private String next(Time time) {
    Precedence precedence = loading.precedence();
    String correct =
        context.definition().source().hasLines() ? "correct the file" : "delete the wrong row";
    if (context.definition().kind() == HistoryClauses.Kind.COMMITS) {
      correct += " and pass over the commit with " + new Guards(context).option("skip", time);
    } else if (context.definition().ofCommits()) {
      correct += " and skip the commits that had it, by their times in DESCRIBE HISTORY";
    }
    if (precedence != null) {
      return correct
          + ": "
          + String.join(", ", precedence.columns())
          + " is the same in both, so it does not decide";
    }
    return loading.syntax() == OptionSyntax.COMMAND_LINE
        ? "if both rows are right, add a column to --key; if one corrects the other, say which wins: --precedence COLUMN, or --precedence _line for the last"
        : correct + ", add a column to the KEY, or say which row wins with PRECEDENCE";
  }

  /**
   * Describes how the first row of one key and time differs from the first that is not equal to it.
   */
  private String difference(Plan rows) {
    try (Rows ordered =
        session.query(rows.sortBy(List.of(ObservationColumns.FILE, ObservationColumns.LINE)))) {
      Iterator<Row> each = ordered.iterator();
      Row first = each.next();
      while (each.hasNext()) {
        Row other = each.next();
        boolean oneFile =
            Objects.equals(first.get(ObservationColumns.FILE), other.get(ObservationColumns.FILE));
        if (!Objects.equals(
            first.get(ObservationColumns.KIND), other.get(ObservationColumns.KIND))) {
          return "one deletes it, and one does not";
        }
        for (int i = 0; i < schema.data().size(); i++) {
          if (!Objects.equals(first.text(i), other.text(i))) {
            return schema.data().get(i).name()
                + " is "
                + cell(first, i, oneFile)
                + " and "
                + cell(other, i, oneFile);
          }
        }
      }
      return "one is adopted, and one is new";
    }
  }

  private static String cell(Row row, int column, boolean oneFile) {
    Object line = row.get(ObservationColumns.LINE);
    Object file = row.get(ObservationColumns.FILE);
    return (row.get(column) == null ? "NULL" : "'" + row.text(column) + "'")
        + (line == null ? "" : " on line " + line)
        + (oneFile ? "" : file == null ? " as loaded" : (line == null ? " in " : " of ") + file);
  }
}
