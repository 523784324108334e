package io.varve.files.records;

import io.varve.files.convert.SheetCell;
import io.varve.files.options.Spaces;
import io.varve.files.problems.Fault;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One record of a file. In text, quoted line ends may spread it over several lines. */
public final class Line {

  private static final Object[] ALL_TEXT = {};

  private final long number;
  private final @Nullable String[] cells;
  private final @Nullable Object[] values;
  private final @Nullable Fault fault;
  private final List<Line> unquoted;

  /** Of cells that are only text. */
  public Line(long number, @Nullable String[] cells) {
    this(number, cells, ALL_TEXT, null);
  }

  public Line(
      long number, @Nullable String[] cells, @Nullable Object[] values, @Nullable Fault fault) {
    this(number, cells, values, fault, List.of());
  }

  private Line(
      long number,
      @Nullable String[] cells,
      @Nullable Object[] values,
      @Nullable Fault fault,
      List<Line> unquoted) {
    this.unquoted = unquoted;
    this.number = number;
    this.cells = cells;
    this.values = values;
    this.fault = fault;
  }

  /** A text as a cell: null if empty, and with one kind of line end. */
  public static @Nullable String cellOf(String text, boolean trim) {
    String cell = trim ? Spaces.strip(text) : text;
    // Otherwise a file that only passed through Windows would change every such cell.
    if (cell.indexOf('\r') >= 0) {
      cell = cell.replace("\r\n", "\n").replace('\r', '\n');
    }
    return cell.isEmpty() ? null : cell;
  }

  /** Where it starts, from 1. */
  public long number() {
    return number;
  }

  /** Why it is not a row of data, if that is known before its cells are converted. */
  public @Nullable Fault fault() {
    return fault;
  }

  public Line with(Fault found) {
    return new Line(number, cells, values, found);
  }

  /** The same, noting the rows that it would be if its quotes were plain characters. */
  public Line orElse(List<Line> rows) {
    return new Line(number, cells, values, fault, rows);
  }

  /** The rows of {@link #orElse}; usually none. */
  public List<Line> unquoted() {
    return unquoted;
  }

  /** Of its text. A cell without any counts as one. */
  int characters() {
    int characters = 0;
    for (String cell : cells) {
      characters += cell == null ? 1 : cell.length();
    }
    return characters;
  }

  /** Whether it has more fields than a header of this many, and the last of them is empty. */
  public boolean trails(int width) {
    return cells.length > width && cells[cells.length - 1] == null;
  }

  public int size() {
    return cells.length;
  }

  /**
   * Null for a cell that is empty, or that the line does not have. One that came as a value alone
   * is spelled now.
   */
  public @Nullable String cell(int position) {
    if (position < 0 || position >= cells.length) {
      return null;
    } else if (cells[position] != null) {
      return cells[position];
    }
    Object value = value(position);
    return value instanceof BigDecimal number
        ? number.toPlainString()
        : value instanceof Long || value instanceof LocalDate ? value.toString() : null;
  }

  /**
   * What the source says a cell is, beyond its text: a {@link Long}, a {@link BigDecimal}, a {@link
   * SheetCell.Rounded}, a date, a time or a {@link Fault}. Null if it is only text.
   */
  public @Nullable Object value(int position) {
    return position < values.length ? values[position] : null;
  }

  public boolean isEmpty() {
    for (String cell : cells) {
      if (cell != null) {
        return false;
      }
    }
    return true;
  }

  /** Every cell, with "" for an empty one. */
  public List<String> texts() {
    return IntStream.range(0, cells.length).mapToObj(i -> Objects.toString(cell(i), "")).toList();
  }
}
