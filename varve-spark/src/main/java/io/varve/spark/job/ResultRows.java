package io.varve.spark.job;

import io.varve.Column;
import io.varve.Row;
import io.varve.Rows;
import io.varve.spark.syntax.JavaValues;
import io.varve.spark.syntax.SparkTypes;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;

/** The rows that a caller asked for, fetched a partition at a time. */
public final class ResultRows implements Rows {
  private final Workspace workspace;
  private final List<Column> columns;
  private final JavaRDD<byte[]> blocks;
  private int nextPartition;
  private Iterator<byte[]> fetched = Collections.emptyIterator();
  private Iterator<InternalRow> rows = Collections.emptyIterator();

  /** A query that fails early fails here. */
  public ResultRows(Workspace workspace, JavaRDD<InternalRow> result, List<Column> columns) {
    this.workspace = workspace;
    this.columns = columns;
    this.blocks = Block.pack(result, SparkTypes.positional(columns));
    advance();
  }

  private void advance() {
    while (!rows.hasNext() && (fetched.hasNext() || nextPartition < blocks.getNumPartitions())) {
      if (fetched.hasNext()) {
        rows = Block.rows(fetched.next(), columns.size());
      } else {
        int[] partition = {nextPartition++};
        fetched = workspace.scoped(() -> blocks.collectPartitions(partition)[0].iterator());
      }
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Iterator<Row> iterator() {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        advance();
        return rows.hasNext();
      }

      @Override
      public Row next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return JavaValues.row(rows.next(), columns);
      }
    };
  }

  @Override
  public void close() {
    nextPartition = Integer.MAX_VALUE;
    fetched = Collections.emptyIterator();
    rows = Collections.emptyIterator();
  }
}
