package io.varve.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Type;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One call from {@code functions.txt}.
 *
 * @param operands each a literal, or {@code @pool} for a column of that pool's values
 * @param mayRefuse whether Varve may refuse what Spark takes
 */
record FunctionCase(String function, List<String> operands, boolean mayRefuse) {
  private static final List<String> LINES = lines();
  private static final Set<String> INFIX = Set.of("and", "or", "div");

  /** The lines {@code @name SQL}, whose SQL is an array of the values. */
  static Map<String, String> pools() {
    return definitions("@");
  }

  /** A line {@code f g : x | y ; z} calls f and g with x and z, and with y and z. */
  static List<FunctionCase> all() {
    Map<String, String> shorthands = definitions("$");
    List<FunctionCase> cases = new ArrayList<>();
    for (String line : LINES) {
      if (!line.matches("|[#@$].*")) {
        String[] halves = line.split(" :( |$)", 2);
        List<List<String>> choices =
            parts(halves[1], " ; ").stream()
                .map(operand -> parts(shorthands.getOrDefault(operand, operand), " \\| "))
                .toList();
        for (String function : parts(halves[0].replace("? ", ""), " ")) {
          product(choices)
              .forEach(
                  operands ->
                      cases.add(new FunctionCase(function, operands, line.startsWith("? "))));
        }
      }
    }
    return cases;
  }

  static <T> List<List<T>> product(List<List<T>> choices) {
    List<List<T>> rows = List.of(List.of());
    for (List<T> choice : choices) {
      rows =
          rows.stream()
              .flatMap(
                  row ->
                      choice.stream()
                          .map(next -> Stream.concat(row.stream(), Stream.of(next)).toList()))
              .toList();
    }
    return rows;
  }

  /** For Spark, with the operands spelled as given. */
  String sql(List<String> o) {
    String last = o.isEmpty() ? "" : o.get(o.size() - 1);
    return switch (function) {
      case "cast", "try_cast" -> function + "(" + o.get(0) + " AS " + unquoted(last) + ")";
      case "interval" -> o.get(0) + " + INTERVAL " + o.get(1) + " " + unquoted(last);
      case "case" ->
          "CASE WHEN "
              + o.get(0)
              + " THEN "
              + o.get(1)
              + (o.size() > 2 ? " ELSE " + last : "")
              + " END";
      case "[]" -> o.get(0) + "[" + last + "]";
      case "." -> o.get(0) + "." + unquoted(last);
      case "~" -> "~" + last;
      case "in" -> o.get(0) + " IN (" + String.join(", ", o.subList(1, o.size())) + ")";
      case "like", "ilike" ->
          o.get(0) + " " + function + " " + o.get(1) + (o.size() > 2 ? " ESCAPE " + last : "");
      case "timestampadd", "timestampdiff" ->
          function + "(" + unquoted(o.get(0)) + ", " + o.get(1) + ", " + last + ")";
      case "extract" -> "extract(" + unquoted(o.get(0)) + " FROM " + last + ")";
      default ->
          function.matches("\\W+") || INFIX.contains(function)
              ? String.join(" " + function + " ", o)
              : function + "(" + String.join(", ", o) + ")";
    };
  }

  Expr expression(List<Expr> o) {
    String last = operands.isEmpty() ? "" : unquoted(operands.get(operands.size() - 1));
    return switch (function) {
      case "cast", "try_cast" ->
          Functions.cast(o.get(0), Type.parse(last), function.equals("try_cast"));
      case "interval" -> Functions.addInterval(o.get(0), o.get(1), last);
      case "case" -> Functions.caseWhen(o.subList(0, 1), o.subList(1, o.size()));
      case "[]" -> Functions.item(o.get(0), o.get(1));
      case "." -> Functions.field(o.get(0), last);
      default -> Functions.call(function, o);
    };
  }

  @Override
  public String toString() {
    return sql(operands);
  }

  private static String unquoted(String text) {
    return text.replace("'", "");
  }

  private static List<String> parts(String text, String separator) {
    return text.isEmpty() ? List.of() : List.of(text.split(separator, -1));
  }

  private static Map<String, String> definitions(String sign) {
    return LINES.stream()
        .filter(line -> line.startsWith(sign))
        .map(line -> line.split(" ", 2))
        .collect(Collectors.toMap(p -> p[0], p -> p[1]));
  }

  private static List<String> lines() {
    try (InputStream text = FunctionCase.class.getResourceAsStream("functions.txt")) {
      return new String(text.readAllBytes(), UTF_8).replace("\n  ", " ").lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
