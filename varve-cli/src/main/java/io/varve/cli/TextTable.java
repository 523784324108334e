package io.varve.cli;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Row;
import io.varve.Type;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;

/**
 * Rows in aligned columns. The first rows set the widths, so that any number of them can stream.
 */
final class TextTable {
  private static final int ROWS_MEASURED = 1000;
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private TextTable() {}

  static void write(List<Column> columns, Iterable<Row> rows, Writer out) throws IOException {
    Iterator<Row> each = rows.iterator();
    List<List<String>> first = new ArrayList<>();
    while (first.size() < ROWS_MEASURED && each.hasNext()) {
      first.add(cells(each.next()));
    }
    List<String> header = columns.stream().map(column -> printable(column.name())).toList();
    int[] widths = header.stream().mapToInt(TextTable::width).toArray();
    for (List<String> cells : first) {
      Arrays.setAll(widths, i -> Math.max(widths[i], width(cells.get(i))));
    }
    out.write(line(header, widths, i -> false));
    out.write(
        Arrays.stream(widths)
            .mapToObj(width -> "-".repeat(width + 2))
            .collect(joining("+", "", "\n")));
    IntPredicate right = i -> isNumeric(columns.get(i).type());
    for (List<String> cells : first) {
      out.write(line(cells, widths, right));
    }
    long count = first.size();
    for (; each.hasNext(); count++) {
      out.write(line(cells(each.next()), widths, right));
    }
    out.write("(" + count + (count == 1 ? " row)\n" : " rows)\n"));
  }

  /** Text that stays on its line, and sends the terminal no command. */
  static String printable(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            found ->
                switch (found.group()) {
                  case "\n" -> "\\\\n";
                  case "\t" -> "\\\\t";
                  default -> "\\\\x%02x".formatted((int) found.group().charAt(0));
                });
  }

  private static List<String> cells(Row row) {
    return IntStream.range(0, row.columns().size())
        .mapToObj(i -> printable(Objects.toString(row.text(i), "")))
        .toList();
  }

  private static String line(List<String> cells, int[] widths, IntPredicate right) {
    StringJoiner line = new StringJoiner(" | ", " ", "");
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - width(cells.get(i))));
      line.add(right.test(i) ? padding + cells.get(i) : cells.get(i) + padding);
    }
    return line.toString().stripTrailing() + "\n";
  }

  private static int width(String text) {
    return text.codePoints().map(WCWidth::wcwidth).sum();
  }

  private static boolean isNumeric(Type type) {
    return type instanceof Type.Decimal
        || Set.of(Type.TINYINT, Type.SMALLINT, Type.INT, Type.BIGINT, Type.FLOAT, Type.DOUBLE)
            .contains(type);
  }
}
