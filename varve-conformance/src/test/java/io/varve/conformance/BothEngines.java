package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.Lake;
import io.varve.Row;
import io.varve.Settings;
import io.varve.spark.SparkLake;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A lake whose table {@code t} Spark and both of Varve's engines take turns on. */
abstract class BothEngines {
  @TempDir Path folder;
  Lake embedded;
  Lake onSpark;

  @BeforeEach
  void openLakes() {
    embedded = Lake.open(folder.resolve("lake"), Settings.defaults().withEngine("duckdb"));
    onSpark = SparkLake.open(Spark.session(), folder.resolve("lake").toString());
  }

  @AfterEach
  void closeLakes() {
    embedded.close();
    onSpark.close();
  }

  Path table(String name) {
    return folder.resolve("lake").resolve(name);
  }

  /** Runs a statement in Spark, with {@code $t} for the table. */
  List<Row> spark(String statement) {
    return Spark.sql(statement.replace("$t", Spark.table(table("t"))));
  }

  /** The same under other settings. */
  void spark(Map<String, String> settings, String statement) {
    Map<String, String> before = new HashMap<>();
    settings.keySet().forEach(key -> before.put(key, Spark.session().conf().get(key)));
    try {
      settings.forEach(Spark.session().conf()::set);
      spark(statement);
    } finally {
      before.forEach(Spark.session().conf()::set);
    }
  }

  static List<String> texts(List<Row> rows) {
    return rows.stream().map(Row::toString).sorted().toList();
  }

  /** Both engines give these rows for a query of {@code t}. */
  void assertBothGive(String query, String... rows) {
    assertThat(texts(embedded.sql(query))).as("DuckDB: " + query).containsExactlyInAnyOrder(rows);
    assertThat(texts(onSpark.sql(query)))
        .as("Spark engine: " + query)
        .containsExactlyInAnyOrder(rows);
  }

  /** Both engines read {@code t} as Spark does. Returns its rows. */
  List<String> assertReadAsBySpark() {
    List<String> rows = texts(spark("SELECT * FROM $t"));
    assertBothGive("TABLE t", rows.toArray(String[]::new));
    return rows;
  }

  Path entry(String table, long version) {
    return table(table).resolve("_delta_log/%020d.json".formatted(version));
  }

  /** The actions of one kind in an entry of a table's log. */
  List<ObjectNode> actions(String table, long version, String kind) throws IOException {
    List<ObjectNode> actions = new ArrayList<>();
    for (String line : Files.readAllLines(entry(table, version))) {
      if (new ObjectMapper().readTree(line).get(kind) instanceof ObjectNode action) {
        actions.add(action);
      }
    }
    return actions;
  }

  /** Commits one action to {@code t}, as another writer would. */
  void commit(long version, String kind, ObjectNode action) throws IOException {
    Files.writeString(
        entry("t", version), "{\"" + kind + "\":" + action + "}\n", StandardOpenOption.CREATE_NEW);
  }

  static List<Path> parquetFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(file -> file.getFileName().toString().matches("part-.*\\.parquet"))
          .sorted()
          .toList();
    }
  }

  /** Makes a file's footer say what another writer's would. */
  static void editFooter(Path file, Consumer<FileMetaData> edit) throws IOException {
    byte[] old = Files.readAllBytes(file);
    int length = ByteBuffer.wrap(old).order(ByteOrder.LITTLE_ENDIAN).getInt(old.length - 8);
    int start = old.length - 8 - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(old, start, length));
    edit.accept(footer);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(old, 0, start);
    Util.writeFileMetaData(footer, out);
    out.write(
        ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(out.size() - start).array());
    out.write(old, old.length - 4, 4);
    Files.write(file, out.toByteArray());
    Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
  }
}
