package io.varve.history;

import static java.util.stream.Collectors.toSet;

import io.varve.Location;
import io.varve.Option;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.catalog.PinnedVersions;
import io.varve.files.InputFile;
import io.varve.files.database.Vendor;
import io.varve.files.options.Exclusions;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.OptionSyntax;
import io.varve.history.definition.Definition;
import io.varve.history.definition.LoadSettings;
import io.varve.history.definition.SourceDefinition;
import io.varve.history.state.StoredHistory;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.sql.QueryCompiler;
import io.varve.sql.lex.Lexer;
import io.varve.sql.syntax.HistoryClauses;
import io.varve.sql.syntax.HistoryClauses.Adopt;
import io.varve.sql.syntax.HistoryClauses.Compare;
import io.varve.sql.syntax.HistoryClauses.Counter;
import io.varve.sql.syntax.HistoryClauses.Kind;
import io.varve.sql.syntax.HistoryClauses.Precedence;
import io.varve.storage.Database;
import io.varve.table.format.TableProperties;
import io.varve.text.Words;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The change that one command makes to a definition, with column names as the user wrote them.
 *
 * @param forgotten the paths to stop following
 * @param whole whether they take the place of the old definition, rather than add to it
 * @param dropped the data columns to take out of the history, with their past
 */
public record DefinitionChange(
    HistoryClauses clauses,
    Map<String, Type> types,
    Map<String, String> renames,
    List<String> ignored,
    Map<Option, String> options,
    List<Location> forgotten,
    OptionSyntax syntax,
    boolean whole,
    List<String> dropped) {

  static final DefinitionChange NONE =
      new DefinitionChange(
          HistoryClauses.NONE,
          Map.of(),
          Map.of(),
          List.of(),
          Map.of(),
          List.of(),
          OptionSyntax.COMMAND_LINE,
          false,
          List.of());

  /** The definition that a history has after this. */
  public Definition applyTo(
      Optional<StoredHistory> history, List<Location> paths, PinnedVersions pins) {
    Optional<Definition> stored = history.map(StoredHistory::definition);
    Definition old =
        stored.filter(unused -> !whole).map(this::withoutDropped).orElseGet(() -> blank(stored));
    LoadSettings before = old.loading();
    String table = clauses.table() == null ? old.table() : Catalog.canonical(clauses.table());
    Kind stated =
        Objects.requireNonNullElse(clauses.kind(), old.ofCommits() ? Kind.COMMITS : old.kind());
    boolean ofCommits =
        stated == Kind.COMMITS
            && table != null
            && (clauses.asOf() != null || before.asOfColumn() != null);
    Kind kind = ofCommits ? Kind.EVENTS : stated;
    Database database =
        clauses.database() == null ? old.database() : Vendor.anchored(clauses.database());
    LoadSettings known = stored.map(Definition::loading).orElse(before);
    ColumnNaming naming =
        ColumnNaming.of(
            SourceDefinition.of(stated, table, database, List.of()), history, known, pins);
    Map<String, String> allRenames = new TreeMap<>(before.renames());
    renames.forEach(
        (from, to) -> allRenames.put(naming.renamed(from, naming.normal(to)), naming.normal(to)));
    UnaryOperator<String> column = given -> naming.column(given, allRenames);
    Map<String, Type> allTypes = new TreeMap<>(old.types());
    types.forEach((given, type) -> allTypes.put(column.apply(given), type));
    Adopt adopt = clauses.adopt() == null ? old.adopt() : clauses.adopt();
    Counter version = clauses.version();
    Compare compare = clauses.compare();
    LoadSettings loading =
        new LoadSettings(
            clauses.asOf() == null ? before.asOfColumn() : column.apply(clauses.asOf()),
            version == null
                ? before.version()
                : new Counter(column.apply(version.column()), version.through()),
            precedence(column).orElse(before.precedence()),
            clauses.deleteWhen() == null ? before.deleteWhen() : clauses.deleteWhen(),
            allRenames,
            Stream.concat(before.ignored().stream(), ignored.stream().map(naming::ignored))
                .distinct()
                .toList(),
            allOptions(before, adopt),
            before.syntax());
    loading.given().check();
    Definition next =
        new Definition(
            kind,
            table,
            followed(old.paths(), paths),
            version == null || version.through() == null
                ? old.controls()
                : tablesOf(version.through(), pins),
            columns(clauses.key(), column, old.key(), stored.map(Definition::key)),
            columns(clauses.per(), column, old.per(), stored.map(Definition::per)),
            compare == null
                ? old.compare()
                : new Compare(compare.except(), compare.columns().stream().map(column).toList()),
            allTypes,
            loading,
            adopt,
            database,
            ofCommits);
    return naming.settled(loading.given().isDebezium() ? DebeziumClauses.completed(next) : next);
  }

  /** A dropped column is ignored from now on, under each name that it came by. */
  private Definition withoutDropped(Definition old) {
    if (dropped.isEmpty()) {
      return old;
    }
    LoadSettings loading = old.loading();
    List<String> compared =
        old.compare().columns().stream().filter(name -> !dropped.contains(name)).toList();
    if (!Collections.disjoint(dropped, old.key())
        || !Collections.disjoint(dropped, old.per())
        || (compared.isEmpty() && !old.compare().except())) {
      throw VarveException.usage(
          String.join(", ", dropped)
              + " cannot be dropped: it is in the key or PER, or is the only column that is compared",
          "make another history beside this one");
    }
    Map<String, Type> kept = new TreeMap<>(old.types());
    kept.keySet().removeIf(name -> dropped.contains(name) && !loading.deleteWhenNames(name));
    Set<String> unread = new LinkedHashSet<>(Positions.concat(loading.ignored(), dropped));
    Map<String, String> renamed = new TreeMap<>(loading.renames());
    renamed
        .entrySet()
        .removeIf(
            each -> dropped.contains(each.getValue()) && !loading.deleteWhenNames(each.getValue()));
    loading.renames().keySet().stream()
        .filter(header -> !renamed.containsKey(header))
        .forEach(unread::add);
    return new Definition(
        old.kind(),
        old.table(),
        old.paths(),
        old.controls(),
        old.key(),
        old.per(),
        new Compare(old.compare().except(), compared),
        kept,
        new LoadSettings(
            loading.asOfColumn(),
            loading.version(),
            loading.precedence(),
            loading.deleteWhen(),
            renamed,
            List.copyOf(unread),
            loading.options(),
            loading.syntax()),
        old.adopt(),
        old.database(),
        old.ofCommits());
  }

  private List<String> followed(List<String> old, List<Location> added) {
    Set<String> all = new LinkedHashSet<>(old);
    for (Location path : forgotten) {
      // A command that both forgets a path and names another may be run again.
      if (!all.remove(path.toString())
          && !added.stream().map(Location::toString).collect(toSet()).containsAll(all)) {
        throw VarveException.usage(
            path + " is not followed, so it cannot be forgotten", "name one of " + Words.some(old));
      }
    }
    added.forEach(path -> all.add(path.toString()));
    return List.copyOf(all);
  }

  private Definition blank(Optional<Definition> stored) {
    OptionSyntax first = stored.map(old -> old.loading().syntax()).orElse(syntax);
    return new Definition(
        Kind.SNAPSHOTS,
        null,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        Compare.ALL,
        Map.of(),
        new LoadSettings(null, null, null, null, Map.of(), List.of(), Map.of(), first),
        stored.map(Definition::adopt).orElse(null),
        null,
        false);
  }

  /** The same columns in another order are no change. */
  private static List<String> columns(
      List<String> given,
      UnaryOperator<String> column,
      List<String> old,
      Optional<List<String>> stored) {
    List<String> names = given.isEmpty() ? old : given.stream().map(column).distinct().toList();
    return stored.filter(known -> Set.copyOf(known).equals(Set.copyOf(names))).orElse(names);
  }

  private Optional<Precedence> precedence(UnaryOperator<String> column) {
    Precedence named = null;
    for (Precedence step :
        Optional.ofNullable(clauses.precedence()).map(Precedence::steps).orElse(List.of())) {
      String name =
          step.column().equalsIgnoreCase(InputFile.LINE)
              ? InputFile.LINE
              : column.apply(step.column());
      named = Precedence.after(named, name, step.ascending());
    }
    return Optional.ofNullable(named);
  }

  private Map<String, String> allOptions(LoadSettings before, @Nullable Adopt adopt) {
    Map<String, String> all = new TreeMap<>(before.options());
    options.forEach(
        (option, value) ->
            all.merge(
                option.key(),
                value,
                (old, given) ->
                    option == Option.NULL_TEXT
                        ? given
                        : GivenOptions.combined(option, old, given)));
    Stream.of(Option.values())
        .filter(Option::isRepeatable)
        .forEach(
            option ->
                all.computeIfPresent(option.key(), (key, values) -> Exclusions.tidied(values)));
    all.remove(Option.DELETION_VECTORS.key());
    all.values().removeIf(String::isEmpty);
    if (adopt != null && adopt.id() != null) {
      // Adopted ids cannot be made again, so they always have a column.
      all.putIfAbsent(Option.SURROGATE_KEY.key(), adopt.id());
    }
    return all;
  }

  private static List<String> tablesOf(String query, PinnedVersions pins) {
    return Plans.sources(QueryCompiler.compile(Lexer.tokens(query), pins)).stream()
        .map(Plan.Source::name)
        .distinct()
        .toList();
  }

  /** Options that are stored as Delta table properties, since other tools may change them. */
  Map<String, String> tableProperties() {
    String value = options.get(Option.DELETION_VECTORS);
    return value == null
        ? Map.of()
        : Map.of(
            TableProperties.DELETION_VECTORS, GivenOptions.choice(Option.DELETION_VECTORS, value));
  }

  /** Whether this gives a history's Delta table a property that it does not have yet. */
  public boolean changesPropertiesOf(StoredHistory history) {
    return !history.table().properties().entrySet().containsAll(tableProperties().entrySet());
  }
}
