package io.varve;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An immutable row. Two rows are equal if their values are, whatever their columns are called.
 * {@link Type} lists the Java class of each type's values.
 */
public final class Row {
  private final List<Column> columns;
  private final List<@Nullable Object> values;

  private Row(List<Column> columns, List<@Nullable Object> values) {
    this.columns = columns;
    this.values = values;
  }

  /** A row with one value, or null, for each column. */
  public static Row of(List<Column> columns, @Nullable Object... values) {
    if (columns.size() != values.length) {
      throw new IllegalArgumentException(values.length + " values for " + columns);
    }
    return new Row(
        List.copyOf(columns),
        Collections.unmodifiableList(
            Arrays.asList(Arrays.copyOf(values, values.length, Object[].class))));
  }

  public List<Column> columns() {
    return columns;
  }

  public List<@Nullable Object> values() {
    return values;
  }

  /** The value at a position, counted from 0. */
  public @Nullable Object get(int position) {
    return values.get(position);
  }

  /** The value of the column with this name, in any letter case. */
  public @Nullable Object get(String column) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equalsIgnoreCase(column)) {
        return values.get(i);
      }
    }
    throw new IllegalArgumentException("no column " + column + " among " + columns);
  }

  /** The exact text of a value, as the command line's CSV prints it, or null for NULL. */
  public @Nullable String text(int position) {
    Object value = values.get(position);
    return value == null ? null : ValueText.of(value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row that && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return ValueText.of(this);
  }
}
