package io.varve.sql.resolve;

import io.varve.Column;
import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import io.varve.sql.lex.Token;
import io.varve.sql.syntax.Expression;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The functions that give each row any number of others. Each is an explode of some array. */
record Generators(Token name, boolean outer, Placeholders placeholders) {
  /** The columns of a generator, as placeholders. */
  static List<Named> bind(Expression.Call call, Names names) {
    String function = call.function().replaceFirst("_outer$", "");
    Generators generator =
        new Generators(
            call.at(), !function.equals(call.function()), names.context().placeholders());
    List<Expr> operands = new Expressions(names).all(call.arguments());
    return switch (function) {
      case "inline" -> generator.inline(generator.only(operands));
      case "stack" -> generator.inline(generator.stacked(operands));
      case "json_tuple" -> generator.inline(generator.jsonFields(operands));
      default -> {
        List<Named> columns = generator.exploded(generator.only(operands));
        yield columns.subList(function.equals("posexplode") ? 0 : 1, columns.size());
      }
    };
  }

  private Expr only(List<Expr> operands) {
    if (operands.size() != 1
        || !(operands.get(0).type() instanceof Type.ArrayOf
            || operands.get(0).type() instanceof Type.MapOf)) {
      throw name.error(name.text() + " takes one array or map", "give it one");
    }
    return operands.get(0);
  }

  private List<Named> exploded(Expr collection) {
    List<Column> columns = new Plan.Explode(Plan.empty(List.of()), collection, outer).columns();
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                placeholders
                    .add(new Deferred.Exploded(collection, outer, i), columns.get(i).type(), name)
                    .as(columns.get(i).name()))
        .toList();
  }

  private List<Named> inline(Expr structs) {
    if (!(structs.type() instanceof Type.ArrayOf array
        && array.element() instanceof Type.Struct struct)) {
      throw name.error("inline takes an array of structs", "use explode for other arrays");
    }
    Expr element = exploded(structs).get(1).value();
    return struct.fields().stream()
        .map(field -> Functions.field(element, field.name()).as(field.name()))
        .toList();
  }

  private Expr stacked(List<Expr> operands) {
    long rows =
        operands.size() < 2
            ? 0
            : Expressions.whole(operands.get(0), name, "the number of rows of stack");
    if (rows < 1 || rows > 10_000) {
      throw name.error(
          "stack takes a number of rows from 1 to 10,000, and then values",
          "write stack(2, a, b, c, d)");
    }
    List<Expr> values = operands.subList(1, operands.size());
    int width = (int) ((values.size() + rows - 1) / rows);
    Type[] types = new Type[width];
    Arrays.fill(types, Type.VOID);
    for (int i = 0; i < values.size(); i++) {
      Type type = values.get(i).type();
      if (types[i % width].equals(Type.VOID)) {
        types[i % width] = type;
      } else if (!type.equals(Type.VOID) && !type.equals(types[i % width])) {
        throw name.error(
            "column " + (i % width + 1) + " of stack mixes " + types[i % width] + " and " + type,
            "cast them to one type");
      }
    }
    IntFunction<Expr> cell =
        i ->
            i < values.size()
                ? SetOperations.widen(values.get(i), types[i % width])
                : Expr.nullOf(types[i % width]);
    return Functions.call(
        "array",
        IntStream.range(0, (int) rows)
            .mapToObj(
                row ->
                    struct(
                        "col",
                        IntStream.range(row * width, (row + 1) * width).mapToObj(cell).toList()))
            .toList());
  }

  private Expr jsonFields(List<Expr> operands) {
    if (operands.size() < 2
        || operands.stream().anyMatch(each -> !each.type().equals(Type.STRING))) {
      throw name.error(
          "json_tuple takes a text of JSON, and then the names of fields",
          "give it two texts or more");
    }
    return Functions.call(
        "array",
        List.of(
            struct(
                "c",
                operands.stream()
                    .skip(1)
                    .map(field -> Functions.jsonField(operands.get(0), field))
                    .toList())));
  }

  /** Its fields are numbered from 0. */
  private static Expr struct(String prefix, List<Expr> values) {
    return Functions.call(
        "named_struct",
        IntStream.range(0, values.size())
            .boxed()
            .flatMap(i -> Stream.of(Expr.of(prefix + i), values.get(i)))
            .toList());
  }
}
