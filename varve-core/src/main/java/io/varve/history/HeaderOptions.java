package io.varve.history;

import io.varve.VarveException;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.HeaderMatch;
import io.varve.history.definition.Definition;
import io.varve.history.definition.LoadSettings;
import io.varve.history.state.StoredHistory;
import io.varve.sql.syntax.HistoryClauses.Compare;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How the definition of a history of files stores {@code rename} and {@code ignore}: with each
 * header as the user wrote it, since two headers may make one name.
 */
record HeaderOptions(Optional<StoredHistory> history, LoadSettings stored) implements ColumnNaming {
  @Override
  public String normal(String given) {
    return requireName(ColumnNames.of(given), given);
  }

  @Override
  public String column(String given, Map<String, String> renames) {
    return requireName(HeaderMatch.column(given, renames), given);
  }

  private static String requireName(String name, String given) {
    if (name.isEmpty()) {
      throw VarveException.usage(
          "'" + given + "' cannot be a column's name", "give a name with a letter or a digit");
    }
    return name;
  }

  /** An option that is stored under the header's name already is no change. */
  @Override
  public String renamed(String header, String column) {
    return spelling(
        header,
        column.equals(stored.renames().get(ColumnNames.of(header))),
        stored.renames().keySet());
  }

  @Override
  public String ignored(String header) {
    return spelling(header, stored.ignored().contains(ColumnNames.of(header)), stored.ignored());
  }

  private static String spelling(String header, boolean storedByName, Collection<String> stored) {
    String written = header.strip();
    if (written.isEmpty()) {
      throw VarveException.usage(
          "'" + header + "' cannot be a column's name",
          "give a header, or its position as column_1");
    }
    // The options' own syntax has commas and equals signs.
    boolean byName = (storedByName && !stored.contains(written)) || written.matches("(?s).*[,=].*");
    return byName ? ColumnNames.of(written) : written;
  }

  /**
   * A control column is ignored under its own name. A folder column that the history already has
   * keeps its past, so ignoring it only stops it from making versions.
   */
  @Override
  public Definition settled(Definition given) {
    LoadSettings loading = given.loading();
    Set<String> ignored = new LinkedHashSet<>();
    Compare compare = given.compare();
    for (String header : loading.ignored()) {
      String name = HeaderMatch.column(header, loading.renames());
      if (history.filter(found -> hasFromFolders(found, name)).isPresent()
          && !given.required().contains(name)) {
        compare = compare.without(name);
      } else {
        boolean steers =
            loading.deleteWhenNames(header)
                || (loading.controls().contains(name) && HeaderMatch.areAlike(header, name));
        ignored.add(steers ? name : header);
      }
    }
    return new Definition(
        given.kind(),
        given.table(),
        given.paths(),
        given.controls(),
        given.key(),
        given.per(),
        compare,
        given.types(),
        new LoadSettings(
            loading.asOfColumn(),
            loading.version(),
            loading.precedence(),
            loading.deleteWhen(),
            loading.renames(),
            List.copyOf(ignored),
            loading.options(),
            loading.syntax()),
        given.adopt(),
        given.database(),
        given.ofCommits());
  }

  private static boolean hasFromFolders(StoredHistory history, String name) {
    Map<String, String> renames = history.definition().loading().renames();
    return history.schema().dataNames().contains(name)
        && history
            .ledger()
            .files()
            .flatMap(file -> file.folderColumns().keySet().stream())
            .distinct()
            .anyMatch(key -> HeaderMatch.column(key, renames).equals(name));
  }
}
