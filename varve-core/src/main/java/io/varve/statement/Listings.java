package io.varve.statement;

import io.varve.Column;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.catalog.PlainViews;
import io.varve.plan.Types;
import io.varve.sql.syntax.Statement;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.change.Timeline;
import io.varve.view.StoredView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Results that come from the logs, without an engine. */
record Listings(Catalog catalog) {
  private static final List<String> COLUMN_FACTS =
      List.of("col_name", "data_type", "comment", "traits");

  Rows tables(Optional<String> schema) {
    List<String> plainViews = new PlainViews(catalog).names();
    return listing(
        List.of("name", "kind"),
        Stream.concat(names(schema), within(schema, plainViews))
            .sorted()
            .map(
                name ->
                    Arrays.<@Nullable Object>asList(
                        name,
                        plainViews.contains(name)
                            ? "plain view"
                            : catalog.isLink(name)
                                ? "link"
                                : role(name).map(TableKind::toString).orElse("unreadable"))));
  }

  private Optional<TableKind> role(String name) {
    return new PinnedVersions(catalog).readable(name).map(TableKind::of);
  }

  Rows views(Optional<String> schema) {
    return listing(
        List.of("name", "policy", "sources"),
        names(schema)
            .filter(name -> !catalog.isLink(name) && role(name).equals(Optional.of(TableKind.VIEW)))
            .map(
                name -> {
                  StoredView view = StoredView.of(name, catalog.latest(name));
                  return Arrays.<@Nullable Object>asList(
                      name, view.definition().policy().sql(), String.join(", ", view.sources()));
                }));
  }

  Rows definition(String name) {
    return statement(
        StoredView.of(name, catalog.latest(name)).definition().sql(Catalog.canonical(name)));
  }

  private Stream<String> names(Optional<String> schema) {
    return within(schema, catalog.existing().names());
  }

  /** Those of some names that are in a schema, if one is given. */
  Stream<String> within(Optional<String> schema, List<String> names) {
    if (schema.isEmpty()) {
      return names.stream();
    } else if (catalog.hasSchema(schema.get())) {
      return names.stream().filter(name -> name.startsWith(Catalog.canonical(schema.get()) + "."));
    } else if (schema.get().equalsIgnoreCase(Statement.ROOT_SCHEMA)) {
      return names.stream().filter(name -> !name.contains("."));
    }
    throw VarveException.usage("there is no schema " + schema.get(), "SHOW SCHEMAS lists them");
  }

  static Rows statement(String sql) {
    return listing(List.of("statement"), Stream.of(Arrays.<@Nullable Object>asList(sql)));
  }

  static Rows columns(List<Column> columns) {
    return listing(
        COLUMN_FACTS,
        columns.stream()
            .map(
                column ->
                    Arrays.<@Nullable Object>asList(
                        column.name(), toSql(column.type()), null, null)));
  }

  Rows history(Statement.DescribeHistory describe) {
    List<Column> columns =
        List.of(
            new Column("version", Type.BIGINT),
            new Column("timestamp", Type.TIMESTAMP),
            new Column("operation", Type.STRING),
            new Column("engineInfo", Type.STRING));
    return of(
        columns,
        Timeline.before(catalog.latest(describe.name()))
            .limit(describe.limit().orElse(Long.MAX_VALUE))
            .map(
                commit ->
                    Row.of(
                        columns,
                        commit.version(),
                        commit.time(),
                        commit.operation(),
                        commit.writer()))
            .toList());
  }

  Rows columns(String name) {
    TableVersion table = catalog.latest(name);
    return listing(
        COLUMN_FACTS,
        Stream.concat(
            table.columns().stream()
                .map(
                    column ->
                        Arrays.<@Nullable Object>asList(
                            column.name(),
                            toSql(column.type()),
                            table.comments().get(column.name()),
                            traits(column, table))),
            table.metadata().schema().unreadable().stream()
                .map(
                    column ->
                        Arrays.<@Nullable Object>asList(
                            column, "variant", table.comments().get(column), "unreadable"))));
  }

  /** As Spark prints a type. */
  private static String toSql(Type type) {
    return Types.isNested(type) ? type.toString() : type.toString().toLowerCase(Locale.ROOT);
  }

  private static @Nullable String traits(Column column, TableVersion table) {
    List<String> traits = new ArrayList<>();
    if (table.requiredColumns().contains(column.name())) {
      traits.add("not null");
    }
    if (table.partitionColumns().contains(column.name())) {
      traits.add("partition");
    }
    if (TableKind.of(table) == TableKind.TABLE
        && table.metadata().sortOrder().contains(column.name())) {
      traits.add("cluster");
    }
    return traits.isEmpty() ? null : String.join(", ", traits);
  }

  Rows properties(String name) {
    return listing(
        List.of("key", "value"),
        new TreeMap<>(catalog.latest(name).properties())
            .entrySet().stream()
                .map(each -> Arrays.<@Nullable Object>asList(each.getKey(), each.getValue())));
  }

  static Rows listing(List<String> names, Stream<List<@Nullable Object>> cells) {
    List<Column> columns = names.stream().map(name -> new Column(name, Type.STRING)).toList();
    return new Listing(columns, cells.map(values -> Row.of(columns, values.toArray())).toList());
  }

  static Rows of(List<Column> columns, List<Row> rows) {
    return new Listing(columns, rows);
  }

  private record Listing(List<Column> columns, List<Row> rows) implements Rows {
    @Override
    public Iterator<Row> iterator() {
      return rows.iterator();
    }

    @Override
    public void close() {}
  }
}
