package io.varve.history;

import io.varve.Column;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.files.Contents;
import io.varve.files.Conversion;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The plans behind {@code show} and {@code diff}. */
public final class HistoryQueries {
  private HistoryQueries() {}

  public static Plan versions(StoredHistory history, Expr filter) {
    return history.table().scan(filter).sortBy(history.shape().keyAnd(Shape.VALID_FROM));
  }

  /** {@code H(to) − H(from)}. Versions valid at both times cancel, so they are not read. */
  public static Plan diff(StoredHistory history, Expr filter, Time from, Time to) {
    Expr before = history.validAt(from);
    Expr after = history.validAt(to);
    List<String> data = history.shape().dataNames();
    Weighted added =
        Weighted.of(history.table().scan(filter.and(after).and(before.not())).select(data));
    Weighted removed =
        Weighted.of(history.table().scan(filter.and(before).and(after.not())).select(data));
    return added
        .minus(removed)
        .consolidate()
        .shown()
        .sortBy(history.shape().keyAnd(Weighted.SHOWN_WEIGHT));
  }

  /** A filter for one key, whose values convert as a file's cells do. */
  public static Expr isKey(StoredHistory history, List<@Nullable String> values, Session session) {
    List<String> key = history.shape().key();
    if (values.size() != key.size()) {
      throw VarveException.usage(
          "the key of %s is %s, and %s given"
              .formatted(
                  history.name(), String.join(",", key), Words.count(values.size(), "value")),
          "give a value for each column, separated by commas; an empty one is NULL");
    }
    List<Expr.Literal> texts = new ArrayList<>();
    for (String value : values) {
      texts.add(new Expr.Literal(value, Type.STRING));
    }
    Plan given =
        new Plan.Values(
            key.stream().map(name -> new Column(name, Type.STRING)).toList(), List.of(texts));
    List<Column> typed =
        key.stream().map(name -> new Column(name, history.column(name).type())).toList();
    Contents converted =
        Conversion.of(session, given, typed, history.definition().loading().readOptions(), "--key");
    if (!converted.problems().isEmpty()) {
      throw new VarveException(VarveException.Kind.USAGE, converted.problems(), null);
    }
    Row row = session.only(converted.rows());
    return Expr.all(
        typed.stream()
            .map(
                column ->
                    history
                        .column(column.name())
                        .matches(new Expr.Literal(row.get(column.name()), column.type())))
            .toList());
  }
}
