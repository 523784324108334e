package io.varve.history;

import io.varve.Column;
import io.varve.catalog.PinnedVersions;
import io.varve.history.definition.Definition;
import io.varve.history.definition.LoadSettings;
import io.varve.history.definition.SourceDefinition;
import io.varve.history.state.StoredHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How the names that a user gives become the names in a definition. That depends on the source. */
sealed interface ColumnNaming permits HeaderOptions, ColumnNaming.OfTable {
  /**
   * Chooses the naming for a source.
   *
   * @param stored the options that the history has so far
   */
  static ColumnNaming of(
      SourceDefinition source,
      Optional<StoredHistory> history,
      LoadSettings stored,
      PinnedVersions pins) {
    return source.accept(
        new SourceDefinition.Visitor<ColumnNaming>() {
          @Override
          public ColumnNaming files(SourceDefinition.Files files) {
            return new HeaderOptions(history, stored);
          }

          @Override
          public ColumnNaming database(SourceDefinition.Jdbc database) {
            return new HeaderOptions(history, stored);
          }

          @Override
          public ColumnNaming table(SourceDefinition.Table table) {
            return OfTable.of(history, pins.get(table.name()).columns());
          }

          @Override
          public ColumnNaming commits(SourceDefinition.Commits commits) {
            return OfTable.of(history, pins.get(commits.name()).columns());
          }
        });
  }

  /** The name as a column of the history would have it. */
  String normal(String given);

  /** The column of the history that a name refers to, once the renames are applied. */
  String column(String given, Map<String, String> renames);

  /** How the option {@code rename} stores the source's name for a column. */
  String renamed(String given, String column);

  /** How the option {@code ignore} stores a name. */
  String ignored(String given);

  /** The definition in the form in which it is stored. */
  Definition settled(Definition given);

  /** A column keeps the letter case that it has in the history, or else in the source. */
  record OfTable(List<String> names) implements ColumnNaming {
    static OfTable of(Optional<StoredHistory> history, List<Column> source) {
      List<String> names = new ArrayList<>();
      history.ifPresent(
          found -> {
            names.addAll(found.schema().dataNames());
            names.addAll(found.definition().required());
          });
      source.forEach(column -> names.add(column.name()));
      return new OfTable(names);
    }

    @Override
    public String normal(String given) {
      return names.stream().filter(given::equalsIgnoreCase).findFirst().orElse(given);
    }

    @Override
    public String column(String given, Map<String, String> renames) {
      return renames.getOrDefault(normal(given), normal(given));
    }

    @Override
    public String renamed(String given, String column) {
      return normal(given);
    }

    @Override
    public String ignored(String given) {
      return normal(given);
    }

    @Override
    public Definition settled(Definition given) {
      return given;
    }
  }
}
