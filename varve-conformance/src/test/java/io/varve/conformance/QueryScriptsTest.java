package io.varve.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Spark gives the answers that the query scripts expect of Varve, and refuses what they refuse. */
class QueryScriptsTest {
  private static final Path SCRIPTS = Path.of("../varve-duckdb/src/test/resources/queries");

  @TestFactory
  List<DynamicTest> scripts() throws IOException {
    for (String line : Files.readAllLines(SCRIPTS.resolve("tables.txt"))) {
      if (!line.startsWith("--")) {
        Spark.sql("CREATE OR REPLACE TEMPORARY VIEW " + line);
      }
    }
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> files = Files.list(SCRIPTS)) {
      for (Path script : files.filter(file -> file.toString().endsWith(".sql")).sorted().toList()) {
        for (String paragraph : Files.readString(script).split("\n\n", -1)) {
          if (!paragraph.contains("is not supported")
              && !paragraph.startsWith("-- Spark differs")) {
            tests.add(DynamicTest.dynamicTest(paragraph, () -> check(paragraph)));
          }
        }
      }
    }
    return tests;
  }

  private static void check(String paragraph) {
    String query =
        paragraph.lines().filter(line -> !line.matches("([>!] |--).*")).collect(joining("\n"));
    if (paragraph.contains("\n! ") || paragraph.startsWith("-- Spark refuses this.")) {
      assertThatThrownBy(() -> answer(query), query)
          .as(query)
          .isInstanceOf(org.apache.spark.SparkThrowable.class);
    } else {
      assertThat(answer(query))
          .as(query)
          .isEqualTo(
              paragraph
                  .lines()
                  .filter(line -> line.startsWith("> "))
                  .map(line -> line.substring(2))
                  .toList());
    }
  }

  static List<String> answer(String query) {
    var result = Spark.session().sql(query);
    Stream<String> rows =
        Spark.rows(result).stream()
            .map(
                row ->
                    IntStream.range(0, row.columns().size())
                        .mapToObj(i -> Objects.toString(row.text(i), "NULL"))
                        .collect(joining(" | ")));
    return Stream.concat(
            Stream.of(
                Spark.columns(result.schema()).stream()
                    .map(column -> column.type().toString())
                    .collect(joining(" | "))),
            query.contains("\nORDER BY") ? rows : rows.sorted())
        .toList();
  }
}
