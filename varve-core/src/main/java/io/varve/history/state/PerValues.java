package io.varve.history.state;

import io.varve.Column;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.definition.HistorySchema;
import io.varve.history.state.Ledger.Slot;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import io.varve.sql.lex.Lexer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Converts PER values and versions between the text that the ledger keeps and the rows of plans.
 */
public final class PerValues {
  private PerValues() {}

  /** Refuses a column whose values cannot be read back exactly from their text. */
  public static void requireText(Column column, String clause) {
    Type type = column.type();
    if (Types.isNested(type) || Types.isFloating(type) || type.equals(Type.BINARY)) {
      throw VarveException.usage(
          clause + " cannot take " + column.name() + ", which is " + type,
          "use a column of whole numbers, decimals, text, dates or timestamps");
    }
  }

  public static Plan values(List<Column> columns, List<List<@Nullable String>> texts) {
    List<List<Expr.Literal>> rows = new ArrayList<>();
    for (List<@Nullable String> row : texts) {
      List<Expr.Literal> cells = new ArrayList<>();
      row.forEach(text -> cells.add(new Expr.Literal(text, Type.STRING)));
      rows.add(cells);
    }
    return new Plan.Values(
            columns.stream().map(column -> new Column(column.name(), Type.STRING)).toList(), rows)
        .conformTo(columns);
  }

  /** One row of a user's values, each NULL if it does not convert. */
  public static Plan converted(List<Column> columns, List<@Nullable String> texts) {
    Plan row =
        values(
            columns.stream().map(column -> new Column(column.name(), Type.STRING)).toList(),
            List.of(texts));
    return row.project(
        columns.stream()
            .map(
                column ->
                    new Expr.Cast(row.ref(column.name()), column.type(), true).as(column.name()))
            .toList());
  }

  /** The first values of a row, as text. */
  public static List<@Nullable String> texts(Row row, int count) {
    List<@Nullable String> texts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      texts.add(row.text(i));
    }
    return texts;
  }

  /** The PER columns and the time. */
  public static List<String> names(HistorySchema schema) {
    return Stream.concat(schema.per().stream(), Stream.of(ObservationColumns.TIME)).toList();
  }

  public static Plan plan(Collection<Slot> slots, HistorySchema schema) {
    List<Column> columns = new ArrayList<>(schema.columns(schema.per()));
    columns.add(new Column(ObservationColumns.TIME, schema.timeType()));
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (Slot slot : slots) {
      List<@Nullable String> row = new ArrayList<>(slot.per());
      row.add(slot.time().toString());
      rows.add(row);
    }
    return values(columns, rows);
  }

  /** The slots that some observations are in. */
  public static List<Slot> of(Plan rows, HistorySchema schema, Session session) {
    int width = schema.per().size();
    return session.query(rows.groupBy(names(schema)).sortBy(names(schema))).toList().stream()
        .map(row -> new Slot(HistorySchema.time(row.get(width)), texts(row, width)))
        .toList();
  }

  /** The observations that are (SEMI) or are not (ANTI) in these slots. */
  public static Plan in(
      Plan.Join.Kind kind, Plan rows, Collection<Slot> slots, HistorySchema schema) {
    if (slots.isEmpty()) {
      return kind == Plan.Join.Kind.SEMI ? Plan.empty(rows.columns()) : rows;
    }
    return rows.joinMatching(kind, plan(slots, schema), names(schema));
  }

  /** The rows that are (SEMI) or are not (ANTI) of these parts' PER values. */
  public static Plan ofParts(
      Plan.Join.Kind kind, Plan rows, List<Ledger.Part> parts, HistorySchema schema) {
    if (schema.per().isEmpty() || parts.isEmpty()) {
      return parts.isEmpty() == (kind == Plan.Join.Kind.SEMI) ? Plan.empty(rows.columns()) : rows;
    }
    Plan values =
        values(schema.columns(schema.per()), parts.stream().map(Ledger.Part::per).toList());
    return rows.joinMatching(kind, values, schema.per());
  }

  public static String shown(List<@Nullable String> per) {
    List<String> texts = new ArrayList<>();
    per.forEach(text -> texts.add(Objects.requireNonNullElse(text, "NULL")));
    return String.join("/", texts);
  }

  /** What follows RETRACT for a slot. */
  public static String sql(Slot slot) {
    List<String> values = new ArrayList<>();
    slot.per().forEach(text -> values.add(text == null ? "NULL" : Lexer.string(text)));
    return sql(slot.time()) + (values.isEmpty() ? "" : " FOR (" + String.join(", ", values) + ")");
  }

  public static String sql(Time time) {
    return time.type() + " '" + time + "'";
  }
}
