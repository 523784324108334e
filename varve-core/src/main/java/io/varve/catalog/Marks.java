package io.varve.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.storage.FileInfo;
import io.varve.table.TableVersion;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Facts about tables that are no part of any version, each in a small file at the top of the lake.
 * A lake that has none of a kind lacks its folder, so looking for one costs no storage call.
 */
public record Marks(Catalog catalog, Kind kind) {
  public enum Kind {
    /** What stopped a table's last refresh. */
    FAILURES,
    /** When a history last had a delivery. */
    DELIVERIES
  }

  private String folderName() {
    return "_varve_" + kind.name().toLowerCase(Locale.ROOT);
  }

  private List<String> names() {
    return catalog.hasFile(folderName())
        ? catalog.list(catalog.location().resolve(folderName())).stream()
            .map(FileInfo::name)
            .toList()
        : List.of();
  }

  /** A mark goes by the table's id, which a rename keeps and a new table does not have. */
  private SmallFile file(String id) {
    return catalog.file(folderName() + "/" + id);
  }

  private static String id(TableVersion table) {
    return URLEncoder.encode(table.id(), UTF_8).replace(".", "%2E");
  }

  public Optional<String> read(TableVersion table) {
    return names().contains(id(table)) ? file(id(table)).read() : Optional.empty();
  }

  public void write(TableVersion table, String text) {
    file(id(table)).write(text);
  }

  public void clear(TableVersion table) {
    if (names().contains(id(table))) {
      file(id(table)).delete();
      catalog.file(folderName()).delete();
    }
  }
}
