package io.varve.files;

import io.varve.Column;
import io.varve.Type;
import io.varve.engine.RowSink;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the records of one text file into rows of the wanted columns, or into bad rows. */
final class TextRows {
  private final Naming naming;
  private final ReadOptions options;
  private final @Nullable String nullText;
  private final List<Converter> converters;
  private final int[] positions;
  private final int[] keyPositions;
  private final int[] unnamed;
  private final Fault noKey;
  private final Fault extraFields;
  private final Fault missingFields;
  private final @Nullable Object[] values;

  TextRows(Naming naming, List<Column> wanted, List<String> key, ReadOptions options) {
    this.naming = naming;
    this.options = options;
    nullText = options.nullText().orElse(null);
    converters =
        wanted.stream()
            .filter(column -> naming.position(column.name()) >= 0)
            .map(column -> new Converter(column, options))
            .toList();
    positions = converters.stream().mapToInt(c -> naming.position(c.column().name())).toArray();
    keyPositions = key.stream().mapToInt(naming::position).toArray();
    unnamed = naming.unnamed().stream().mapToInt(Integer::intValue).toArray();
    values = new Object[positions.length + 1];
    noKey = Fault.noKey(key);
    extraFields =
        new Fault(
            "has more fields than the header's " + naming.headers().size(),
            "put quotes around the cell that holds a separator, or remove the extra field");
    missingFields =
        new Fault(
            "has fewer fields than the header's %s, and ends before %s"
                .formatted(naming.width(), lastColumn(naming)),
            "complete or remove the row, or give --short-rows pad to read the missing fields as NULL");
  }

  private static String lastColumn(Naming naming) {
    String name = ColumnNames.of(naming.headers().get(naming.width() - 1));
    return name.isEmpty() ? Naming.placeholder(naming.width() - 1) : name;
  }

  /** The wanted columns that the file has, and then the line. */
  List<Column> columns() {
    return Stream.concat(
            converters.stream().map(Converter::column),
            Stream.of(new Column(InputFile.LINE, Type.BIGINT)))
        .toList();
  }

  /** See {@link Converter#takeRevisions}. */
  boolean takeRevisions() {
    return Converter.takeRevisions(converters);
  }

  void add(Line line, RowSink sink, BadRows bad) {
    // The cells of such a row may lie in the wrong columns, so they are not even looked at.
    if (line.size() > naming.headers().size()) {
      bad.add(line.number(), extraFields);
      return;
    } else if (line.size() < naming.width() && !options.padShortRows()) {
      bad.add(line.number(), missingFields);
      return;
    }
    boolean good = keyPositions.length == 0 || hasKey(line);
    if (!good) {
      bad.add(line.number(), noKey);
    }
    for (int position : unnamed) {
      String cell = cell(line, position);
      if (cell != null && !cell.isBlank()) {
        Fault fault = new Fault("is in a column without a name", Naming.nameIt(position));
        bad.add(line.number(), Naming.placeholder(position), cell, fault);
        good = false;
      }
    }
    for (int i = 0; i < positions.length; i++) {
      String cell = cell(line, positions[i]);
      values[i] = cell == null ? null : converters.get(i).ofText(cell);
      if (cell != null && values[i] instanceof Fault fault) {
        bad.add(line.number(), converters.get(i).column().name(), cell, fault);
        good = false;
      }
    }
    if (good) {
      values[positions.length] = line.number();
      sink.add(values);
    }
  }

  private boolean hasKey(Line line) {
    for (int position : keyPositions) {
      String cell = cell(line, position);
      String text = cell == null ? "" : Spaces.strip(cell);
      if (!text.isEmpty() && !text.equals(nullText)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable String cell(Line line, int position) {
    String cell = line.cell(position);
    return cell == null || cell.equals(nullText) ? null : cell;
  }
}
