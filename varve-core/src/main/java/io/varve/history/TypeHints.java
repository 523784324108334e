package io.varve.history;

import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Listener;
import io.varve.Type;
import io.varve.files.InputFile;
import java.util.List;
import java.util.Map;

/** Tells the user, after a first load, which text columns look typed. */
final class TypeHints {
  private TypeHints() {}

  static void offer(
      String name, List<InputFile> files, Shape shape, Definition definition, Listener listener) {
    Map<String, Type> suggested = files.get(files.size() - 1).suggestTypes();
    String flags =
        shape.data().stream()
            .filter(column -> column.type().equals(Type.STRING))
            .map(Column::name)
            .filter(
                column -> suggested.containsKey(column) && !definition.types().containsKey(column))
            .map(column -> " --type '" + column + "=" + suggested.get(column) + "'")
            .collect(joining());
    if (!flags.isEmpty()) {
      listener.note(
          "cells are text unless typed; to compare these by value: varve track " + name + flags);
    }
  }
}
