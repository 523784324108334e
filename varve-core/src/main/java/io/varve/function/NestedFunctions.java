package io.varve.function;

import static io.varve.function.FunctionTable.MANY;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;

import io.varve.Column;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.NestedFunction;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes arrays, maps and structs, and takes their parts. */
final class NestedFunctions {
  private NestedFunctions() {}

  static void addTo(FunctionTable table) {
    table.add("array", 0, MANY, NestedFunctions::array);
    table.add("map", 0, MANY, NestedFunctions::map);
    table.add("named_struct", 2, MANY, NestedFunctions::namedStruct);
    table.add("struct", 1, MANY, a -> struct(a, i -> "col" + (i + 1)));
  }

  static Expr field(Expr value, String name) {
    if (value.type() instanceof Type.MapOf) {
      return item(new Arguments("." + name, List.of(value, Expr.of(name))));
    }
    Type owner = value.type() instanceof Type.ArrayOf array ? array.element() : value.type();
    List<Column> fields = owner instanceof Type.Struct struct ? struct.fields() : List.of();
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().equalsIgnoreCase(name)) {
        Type type = fields.get(i).type();
        return call(
            NestedFunction.FIELD,
            owner.equals(value.type()) ? type : new Type.ArrayOf(type),
            value,
            integer(i));
      }
    }
    throw VarveException.usage(value.type() + " has no field " + name, "name a field of a struct");
  }

  static Expr item(Arguments a) {
    if (a.type(0) instanceof Type.MapOf map) {
      return call(NestedFunction.LOOK_UP, map.value(), a.get(0), a.as(1, map.key()));
    } else if (a.type(0) instanceof Type.ArrayOf array && !a.type(1).equals(Type.STRING)) {
      a.require(Types.isIntegral(a.type(1)) || a.type(1).equals(Type.VOID));
      return call(NestedFunction.ITEM, array.element(), a.get(0), a.integer(1));
    }
    a.require(a.type(1).equals(Type.STRING));
    return field(a.get(0), a.constantText(1));
  }

  static Expr array(Arguments a) {
    List<Expr> elements = a.unified();
    return new Expr.Call(NestedFunction.ARRAY, elements, new Type.ArrayOf(typeOf(elements)));
  }

  private static Expr map(Arguments a) {
    List<Expr> keys = everyOther(a, 0).unified();
    List<Expr> values = everyOther(a, 1).unified();
    a.require(Types.isComparable(typeOf(keys)));
    List<Expr> entries =
        IntStream.range(0, a.size())
            .mapToObj(i -> (i % 2 == 0 ? keys : values).get(i / 2))
            .toList();
    return new Expr.Call(NestedFunction.MAP, entries, new Type.MapOf(typeOf(keys), typeOf(values)));
  }

  private static Expr namedStruct(Arguments a) {
    return struct(
        everyOther(a, 1),
        i -> {
          a.require(a.type(2 * i).equals(Type.STRING));
          return a.constantText(2 * i);
        });
  }

  private static Expr struct(Arguments values, IntFunction<String> names) {
    List<Column> fields = new ArrayList<>();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; i < values.size(); i++) {
      String name = names.apply(i);
      if (name.isEmpty() || !seen.add(name)) {
        throw values.unsupported(
            "with an empty or repeated field name, '" + name + "',",
            "give each field a name of its own");
      }
      fields.add(new Column(name, values.type(i)));
    }
    return new Expr.Call(NestedFunction.STRUCT, values.operands(), new Type.Struct(fields));
  }

  private static Arguments everyOther(Arguments a, int first) {
    a.require(a.size() % 2 == 0);
    return new Arguments(
        a.function(),
        IntStream.range(0, a.size() / 2).mapToObj(i -> a.get(2 * i + first)).toList());
  }

  private static Type typeOf(List<Expr> unified) {
    return unified.isEmpty() ? Type.VOID : unified.get(0).type();
  }
}
