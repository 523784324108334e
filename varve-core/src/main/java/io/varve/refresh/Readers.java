package io.varve.refresh;

import io.varve.Column;
import io.varve.VarveException;
import io.varve.history.StoredHistory;
import io.varve.plan.Plan;
import io.varve.sql.Tables;
import io.varve.table.TableVersion;
import io.varve.view.StoredView;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Guards the views and histories that read a table. */
public final class Readers {
  private Readers() {}

  /** Refuses to give a table columns that a view or history which reads it could not do with. */
  public static void requireFit(String name, List<Column> columns, Graph graph) {
    Tables replaced =
        new Tables() {
          @Override
          public Optional<Plan.Source> find(String wanted, OptionalLong version) {
            return wanted.equalsIgnoreCase(name) && version.isEmpty()
                ? Optional.of(new Plan.Source(name, version, columns))
                : graph.pins().find(wanted, version);
          }

          @Override
          public List<String> names() {
            return graph.pins().names();
          }
        };
    for (String reader : graph.catalog().has(name) ? graph.readers(name) : List.<String>of()) {
      try {
        TableVersion table = graph.pins().get(reader);
        if (graph.isView(reader)) {
          StoredView.of(reader, table).compile(replaced);
        } else if (name.equals(StoredHistory.of(reader, table).definition().table())) {
          StoredHistory.of(reader, table).requireFits(columns);
        }
      } catch (VarveException e) {
        throw VarveException.usage(
            "replacing "
                + name
                + " so would break "
                + reader
                + ", which reads it: "
                + e.problems().get(0).fact(),
            "keep what it uses, or first give "
                + reader
                + " a definition that does without, with CREATE OR REPLACE");
      }
    }
  }
}
