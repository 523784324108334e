package io.varve.statement;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.engine.Session;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import io.varve.table.DeltaTable;
import io.varve.table.TableVersion;
import io.varve.table.change.Changes;
import io.varve.table.format.Features;
import io.varve.zset.ZSet;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** Z-sets between the lake and Java. */
public final class ZSets {
  private ZSets() {}

  /** The consolidated change of a table, with its weight as users see it. */
  public static Plan changes(Catalog catalog, String name, long from, long to) {
    DeltaTable table = catalog.readable(name);
    TableVersion last = table.at(to);
    Features.requireWholeRows(name, last.metadata(), List.of());
    Changes changes = Changes.between(table.at(from), last);
    if (changes instanceof Changes.Unavailable unavailable) {
      throw VarveException.data(
          "the change of "
              + name
              + " from version "
              + from
              + " to "
              + to
              + " cannot be read: "
              + unavailable.reason(),
          "choose later versions");
    }
    return ((Changes.Available) changes).rows().consolidate().shown();
  }

  /** Reads and closes rows whose last column is their weight. */
  public static ZSet<Row> read(Rows weighted) {
    try (weighted) {
      int width = weighted.columns().size() - 1;
      List<Column> columns = List.copyOf(weighted.columns().subList(0, width));
      ZSet.Builder<Row> sum = ZSet.builder();
      for (Row row : weighted) {
        sum.add(
            Row.of(columns, row.values().subList(0, width).toArray()),
            (Long) requireNonNull(row.get(width)));
      }
      return sum.build();
    }
  }

  /** A user's Z-set as a change to a table with these columns. */
  static Weighted plan(ZSet<Row> change, String table, List<Column> columns, Session session) {
    List<Column> all = new ArrayList<>(columns);
    all.add(new Column(Weighted.WEIGHT, Type.BIGINT));
    List<List<Expr.Literal>> rows = new ArrayList<>();
    change.weights().forEach((row, weight) -> rows.add(literals(row, weight, table, columns)));
    if (columns.stream().map(Column::type).anyMatch(Types::isNested)) {
      return new Weighted(new Plan.Values(all, rows));
    }
    return new Weighted(
        session.load(
            all,
            sink ->
                rows.forEach(row -> sink.add(row.stream().map(Expr.Literal::value).toArray()))));
  }

  private static List<Expr.Literal> literals(
      Row row, long weight, String table, List<Column> columns) {
    if (row.values().size() != columns.size()) {
      throw VarveException.usage(
          "the row " + row + " does not fit " + table, "give a value for each of " + columns);
    }
    List<Expr.Literal> literals = new ArrayList<>();
    for (Column column : columns) {
      Object value = row.get(literals.size());
      if (!JavaValues.fits(value, column.type())) {
        throw VarveException.usage(
            "in the row " + row + ", " + value + " is no exact value for " + table + "." + column,
            "use the Java class that Type lists for it");
      }
      literals.add(
          new Expr.Literal(
              value instanceof BigDecimal number
                  ? number.setScale(
                      ((Type.Decimal) column.type()).scale(), RoundingMode.UNNECESSARY)
                  : value,
              column.type()));
    }
    literals.add(Expr.of(weight));
    return literals;
  }
}
