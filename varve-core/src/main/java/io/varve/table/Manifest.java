package io.varve.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A {@link State} as a file. It holds no folder names, so that a copied lake works. */
final class Manifest {
  private Manifest() {}

  static byte[] content(DeltaTable table, State state) {
    ObjectNode manifest = Json.object().put("document", state.document());
    ArrayNode names = manifest.putArray("files");
    for (Path file : state.files()) {
      if (!table.stateFolder().equals(file.getParent())) {
        throw new IllegalArgumentException(file + " is not a state file of " + table);
      }
      names.add(file.getFileName().toString());
    }
    return manifest.toString().getBytes(UTF_8);
  }

  static State read(DeltaTable table, String name) {
    Path file = table.stateFile(name);
    try {
      ObjectNode manifest =
          Json.parse(new String(Files.readAllBytes(file), UTF_8))
              .filter(json -> json.path("document").isTextual() && json.path("files").isArray())
              .orElseThrow(() -> lost(table, file, "damaged"));
      return new State(
          manifest.path("document").asText(),
          manifest.path("files").valueStream().map(f -> table.stateFile(f.asText())).toList());
    } catch (NoSuchFileException e) {
      throw lost(table, file, "missing");
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + file + ": " + e, e);
    }
  }

  private static VarveException lost(DeltaTable table, Path file, String how) {
    return VarveException.data(
        "the state of " + table.name() + " is " + how + ": " + file,
        "restore " + table.stateFolder() + " from a backup; a copy of a table must include it");
  }
}
