package io.varve.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.Lake;
import io.varve.Refresh;
import io.varve.spark.SparkLake;
import io.varve.sql.lex.Lexer;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files a log names, and where they lie. */
class FileActionsTest extends BothEngines {
  @Test
  void aFileThatIsAddedOrRemovedAgainCountsOnce() throws IOException {
    spark("CREATE TABLE $t USING delta AS SELECT 1 AS id");
    embedded.sql(
        """
        INSERT INTO t VALUES (2);
        CREATE MATERIALIZED VIEW v REFRESH POLICY INCREMENTAL STRICT AS SELECT id, count(*) AS n FROM t GROUP BY id""");
    ObjectNode first = actions("t", 0, "add").get(0);
    commit(2, "add", first);
    embedded.sql("INSERT INTO t VALUES (3)");
    commit(4, "add", actions("t", 3, "add").get(0));
    assertThat(assertReadAsBySpark()).containsExactly("{1}", "{2}", "{3}");
    assertThat(embedded.changes("t", 1, 2).toBag()).isEmpty();
    assertThat(texts(onSpark.changes("t", 1, 4).toBag())).containsExactly("{3}");
    assertThat(embedded.refresh())
        .map(Refresh::strategy)
        .containsExactly(Refresh.Strategy.INCREMENTAL);
    assertBothGive("TABLE v", "{1, 1}", "{2, 1}", "{3, 1}");

    commit(5, "remove", first);
    commit(6, "remove", first);
    embedded.refresh();
    assertBothGive("TABLE v", "{2, 1}", "{3, 1}");
    spark("RESTORE $t TO VERSION AS OF 1");
    embedded.refresh();
    assertBothGive("TABLE v", "{1, 1}", "{2, 1}");
  }

  @Test
  void aFolderSpellsItsWholeValueOrNone() throws IOException {
    List<String> values =
        List.of(
            "я".repeat(42),
            "я".repeat(43),
            "я".repeat(300),
            "a\\b[1]",
            "__HIVE_DEFAULT_PARTITION__");
    embedded.sql(
        "CREATE TABLE t PARTITIONED BY (p) AS SELECT length(col1) AS n, col1 AS p FROM VALUES "
            + values.stream().map(Lexer::string).collect(joining(", ")));
    assertThat(parquetFiles(table("t")))
        .map(file -> URLDecoder.decode(file.getParent().getFileName().toString(), UTF_8))
        .containsExactlyInAnyOrder(
            "p=" + values.get(0), "(see log)=1", "(see log)=1", "p=a\\b[1]", "(see log)=1");
    assertThat(spark("SELECT p FROM $t"))
        .map(row -> row.text(0))
        .containsExactlyInAnyOrderElementsOf(values);
    assertThat(embedded.sql("SELECT p FROM t"))
        .map(row -> row.text(0))
        .containsExactlyInAnyOrderElementsOf(values);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\\b", "a\\b [1]*"})
  void aBackslashIsALetterOfAName(String name) throws IOException {
    embedded.sql("CREATE TABLE t AS SELECT 1 AS id, 'x' AS p");
    Path source = Files.createDirectory(folder.resolve(name)).resolve("c\\d.parquet");
    Path file = parquetFiles(table("t")).get(0);
    Files.copy(file, source);
    Files.copy(file, table("t").resolve(name + ".parquet"));
    commit(
        1,
        "add",
        actions("t", 0, "add")
            .get(0)
            .put("path", URLEncoder.encode(name, UTF_8).replace("+", "%20") + ".parquet"));
    assertThat(assertReadAsBySpark()).containsExactly("{1, x}", "{1, x}");

    Path place = folder.resolve(name).resolve("lake");
    try (Lake duckdb = Lake.open(place);
        Lake spark = SparkLake.open(Spark.session(), place.toString())) {
      for (Lake lake : List.of(duckdb, spark)) {
        lake.sql(
            """
            CREATE OR REPLACE TABLE u (id INT, p STRING) PARTITIONED BY (p) TBLPROPERTIES (delta.enableDeletionVectors = true);
            COPY INTO u FROM %s;
            INSERT INTO u VALUES (2, 'y'), (3, 'y');
            DELETE FROM u WHERE id = 2"""
                .formatted(Lexer.string(source.toString())));
        assertThat(texts(lake.sql("TABLE u"))).containsExactly("{1, x}", "{3, y}");
      }
    }
    assertThat(folder.resolve("a")).doesNotExist();
  }
}
