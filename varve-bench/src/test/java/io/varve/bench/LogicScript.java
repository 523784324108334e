package io.varve.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One file of sqllogictest: statements that fill its tables, then queries with their answers. */
record LogicScript(List<String> statements, List<Query> queries) {
  /**
   * @param types a letter for each column: integer, real or text
   * @param expected each value, or one line with their count and hash
   */
  record Query(String sql, String types, String sort, List<String> expected) {
    boolean isAnswered(List<? extends List<?>> rows) {
      List<List<String>> texts = new ArrayList<>();
      for (List<?> row : rows) {
        if (row.size() != types.length()) {
          return false;
        }
        texts.add(
            IntStream.range(0, row.size())
                .mapToObj(i -> text(row.get(i), types.charAt(i)))
                .toList());
      }
      if (sort.equals("rowsort")) {
        texts.sort(Comparator.comparing(row -> String.join("\0", row)));
      }
      Stream<String> all = texts.stream().flatMap(List::stream);
      List<String> values = (sort.equals("valuesort") ? all.sorted() : all).toList();
      return expected.equals(values)
          || expected.equals(List.of(values.size() + " values hashing to " + md5(values)));
    }
  }

  /** Where a query has a form for MySQL's DIV, which is Spark's too, that form is taken. */
  static LogicScript read(String name) throws IOException {
    LogicScript script = new LogicScript(new ArrayList<>(), new ArrayList<>());
    try (InputStream in =
        requireNonNull(LogicScript.class.getResourceAsStream("/test/" + name + ".test"), name)) {
      boolean tookDiv = false;
      for (String paragraph :
          new String(in.readAllBytes(), UTF_8).replace("\r", "").split("\n\n+", -1)) {
        boolean div =
            paragraph.startsWith("onlyif mysql # DIV")
                && !paragraph.contains("SIGNED")
                && !paragraph.contains("DECIMAL");
        if (div
            || !(paragraph.contains("onlyif ")
                || (tookDiv && paragraph.startsWith("skipif mysql")))) {
          script.add(
              paragraph
                  .lines()
                  .filter(
                      line ->
                          !(line.startsWith("#")
                              || line.startsWith("skipif")
                              || line.startsWith("onlyif")))
                  .toList());
        }
        tookDiv = div;
      }
    }
    return script;
  }

  private void add(List<String> lines) {
    String[] head = lines.isEmpty() ? new String[] {""} : lines.get(0).split(" ", -1);
    int end = lines.contains("----") ? lines.indexOf("----") : lines.size();
    if (head[0].equals("statement")) {
      statements.add(String.join("\n", lines.subList(1, end)));
    } else if (head[0].equals("query")) {
      queries.add(
          new Query(
              String.join("\n", lines.subList(1, end)),
              head[1],
              head[2],
              lines.subList(Math.min(end + 1, lines.size()), lines.size())));
    }
  }

  private static String text(@Nullable Object value, char type) {
    if (value == null) {
      return "NULL";
    } else if (type == 'I') {
      return String.valueOf(value instanceof Number number ? number.longValue() : 0);
    }
    return type == 'R' && value instanceof Number number
        ? String.format(Locale.ROOT, "%.3f", number.doubleValue() + 0.0)
        : value.toString();
  }

  private static String md5(List<String> values) {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      values.forEach(value -> digest.update((value + "\n").getBytes(UTF_8)));
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
