package io.varve.statement;

import static java.util.stream.Collectors.joining;

import io.varve.Rows;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.catalog.PlainViews;
import io.varve.plan.Plan;
import io.varve.refresh.Graph;
import io.varve.refresh.Readers;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.resolve.ForwardingTables;
import io.varve.sql.resolve.Tables;
import io.varve.sql.syntax.PlainView;
import io.varve.sql.syntax.Statement;
import io.varve.table.log.Lease;
import io.varve.text.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, lists and drops plain views, whether stored or temporary. */
record PlainViewStatements(Catalog catalog, SessionNames session) {
  void create(Statement.CreatePlainView create) {
    String name = Catalog.canonical(create.name());
    PinnedVersions pins = new PinnedVersions(catalog);
    if (create.temporary()) {
      if (name.contains(".")) {
        throw VarveException.usage(
            "a temporary view is in no schema", "name it " + name.substring(name.indexOf('.') + 1));
      }
      if (mayCreate(create, session.temporaryViews().containsKey(name))) {
        session
            .temporaryViews()
            .put(name, defined(name, create, session.ofStatement(pins), session.ofStatement(pins)));
      }
      return;
    }
    PlainViews stored = new PlainViews(catalog);
    try (Lease lease = catalog.placeOfAny(name).lease()) {
      if (catalog.has(name)) {
        throw VarveException.usage(
            name + " is a " + catalog.role(name) + ", not a plain view",
            "choose another name, or drop that first");
      }
      if (mayCreate(create, stored.find(name).isPresent())) {
        PlainView view = defined(name, create, session.ofDefinition(pins), pins);
        Readers.requireFit(name, with(name, view, pins), new Graph(pins));
        stored.put(name, view);
      }
    }
  }

  private static boolean mayCreate(Statement.CreatePlainView create, boolean exists) {
    if (exists && create.ifExists() == Statement.IfExists.FAIL) {
      throw VarveException.usage(
          create.name() + " exists already", "use CREATE OR REPLACE, or add IF NOT EXISTS");
    }
    return !exists || create.ifExists() == Statement.IfExists.REPLACE;
  }

  /**
   * Its query is checked against some tables, and then the view against those that it will be read
   * with.
   */
  static PlainView defined(
      String name, Statement.CreatePlainView create, Tables now, Tables later) {
    List<String> selected = QueryCompiler.compile(create.query(), now).scope().names();
    List<String> columns =
        create.columns().isEmpty()
            ? selected
            : create.columns().stream().map(Token::value).toList();
    if (columns.size() != selected.size()) {
      throw VarveException.usage(
          "%s lists %s, and its query has %s"
              .formatted(name, Words.count(columns.size(), "column"), selected.size()),
          "list each of them, or none");
    } else if (columns.stream().map(column -> column.toLowerCase(Locale.ROOT)).distinct().count()
        < columns.size()) {
      throw VarveException.usage(
          name + " would have two columns of one name", "rename one of them");
    }
    PlainView view = new PlainView(create.text(), selected, columns, create.comment().orElse(null));
    Plan unusedUnlessItIsACycle = rowsOf(name, with(name, view, later));
    return view;
  }

  static Plan rowsOf(String name, Tables tables) {
    return QueryCompiler.compile(
        Lexer.tokens(
            "TABLE " + Stream.of(name.split("\\.", -1)).map(Lexer::quoted).collect(joining("."))),
        tables);
  }

  private static Tables with(String name, PlainView view, Tables tables) {
    return new ForwardingTables(tables) {
      @Override
      public Optional<Plan.Source> find(String wanted, OptionalLong version) {
        return name.equalsIgnoreCase(wanted) ? Optional.empty() : super.find(wanted, version);
      }

      @Override
      public Optional<View> view(String wanted) {
        return name.equalsIgnoreCase(wanted)
            ? Optional.of(new View(view, this))
            : super.view(wanted);
      }
    };
  }

  Optional<PlainView> find(String name) {
    return Optional.ofNullable(session.temporaryViews().get(name))
        .or(() -> new PlainViews(catalog).find(name));
  }

  void drop(String written, boolean ifExists) {
    String name = Catalog.canonical(written);
    PlainViews stored = new PlainViews(catalog);
    if (session.temporaryViews().remove(name) != null
        || (ifExists && !catalog.has(name) && stored.find(name).isEmpty())) {
      return;
    }
    try (Lease lease = catalog.table(name).lease()) {
      require(name);
      Definitions.requireUnread(
          name, new Graph(new PinnedVersions(catalog)).readersOfPlainView(name));
      stored.remove(name);
    }
  }

  /** A stored plain view that must exist. */
  PlainView require(String name) {
    return new PlainViews(catalog)
        .find(name)
        .orElseThrow(
            () ->
                catalog.has(name)
                    ? VarveException.usage(
                        name + " is a " + catalog.role(name) + ", not a plain view",
                        "use the statement for a TABLE, a HISTORY or a MATERIALIZED VIEW")
                    : VarveException.usage("there is no view " + name, "SHOW VIEWS lists them"));
  }

  void comment(String name, String text) {
    try (Lease lease = catalog.table(name).lease()) {
      PlainView view = require(name);
      new PlainViews(catalog)
          .put(
              name,
              new PlainView(
                  view.query(), view.selected(), view.columns(), text.isEmpty() ? null : text));
    }
  }

  Rows list(Optional<String> schema) {
    Stream<List<@Nullable Object>> temporary =
        session.temporaryViews().entrySet().stream()
            .map(each -> Arrays.asList(each.getKey(), "true", each.getValue().comment()));
    Stream<List<@Nullable Object>> stored =
        new Listings(catalog)
            .within(schema, new PlainViews(catalog).names())
            .map(name -> Arrays.asList(name, "false", require(name).comment()));
    return Listings.listing(
        List.of("name", "temporary", "comment"), Stream.concat(stored, temporary));
  }
}
