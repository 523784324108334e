package io.varve.history;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** All that can be read from a lake's folder: names, bytes, and the rows of Parquet files. */
record Traces(Map<Path, String> texts) {
  /** Masked rows and checkpoints count too. The tables of the given names do not. */
  static Traces in(Path lake, String... sources) throws IOException, SQLException {
    Map<Path, String> texts = new TreeMap<>();
    try (Stream<Path> walk = Files.walk(lake);
        Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      for (Path path : walk.toList()) {
        Path name = lake.relativize(path);
        if (Set.of(sources).contains(name.getName(0).toString())) {
          continue;
        }
        StringBuilder text = new StringBuilder(name + "\n");
        if (Files.isRegularFile(path)) {
          text.append(Files.readString(path, ISO_8859_1));
          if (name.toString().endsWith(".parquet")) {
            try (ResultSet rows =
                statement.executeQuery(
                    "SELECT CAST(t AS VARCHAR) FROM read_parquet('" + path + "') t")) {
              while (rows.next()) {
                text.append(rows.getString(1));
              }
            }
          }
        }
        texts.put(name, text.toString().toLowerCase(Locale.ROOT));
      }
    }
    return new Traces(texts);
  }

  /** The files and folders that hold any of some words, in any case. */
  List<Path> of(Collection<String> words) {
    return texts.keySet().stream()
        .filter(name -> words.stream().anyMatch(texts.get(name)::contains))
        .toList();
  }
}
