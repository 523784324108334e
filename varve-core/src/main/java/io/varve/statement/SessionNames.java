package io.varve.statement;

import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.engine.run.LazyEngine;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.sql.resolve.ForwardingTables;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.PlainView;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * What names mean to one open lake, beyond what is stored in it: its own name, and its temporary
 * views.
 */
final class SessionNames {
  private final Catalog catalog;
  private final LazyEngine engine;
  private final String lake;
  private final Map<String, PlainView> temporary =
      new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);

  SessionNames(Catalog catalog, LazyEngine engine, String lake) {
    this.catalog = catalog;
    this.engine = engine;
    this.lake = lake;
  }

  Map<String, PlainView> temporaryViews() {
    return temporary;
  }

  /**
   * The lake's name for a table. Any parts before the schema must be the lake's own name; a
   * workspace may be left out on either side.
   */
  String local(String written) {
    List<String> parts = List.of(written.split("\\.", -1));
    if (parts.size() > 2) {
      String given = String.join(".", parts.subList(0, parts.size() - 2));
      if (!endsWith(given, lake) && !endsWith(lake, given)) {
        throw VarveException.usage(
            "%s lies in %s, and this lake is called %s".formatted(written, given, lake),
            "leave out that part, or give the lake that name with --catalog " + given);
      }
    }
    return catalog.local(written);
  }

  private static boolean endsWith(String whole, String last) {
    return ("." + whole.toLowerCase(Locale.ROOT)).endsWith("." + last.toLowerCase(Locale.ROOT));
  }

  /** What a statement reads. A temporary view hides a table of its name. */
  Tables ofStatement(PinnedVersions pins) {
    return new ForwardingTables(pins) {
      @Override
      public String resolve(String written) {
        return local(written);
      }

      @Override
      public Optional<Plan.Source> find(String name, OptionalLong version) {
        return temporary.containsKey(name) ? Optional.empty() : pins.find(name, version);
      }

      @Override
      public Optional<View> view(String name) {
        return Optional.ofNullable(temporary.get(name))
            .map(found -> new View(found, this))
            .or(() -> pins.view(name));
      }

      @Override
      public long versionAt(String name, Expr time) {
        return pins.versionAt(
            name,
            time instanceof Expr.Literal || !Exprs.refs(time).isEmpty()
                ? time
                : new Expr.Literal(
                    engine
                        .query(Positions.ONE_ROW.project(List.of(time.as("time"))))
                        .toList()
                        .get(0)
                        .get(0),
                    time.type()));
      }
    };
  }

  /** What a query reads that is about to be stored, and so outlives the temporary views. */
  Tables ofDefinition(PinnedVersions pins) {
    return new ForwardingTables(pins) {
      @Override
      public String resolve(String written) {
        if (temporary.containsKey(written)) {
          throw VarveException.usage(
              written + " is a temporary view, which a stored query cannot read",
              "create it without TEMPORARY");
        }
        return local(written);
      }

      @Override
      public Optional<View> view(String name) {
        return pins.view(name);
      }
    };
  }
}
