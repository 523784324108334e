package io.varve.history;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.USAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Option;
import io.varve.Refresh;
import io.varve.Time;
import io.varve.Track;
import io.varve.Type;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Rejects, events, PER values, freezes and output options, where the source is files. */
class FileProtocolTest extends LakeFixture {
  private Track rejecting() {
    return first().type("n", Type.INT).option(Option.BAD_ROWS, "reject");
  }

  @Test
  void aRejectedRowIsNeitherAnObservationNorAnAbsenceInAnyOrder() throws IOException {
    csv("2026-02-28.csv", "id,n", "7,lots", "8,2", ",3");
    csv("2026-03-31.csv", "id,n", "7,1,extra", "8,2");
    csv("2026-04-30.csv", "id,n", "8,2");
    lake.track(rejecting());
    csv("2026-01-31.csv", "id,n", "7,1", "8,1");
    lake.track(again());

    assertThat(versions())
        .containsExactly(
            "7,1,2026-01-31,2026-04-30", "8,1,2026-01-31,2026-02-28", "8,2,2026-02-28,");
    assertThat(
            rows(
                "SELECT as_of, line, file LIKE '%.csv', reason <> '' FROM h_rejects ORDER BY as_of, line"))
        .containsExactly(
            "2026-02-28,2,true,true", "2026-02-28,4,true,true", "2026-03-31,2,true,true");
    verifies();

    csv("2026-02-28.csv", "id,n", "8,2");
    refused(again(), DATA, "1 key", "--replace");
    lake.track(again().replace());
    assertThat(versions()).contains("7,1,2026-01-31,2026-02-28").hasSize(3);
    lake.sql("DROP HISTORY h");
    assertThat(rows("SHOW TABLES")).containsExactly("varve_batches,table");
  }

  @Test
  void sqlReplacesASnapshotForOneRun() throws IOException {
    csv("2026-01-31.csv", "id,n", "7,1");
    String create = "CREATE OR REPLACE HISTORY h FROM SNAPSHOTS FILES '" + in + "' KEY (id)";
    lake.sql(create);

    csv("2026-01-31.csv", "id,n", "7,22");
    assertThatThrownBy(() -> lake.sql("ALTER HISTORY h SET OPTIONS (replace = false)"))
        .hasMessageContaining("differs in 1 key");
    assertThatThrownBy(() -> lake.sql("ALTER HISTORY h SET OPTIONS (replace = 'yes')"))
        .hasMessageContaining("replace cannot be 'yes'");
    lake.sql("ALTER HISTORY h SET OPTIONS (replace = true)");
    assertThat(versions()).containsExactly("7,22,2026-01-31,");

    csv("2026-01-31.csv", "id,n", "7,333");
    assertThatThrownBy(() -> lake.sql("REFRESH HISTORY h"))
        .hasMessageContaining("differs in 1 key");
    lake.sql(create + " OPTIONS (replace = true)");
    assertThat(versions()).containsExactly("7,333,2026-01-31,");
    assertThat(rows("SHOW CREATE HISTORY h").toString()).doesNotContain("replace =");
  }

  @Test
  void aRowWithoutATimeSparesItsKey() throws IOException {
    csv(
        "all.csv",
        "id,n,day",
        "7,1,2026-01-31",
        "8,1,2026-01-31",
        "7,\"\"\"\",",
        "7,2,",
        "8,1,2026-02-28");
    lake.track(rejecting().asOfColumn("day"));
    assertThat(versions()).containsExactly("7,1,2026-01-31,", "8,1,2026-01-31,");
    assertThat(rows("SELECT `row` FROM h_rejects WHERE line = 5"))
        .containsExactly("{\"id\":\"7\",\"n\":\"2\"}");
  }

  @Test
  void theListOfRejectsIsMendedButAnotherTableIsLeftAlone() throws IOException {
    csv("2026-01-31.csv", "id,n", "7,1", "8,x");
    lake.sql("CREATE TABLE h_rejects (a INT)");
    refused(rejecting(), USAGE, "h_rejects exists");
    lake.sql("DROP TABLE h_rejects");
    lake.track(rejecting());
    lake.sql("DROP TABLE h_rejects; REFRESH HISTORY h");
    assertThat(rows("SELECT line FROM h_rejects")).containsExactly("3");
  }

  @Test
  void eventsComeInFilesThatGrow() throws IOException {
    csv("log.csv", "id,at,colour,op", "7,2026-01-05 09:00:00,red,U", "7,2026-01-05 11:00:00,,D");
    lake.track(first().events().asOfColumn("at").deleteWhen("op = 'D'").ignore("op"));
    lake.sql("FREEZE HISTORY h");
    csv(
        "log.csv",
        "id,at,colour,op",
        "7,2026-01-05 09:00:00,red,U",
        "7,2026-01-05 11:00:00,,D",
        "8,2026-01-05 10:00:00,1.0,U");
    csv("more.csv", "id,at,colour,op", "8,2026-01-06 10:00:00,1.00,U");
    assertThat(lake.track(again()).reason()).isEqualTo("2 events");
    assertThat(lake.track(again()).strategy()).isEqualTo(Refresh.Strategy.NONE);
    assertThat(versions())
        .containsExactly(
            "7,red,2026-01-05 09:00:00,2026-01-05 11:00:00",
            "8,1.0,2026-01-05 10:00:00,2026-01-06 10:00:00",
            "8,1.00,2026-01-06 10:00:00,");

    lake.sql("ALTER HISTORY h ERASE WHERE id = '7'");
    lake.track(again().type("colour", Type.parse("DECIMAL(5,2)")));
    assertThat(versions()).containsExactly("8,1.00,2026-01-05 10:00:00,");
    verifies();
  }

  @Test
  void aCorrectedFileOfEventsReplacesThoseOfItsTime() throws IOException {
    csv("2026-01-31.csv", "id,colour", "7,rde", "8,tan");
    lake.track(first().events());
    csv("2026-01-31.csv", "id,colour", "7,red");
    refused(again(), DATA, "id=7", "'rde' as loaded");
    lake.track(again().replace());
    assertThat(versions()).containsExactly("7,red,2026-01-31,");
  }

  @Test
  void eachPerValueDeliversAndCorrectsItsOwnFiles() throws IOException {
    csv("east_2026-01-31.csv", "id,region", "1,east", "2,east");
    csv("east_2026-02-28.csv", "id,region", "1,east");
    lake.track(first().per("region"));
    csv("west_2026-02-28.csv", "id,region", "2,west", "3,west");
    lake.track(again());
    csv("west_2026-02-28.csv", "id,region", "2,west");
    refused(again(), DATA, "1 key", "--replace");
    lake.track(again().replace());
    assertThat(versions())
        .containsExactly(
            "1,east,2026-01-31,", "2,east,2026-01-31,2026-02-28", "2,west,2026-02-28,");
    verifies();

    lake.sql("ALTER HISTORY h RETRACT '2026-02-28' FOR ('east'); REFRESH HISTORY h");
    assertThat(rows("SHOW SNAPSHOTS h"))
        .map(line -> line.replaceFirst(",[^,]*,[^,]*$", ""))
        .containsExactly(
            "2026-01-31,east,published,2", "2026-02-28,,withdrawn,", "2026-02-28,west,published,1");
    csv("north_2026-02-28.csv", "id,region", "2,north");
    refused(again(), DATA, "id=2", "region");
  }

  @Test
  void frozenSnapshotsTakeNeitherCorrectionsNorLateOnes() throws IOException {
    csv("2026-01-31.csv", "id,colour", "7,red");
    csv("2026-03-31.csv", "id,colour", "7,red");
    lake.sql("CREATE HISTORY h FROM SNAPSHOTS FILES '" + in + "' KEY (id); FREEZE HISTORY h");
    csv("2026-02-28.csv", "id,colour", "7,tan");
    refused(again(), DATA, "frozen through 2026-03-31", "REOPEN HISTORY h FROM DATE '2026-02-28'");
    refused("ALTER HISTORY h RETRACT '2026-03-31'", DATA, "frozen");
    lake.sql("REOPEN HISTORY h FROM '2026-02-28'; REFRESH HISTORY h; FREEZE HISTORY h");
    assertThat(versions()).hasSize(3);
    csv("2026-02-28.csv", "id,colour", "7,ash");
    refused(again().replace(), DATA, "frozen");
  }

  @Test
  void ownColumnsMayChangeLaterAndIdsStay() throws IOException {
    csv("2026-01-31.csv", "id,colour", "7,red", "8,tan");
    csv("2026-02-28.csv", "id,colour", "8,tan");
    lake.track(first().option(Option.SURROGATE_KEY, "sk"));
    List<String> ids = rows("SELECT sk FROM h ORDER BY id");
    // printf '0:16:17698176000000002:id1:7' | sha256sum
    assertThat(ids.get(0))
        .isEqualTo("6228843cfb73d60d051438a62587fd7915c7d64106f1dc1202de94fb369e2c99");
    lake.sql("CREATE MATERIALIZED VIEW v AS SELECT id FROM h WHERE isactive");
    refused(again().option(Option.ISACTIVE_NAME, "current"), USAGE, "break v");
    refused(again().option(Option.OPEN_END, "2026-02-28"), DATA, "open end");

    csv("2026-03-31T120000.csv", "id,colour", "7,red", "8,tan");
    lake.track(
        again()
            .option(Option.VALIDTO_NAME, "__END_AT")
            .option(Option.OPEN_END, "9999-12-31")
            .option(Option.DELETE_MARKERS, "true"));
    assertThat(rows("SELECT sk FROM h WHERE validfrom < '2026-02-01' ORDER BY id")).isEqualTo(ids);
    assertThat(
            rows(
                "SELECT colour, isdeleted, isactive, __END_AT FROM h WHERE id = '7' ORDER BY validfrom"))
        .containsExactly(
            "red,false,false,2026-02-28 00:00:00",
            ",true,false,2026-03-31 12:00:00",
            "red,false,true,9999-12-31 00:00:00");
    assertThat(lake.history("h").asOf(Time.parse("2026-03-01")).toList()).hasSize(1);
    verifies();
  }
}
