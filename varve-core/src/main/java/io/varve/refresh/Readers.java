package io.varve.refresh;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.plan.Plan;
import io.varve.sql.resolve.ForwardingTables;
import io.varve.sql.resolve.Tables;
import io.varve.text.Words;
import io.varve.view.StoredView;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Guards the views and histories that read a table, however many steps away. */
public final class Readers {
  /** The lake's tables, some with other columns. */
  private static final class Changed extends ForwardingTables {
    private final Map<String, List<Column>> columns;

    Changed(Map<String, List<Column>> columns, Tables tables) {
      super(tables);
      this.columns = columns;
    }

    Map<String, List<Column>> columns() {
      return columns;
    }

    @Override
    public Optional<Plan.Source> find(String wanted, OptionalLong version) {
      String name = wanted.toLowerCase(Locale.ROOT);
      List<Column> others = version.isEmpty() ? columns.get(name) : null;
      return others == null
          ? super.find(wanted, version)
          : Optional.of(new Plan.Source(name, version, others));
    }
  }

  private Readers() {}

  /** Refuses to give a table columns that a view or history downstream could not do with. */
  public static void requireFit(String name, List<Column> columns, Graph graph) {
    if (!graph.catalog().has(name)) {
      return;
    }
    requireFit(
        name, new Changed(new HashMap<>(Map.of(name, columns)), graph.pins()), List.of(), graph);
  }

  /** The same for a plain view, which has its new definition among these tables. */
  public static void requireFit(String view, Tables redefined, Graph graph) {
    List<String> readers =
        graph.catalog().isDeploying() ? List.of() : graph.readersOfPlainView(view);
    requireFit(view, new Changed(new HashMap<>(), redefined), readers, graph);
    for (String reader : readers) {
      if (graph.isView(reader)) {
        graph.requireAcyclic(
            reader, StoredView.of(reader, graph.pins().get(reader)).compile(redefined).sources());
      }
    }
  }

  private static void requireFit(String name, Changed changed, List<String> direct, Graph graph) {
    for (String reader :
        graph.catalog().isDeploying()
            ? List.<String>of()
            : graph.inOrder(graph.catalog().names())) {
      if (reader.equals(name)
          || (!direct.contains(reader)
              && Collections.disjoint(graph.sources(reader), changed.columns().keySet()))) {
        continue;
      }
      try {
        List<Column> next = graph.maintained(reader).columnsOver(changed);
        if (!next.equals(graph.pins().get(reader).columns())) {
          changed.columns().put(reader, next);
        }
      } catch (VarveException e) {
        if (fitsNow(reader, graph)) {
          throw VarveException.usage(
              "changing %s so would break %s, which reads it%s: %s"
                  .formatted(
                      name,
                      reader,
                      graph.sources(reader).contains(name) || direct.contains(reader)
                          ? ""
                          : " through "
                              + Words.some(
                                  graph.sources(reader).stream()
                                      .filter(changed.columns()::containsKey)
                                      .toList()),
                      e.problems().get(0).fact()),
              "keep what it uses, or first give "
                  + reader
                  + " a definition that does without, with CREATE OR REPLACE");
        }
      }
    }
  }

  /** A reader that is broken already must not keep its sources from being mended step by step. */
  private static boolean fitsNow(String reader, Graph graph) {
    try {
      return !graph.maintained(reader).columnsOver(new Changed(Map.of(), graph.pins())).isEmpty();
    } catch (VarveException broken) {
      return false;
    }
  }

  /**
   * The columns that a table would have if its sources were these tables. It throws if they do not
   * fit.
   */
  public static List<Column> columnsOver(String name, Tables tables, Graph graph) {
    return graph.entry(name) instanceof Maintained table
        ? table.columnsOver(tables)
        : graph.pins().get(name).columns();
  }
}
