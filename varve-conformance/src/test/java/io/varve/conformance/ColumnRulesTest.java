package io.varve.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.SchemaElement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Spark declares of a column: its DEFAULT, its width, and its id. */
class ColumnRulesTest extends BothEngines {
  @Test
  void aColumnThatIsGivenNoValueTakesItsDefault() throws IOException {
    spark(
        "CREATE TABLE $t (id INT, code STRING DEFAULT '007', n DECIMAL(5,1) DEFAULT 1 + 1, note STRING) USING delta TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')");
    Path in = Files.createDirectory(folder.resolve("in"));
    Files.writeString(in.resolve("a.csv"), "id,note\n7,a\n");
    Files.writeString(in.resolve("b.csv"), "id,code,note\n8,,b\n");
    onSpark.sql("INSERT INTO t (id) VALUES (1)");
    embedded.sql(
        """
        INSERT INTO t VALUES (2, DEFAULT, 5, DEFAULT), (3, 4, default, 'x');
        INSERT INTO t BY NAME SELECT 4 AS id, NULL AS n;
        INSERT INTO t (id, n, code) SELECT *, DEFAULT FROM VALUES (5, 9);
        INSERT INTO t (id, code) SELECT 6, default FROM (SELECT 'own' AS `default`);
        UPDATE t SET n = DEFAULT, note = DEFAULT WHERE id = 5;
        COPY INTO t FROM '%s'"""
            .formatted(in));
    assertThat(texts(spark("SELECT * FROM $t")))
        .containsExactly(
            "{1, 007, 2.0, null}",
            "{2, 007, 5.0, null}",
            "{3, 4, 2.0, x}",
            "{4, 007, null, null}",
            "{5, 007, 2.0, null}",
            "{6, own, 2.0, null}",
            "{7, 007, 2.0, a}",
            "{8, null, 2.0, b}");
  }

  @Test
  void aDefaultIsComputedOrElseRefused() {
    spark(
        "CREATE TABLE $t (id INT, day DATE DEFAULT current_date(), who STRING DEFAULT current_user()) USING delta TBLPROPERTIES ('delta.feature.allowColumnDefaults' = 'supported')");
    assertThatThrownBy(() -> embedded.sql("INSERT INTO t (id) VALUES (1)"))
        .hasMessageContaining("the DEFAULT of t.who");
    embedded.sql("INSERT INTO t (id, who) VALUES (1, 'me')");
    assertThat(texts(spark("SELECT id, day > DATE '2020-01-01', who FROM $t")))
        .containsExactly("{1, true, me}");
  }

  @Test
  void aCharIsPaddedWhereverItIs() throws IOException {
    embedded.sql(
        """
        CREATE TABLE t PARTITIONED BY (p) AS
        SELECT 'é' AS c, 'b' AS v, named_struct('string', 'c', 'm', map('k', array('d', NULL))) AS s, 'p' AS p
        UNION ALL SELECT NULL, NULL, NULL, NULL;
        CREATE MATERIALIZED VIEW lengths AS SELECT length(c) AS n FROM t""");
    ObjectNode metadata = actions("t", 0, "metaData").get(0);
    JsonNode schema = new ObjectMapper().readTree(metadata.get("schemaString").asText());
    List<String> declared =
        List.of(
            "char(3)",
            "varchar(3)",
            "struct<string:string,m:map<char(2),array<char(4)>>>",
            "char(2)");
    for (int i = 0; i < declared.size(); i++) {
      schema
          .get("fields")
          .get(i)
          .withObjectProperty("metadata")
          .put("__CHAR_VARCHAR_TYPE_STRING", declared.get(i));
    }
    commit(1, "metaData", metadata.put("schemaString", schema.toString()));
    assertThat(assertReadAsBySpark()).hasSize(2);
    assertBothGive("SELECT v, s.m['k '][0] FROM t WHERE c = 'é  ' AND p = 'p '", "{b, d   }");
    embedded.refresh();
    assertBothGive("TABLE lengths", "{3}", "{null}");
  }

  @Test
  void aCharIsComparedAsInSpark() {
    spark("CREATE TABLE $t (c CHAR(3), d CHAR(5), s STRING) USING delta");
    spark("INSERT INTO $t VALUES ('ab', 'ab', 'ab'), ('abc', 'x', 'abc'), (NULL, '', NULL)");
    for (String query :
        List.of(
            "SELECT c = 'ab', 'ab    ' = c, c <> 'ab', c <= 'ab', c = d, c = s, upper(c) = 'AB', d = '' FROM $t",
            "SELECT c IN ('ab', 'abcd'), c NOT IN ('ab'), c IN ('ab', s), c <=> 'ab', c IS DISTINCT FROM 'ab' FROM $t",
            "SELECT c BETWEEN 'aa' AND 'ab', c LIKE 'ab', CASE c WHEN 'ab' THEN 1 END FROM $t",
            "WITH w AS (SELECT DISTINCT c AS code FROM $t) SELECT code FROM w x WHERE x.code = 'ab'",
            "SELECT a.s FROM $t a JOIN (SELECT d AS c FROM $t) b USING (c)",
            "SELECT s FROM $t a WHERE EXISTS (SELECT 1 FROM $t b WHERE b.d = a.c)",
            "SELECT c, count(*) FROM $t GROUP BY c HAVING c = 'ab'")) {
      assertThat(texts(embedded.sql(query.replace("$t", "t"))))
          .as(query)
          .isNotEmpty()
          .isEqualTo(texts(spark(query)));
    }
    assertBothGive("SELECT s FROM t WHERE c = 'ab'", "{ab}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "name"})
  void aStructOutlivesItsFields(String mode) {
    spark(
        "CREATE TABLE $t USING delta TBLPROPERTIES ('delta.columnMapping.mode' = '"
            + mode
            + "') AS"
            + " SELECT id, if(id = 0, NULL, named_struct('a', array(id))) AS s, array(named_struct('x', id, 'y', 'y')) AS l FROM range(0, 2, 1, 1)");
    assertBothGive("SELECT s.a[0], l[0].y FROM t", "{null, y}", "{1, y}");
    spark("ALTER TABLE $t ADD COLUMN s.b INT");
    spark("ALTER TABLE $t DROP COLUMN s.a");
    embedded.sql("INSERT INTO t SELECT 2, named_struct('b', 5), NULL");
    assertBothGive(
        "SELECT id, s IS NULL, s.b FROM t", "{0, true, null}", "{1, false, null}", "{2, false, 5}");
    assertThat(assertReadAsBySpark()).hasSize(3);
  }

  /** As in a table that was converted from Iceberg. */
  @Test
  void fieldsAreFoundByIdWhateverTheFileCallsThem() throws IOException {
    spark(
        "CREATE TABLE $t USING delta TBLPROPERTIES ('delta.columnMapping.mode' = 'id') AS"
            + " SELECT 1 AS id, named_struct('a', 2, 'b', 3) AS s, map('k', array(named_struct('c', 4))) AS m");
    Path file = parquetFiles(table("t")).get(0);
    editFooter(
        file,
        footer -> {
          UnaryOperator<String> renamed = name -> name.replace("col-", "old-");
          footer.getSchema().forEach(field -> field.setName(renamed.apply(field.getName())));
          footer
              .getRow_groups()
              .get(0)
              .getColumns()
              .forEach(chunk -> chunk.getMeta_data().getPath_in_schema().replaceAll(renamed));
        });
    assertBothGive("SELECT id, s.a, s.b, m['k'][0].c FROM t", "{1, 2, 3, 4}");
    assertThat(assertReadAsBySpark()).hasSize(1);

    editFooter(file, footer -> footer.getSchema().forEach(SchemaElement::unsetField_id));
    assertThatThrownBy(() -> embedded.sql("TABLE t")).hasMessageContaining("has no field ids");
    assertThatThrownBy(() -> onSpark.sql("TABLE t")).hasMessageContaining("has no field ids");
  }
}
