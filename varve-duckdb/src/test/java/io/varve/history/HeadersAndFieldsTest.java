package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Option;
import io.varve.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** Headers that collide, and nested values that change their layout. */
class HeadersAndFieldsTest extends LakeFixture {
  @Test
  void collidingHeadersAreToldApartAsTheyAreWrittenOrByPosition() throws IOException {
    csv("2026-01-31.csv", "_id,id,Change,Change %,Name,Name", "x,1,5,2.5,a,b");
    refused(
        first(), DATA, "--ignore '_id'", "--rename 'Change %=NAME'", "--rename 'column_6=NAME'");
    lake.track(
        first()
            .ignore("_id")
            .rename("Change %", "pct")
            .rename("column_6", "other")
            .type("Change", Type.BIGINT)
            .type("Change %", Type.DOUBLE));
    csv("2026-02-28.csv", "CHANGE %,change,ID,_ID,name,name", "2.50,05,1,y,a,b");
    lake.track(again());
    assertThat(rows("SELECT id, change, pct, name, other, validto FROM h"))
        .containsExactly("1,5,2.5,a,b,");
    assertThat(lake.sql("SELECT * FROM h").get(0).columns()).hasSize(9);
    verifies();
  }

  @Test
  void theOtherOfTwoHeadersKeepsTheName() throws IOException {
    csv("2026-01-31.jsonl", "{\"id\":9,\"_id\":1,\"V\":\"a\",\"v\":\"b\"}");
    lake.track(first().ignore("id").rename("V", "upper"));
    csv("2026-02-28.jsonl", "{\"id\":8,\"_id\":1,\"V\":\"a\",\"v\":\"c\"}");
    lake.track(again());
    assertThat(versions()).containsExactly("1,a,b,2026-01-31,2026-02-28", "1,a,c,2026-02-28,");
  }

  @Test
  void aDeletionIsNamedAsItsHeaderAndNeedsOnlyItsKey() throws IOException {
    csv("a.csv", "id,v,Op Code,t", "1,a,c,2026-01-01");
    lake.track(first().events().asOfColumn("t").deleteWhen("`Op Code` = 'd'").ignore("Op Code"));
    csv("b.csv", "id,Op Code,t", "1,d,2026-01-02");
    lake.track(again());
    assertThat(versions()).containsExactly("1,a,2026-01-01,2026-01-02");
    csv("c.csv", "id,Op Code,t", "1,d,2026-01-03", "2,c,2026-01-03");
    refused(again(), DATA, "the column v", "c.csv");
  }

  @Test
  void theOrderOfJsonKeysIsNoChangeButThatOfElementsIs() throws IOException {
    csv("2026-01-31.jsonl", "{\"id\":1,\"a\":[{\"z\":1.0,\"b\":{\"y\":\"é\\n\",\"x\":null}},2]}");
    csv(
        "2026-02-28.jsonl",
        "{\"a\":[{\"b\":{\"x\":null, \"y\":\"\\u00e9\\n\"},\"z\":1.0},2],\"id\":1}");
    csv("2026-03-31.jsonl", "{\"id\":1,\"a\":[2,{}]}");
    lake.track(first());
    assertThat(versions())
        .containsExactly(
            "1,[{\"b\":{\"x\":null,\"y\":\"é\\n\"},\"z\":1.0},2],2026-01-31,2026-03-31",
            "1,[2,{}],2026-03-31,");
  }

  @Test
  void structsGainAndReorderFieldsAtAnyDepthButLoseNoneUnasked() throws SQLException, IOException {
    parquet(
        "2026-01-31.parquet",
        "FROM (VALUES (1, {x: 'a', y: 'b'}, [{n: 1, m: MAP {'k': {p: 1}}}]), (2, NULL, NULL)) t(id, s, l)");
    lake.track(first());
    parquet(
        "2026-03-31.parquet",
        "FROM (VALUES (1, {y: 'b', z: NULL::INT, x: 'a'}, [{m: MAP {'k': {q: NULL::INT, p: 1}}, n: 1::BIGINT}]), (2, {y: NULL, z: 3, x: NULL}, NULL)) t(id, s, l)");
    lake.track(again());
    Path late = Files.copy(in.resolve("2026-01-31.parquet"), in.resolve("2026-02-28.parquet"));
    lake.track(again());
    assertThat(
            rows(
                "SELECT id, s.x, s.y, s.z, l[0].m['k'].p, validfrom FROM h ORDER BY id, validfrom"))
        .containsExactly("1,a,b,,1,2026-01-31", "2,,,,,2026-01-31", "2,,,3,,2026-03-31");
    Files.copy(late, in.resolve("2026-04-30.parquet"));
    refused(again(), DATA, "the column s.z", "l.m.q");
    lake.track(again().option(Option.MISSING_COLUMNS, "null"));
    assertThat(versions()).hasSize(4);
    verifies();
  }

  @Test
  void aTablesStructMayChangeBetweenCommits() {
    lake.sql(
        """
        CREATE TABLE s AS SELECT 1 AS id, named_struct('x', 'a', 'y', 'b') AS a; CREATE HISTORY h FROM COMMITS s KEY (id);
        CREATE OR REPLACE TABLE s AS SELECT 1 AS id, named_struct('y', 'b', 'x', 'a') AS a; REFRESH HISTORY h;
        UPDATE s SET a = named_struct('y', 'c', 'x', 'a');
        CREATE OR REPLACE TABLE s AS SELECT 1 AS id, named_struct('z', 1, 'y', 'c', 'x', 'a') AS a; REFRESH HISTORY h""");
    assertThat(rows("SELECT a.x, a.y, a.z FROM h ORDER BY validfrom"))
        .containsExactly("a,b,", "a,c,", "a,c,1");
    verifies();
  }
}
