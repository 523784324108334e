package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;

/** Runs a case on Spark and on an engine, over every combination of its pools' values. */
final class FunctionComparison {
  /** Each failing row takes a query of its own, so they are sampled. */
  private static final int FAILURES_TRIED = 4;

  private static final int LITERAL_ROWS = 4;

  private record Value(Object internal, Expr.Literal literal) {}

  private record Pool(DataType type, List<Value> values) {}

  private final Session session;
  private final Map<String, String> definitions = FunctionCase.pools();
  private final Map<String, Pool> pools = new HashMap<>();
  private final Map<List<String>, Plan> tables = new HashMap<>();
  private long values;

  FunctionComparison(Session session) {
    this.session = session;
  }

  /** How many results were compared. */
  long values() {
    return values;
  }

  List<String> differences(FunctionCase call) {
    List<String> names = call.operands().stream().filter(definitions::containsKey).toList();
    List<String> spelled = new ArrayList<>();
    List<Expr> operands = new ArrayList<>();
    int column = 0;
    for (String operand : call.operands()) {
      Expr literal = pool(operand).values().get(0).literal();
      operands.add(names.contains(operand) ? new Expr.Ref(column, literal.type()) : literal);
      spelled.add(names.contains(operand) ? "c" + column++ : operand);
    }
    SparkExpression theirs;
    Expr ours;
    try {
      theirs =
          SparkExpression.of(
              call.sql(spelled), names.stream().map(name -> pool(name).type()).toList());
    } catch (Exception refusal) {
      return refusal(call, operands).isPresent()
          ? List.of()
          : List.of("only Spark refuses: " + refusal.getMessage());
    }
    Optional<String> refusal = refusal(call, operands);
    if (refusal.isPresent()) {
      return call.mayRefuse() ? List.of() : List.of("only Varve refuses: " + refusal.get());
    }
    ours = call.expression(operands);
    return ours.type().equals(theirs.type())
        ? compare(call, operands, names, theirs)
        : List.of("the type is " + ours.type() + ", and Spark's " + theirs.type());
  }

  private static Optional<String> refusal(FunctionCase call, List<Expr> operands) {
    try {
      Expr unused = call.expression(operands);
      return Optional.empty();
    } catch (VarveException e) {
      assertThat(e.kind()).isEqualTo(VarveException.Kind.USAGE);
      return Optional.of(e.getMessage());
    }
  }

  private List<String> compare(
      FunctionCase call, List<Expr> operands, List<String> names, SparkExpression theirs) {
    List<List<Value>> rows =
        FunctionCase.product(names.stream().map(name -> pool(name).values()).toList());
    Map<Long, Object> expected = new LinkedHashMap<>();
    List<Long> failing = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      try {
        Object result = theirs.evaluate(rows.get(i).stream().map(Value::internal).toArray());
        expected.put((long) i, SparkExpression.toJava(result, theirs.bound().dataType()));
      } catch (Exception e) {
        failing.add((long) i);
      }
    }
    List<String> differences = new ArrayList<>();
    Plan table = tableOf(names);
    Expr id = table.ref("id");
    Expr ours = call.expression(operands);
    Plan sound =
        failing.isEmpty()
            ? table
            : table.filter(
                Functions.call(
                        "in",
                        Stream.concat(Stream.of(id), failing.stream().<Expr>map(Expr::of)).toList())
                    .not());
    List<Named> outputs = new ArrayList<>(List.of(id.as("id"), ours.as("value")));
    List<Long> asLiterals = sample(List.copyOf(expected.keySet()), LITERAL_ROWS);
    try {
      for (Row row : session.query(sound.project(outputs)).toList()) {
        long i = (Long) row.get(0);
        check(row.get(1), expected.get(i), rows.get((int) i), differences);
      }
      List<Named> constants =
          asLiterals.stream()
              .map(i -> call.expression(filled(operands, rows.get(i.intValue()))).as("r" + i))
              .toList();
      Row folded = session.only(table.limit(1).project(constants));
      for (int i = 0; i < asLiterals.size(); i++) {
        check(
            folded.get(i),
            expected.get(asLiterals.get(i)),
            rows.get(asLiterals.get(i).intValue()),
            differences);
      }
    } catch (VarveException e) {
      differences.add("only Varve fails: " + e.getMessage());
    }
    for (long i : sample(failing, FAILURES_TRIED)) {
      try {
        Object value = session.only(table.filter(id.equalTo(Expr.of(i))).project(outputs)).get(1);
        differences.add(shown(rows.get((int) i)) + " gives " + value + ", and Spark fails");
      } catch (VarveException e) {
        values++;
        if (e.kind() != VarveException.Kind.DATA) {
          differences.add(e.getMessage());
        }
      }
    }
    return differences;
  }

  private void check(Object value, Object expected, List<Value> row, List<String> differences) {
    values++;
    if (!Objects.equals(value, expected)) {
      differences.add(shown(row) + " gives " + value + ", and Spark " + expected);
    }
  }

  private static List<Object> shown(List<Value> row) {
    return row.stream().map(value -> value.literal().value()).toList();
  }

  private static List<Expr> filled(List<Expr> operands, List<Value> row) {
    return operands.stream()
        .map(
            o ->
                o instanceof Expr.Ref ref
                    ? Functions.cast(row.get(ref.index()).literal(), ref.type(), false)
                    : o)
        .toList();
  }

  private static List<Long> sample(List<Long> rows, int most) {
    List<Long> shuffled = new ArrayList<>(rows);
    Collections.shuffle(shuffled, new Random(rows.size()));
    return shuffled.subList(0, Math.min(most, rows.size()));
  }

  /** The combinations, numbered in a last column. */
  private Plan table(List<String> names, List<List<Value>> rows) {
    if (names.size() > 1) {
      int last = names.size() - 1;
      Plan left = tableOf(names.subList(0, last));
      Plan both =
          new Plan.Join(
              Plan.Join.Kind.INNER, left, tableOf(names.subList(last, last + 1)), Expr.of(true));
      Scope scope = both.scope();
      List<Named> outputs = new ArrayList<>(scope.named().subList(0, last));
      outputs.add(scope.ref(last + 1).as("value"));
      Expr before =
          Functions.call(
              "*", List.of(scope.ref(last), Expr.of(pool(names.get(last)).values().size())));
      outputs.add(Functions.call("+", List.of(before, scope.ref(last + 2))).as("id"));
      return session.materialize(both.project(outputs));
    }
    List<Column> columns = new ArrayList<>();
    rows.get(0).forEach(value -> columns.add(new Column("value", value.literal().type())));
    columns.add(new Column("id", Type.BIGINT));
    return session.materialize(
        new Plan.Values(
            columns,
            IntStream.range(0, rows.size())
                .mapToObj(
                    i ->
                        Stream.concat(
                                rows.get(i).stream().map(Value::literal), Stream.of(Expr.of(i)))
                            .toList())
                .toList()));
  }

  private Plan tableOf(List<String> names) {
    if (!tables.containsKey(names)) {
      tables.put(
          names,
          table(
              names,
              FunctionCase.product(names.stream().map(name -> pool(name).values()).toList())));
    }
    return tables.get(names);
  }

  /** A pool's values and NULL, or just the value of a literal. */
  private Pool pool(String operand) {
    return pools.computeIfAbsent(
        operand,
        key -> {
          try {
            SparkExpression array =
                SparkExpression.of(definitions.getOrDefault(key, "array(" + key + ")"), List.of());
            DataType type = ((ArrayType) array.bound().dataType()).elementType();
            Stream<Object> given = Stream.of(((ArrayData) array.evaluate()).toObjectArray(type));
            return new Pool(
                type,
                Stream.concat(given, Stream.of((Object) null))
                    .map(
                        value ->
                            new Value(
                                value,
                                new Expr.Literal(
                                    SparkExpression.toJava(value, type),
                                    SparkExpression.type(type))))
                    .toList());
          } catch (ParseException e) {
            throw new IllegalArgumentException(e);
          }
        });
  }
}
