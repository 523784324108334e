package io.varve.spark.syntax;

import io.varve.Type;
import io.varve.plan.NestedTypes;
import io.varve.plan.Types;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Puts the fields of structs where a cast, which goes by position, expects them. */
public final class FieldsByName {
  private FieldsByName() {}

  /** SQL has no cast to a struct that gained fields. Those are matched by name. */
  public static String whereGained(String value, Type from, Type to) {
    return arranged(value, from, to, FieldsByName::gainsFields, 0);
  }

  public static String everywhere(String value, Type from, Type to) {
    return arranged(value, from, to, (a, b) -> Types.isNested(a) && !a.equals(b), 0);
  }

  private static String arranged(
      String value, Type from, Type to, BiPredicate<Type, Type> needed, int depth) {
    if (!needed.test(from, to)) {
      return value;
    } else if (from instanceof Type.Struct old && to instanceof Type.Struct struct) {
      List<String> values =
          struct.fields().stream()
              .map(
                  field ->
                      NestedTypes.field(old, field.name())
                          .map(
                              had ->
                                  arranged(
                                      Sql.field(value, had),
                                      had.type(),
                                      field.type(),
                                      needed,
                                      depth + 1))
                          .orElse("NULL"))
              .toList();
      return "CASE WHEN %s IS NOT NULL THEN %s END"
          .formatted(value, Sql.struct(struct.fields(), values));
    }
    String each = "n" + depth;
    IntFunction<String> part =
        i -> arranged(each, Types.parts(from).get(i), Types.parts(to).get(i), needed, depth + 1);
    if (from instanceof Type.ArrayOf) {
      return "transform(%s, %s -> %s)".formatted(value, each, part.apply(0));
    }
    String keyed =
        part.apply(0).equals(each)
            ? value
            : "transform_keys(%s, (%s, v) -> %s)".formatted(value, each, part.apply(0));
    return "transform_values(%s, (k, %s) -> %s)".formatted(keyed, each, part.apply(1));
  }

  private static boolean gainsFields(Type from, Type to) {
    List<Type> a = Types.parts(from);
    List<Type> b = Types.parts(to);
    return from.getClass() == to.getClass()
        && (a.size() != b.size()
            || IntStream.range(0, a.size()).anyMatch(i -> gainsFields(a.get(i), b.get(i))));
  }
}
