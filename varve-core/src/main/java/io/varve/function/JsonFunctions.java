package io.varve.function;

import static io.varve.Type.BOOLEAN;
import static io.varve.Type.INT;
import static io.varve.Type.STRING;

import io.varve.Type;
import io.varve.function.value.JsonPaths;
import io.varve.function.value.JsonReading;
import io.varve.function.value.JsonSchemas;
import io.varve.function.value.JsonWriting;
import io.varve.function.value.TimePattern;
import io.varve.plan.Expr;
import io.varve.plan.LibraryFunction;
import io.varve.plan.Positions;
import io.varve.plan.Scalar;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Functions of JSON text. */
final class JsonFunctions {
  private static final Type OPTIONS = new Type.MapOf(STRING, STRING);
  private static final List<String> FORMATS =
      List.of("dateFormat", "timestampFormat", "timestampNTZFormat");

  private JsonFunctions() {}

  static void addTo(FunctionTable table) {
    table.add(
        "get_json_object",
        STRING,
        2,
        List.of(STRING, STRING),
        c -> JsonPaths.get(c.text(0), c.text(1)));
    table.add("json_array_length", INT, 1, List.of(STRING), c -> JsonPaths.length(c.text(0)));
    table.add(
        "json_object_keys",
        new Type.ArrayOf(STRING),
        1,
        List.of(STRING),
        c -> JsonPaths.keys(c.text(0)));
    table.implement(LibraryFunction.OWN + "json_field", c -> JsonPaths.field(c.text(0), c.text(1)));
    Scalar read = table.implement("from_json", c -> new JsonReading(c).read());
    table.add(
        "from_json",
        2,
        3,
        a -> {
          Type type = schema(a);
          return new Expr.Call(
              read,
              Positions.concat(
                  List.of(a.text(0), Expr.of(type.toString())),
                  options(a, 2, "mode", "PERMISSIVE|FAILFAST")),
              type);
        });
    Scalar write = table.implement("to_json", c -> new JsonWriting(c).write());
    table.add(
        "to_json",
        1,
        2,
        a -> {
          a.require(
              Types.isNested(a.type(0))
                  && fits(
                      a.type(0),
                      key -> key.equals(STRING) || key.equals(BOOLEAN) || Types.isNumeric(key)));
          return new Expr.Call(
              write,
              Positions.concat(List.of(a.get(0)), options(a, 1, "ignoreNullFields", "true|false")),
              STRING);
        });
    table.add(
        "schema_of_json",
        1,
        1,
        a ->
            Expr.of(
                JsonSchemas.of(a.constantText(0))
                    .orElseThrow(
                        () -> a.unsupported("of text that is not JSON", "correct the example"))
                    .toString()));
  }

  /** A type, or the fields of a struct. */
  private static Type schema(Arguments a) {
    String text = a.constantText(1).replaceAll("(?i)\\s+NOT\\s+NULL\\b", "");
    Type type =
        Type.parse(
            text.matches("(?is)\\s*(struct|array|map)\\s*<.*") ? text : "STRUCT<" + text + ">");
    if (!fits(type, STRING::equals) || type.toString().contains("_corrupt_record")) {
      throw a.unsupported(
          "into " + type,
          "leave out intervals, _corrupt_record, and maps whose keys are not STRING");
    }
    return type;
  }

  private static boolean fits(Type type, Predicate<Type> keys) {
    return !(type instanceof Type.Interval)
        && (!(type instanceof Type.MapOf map) || keys.test(map.key()))
        && Types.parts(type).stream().allMatch(part -> fits(part, keys));
  }

  /**
   * The map of options, if there is one, with each name spelled as the implementation expects it.
   */
  private static List<Expr> options(Arguments a, int i, String other, String itsValues) {
    if (a.size() <= i) {
      return List.of();
    }
    List<String> known = Positions.concat(FORMATS, List.of(other));
    List<Expr> entries = new ArrayList<>();
    ((Map<?, ?>) a.constant(i, OPTIONS))
        .forEach(
            (key, value) -> {
              String name =
                  known.stream()
                      .filter(each -> each.equalsIgnoreCase((String) key))
                      .findFirst()
                      .orElseThrow(
                          () -> a.unsupported("with the option " + key, "use only " + known));
              if (name.equals(other)
                  ? !((String) value).matches("(?i)" + itsValues)
                  : !TimePattern.of((String) value).canParse()) {
                throw a.unsupported(
                    "with the " + name + " '" + value + "'", "see docs/functions.md");
              }
              entries.addAll(List.of(Expr.of(name), Expr.of((String) value)));
            });
    return List.of(Functions.call("map", entries));
  }
}
