package io.varve.function.value;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes parts out of JSON text. What is malformed or missing gives NULL. */
public final class JsonPaths {
  private static final Pattern STEP =
      Pattern.compile(
          "\\G(?:\\.(?!\\*)\\s*(?<name>[^.\\[]+)|\\['(?!\\*')\\s*(?<quoted>[^']+)'\\]|\\[\\s*(?:(?<index>\\d{1,18})|\\*)\\s*\\])");

  /** A field, an element, or with neither, all elements. */
  private record Step(@Nullable String field, long index) {
    boolean isAll() {
      return field == null && index < 0;
    }
  }

  /**
   * How a match is written: a string bare, a string in quotes, or the elements of an array one by
   * one.
   */
  private enum Style {
    BARE,
    QUOTED,
    FLAT
  }

  private JsonPaths() {}

  /** {@code get_json_object}. */
  public static @Nullable String get(String json, String path) {
    if (!path.startsWith("$")) {
      return null;
    }
    List<Step> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path).region(1, path.length());
    int end = 1;
    while (step.find()) {
      steps.add(
          new Step(
              step.group("name") == null ? step.group("quoted") : step.group("name"),
              step.group("index") == null ? -1 : Long.parseLong(step.group("index"))));
      end = step.end();
    }
    List<String> found = new ArrayList<>();
    return end == path.length()
            && JsonTree.parse(json, JsonTree.LENIENT)
                .filter(root -> find(root, steps, Style.BARE, true, found))
                .isPresent()
        ? String.join(" ", found)
        : null;
  }

  private static boolean find(
      JsonTree value, List<Step> steps, Style style, boolean asBytes, List<String> found) {
    if (steps.isEmpty()) {
      return (style == Style.FLAT && value.isArray())
          ? count(value, steps, style, asBytes, found) > 0
          : found.add(
              style == Style.BARE && value.isString()
                  ? value.text()
                  : JsonTree.written(asBytes, value::writeTo));
    }
    Step step = steps.get(0);
    List<Step> rest = steps.subList(1, steps.size());
    boolean allNext = !rest.isEmpty() && rest.get(0).isAll();
    if (step.field() != null) {
      return value.isObject()
          && value.parts().stream()
              .anyMatch(
                  part ->
                      part.name().equals(step.field())
                          && !part.isNull()
                          && find(part, rest, style, asBytes, found));
    } else if (!value.isArray()) {
      return false;
    } else if (!step.isAll()) {
      return step.index() < value.parts().size()
          && find(
              value.parts().get((int) step.index()),
              rest,
              allNext ? Style.QUOTED : style,
              asBytes,
              found);
    }
    List<String> inner = new ArrayList<>();
    boolean alwaysArray = allNext || style == Style.QUOTED;
    int matches =
        count(
            value,
            allNext ? rest.subList(1, rest.size()) : rest,
            (allNext || style == Style.FLAT) ? Style.FLAT : Style.QUOTED,
            asBytes && alwaysArray,
            inner);
    if (alwaysArray || matches > 0) {
      found.add(
          alwaysArray || matches > 1
              ? "[" + String.join(",", inner) + "]"
              : String.join(",", inner));
    }
    return matches > 0;
  }

  private static int count(
      JsonTree array, List<Step> steps, Style style, boolean asBytes, List<String> found) {
    int matches = 0;
    for (JsonTree element : array.parts()) {
      matches += find(element, steps, style, asBytes, found) ? 1 : 0;
    }
    return matches;
  }

  /** One column of {@code json_tuple}. Of a repeated name, the last value counts. */
  public static @Nullable String field(String json, String name) {
    return JsonTree.parse(json, JsonTree.LENIENT)
        .filter(JsonTree::isObject)
        .flatMap(
            root ->
                root.parts().stream()
                    .filter(part -> part.name().equals(name) && !part.isNull())
                    .reduce((first, last) -> last))
        .map(JsonTree::plain)
        .orElse(null);
  }

  public static @Nullable Integer length(String json) {
    return JsonTree.parse(json, JsonTree.LENIENT)
        .filter(JsonTree::isArray)
        .map(root -> root.parts().size())
        .orElse(null);
  }

  public static @Nullable List<String> keys(String json) {
    return JsonTree.parse(json, JsonTree.LENIENT)
        .filter(JsonTree::isObject)
        .map(root -> root.parts().stream().map(JsonTree::name).toList())
        .orElse(null);
  }
}
