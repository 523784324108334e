package io.varve.cli;

import io.varve.Column;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A history's diff as one row a key: added, removed, or changed with before and after. */
final class KeyChanges implements Iterable<Row> {
  private final Iterator<Row> diff;
  private final List<String> key;
  private final List<Column> columns = new ArrayList<>();
  private @Nullable Row ahead;

  KeyChanges(Rows diff, List<String> key) {
    this.diff = diff.iterator();
    this.key = key;
    columns.add(new Column("change", Type.STRING));
    diff.columns().stream()
        .limit(diff.columns().size() - 1L)
        .forEach(column -> columns.add(new Column(column.name(), Type.STRING)));
    ahead = read();
  }

  List<Column> columns() {
    return columns;
  }

  @Override
  public Iterator<Row> iterator() {
    return Stream.iterate(next(), Objects::nonNull, previous -> next()).iterator();
  }

  private @Nullable Row next() {
    Row before = ahead;
    if (before == null) {
      return null;
    }
    ahead = read();
    Row after = ahead;
    if (after == null
        || !key.stream().allMatch(name -> Objects.equals(before.get(name), after.get(name)))) {
      Object weight = before.get(before.columns().size() - 1);
      return row(Long.valueOf(1).equals(weight) ? "added" : "removed", before, before);
    }
    ahead = read();
    return row("changed", before, after);
  }

  private @Nullable Row read() {
    return diff.hasNext() ? diff.next() : null;
  }

  private Row row(String change, Row before, Row after) {
    @Nullable Object[] cells = new Object[columns.size()];
    cells[0] = change;
    for (int i = 0; i + 1 < cells.length; i++) {
      cells[i + 1] =
          Objects.equals(before.get(i), after.get(i))
              ? before.text(i)
              : Objects.toString(before.text(i), "NULL")
                  + " → "
                  + Objects.toString(after.text(i), "NULL");
    }
    return Row.of(columns, cells);
  }
}
