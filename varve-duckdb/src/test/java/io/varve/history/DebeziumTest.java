package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Option;
import io.varve.Refresh;
import io.varve.Row;
import io.varve.Track;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.files.text.DebeziumEvents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Change events in the forms that Debezium's manual gives. */
class DebeziumTest extends LakeFixture {
  private Track events() {
    return first().option(Option.ENVELOPE, "debezium");
  }

  private static String event(String op, int minute, int lsn, String row) {
    return "{'op':'%s','%s':%s,'source':{'ts_ms':%d,'lsn':%d,'table':'t'}}"
        .formatted(
            op,
            op.equals("d") ? "before" : "after",
            row,
            1_767_225_600_000L + minute * 60_000L,
            lsn)
        .replace('\'', '"');
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void theOrderOfArrivalMakesNoDifference(int seed) throws IOException {
    String kept = "'doc':'" + DebeziumEvents.UNAVAILABLE + "'}";
    List<String> all =
        new ArrayList<>(
            List.of(
                event("r", 0, 5, "{'id':1,'v':'','doc':'first'}"),
                event("u", 1, 9, "{'id':1,'v':'lost','doc':'second'}"),
                event("u", 1, 10, "{'id':1,'v':' b'," + kept),
                event("d", 2, 11, "{'id':1}") + "\nnull",
                event("c", 2, 11, "{'id':2,'v':'moved','doc':null}"),
                event("u", 3, 12, "{'id':2,'v':'c'," + kept),
                event("c", 4, 13, "{'id':3,'v':'gone','doc':'x'}"),
                event("t", 4, 14, "null"),
                event("c", 4, 15, "{'id':4,'v':'new','doc':'x'}")));
    all.add(all.get(2));
    Collections.shuffle(all.subList(1, all.size()), new Random(seed));
    for (int i = 0; i < all.size(); i++) {
      csv("part-" + i + ".json", all.get(i));
      if (i % (seed + 1) == 0 || i == all.size() - 1) {
        lake.track(events());
      }
    }
    assertThat(
            lake.sql(
                "SELECT id, v, doc, minute(validfrom), minute(validto) FROM h ORDER BY id, validfrom"))
        .extracting(Row::toString)
        .containsExactly(
            "{1, , first, 0, 1}",
            "{1,  b, second, 1, 2}",
            "{2, moved, null, 2, 3}",
            "{2, c, null, 3, 4}",
            "{4, new, x, 4, null}");
    verifies();
    lake.sql(rows("SHOW CREATE HISTORY h").get(0).replace("CREATE", "CREATE OR REPLACE"));
    assertThat(lake.refresh().get(0).strategy()).isEqualTo(Refresh.Strategy.NONE);
  }

  @Test
  void valuesAreDecodedByTheirSchema() throws IOException {
    String fields =
        "{'field':'d','name':'io.debezium.time.Date'},{'field':'t','name':'io.debezium.time.MicroTimestamp'},{'field':'c','name':'io.debezium.time.MicroTime'},"
            + "{'field':'n','type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}},{'field':'b','type':'bytes'}";
    csv(
        "a.jsonl",
        ("{'schema':{'fields':[{'field':'after','fields':[" + fields + "]}]},'payload':")
                .replace('\'', '"')
            + event(
                "c",
                0,
                1,
                "{'id':1,'d':20454,'t':1529507596945104,'c':3600000001,'n':'z8c=','b':'AP8=','s':{'scale':1,'value':'Dw=='}}")
            + "}",
        "{\"schema\":null,\"payload\":null}");
    lake.track(events().type("b", Type.BINARY).type("t", Type.TIMESTAMP_NTZ));
    assertThat(rows("SELECT d, t, c, n, b, s FROM h"))
        .containsExactly("2026-01-01,2018-06-20 15:13:16.945104,01:00:00.000001,-123.45,00ff,1.5");
  }

  @Test
  void withoutASchemaTheGivenTypesDecode() throws IOException {
    csv(
        "a.json",
        event("c", 0, 1, "{'id':1,'d':20454,'n':'1234'}"),
        event("c", 0, 2, "{'id':2,'d':-1,'n':'MDk='}"));
    lake.track(events().type("d", Type.DATE).type("n", new Type.Decimal(9, 2)));
    assertThat(rows("SELECT d, n FROM h ORDER BY id"))
        .containsExactly("2026-01-01,-26588.24", "1969-12-31,123.45");
    csv("b.json", "{\"id\":3}");
    refused(again(), VarveException.Kind.DATA, "b.json", "not a change event");
  }

  private static String of(String table, String event) {
    return event.replace(
        "\"table\":\"t\"", "\"db\":\"shop\",\"schema\":\"%s\",\"table\":\"t\"".formatted(table));
  }

  @Test
  void twoTablesAreRefusedInOneFileAndInTwo() throws IOException {
    String north = of("north", event("c", 0, 1, "{'id':1,'v':'a'}"));
    String south = of("south", event("c", 1, 2, "{'id':1,'v':'b'}"));
    csv("a.json", north, south);
    refused(events(), VarveException.Kind.DATA, "shop.north.t", "shop.south.t", "a.json");

    csv("a.json", north);
    csv("b.json", south);
    refused(events(), VarveException.Kind.DATA, "shop.north.t", "shop.south.t", "b.json");
  }

  @Test
  void anotherTableIsTakenOnlyOnRequest() throws IOException {
    csv("a.json", of("old", event("c", 0, 1, "{'id':1,'v':'a'}")));
    lake.track(events());
    csv("b.json", of("new", event("u", 1, 2, "{'id':1,'v':'b'}")));
    refused(
        again(), VarveException.Kind.DATA, "shop.old.t", "shop.new.t", "--source-tables several");
    assertThat(rows("SELECT v FROM h")).containsExactly("a");

    lake.track(again().option(Option.SOURCE_TABLES, "several"));
    assertThat(rows("SELECT v, isactive FROM h ORDER BY v")).containsExactly("a,false", "b,true");

    csv("c.json", of("new", event("t", 2, 3, "null")));
    refused(again(), VarveException.Kind.DATA, "c.json", "which keys the truncate");
    lake.track(again().option(Option.SOURCE_TABLES, "one"));
    assertThat(rows("SELECT v, isactive FROM h ORDER BY v")).containsExactly("a,false", "b,false");
    verifies();
  }
}
