package io.varve.history;

import io.varve.Option;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.files.ColumnNames;
import io.varve.files.GivenOptions;
import io.varve.history.Definition.Compare;
import io.varve.history.Loading.Precedence;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a definition that one run gave, with columns as the user spelled them. */
public record Amendment(
    List<String> key,
    @Nullable String asOfColumn,
    @Nullable Precedence precedence,
    @Nullable Compare compare,
    Map<String, Type> types,
    Map<String, String> renames,
    List<String> ignored,
    Map<Option, String> options) {

  static final Amendment NONE =
      new Amendment(List.of(), null, null, null, Map.of(), Map.of(), List.of(), Map.of());

  /** The definition with these parts in place of its own. */
  Definition applyTo(Definition old, List<Path> paths, String name) {
    Loading before = old.loading();
    Map<String, String> allRenames = new TreeMap<>(before.renames());
    renames.forEach((from, to) -> allRenames.put(normal(from), normal(to)));
    UnaryOperator<String> column = given -> allRenames.getOrDefault(normal(given), normal(given));

    List<String> newKey = key.stream().map(column).distinct().toList();
    if (!old.key().isEmpty()
        && !newKey.isEmpty()
        && !Set.copyOf(newKey).equals(Set.copyOf(old.key()))) {
      throw VarveException.usage(
          "the key of "
              + name
              + " is "
              + String.join(",", old.key())
              + ", not "
              + String.join(",", newKey),
          "leave out --key, or track the files under another name");
    }
    Map<String, Type> allTypes = new TreeMap<>(old.types());
    types.forEach((given, type) -> allTypes.put(column.apply(given), type));
    Map<String, String> allOptions = new TreeMap<>(before.options());
    options.forEach((option, value) -> allOptions.put(option.key(), value));
    allOptions.remove(Option.DELETION_VECTORS.key());

    Loading loading =
        new Loading(
            asOfColumn == null ? before.asOfColumn() : column.apply(asOfColumn),
            precedence == null ? before.precedence() : precedence.renamed(column),
            allRenames,
            Stream.concat(before.ignored().stream(), ignored.stream().map(Amendment::normal))
                .distinct()
                .toList(),
            allOptions);
    loading.given().check();
    return new Definition(
        Stream.concat(old.paths().stream(), paths.stream().map(Path::toString)).distinct().toList(),
        old.key().isEmpty() ? newKey : old.key(),
        compare == null
            ? old.compare()
            : new Compare(compare.except(), compare.columns().stream().map(column).toList()),
        allTypes,
        loading);
  }

  /** Options that are the Delta table's to remember, since other tools may change them. */
  Map<String, String> tableProperties() {
    String value = options.get(Option.DELETION_VECTORS);
    return value == null
        ? Map.of()
        : Map.of(
            "delta.enableDeletionVectors", GivenOptions.choice(Option.DELETION_VECTORS, value));
  }

  private static String normal(String given) {
    String name = ColumnNames.of(given);
    if (name.isEmpty()) {
      throw VarveException.usage(
          "'" + given + "' cannot be a column's name", "give a name with a letter or a digit");
    }
    return name;
  }
}
