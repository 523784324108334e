package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Type;
import io.varve.files.InputFile;
import io.varve.files.Spelling;
import java.util.List;
import java.util.Map;

/** Tells the user, after a first load, which text columns look typed. */
final class TypeHints {
  private TypeHints() {}

  static void suggest(Work context, InputFile file, Shape schema) {
    Map<String, Type> suggested = file.suggestTypes();
    Spelling spelling = context.definition().loading().spelling();
    List<String> options =
        schema.data().stream()
            .filter(column -> column.type().equals(Type.STRING))
            .map(Column::name)
            .filter(
                column ->
                    suggested.containsKey(column)
                        && !context.definition().types().containsKey(column))
            .filter(column -> !schema.per().contains(column))
            .map(column -> option(column, requireNonNull(suggested.get(column)), spelling))
            .toList();
    if (!options.isEmpty()) {
      context
          .listener()
          .note(
              "cells are text unless typed; to compare these by value: "
                  + context.command(options));
    }
  }

  static String option(String column, Type type, Spelling spelling) {
    String value = column + "=" + type;
    return spelling.of("type", spelling == Spelling.COMMAND_LINE ? "'" + value + "'" : value);
  }
}
