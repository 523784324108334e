package io.varve.statement;

import io.varve.Rows;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.catalog.PlainViews;
import io.varve.catalog.SmallFile;
import io.varve.refresh.Graph;
import io.varve.sql.syntax.Statement;
import io.varve.table.TableKind;
import io.varve.table.log.TableFolder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A schema is a folder of the lake. A table's first write makes its schema if need be. */
record Schemas(Catalog catalog, Definitions definitions) {
  void create(Statement.CreateSchema create) {
    if (isRoot(create.name()) || catalog.hasSchema(create.name())) {
      if (create.ifExists() == Statement.IfExists.FAIL) {
        throw VarveException.usage(
            "the schema " + create.name() + " exists already", "add IF NOT EXISTS");
      }
      return;
    }
    catalog.createSchema(create.name());
    create.comment().ifPresent(comment(create.name())::write);
  }

  private boolean isRoot(String name) {
    return name.equalsIgnoreCase(Statement.ROOT_SCHEMA) && !catalog.hasSchema(name);
  }

  private SmallFile comment(String name) {
    TableFolder schema = catalog.table(name).files();
    return new SmallFile(schema.storage(), schema.stateFile("comment"));
  }

  Rows list() {
    return Listings.listing(
        List.of("name", "comment"),
        Stream.concat(Stream.of(Statement.ROOT_SCHEMA), catalog.existing().schemas().stream())
            .distinct()
            .sorted()
            .map(name -> Arrays.asList(name, comment(name).read().orElse(null))));
  }

  void drop(Statement.DropSchema drop) {
    if (isRoot(drop.name())) {
      throw VarveException.usage(
          "the schema default is the lake itself, and cannot be dropped",
          "drop its tables one by one");
    } else if (!catalog.hasSchema(drop.name())) {
      if (drop.ifExists()) {
        return;
      }
      throw VarveException.usage("there is no schema " + drop.name(), "add IF EXISTS");
    }
    Predicate<String> inside = name -> name.startsWith(Catalog.canonical(drop.name()) + ".");
    List<String> plainViews = new PlainViews(catalog).names().stream().filter(inside).toList();
    if (drop.cascade()) {
      dropAll(drop.name(), catalog.names().stream().filter(inside).toList(), plainViews);
    } else if (!plainViews.isEmpty()) {
      throw VarveException.usage(
          "the schema " + drop.name() + " has the view " + plainViews.get(0),
          "add CASCADE to drop all that it holds");
    }
    catalog.table(drop.name()).dropBareFolder();
  }

  /** Readers go before what they read, so the lake is whole after each drop. */
  private void dropAll(String schema, List<String> tables, List<String> plainViews) {
    Graph graph = new Graph(new PinnedVersions(catalog));
    Definitions.requireUnread(
        "the schema " + schema,
        Stream.concat(
                tables.stream().map(graph::readers),
                plainViews.stream().map(graph::readersOfPlainView))
            .flatMap(List::stream)
            .filter(reader -> !tables.contains(reader))
            .distinct()
            .toList());
    List<String> order = new ArrayList<>(graph.inOrder(tables));
    Collections.reverse(order);
    for (String name :
        Stream.concat(order.stream().filter(tables::contains), tables.stream())
            .distinct()
            .toList()) {
      if (catalog.has(name)) {
        definitions.drop(name, true, catalog.roleUnlessDamaged(name).orElse(TableKind.TABLE));
      }
    }
  }
}
