package io.varve.history;

import io.varve.Column;
import io.varve.Listener;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.files.Header;
import io.varve.files.InputFile;
import io.varve.plan.Types;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Works out a history's columns from those it has, its definition and the files that arrive. */
final class Shapes {
  private final Definition definition;
  private final Problems problems;
  private final Listener listener;
  private final Map<String, Type> types = new LinkedHashMap<>();
  private final Set<String> keptAsText = new HashSet<>();

  private Shapes(Definition definition, Problems problems, Listener listener) {
    this.definition = definition;
    this.problems = problems;
    this.listener = listener;
  }

  /**
   * A column has the type that the user gave it. Failing that, the first file to have it decides,
   * and later files may widen it without loss; their other values must convert exactly.
   *
   * @param files in order of time
   */
  static List<Column> dataColumns(
      List<Column> known,
      Definition definition,
      List<InputFile> files,
      Problems problems,
      Listener listener) {
    Shapes shapes = new Shapes(definition, problems, listener);
    known.forEach(shapes::keep);
    files.forEach(file -> file.headers().forEach(header -> shapes.meet(header, file)));
    shapes.checkNames();
    return shapes.types.entrySet().stream()
        .map(
            column ->
                new Column(
                    column.getKey(),
                    definition.types().getOrDefault(column.getKey(), column.getValue())))
        .toList();
  }

  private void keep(Column column) {
    Loading loading = definition.loading();
    if (loading.ignored().contains(column.name()) || loading.controls().contains(column.name())) {
      throw VarveException.usage(
          "the history has the column "
              + column.name()
              + ", and leaving it out would lose its past",
          "use --compare-except "
              + column.name()
              + " to stop it making versions, or --missing-columns null if the files lost it");
    }
    types.put(column.name(), column.type());
  }

  private void meet(Header header, InputFile file) {
    String name = header.name();
    if (definition.loading().controls().contains(name)) {
      return;
    }
    Type offered = header.type().orElse(Type.STRING);
    Type known = types.get(name);
    if (known == null && Shape.OWN_COLUMNS.contains(name)) {
      problems.usage(
          file.path() + " has a column " + name + ", which is one of a history's own",
          "--rename " + name + "=source_" + name + ", or --ignore " + name);
    }
    types.put(name, known == null ? offered : Types.widest(known, offered).orElse(known));
    if (Type.STRING.equals(known)
        && !offered.equals(Type.STRING)
        && !definition.types().containsKey(name)
        && keptAsText.add(name)) {
      listener.warning(
          "%s is text in earlier snapshots and %s in %s, so it is compared as text; --type '%s=%s' compares it by value"
              .formatted(name, offered, file.path(), name, offered));
    }
  }

  private void checkNames() {
    List<String> controls = definition.loading().controls();
    for (String name : definition.key()) {
      if (controls.contains(name)) {
        problems.usage(
            name + " cannot both be in the key and give the time or the precedence",
            "leave it out of --key");
      }
    }
    if (problems.isEmpty()) {
      String flag = definition.compare().except() ? "--compare-except" : "--compare";
      definition.compare().columns().forEach(name -> checkKnown(flag, name));
      definition.types().keySet().forEach(name -> checkKnown("--type", name));
    }
  }

  private void checkKnown(String flag, String name) {
    if (!types.containsKey(name) && !definition.loading().controls().contains(name)) {
      problems.usage(
          flag + " names " + name + ", and there is no such column",
          "choose from " + String.join(", ", types.keySet()));
    }
  }
}
