package io.varve.history.definition;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.NestedTypes;
import io.varve.plan.Operator;
import io.varve.plan.Scope;
import io.varve.table.write.Layout;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A history's columns and their roles.
 *
 * @param data the source's columns, the key among them
 * @param compared the data columns outside the key in which a change makes a new version
 * @param timeType DATE or TIMESTAMP
 * @param precedence the type of the values that decide between rows, if there are any; for several
 *     columns, a struct of theirs
 */
public record HistorySchema(
    List<Column> data,
    List<String> key,
    List<String> per,
    List<String> compared,
    Type timeType,
    @Nullable Type precedence,
    SystemColumns systemColumns) {

  public static HistorySchema of(
      List<Column> data, Definition definition, Type timeType, @Nullable Type precedence) {
    List<String> compared =
        data.stream()
            .map(Column::name)
            .filter(name -> !definition.key().contains(name))
            .filter(name -> definition.compare().includes(name) || definition.per().contains(name))
            .toList();
    return new HistorySchema(
        data,
        definition.key(),
        definition.per(),
        compared,
        timeType,
        precedence,
        SystemColumns.of(definition.loading()));
  }

  /** The table's columns. */
  public List<Column> columns() {
    return Stream.concat(data.stream(), systemColumns.columns(timeType).stream()).toList();
  }

  public List<Column> columns(List<String> names) {
    Scope scope = new Scope(data, 0);
    return names.stream().map(name -> new Column(name, scope.ref(name).type())).toList();
  }

  /** The name of a data column that a user gives in any letter case. */
  public String dataColumn(String given, String history) {
    return dataNames().stream()
        .filter(given::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                VarveException.usage(
                    history + " has no data column " + given,
                    "name one of " + String.join(", ", dataNames())));
  }

  public HistorySchema without(List<String> dropped) {
    return new HistorySchema(
        data.stream().filter(column -> !dropped.contains(column.name())).toList(),
        key,
        per,
        compared.stream().filter(name -> !dropped.contains(name)).toList(),
        timeType,
        precedence,
        systemColumns);
  }

  public List<String> dataNames() {
    return data.stream().map(Column::name).toList();
  }

  /** The names of the data columns, and of the struct fields within them. */
  public List<String> parts() {
    return data.stream()
        .flatMap(
            column ->
                Stream.concat(
                    Stream.of(column.name()),
                    NestedTypes.fields(column.name(), column.type()).stream()))
        .toList();
  }

  public HistorySchema withPrecedence(@Nullable Type other) {
    return new HistorySchema(data, key, per, compared, timeType, other, systemColumns);
  }

  public List<String> dataAnd(String... more) {
    return Stream.concat(dataNames().stream(), Stream.of(more)).toList();
  }

  public List<String> uncompared() {
    return dataNames().stream()
        .filter(name -> !key.contains(name) && !compared.contains(name))
        .toList();
  }

  /** The columns of the ledger's uncompared values: all data columns except the compared ones. */
  public List<Column> keyAndUncompared() {
    return data.stream().filter(column -> !compared.contains(column.name())).toList();
  }

  public List<String> keyAnd(String... more) {
    return Stream.concat(key.stream(), Stream.of(more)).toList();
  }

  /** The columns that even a deletion or a rejected row has values for. */
  public List<String> keyAndPer() {
    return Stream.concat(key.stream(), per.stream()).distinct().toList();
  }

  /** Closed versions lie in files of their own, which a run that only appends never opens. */
  public Layout layout() {
    return new Layout(
        keyAnd(systemColumns.from()),
        keyAnd(systemColumns.from()),
        Optional.of(systemColumns.active()));
  }

  /**
   * A time as the interval columns hold it. Cutting it to its day changes no comparison with days.
   */
  public Expr.Literal literal(Time time) {
    return new Expr.Literal(timeType.equals(Type.DATE) ? time.date() : time.instant(), timeType);
  }

  /** The time that a DATE or TIMESTAMP value stands for. */
  public static Time time(@Nullable Object value) {
    return value instanceof LocalDate day ? Time.of(day) : Time.of((Instant) requireNonNull(value));
  }

  public Expr hashdiff(Scope row) {
    return hash(row.named(compared));
  }

  /** A version's surrogate key. It does not move when the times become timestamps. */
  public Expr id(Scope row, Expr validFrom) {
    List<Named> parts = new ArrayList<>(row.named(key));
    parts.add(validFrom.castTo(Type.TIMESTAMP).as(""));
    return hash(parts);
  }

  public static Expr hash(List<Named> values) {
    List<Expr> operands = new ArrayList<>();
    for (Named each : values) {
      operands.add(Expr.of(each.name()));
      operands.add(each.value());
    }
    return new Expr.Call(Operator.ROW_HASH, operands, Type.STRING);
  }

  /** Whether rows of the older schema are rows of this one, once new columns are added as NULL. */
  public boolean onlyAddsColumnsTo(HistorySchema older) {
    List<String> known = older.dataNames();
    return timeType.equals(older.timeType())
        && systemColumns.equals(older.systemColumns())
        && (precedence == null
            || older.precedence() == null
            || precedence.equals(older.precedence()))
        && data.containsAll(older.data())
        && compared.stream().filter(known::contains).toList().equals(older.compared());
  }

  /** A row's key, for messages. */
  public String keyOf(Row row) {
    Scope scope = new Scope(row.columns(), 0);
    return key.stream()
        .map(
            name ->
                name + "=" + Objects.requireNonNullElse(row.text(scope.ref(name).index()), "NULL"))
        .collect(joining(", "));
  }
}
