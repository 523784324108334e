package io.varve.duckdb.parquet;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Runs a statement to its end, and returns its rows. */
public interface Queries {
  <T> List<T> fetch(String sql, RowReader<T> reader);

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }
}
