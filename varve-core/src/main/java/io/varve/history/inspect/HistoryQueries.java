package io.varve.history.inspect;

import io.varve.Column;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.files.Contents;
import io.varve.files.Conversion;
import io.varve.history.algebra.Versions;
import io.varve.history.definition.HistorySchema;
import io.varve.history.state.PerValues;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.Weighted;
import io.varve.text.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The plans behind {@code show} and {@code diff}, for some keys of a history. */
public record HistoryQueries(StoredHistory history, Expr filter) {
  public List<String> key() {
    return history.definition().key();
  }

  public List<String> paths() {
    return history.definition().paths();
  }

  public Plan turnover() {
    return summary().byTime();
  }

  public Plan mostChanged(int keys, int latest) {
    return summary().mostChanged(keys, latest);
  }

  private Turnover summary() {
    Versions versions = history.versions();
    return new Turnover(
        history.schema(),
        versions.where(filter.and(history.schema().systemColumns().isVersion(versions.row()))));
  }

  public Plan all() {
    return where(filter);
  }

  public Plan asOf(Time time) {
    return where(filter.and(history.versions().validAt(time)));
  }

  private Plan where(Expr condition) {
    HistorySchema schema = history.schema();
    return history.versions().where(condition).sortBy(schema.keyAnd(schema.systemColumns().from()));
  }

  /** {@code H(to) − H(from)}. Versions valid at both times cancel, so they are not read. */
  public Plan diff(Time from, Time to) {
    Versions versions = history.versions();
    Expr before = versions.validAt(from);
    Expr after = versions.validAt(to);
    List<String> data = history.schema().dataNames();
    Weighted added = Weighted.of(versions.where(filter.and(after).and(before.not())).select(data));
    Weighted removed =
        Weighted.of(versions.where(filter.and(before).and(after.not())).select(data));
    Weighted change = added.minus(removed).consolidate();
    return change.shown().sortBy(history.schema().keyAnd(change.shownName()));
  }

  /** Restricts the queries to one key, whose values are converted like a file's cells. */
  public HistoryQueries forKey(List<@Nullable String> values, Session session) {
    List<String> key = key();
    if (values.size() != key.size()) {
      throw VarveException.usage(
          "the key of %s is %s, and %s given"
              .formatted(
                  history.name(), String.join(",", key), Words.count(values.size(), "value")),
          "give a value for each column, separated by commas; an empty one is NULL");
    }
    Plan given =
        PerValues.values(
            key.stream().map(name -> new Column(name, Type.STRING)).toList(), List.of(values));
    List<Column> typed = history.schema().columns(key);
    Contents converted =
        Conversion.of(
            session,
            given,
            typed,
            history.definition().loading().readOptions().failingOnBadRows(),
            "--key");
    if (!converted.problems().isEmpty()) {
      throw new VarveException(VarveException.Kind.USAGE, converted.problems(), null);
    }
    Row row = session.only(converted.rows());
    Scope version = history.versions().row();
    return new HistoryQueries(
        history,
        filter.and(
            Expr.all(
                typed.stream()
                    .map(
                        column ->
                            version
                                .ref(column.name())
                                .matches(new Expr.Literal(row.get(column.name()), column.type())))
                    .toList())));
  }
}
