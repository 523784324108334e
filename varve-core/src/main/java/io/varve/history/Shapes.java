package io.varve.history;

import io.varve.Column;
import io.varve.Option;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.files.ColumnNames;
import io.varve.files.Header;
import io.varve.files.Spelling;
import io.varve.plan.NestedTypes;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Works out a history's columns from those it has, its definition and what arrives. */
final class Shapes {
  private final Work work;
  private final Definition definition;
  private final Spelling spelling;

  private final Output output;
  private final List<String> controls;
  private final Map<String, Type> types = new LinkedHashMap<>();
  private final Set<String> keptAsText = new HashSet<>();

  private Shapes(Work work) {
    this.work = work;
    definition = work.definition();
    spelling = definition.loading().spelling();

    controls = definition.loading().controls();
    output = Output.of(definition.loading());
  }

  /**
   * A column has the type that the user gave it. Failing that, the first source to have it decides,
   * and later ones may widen it without loss; their other values must convert exactly.
   *
   * @param earlier reported with a wrong command, which ends the run here
   */
  static Shape of(
      Work work, Optional<Shape> known, List<Offer> offers, Type timeType, Problems earlier) {
    Shapes shapes = new Shapes(work);
    known.ifPresent(shape -> shape.data().forEach(column -> shapes.keep(column, offers)));
    offers.forEach(offer -> offer.headers().forEach(header -> shapes.meet(header, offer)));
    Problems found = earlier.and(shapes.checkNames());
    // A file that could not be read may have the column that seems unknown.
    (found.isEmpty() ? shapes.checkKnown() : found).throwIfUsage();
    List<Column> data =
        shapes.types.entrySet().stream()
            .map(
                each ->
                    new Column(
                        each.getKey(),
                        work.definition().types().getOrDefault(each.getKey(), each.getValue())))
            .toList();
    boolean days =
        timeType.equals(Type.DATE)
            && known.stream().allMatch(shape -> shape.timeType().equals(Type.DATE));
    Type time = days ? Type.DATE : Type.TIMESTAMP;
    Shape shape =
        Shape.of(
            data,
            work.definition(),
            time,
            PrecedenceOrder.type(
                work.definition(),
                work.definition().loading(),
                known
                    .filter(unused -> work.definition().keepsPrecedence() || offers.isEmpty())
                    .map(Shape::precedence),
                offers,
                time));
    earlier.and(shapes.checkTypes(shape, known)).throwIfUsage();
    return shape;
  }

  private void keep(Column column, List<Offer> offers) {
    Loading loading = definition.loading();
    List<String> ignoredBefore =
        work.before().map(history -> history.definition().loading().ignored()).orElse(List.of());
    // Of two headers that make this name, the other one may be ignored.
    boolean lost =
        loading.ignored().stream()
                .filter(name -> !ignoredBefore.contains(name))
                .anyMatch(
                    name ->
                        name.equals(column.name()) || ColumnNames.of(name).equals(column.name()))
            && offers.stream().noneMatch(offer -> offer.names().contains(column.name()));
    if (lost || loading.controls().contains(column.name())) {
      throw VarveException.usage(
          "the history has the column "
              + column.name()
              + ", and leaving it out would lose its past",
          "use "
              + (spelling == Spelling.COMMAND_LINE
                  ? "--compare-except " + column.name()
                  : "COMPARE * EXCEPT (" + column.name() + ")")
              + " to stop it making versions, or "
              + spelling.of(Option.MISSING_COLUMNS, "null")
              + " if the source lost it");
    }
    types.put(column.name(), column.type());
  }

  private void meet(Header header, Offer offer) {
    String name = header.name();
    if (controls.contains(name)) {
      return;
    }
    Type offered = header.type().orElse(Type.STRING);
    Type known = types.get(name);
    types.put(name, known == null ? offered : NestedTypes.merged(known, offered));
    if (Type.STRING.equals(known)
        && !offered.equals(Type.STRING)
        && !definition.types().containsKey(name)
        && keptAsText.add(name)) {
      work.listener()
          .warning(
              "%s is text in earlier snapshots and %s in %s, so it is compared as text; %s compares it by value"
                  .formatted(
                      name, offered, offer.source(), TypeHints.option(name, offered, spelling)));
    }
  }

  private Problems checkNames() {
    List<Problems> found = new ArrayList<>();

    for (String name :
        Stream.concat(definition.key().stream(), definition.per().stream()).toList()) {
      if (controls.contains(name)) {
        found.add(
            Problems.usage(
                name
                    + " cannot both be in the key or PER and give the time, the version or the precedence",
                "leave it out of one of them"));
      }
    }
    for (String name : types.keySet()) {
      if (output.names().stream().anyMatch(name::equalsIgnoreCase)) {
        found.add(
            Problems.usage(
                "the source has a column " + name + ", which is one of a history's own",
                spelling.of("rename", name + "=source_" + name)
                    + ", or "
                    + spelling.of("ignore", name)));
      }
    }
    return Problems.all(found);
  }

  private Problems checkKnown() {
    String flag = definition.compare().except() ? "--compare-except" : "--compare";
    boolean flags = spelling == Spelling.COMMAND_LINE;
    return Problems.ofEach(
            definition.compare().columns(), name -> checkKnown(flags ? flag : "COMPARE", name))
        .and(
            Problems.ofEach(
                definition.types().keySet(),
                name -> checkKnown(flags ? "--type" : "the option type", name)));
  }

  private Problems checkKnown(String where, String name) {
    return types.containsKey(name) || controls.contains(name)
        ? Problems.NONE
        : Problems.usage(
            where + " names " + name + ", and there is no such column",
            "choose from " + String.join(", ", types.keySet()));
  }

  private Problems checkTypes(Shape shape, Optional<Shape> known) {
    List<Problems> found = new ArrayList<>();
    for (Column column : shape.columns(shape.key())) {
      if (!Types.isComparable(column.type())) {
        found.add(
            Problems.usage(
                column.name() + " is a " + column.type() + ", which cannot be a key",
                "choose another column"));
      }
    }
    shape.columns(shape.per()).forEach(column -> Slots.requireText(column, "PER"));
    known.ifPresent(
        old -> {
          // The ledger stores only the text of these values, or their hash.
          found.add(
              checkSameText(old, shape, shape.per(), "its snapshots are listed by its values"));
          if (!work.ledger().erased().isEmpty()) {
            found.add(checkSameText(old, shape, shape.key(), "erased keys could come back"));
          }
        });
    return Problems.all(found);
  }

  private Problems checkSameText(Shape old, Shape next, List<String> names, String why) {
    List<Problems> found = new ArrayList<>();
    for (String name : names) {
      Type from = old.columns(List.of(name)).get(0).type();
      Type to = next.columns(List.of(name)).get(0).type();
      if (!from.equals(to) && !(Types.isIntegral(from) && Types.isIntegral(to))) {
        found.add(
            Problems.usage(
                name + " cannot change from " + from + " to " + to + ": " + why,
                "keep it " + from + " with " + TypeHints.option(name, from, spelling)));
      }
    }
    return Problems.all(found);
  }
}
