package io.varve.files;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a file's extension says it is. */
enum FileKind {
  CSV(".csv", ".csv.gz"),
  TSV(".tsv", ".tsv.gz"),
  PARQUET(".parquet"),
  JSON_LINES(".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz"),
  WORKBOOK(".xlsx"),
  OTHER;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  FileKind(String... endings) {
    this.endings = List.of(endings);
  }

  static FileKind of(Path file) {
    return named(name(file));
  }

  static FileKind named(String path) {
    String name = path.toLowerCase(Locale.ROOT);
    return Stream.of(values())
        .filter(kind -> kind.endings.stream().anyMatch(name::endsWith))
        .findFirst()
        .orElse(OTHER);
  }

  boolean isText() {
    return this != PARQUET && this != WORKBOOK;
  }

  static boolean isGzipped(Path file) {
    return name(file).endsWith(".gz");
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
  }
}
