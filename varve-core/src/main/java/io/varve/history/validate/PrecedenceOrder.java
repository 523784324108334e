package io.varve.history.validate;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Problem;
import io.varve.Row;
import io.varve.Type;
import io.varve.files.InputFile;
import io.varve.history.algebra.ObservationColumns;
import io.varve.history.algebra.PrecedenceParts;
import io.varve.history.definition.Definition;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.LoadSettings;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Frame;
import io.varve.plan.NestedFunction;
import io.varve.plan.NestedTypes;
import io.varve.plan.PatternFunction;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.plan.SortKey;
import io.varve.plan.Types;
import io.varve.plan.WindowCall;
import io.varve.sql.syntax.HistoryClauses.Precedence;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Orders the rows of one key and time by their precedence. A typed column is ordered by its type.
 * Text that was given none is ordered as numbers or as ISO times, since nobody means revision 9 to
 * beat revision 10.
 */
public final class PrecedenceOrder {
  private static final String NUMBER = "^[-+]?(?:[0-9]{1,28}(?:\\.[0-9]{0,10})?|\\.[0-9]{1,10})$";
  private static final String TIME =
      "^[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\\.[0-9]{1,9})?(?:Z|[-+][0-9]{2}(?::?[0-9]{2})?)?)?)?$";
  private static final String RANK = "(rank so far)";

  private final RunContext context;
  private final HistorySchema schema;
  private final LoadSettings loading;
  private final List<Precedence> steps;
  private final List<String> slot;

  /** The history must have a precedence. */
  PrecedenceOrder(RunContext context, HistorySchema schema, LoadSettings loading) {
    this.context = context;
    this.schema = schema;
    this.loading = loading;
    steps = requireNonNull(loading.precedence()).steps();
    slot = schema.keyAnd(ObservationColumns.TIME);
  }

  /**
   * The type of {@link ObservationColumns#PRECEDENCE}.
   *
   * @param known the type of the stored values, which the result must hold
   */
  public static @Nullable Type type(
      Definition definition,
      LoadSettings loading,
      Optional<Type> known,
      List<SourceSchema> sourceSchemas,
      Type time) {
    Precedence precedence = loading.precedence();
    if (precedence == null) {
      return null;
    }
    List<String> columns = precedence.columns();
    List<Column> fields = new ArrayList<>();
    for (String column : columns) {
      Optional<Type> stored =
          known
              .map(type -> types(type, columns.size()))
              .filter(types -> types.size() == columns.size())
              .map(types -> types.get(fields.size()));
      Type found =
          Stream.concat(stored.stream(), SourceSchema.typeOf(column, sourceSchemas).stream())
              .reduce(NestedTypes::merged)
              .orElse(Type.STRING);
      fields.add(
          new Column(
              "p" + (fields.size() + 1),
              column.equals(InputFile.LINE)
                  ? Type.BIGINT
                  : column.equals(loading.asOfColumn())
                      ? time
                      : definition.types().getOrDefault(column, found)));
    }
    return fields.size() == 1 ? fields.get(0).type() : new Type.Struct(fields);
  }

  /** The type of each column of a precedence. */
  public static List<Type> types(Type precedence, int columns) {
    return columns == 1 ? List.of(precedence) : Types.parts(precedence);
  }

  /** A row's {@link ObservationColumns#PRECEDENCE}. */
  public static Expr value(Scope row, Precedence precedence, Type type) {
    List<Type> types = types(type, precedence.columns().size());
    List<Expr> values = new ArrayList<>();
    for (String column : precedence.columns()) {
      Type its = types.get(values.size());
      values.add(row.has(column) ? row.ref(column).castTo(its) : Expr.nullOf(its));
    }
    return values.size() == 1 ? values.get(0) : new Expr.Call(NestedFunction.STRUCT, values, type);
  }

  /** Whether two definitions order the same stored values in different ways. */
  public static boolean differs(Definition old, Definition next) {
    return Stream.ofNullable(old.loading().precedence())
        .flatMap(given -> given.columns().stream())
        .anyMatch(
            column ->
                Type.STRING.equals(old.types().get(column))
                    != Type.STRING.equals(next.types().get(column)));
  }

  /** The rows with a last column, which is 1 for those that win. */
  Plan ranked(Plan rows, String name) {
    return ranked(rows, steps.size(), name);
  }

  private Plan ranked(Plan rows, int columns, String name) {
    List<WindowCall> nonConforming = new ArrayList<>();
    for (int i = 0; i < columns; i++) {
      if (isUntyped(i)) {
        nonConforming(rows, i)
            .forEach(count -> nonConforming.add(WindowCall.of(count, Frame.DEFAULT)));
      }
    }
    Plan counted =
        nonConforming.isEmpty()
            ? rows
            : rows.window(slot, List.of(), nonConforming.toArray(WindowCall[]::new));
    List<SortKey> order = new ArrayList<>();
    List<SortKey> spellings = new ArrayList<>();
    for (int i = 0; i < columns; i++) {
      boolean descending = !steps.get(i).ascending();
      (isUntyped(i) ? criteria(counted, i) : List.of(part(counted, i)))
          .forEach(each -> order.add(new SortKey(each, descending, false)));
      if (isUntyped(i)) {
        spellings.add(new SortKey(part(counted, i), descending, false));
      }
    }
    order.addAll(spellings);
    return order.isEmpty()
        ? rows.extend(Expr.of(1).as(name))
        : counted
            .window(slot, order, WindowCall.rank(name))
            .select(Stream.concat(rows.scope().names().stream(), Stream.of(name)).toList());
  }

  /**
   * Only the cells of one key and time decide how they are ordered, so batching makes no
   * difference.
   */
  private List<Expr> criteria(Plan counted, int column) {
    Expr text = part(counted, column);
    Expr numbers = counted.ref(notNumbers(column)).equalTo(Expr.of(0));
    Expr times = counted.ref(notTimes(column)).equalTo(Expr.of(0));
    Expr nanoseconds =
        new Expr.Call(
            PatternFunction.REGEXP_EXTRACT,
            List.of(text, Expr.of("\\.[0-9]{6}([0-9]*[1-9])"), new Expr.Literal(1, Type.INT)),
            Type.STRING);
    return List.of(
        where(numbers, new Expr.Cast(text, new Type.Decimal(38, 10), true)),
        where(times, time(text)),
        new Expr.If(times, nanoseconds, where(numbers.not(), text)));
  }

  private static Expr where(Expr condition, Expr value) {
    return new Expr.If(condition, value, Expr.nullOf(value.type()));
  }

  private static Expr time(Expr text) {
    return new Expr.Cast(text, Type.TIMESTAMP, true);
  }

  /** Counts the cells of a column that are not numbers, and those that are not times. */
  private List<Aggregation> nonConforming(Plan rows, int column) {
    Expr text = part(rows, column);
    return List.of(
        Aggregation.count(notNumbers(column)).where(matches(text, NUMBER).not()),
        Aggregation.count(notTimes(column))
            .where(text.isNotNull().and(matches(text, TIME).and(time(text).isNotNull()).not())));
  }

  private static Expr matches(Expr text, String pattern) {
    return new Expr.Call(PatternFunction.RLIKE, List.of(text, Expr.of(pattern)), Type.BOOLEAN);
  }

  private static String notNumbers(int column) {
    return "(no numbers " + column + ")";
  }

  private static String notTimes(int column) {
    return "(no times " + column + ")";
  }

  /**
   * Refuses a tie among new rows of text files that depends on a column whose order is not known. A
   * table or a Parquet file says itself that its column is text.
   *
   * @param duplicates those of the rows that share their key and time with another
   */
  Problems checkTies(Plan rows, Plan duplicates, String source) {
    for (int i = 0; i < steps.size() && context.definition().source().hasLines(); i++) {
      Optional<Row> tie =
          isUntyped(i) && !isUniform(rows, i) ? tie(duplicates, i) : Optional.empty();
      if (tie.isPresent()) {
        String column = steps.get(i).column();
        return Problems.ofCause(
            List.of("precedence", column),
            "snapshot",
            source,
            new Problem(
                "%s has rows that differ for %s, and %s cannot decide between '%s' and '%s': it has no type, and is not all numbers or all ISO times"
                    .formatted(
                        source,
                        schema.keyOf(tie.get()),
                        column,
                        tie.get().get("(least)"),
                        tie.get().get("(greatest)")),
                "say how it is ordered: %s, %s, or %s if its texts sort as they are, as padded hex does"
                    .formatted(
                        TypeHints.option(column, Type.TIMESTAMP, loading.syntax()),
                        TypeHints.option(column, Type.BIGINT, loading.syntax()),
                        TypeHints.option(column, Type.STRING, loading.syntax()))));
      }
    }
    return Problems.NONE;
  }

  private boolean isUniform(Plan rows, int column) {
    return context
        .session()
        .only(rows.groupBy(List.of(), nonConforming(rows, column).toArray(Aggregation[]::new)))
        .values()
        .contains(0L);
  }

  private Optional<Row> tie(Plan duplicates, int column) {
    Plan ranked = ranked(duplicates, column, RANK);
    Expr text = part(ranked, column);
    Expr stated = HistorySchema.hash(ranked.scope().named(schema.dataAnd(ObservationColumns.KIND)));
    Plan slots =
        ranked
            .filter(ranked.ref(RANK).equalTo(Expr.of(1)).and(text.isNotNull()))
            .groupBy(
                slot,
                Aggregation.of("(least)", Aggregation.Kind.MIN, text),
                Aggregation.of("(greatest)", Aggregation.Kind.MAX, text),
                Aggregation.of("(one)", Aggregation.Kind.MIN, stated),
                Aggregation.of("(other)", Aggregation.Kind.MAX, stated),
                Aggregation.count("(of text)")
                    .where(matches(ranked.ref(ObservationColumns.FILE), "(?i)\\.parquet$").not()));
    return context.first(
        slots.filter(
            Expr.all(
                List.of(
                    slots.ref("(least)").lessThan(slots.ref("(greatest)")),
                    slots.ref("(one)").lessThan(slots.ref("(other)")),
                    Expr.of(0).lessThan(slots.ref("(of text)"))))));
  }

  private boolean isUntyped(int column) {
    return types(requireNonNull(schema.precedence()), steps.size()).get(column).equals(Type.STRING)
        && !context.definition().types().containsKey(steps.get(column).column());
  }

  private Expr part(Plan rows, int column) {
    Expr value = rows.ref(ObservationColumns.PRECEDENCE);
    return steps.size() == 1 ? value : PrecedenceParts.field(value, column);
  }
}
