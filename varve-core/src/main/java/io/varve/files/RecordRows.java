package io.varve.files;

import io.varve.Column;
import io.varve.Option;
import io.varve.Type;
import io.varve.engine.RowSink;
import io.varve.files.convert.AmbiguityResolver;
import io.varve.files.convert.AmbiguityResolver.Way;
import io.varve.files.convert.Converter;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.ReadOptions;
import io.varve.files.options.Spaces;
import io.varve.files.problems.BadRows;
import io.varve.files.problems.Fault;
import io.varve.files.records.HeaderNames;
import io.varve.files.records.Line;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the records of one file into rows of the wanted columns, or into bad rows. */
final class RecordRows {
  private final HeaderNames naming;
  private final ReadOptions options;

  private final Converter[] converters;
  private final int[] positions;
  private final int[] keyPositions;

  /** Where the key's columns are among {@link #values}. */
  private final int[] keyValues;

  private final int[] unnamed;
  private final Fault noKey;
  private final Fault extraFields;
  private final Fault missingFields;
  private final @Nullable Object[] values;
  private final List<@Nullable Object[]> swallowed = new ArrayList<>();

  /** Of the two formats of a row, the first has a separator at its end, which the header lacks. */
  private final AmbiguityResolver trailing = new AmbiguityResolver();

  RecordRows(HeaderNames naming, List<Column> wanted, List<String> key, ReadOptions options) {
    this.naming = naming;
    this.options = options;

    List<Column> found =
        wanted.stream().filter(column -> naming.position(column.name()) >= 0).toList();
    converters =
        found.stream().map(column -> new Converter(column, options)).toArray(Converter[]::new);
    positions = found.stream().mapToInt(column -> naming.position(column.name())).toArray();
    keyPositions = key.stream().mapToInt(naming::position).toArray();
    keyValues =
        IntStream.range(0, found.size()).filter(i -> key.contains(found.get(i).name())).toArray();
    unnamed = naming.unnamed().stream().mapToInt(Integer::intValue).toArray();
    values = new Object[columns().size()];
    noKey = Fault.noKey(key, options.syntax());
    extraFields =
        new Fault(
            "has more fields than the header's " + naming.headers().size(),
            "put quotes around the cell that holds a separator, or remove the extra field");
    missingFields =
        new Fault(
            "has fewer fields than the header's %s, and ends before %s"
                .formatted(naming.width(), lastColumn(naming)),
            "complete or remove the row, or give %s to read the missing fields as NULL"
                .formatted(options.syntax().of(Option.SHORT_ROWS, "pad")));
  }

  private static String lastColumn(HeaderNames naming) {
    String name = ColumnNames.of(naming.headers().get(naming.width() - 1));
    return name.isEmpty() ? ColumnNames.placeholder(naming.width() - 1) : name;
  }

  /**
   * The wanted columns that the file has, and then the line. Where bad rows are set aside, a reason
   * and the row's cells follow, both NULL for a good row.
   */
  List<Column> columns() {
    List<Column> columns = new ArrayList<>();
    for (Converter converter : converters) {
      columns.add(converter.column());
    }
    columns.add(new Column(InputFile.LINE, Type.BIGINT));
    if (options.rejectBadRows()) {
      columns.addAll(List.of(Contents.REASON, Contents.ROW));
    }
    return columns;
  }

  /** See {@link Converter#takeRevisions}. */
  boolean takeRevisions() {
    boolean rowEnds = trailing.takeRevision();
    return Converter.takeRevisions(List.of(converters)) || rowEnds;
  }

  /** The rows that stray quotes may have swallowed since this was last asked. */
  List<@Nullable Object[]> takeSwallowed() {
    List<@Nullable Object[]> rows = List.copyOf(swallowed);
    swallowed.clear();
    return rows;
  }

  void add(Line line, RowSink sink, BadRows bad) {
    for (Line row : line.unquoted()) {
      glance(row);
      dropFaults();
      Arrays.fill(values, positions.length, values.length, null);
      values[positions.length] = line.number();
      swallowed.add(values.clone());
    }
    Fault misshapen = shapeFault(line);
    if (misshapen != null) {
      bad.add(line.number(), misshapen);
      glance(line);
    }
    boolean good = misshapen == null && convert(line, bad);
    String reason = good ? null : bad.takeReason();
    if (!good && reason == null) {
      return;
    }
    values[positions.length] = line.number();
    if (options.rejectBadRows()) {
      values[positions.length + 1] = reason;
      values[positions.length + 2] = good ? null : Rejects.json(naming.byName(line.texts()));
    }
    if (!good) {
      dropFaults();
    }
    sink.add(values);
  }

  private @Nullable Fault shapeFault(Line line) {
    if (line.fault() != null) {
      return line.fault();
    }
    int width = naming.headers().size();
    trailing.show(line.trails(width) ? Way.FIRST : Way.SECOND);
    if (line.size() > width) {
      boolean passedOver =
          line.size() == width + 1
              && line.trails(width)
              && !options.lenient()
              && trailing.settle(Way.FIRST) == Way.FIRST;
      return passedOver ? null : extraFields;
    }
    return line.size() < naming.width() && !options.padShortRows() ? missingFields : null;
  }

  /** The cells of a misshapen row may lie in the wrong columns, so they are never at fault. */
  private void glance(Line line) {
    for (int i = 0; i < positions.length; i++) {
      String cell = cell(line, positions[i]);
      values[i] = cell == null ? null : converters[i].glance(cell, line.value(positions[i]));
    }
  }

  /** Returns whether the row is good. */
  private boolean convert(Line line, BadRows bad) {
    boolean good = keyPositions.length == 0 || hasKey(line);
    if (!good) {
      bad.add(line.number(), noKey);
    }
    for (int position : unnamed) {
      String cell = cell(line, position);
      if (cell != null && !cell.isBlank()) {
        Fault fault = Fault.beyondRow("is in a column without a name", naming.nameIt(position));
        bad.add(line.number(), ColumnNames.placeholder(position), cell, fault);
        good = false;
      }
    }
    for (int i = 0; i < positions.length; i++) {
      values[i] = converters[i].ofValue(line.value(positions[i]));
      if (values[i] != null) {
        continue;
      }
      String cell = cell(line, positions[i]);
      values[i] = cell == null ? null : converters[i].of(cell, line.value(positions[i]));
      if (cell != null && values[i] instanceof Fault fault) {
        bad.add(line.number(), converters[i].column().name(), cell, fault);
        good = false;
      }
    }
    return good;
  }

  /** Part of a key could be mistaken for another key, which is partly NULL. */
  private void dropFaults() {
    if (IntStream.of(keyValues).anyMatch(i -> values[i] instanceof Fault)) {
      IntStream.of(keyValues).forEach(i -> values[i] = null);
    }
    for (int i = 0; i < positions.length; i++) {
      values[i] = values[i] instanceof Fault ? null : values[i];
    }
  }

  private boolean hasKey(Line line) {
    for (int position : keyPositions) {
      if (line.value(position) instanceof Long && options.nullTexts().isEmpty()) {
        return true;
      }
      String cell = cell(line, position);
      String text = cell == null ? "" : Spaces.strip(cell);
      if (!text.isEmpty() && !options.isNull(text)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable String cell(Line line, int position) {
    String cell = line.cell(position);
    return cell == null || options.isNull(cell) ? null : cell;
  }
}
