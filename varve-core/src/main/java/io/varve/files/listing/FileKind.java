package io.varve.files.listing;

import io.varve.Location;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a file's extension says it is. */
public enum FileKind {
  CSV(".csv", ".csv.gz"),
  TSV(".tsv", ".tsv.gz"),
  PARQUET(".parquet"),
  JSON_LINES(".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz"),
  WORKBOOK(".xlsx"),
  JSON(".json", ".json.gz"),
  PSV(".psv", ".psv.gz"),
  ARCHIVE(".zip"),
  /** Read only if it is named or globbed, since notes have these endings too. */
  PLAIN(".txt", ".txt.gz", ".dat", ".dat.gz"),
  OTHER;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  FileKind(String... endings) {
    this.endings = List.of(endings);
  }

  public static FileKind of(Location file) {
    return named(file.name());
  }

  public static FileKind named(String path) {
    String name = path.toLowerCase(Locale.ROOT);
    return Stream.of(values())
        .filter(kind -> kind.endings.stream().anyMatch(name::endsWith))
        .findFirst()
        .orElse(OTHER);
  }

  public boolean isText() {
    return this != PARQUET && this != WORKBOOK;
  }

  public static boolean isGzipped(Location file) {
    return name(file).endsWith(".gz");
  }

  private static String name(Location file) {
    return file.name().toLowerCase(Locale.ROOT);
  }

  public boolean isJson() {
    return this == JSON || this == JSON_LINES;
  }

  /**
   * Whether files of this kind often lie beside deliveries without being one, as manifests, notes
   * and packed copies do.
   */
  public boolean mayBeBystander() {
    return this == JSON || this == PSV || this == ARCHIVE || this == PLAIN;
  }
}
