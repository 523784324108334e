package io.varve.duckdb.rows;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A streaming result, as Java values. */
public final class ResultRows implements Rows {
  private final Statement statement;
  private final ResultSet result;
  private final List<Column> columns;

  public ResultRows(Statement statement, String sql, List<Column> columns) throws SQLException {
    this.statement = statement;
    this.columns = List.copyOf(columns);
    this.result = statement.executeQuery(sql);
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Iterator<Row> iterator() {
    return Stream.iterate(next(), Objects::nonNull, previous -> next()).iterator();
  }

  private @Nullable Row next() {
    try {
      if (!result.next()) {
        return null;
      }
      @Nullable Object[] values = new Object[columns.size()];
      for (int i = 0; i < values.length; i++) {
        Type type = columns.get(i).type();
        values[i] =
            value(
                type.equals(Type.TIMESTAMP_NTZ)
                    ? result.getObject(i + 1, LocalDateTime.class)
                    : result.getObject(i + 1),
                type);
      }
      return Row.of(columns, values);
    } catch (SQLException e) {
      throw Failures.of(e);
    }
  }

  private static @Nullable Object value(@Nullable Object value, Type type) throws SQLException {
    if (value == null) {
      return null;
    } else if (type instanceof Type.ArrayOf array) {
      List<@Nullable Object> list = new ArrayList<>();
      for (Object element : (Object[]) ((java.sql.Array) value).getArray()) {
        list.add(value(element, array.element()));
      }
      return Collections.unmodifiableList(list);
    } else if (type instanceof Type.MapOf map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        entries.put(value(entry.getKey(), map.key()), value(entry.getValue(), map.value()));
      }
      return Collections.unmodifiableMap(entries);
    } else if (type instanceof Type.Struct struct) {
      @Nullable Object[] fields = ((java.sql.Struct) value).getAttributes();
      for (int i = 0; i < fields.length; i++) {
        fields[i] = value(fields[i], struct.fields().get(i).type());
      }
      return Row.of(struct.fields(), fields);
    } else if (value instanceof OffsetDateTime time) {
      return time.toInstant();
    } else if (value instanceof java.sql.Timestamp time) {
      return time.toLocalDateTime();
    } else if (value instanceof java.sql.Blob blob) {
      return Bytes.of(blob.getBytes(1, (int) blob.length()));
    }
    return value;
  }

  @Override
  public void close() {
    try {
      statement.close();
    } catch (SQLException e) {
      throw Failures.of(e);
    }
  }
}
