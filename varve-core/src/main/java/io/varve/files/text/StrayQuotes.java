package io.varve.files.text;

import static java.util.Objects.requireNonNullElse;

import io.varve.files.options.Quoting;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.Fault;
import io.varve.files.records.HeaderNames;
import io.varve.files.records.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Finds records that two stray quotes may have made out of several rows: those whose lines would
 * each be a whole row if the quotes were plain characters.
 */
record StrayQuotes(char separator, HeaderNames naming, ReadOptions options) {
  private static final int CERTAIN_LINES = 3;

  /**
   * The record; with a fault if it is surely several rows, or with those rows if it may be.
   *
   * @param spanning its cells that have line ends, as they are written, by position
   */
  Line judge(Line record, Map<Integer, String> spanning) {
    List<List<String>> lines = new ArrayList<>(List.of(new ArrayList<>()));
    for (int i = 0; i < record.size(); i++) {
      String cell = spanning.get(i);
      if (cell == null) {
        lines.get(lines.size() - 1).add(requireNonNullElse(record.cell(i), ""));
        continue;
      }
      String[] parts = cell.split("\r\n?|\n", -1);
      for (int part = 0; part < parts.length; part++) {
        if (part > 0) {
          if (!isRowOrBlank(lines.get(lines.size() - 1))) {
            return record;
          }
          lines.add(new ArrayList<>());
        }
        lines
            .get(lines.size() - 1)
            .addAll(List.of(parts[part].split(Pattern.quote(String.valueOf(separator)), -1)));
      }
    }
    List<Line> rows =
        lines.stream()
            .filter(cells -> !isBlank(cells))
            .map(
                cells ->
                    new Line(
                        record.number(),
                        cells.stream()
                            .map(cell -> Line.cellOf(cell, options.trim()))
                            .toArray(String[]::new)))
            .toList();
    if (rows.size() < 2 || !isRowOrBlank(lines.get(lines.size() - 1))) {
      return record;
    }
    return rows.size() < CERTAIN_LINES
        ? record.orElse(rows)
        : record.with(
            Fault.beyondRow(
                "has a quoted cell whose lines would each be a whole row without the quotes",
                Quoting.doubt(options.syntax())));
  }

  private boolean isRowOrBlank(List<String> cells) {
    boolean trailing =
        cells.size() == naming.headers().size() + 1 && cells.get(cells.size() - 1).isBlank();
    return isBlank(cells)
        || trailing
        || (cells.size() >= naming.width() && cells.size() <= naming.headers().size());
  }

  private static boolean isBlank(List<String> cells) {
    return cells.size() == 1 && cells.get(0).isBlank();
  }
}
