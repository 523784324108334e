package io.varve.table.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.table.format.Json;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

/** A {@link State} as a file. It holds no folder names, so that a copied lake works. */
public final class Manifest {
  private Manifest() {}

  public static byte[] content(TableFolder table, State state) {
    ObjectNode manifest = Json.object().put("document", state.document());
    ArrayNode names = manifest.putArray("files");
    for (Location file : state.files()) {
      if (!table.stateFolder().equals(file.parent())) {
        throw new IllegalArgumentException(file + " is not a state file of " + table);
      }
      names.add(file.name());
    }
    return manifest.toString().getBytes(UTF_8);
  }

  public static State read(TableFolder table, String name) {
    ObjectNode manifest =
        Json.parse(text(table, name))
            .filter(json -> json.path("document").isTextual() && json.path("files").isArray())
            .orElseThrow(() -> lost(table, table.stateFile(name), "damaged"));
    return new State(
        manifest.path("document").asText(),
        manifest.path("files").valueStream().map(f -> table.stateFile(f.asText())).toList());
  }

  /** The content of a manifest, or of another state file of JSON. */
  public static String text(TableFolder table, String name) {
    Location file = table.stateFile(name);
    try {
      return new String(table.storage().readAll(file), UTF_8);
    } catch (NoSuchFileException e) {
      throw lost(table, file, "missing");
    } catch (IOException e) {
      throw VarveException.retry("cannot read " + file + ": " + e, e);
    }
  }

  private static VarveException lost(TableFolder table, Location file, String how) {
    return VarveException.data(
        "the state of " + table.name() + " is " + how + ": " + file,
        "restore " + table.stateFolder() + " from a backup; a copy of a table must include it");
  }
}
