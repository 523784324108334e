package io.varve.history.validate;

import io.varve.Column;
import io.varve.Option;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.OptionSyntax;
import io.varve.files.records.Header;
import io.varve.history.definition.Definition;
import io.varve.history.definition.HistorySchema;
import io.varve.history.definition.LoadSettings;
import io.varve.history.definition.SystemColumns;
import io.varve.history.run.Problems;
import io.varve.history.run.RunContext;
import io.varve.history.state.PerValues;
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
public final class SchemaResolver {
  private final RunContext context;
  private final Definition definition;
  private final OptionSyntax syntax;

  private final SystemColumns systemColumns;
  private final List<String> controls;
  private final Map<String, Type> types = new LinkedHashMap<>();
  private final Set<String> keptAsText = new HashSet<>();

  private SchemaResolver(RunContext context) {
    this.context = context;
    definition = context.definition();
    syntax = definition.loading().syntax();

    controls = definition.loading().controls();
    systemColumns = SystemColumns.of(definition.loading());
  }

  /**
   * A column has the type that the user gave it. Failing that, the first source to have it decides,
   * and later ones may widen it without loss; their other values must convert exactly.
   *
   * @param earlier reported with a wrong command, which ends the run here
   */
  public static HistorySchema of(
      RunContext context,
      Optional<HistorySchema> known,
      List<SourceSchema> sourceSchemas,
      Type timeType,
      Problems earlier) {
    SchemaResolver resolver = new SchemaResolver(context);
    known.ifPresent(
        schema -> schema.data().forEach(column -> resolver.keep(column, sourceSchemas)));
    sourceSchemas.forEach(
        sourceSchema ->
            sourceSchema.headers().forEach(header -> resolver.meet(header, sourceSchema)));
    Problems found = earlier.and(resolver.checkNames());
    // A file that could not be read may have the column that seems unknown.
    (found.isEmpty() ? resolver.checkKnown() : found).throwIfUsage();
    List<Column> data =
        resolver.types.entrySet().stream()
            .map(
                each ->
                    new Column(
                        each.getKey(),
                        context.definition().types().getOrDefault(each.getKey(), each.getValue())))
            .toList();
    boolean days =
        timeType.equals(Type.DATE)
            && known.stream().allMatch(schema -> schema.timeType().equals(Type.DATE));
    Type time = days ? Type.DATE : Type.TIMESTAMP;
    HistorySchema schema =
        HistorySchema.of(
            data,
            context.definition(),
            time,
            PrecedenceOrder.type(
                context.definition(),
                context.definition().loading(),
                known
                    .filter(
                        unused -> context.definition().keepsPrecedence() || sourceSchemas.isEmpty())
                    .map(HistorySchema::precedence),
                sourceSchemas,
                time));
    earlier.and(resolver.checkTypes(schema, known)).throwIfUsage();
    return schema;
  }

  private void keep(Column column, List<SourceSchema> sourceSchemas) {
    LoadSettings loading = definition.loading();
    List<String> ignoredBefore =
        context.before().map(history -> history.definition().loading().ignored()).orElse(List.of());
    // Of two headers that make this name, the other one may be ignored.
    boolean lost =
        loading.ignored().stream()
                .filter(name -> !ignoredBefore.contains(name))
                .anyMatch(
                    name ->
                        name.equals(column.name()) || ColumnNames.of(name).equals(column.name()))
            && sourceSchemas.stream()
                .noneMatch(sourceSchema -> sourceSchema.names().contains(column.name()));
    if (lost || loading.controls().contains(column.name())) {
      throw VarveException.usage(
          "the history has the column "
              + column.name()
              + ", and leaving it out would lose its past",
          "use "
              + (syntax == OptionSyntax.COMMAND_LINE
                  ? "--compare-except " + column.name()
                  : "COMPARE * EXCEPT (" + column.name() + ")")
              + " to stop it making versions, or "
              + syntax.of(Option.MISSING_COLUMNS, "null")
              + " if the source lost it");
    }
    types.put(column.name(), column.type());
  }

  private void meet(Header header, SourceSchema sourceSchema) {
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
      context
          .listener()
          .warning(
              "%s is text in earlier snapshots and %s in %s, so it is compared as text; %s compares it by value"
                  .formatted(
                      name,
                      offered,
                      sourceSchema.source(),
                      TypeHints.option(name, offered, syntax)));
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
      if (systemColumns.names().stream().anyMatch(name::equalsIgnoreCase)) {
        found.add(
            Problems.usage(
                "the source has a column " + name + ", which is one of a history's own",
                syntax.of("rename", name + "=source_" + name)
                    + ", or "
                    + syntax.of("ignore", name)));
      }
    }
    return Problems.all(found);
  }

  private Problems checkKnown() {
    String flag = definition.compare().except() ? "--compare-except" : "--compare";
    boolean flags = syntax == OptionSyntax.COMMAND_LINE;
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

  private Problems checkTypes(HistorySchema schema, Optional<HistorySchema> known) {
    List<Problems> found = new ArrayList<>();
    for (Column column : schema.columns(schema.key())) {
      if (!Types.isComparable(column.type())) {
        found.add(
            Problems.usage(
                column.name() + " is a " + column.type() + ", which cannot be a key",
                "choose another column"));
      }
    }
    schema.columns(schema.per()).forEach(column -> PerValues.requireText(column, "PER"));
    known.ifPresent(
        old -> {
          // The ledger stores only the text of these values, or their hash.
          found.add(
              checkSameText(old, schema, schema.per(), "its snapshots are listed by its values"));
          if (!context.ledger().erased().isEmpty()) {
            found.add(checkSameText(old, schema, schema.key(), "erased keys could come back"));
          }
        });
    return Problems.all(found);
  }

  private Problems checkSameText(
      HistorySchema old, HistorySchema next, List<String> names, String why) {
    List<Problems> found = new ArrayList<>();
    for (String name : names) {
      Type from = old.columns(List.of(name)).get(0).type();
      Type to = next.columns(List.of(name)).get(0).type();
      if (!from.equals(to) && !(Types.isIntegral(from) && Types.isIntegral(to))) {
        found.add(
            Problems.usage(
                name + " cannot change from " + from + " to " + to + ": " + why,
                "keep it " + from + " with " + TypeHints.option(name, from, syntax)));
      }
    }
    return Problems.all(found);
  }
}
