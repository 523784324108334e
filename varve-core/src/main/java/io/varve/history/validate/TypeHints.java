package io.varve.history.validate;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Type;
import io.varve.files.InputFile;
import io.varve.files.options.OptionSyntax;
import io.varve.history.definition.HistorySchema;
import io.varve.history.run.RunContext;
import java.util.List;
import java.util.Map;

/** Tells the user, after a first load, which text columns look typed. */
public final class TypeHints {
  private TypeHints() {}

  public static void suggest(RunContext context, InputFile file, HistorySchema schema) {
    Map<String, Type> suggested = file.suggestTypes();
    OptionSyntax syntax = context.definition().loading().syntax();
    List<String> options =
        schema.data().stream()
            .filter(column -> column.type().equals(Type.STRING))
            .map(Column::name)
            .filter(
                column ->
                    suggested.containsKey(column)
                        && !context.definition().types().containsKey(column))
            .filter(column -> !schema.per().contains(column))
            .map(column -> option(column, requireNonNull(suggested.get(column)), syntax))
            .toList();
    if (!options.isEmpty()) {
      context
          .listener()
          .note(
              "cells are text unless typed; to compare these by value: "
                  + context.command(options));
    }
  }

  public static String option(String column, Type type, OptionSyntax syntax) {
    String value = column + "=" + type;
    return syntax.of("type", syntax == OptionSyntax.COMMAND_LINE ? "'" + value + "'" : value);
  }
}
