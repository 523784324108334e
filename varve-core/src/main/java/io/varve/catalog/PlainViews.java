package io.varve.catalog;

import io.varve.Location;
import io.varve.sql.syntax.PlainView;
import io.varve.storage.FileInfo;
import io.varve.table.format.StoredJson;
import io.varve.table.log.TableFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The lake's plain views. Each is a file in its schema's own folder, so that no other tool takes it
 * for a table without rows.
 */
public record PlainViews(Catalog catalog) {
  private static final String SUFFIX = ".json";

  private static Location folder(Location schema) {
    return schema.resolve(TableFolder.OWN_FOLDER).resolve("views");
  }

  private SmallFile file(String name) {
    TableFolder place = catalog.table(name).files();
    return new SmallFile(
        place.storage(),
        folder(place.location().parent()).resolve(place.name().toLowerCase(Locale.ROOT) + SUFFIX));
  }

  public Optional<PlainView> find(String name) {
    return Catalog.isName(name)
        ? file(name).read().map(json -> StoredJson.read(json, PlainView.class, name))
        : Optional.empty();
  }

  /** Call it under the name's lease, as also {@link #remove}. */
  public void put(String name, PlainView view) {
    file(name).write(StoredJson.write(view));
  }

  public void remove(String name) {
    file(name).delete();
  }

  /** In order. */
  public List<String> names() {
    List<String> names = new ArrayList<>(namesIn(catalog.location(), ""));
    catalog
        .schemas()
        .forEach(schema -> names.addAll(namesIn(catalog.table(schema).folder(), schema + ".")));
    return names.stream().filter(Catalog::isName).sorted().toList();
  }

  private List<String> namesIn(Location schema, String prefix) {
    return catalog.list(folder(schema)).stream()
        .map(FileInfo::name)
        .filter(file -> file.endsWith(SUFFIX))
        .map(file -> prefix + file.substring(0, file.length() - SUFFIX.length()))
        .toList();
  }
}
