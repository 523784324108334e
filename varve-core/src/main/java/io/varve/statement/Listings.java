package io.varve.statement;

import io.varve.Column;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.plan.Types;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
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
  Rows tables(Optional<String> schema) {
    return listing(
        List.of("name", "kind"),
        names(schema)
            .map(
                name ->
                    Arrays.<@Nullable Object>asList(
                        name,
                        catalog.isLink(name)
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
    String sql =
        StoredView.of(name, catalog.latest(name)).definition().sql(Catalog.canonical(name));
    return listing(List.of("statement"), Stream.of(Arrays.<@Nullable Object>asList(sql)));
  }

  private Stream<String> names(Optional<String> schema) {
    if (schema.isPresent() && !catalog.hasSchema(schema.get())) {
      throw VarveException.usage(
          "there is no schema " + schema.get(), "SHOW TABLES lists the tables of all");
    }
    String prefix = schema.map(name -> Catalog.canonical(name) + ".").orElse("");
    return catalog.existing().names().stream().filter(name -> name.startsWith(prefix));
  }

  Rows columns(String name) {
    TableVersion table = catalog.latest(name);
    return listing(
        List.of("col_name", "data_type", "comment", "traits"),
        table.columns().stream()
            .map(
                column ->
                    Arrays.<@Nullable Object>asList(
                        column.name(),
                        toSql(column.type()),
                        table.comments().get(column.name()),
                        traits(column, table))));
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
