package io.varve.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Bytes;
import io.varve.Lake;
import io.varve.Option;
import io.varve.Refresh;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Time;
import io.varve.Track;
import io.varve.Type;
import io.varve.VarveException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Histories of a real PostgreSQL. */
class PostgresTest extends ServerFixture {
  @Override
  Server start(Path home) throws Exception {
    return Server.postgres(home);
  }

  @Override
  String accounts() {
    return "CREATE TABLE accounts AS SELECT id, 100 AS balance FROM generate_series(1, 30000) id; CREATE INDEX ON accounts (id)";
  }

  @Test
  void keepsTypesAndValuesExact() throws Exception {
    server.run(
        """
   CREATE TYPE mood AS ENUM ('ok');
   CREATE TABLE kinds (id int, "Small One" smallint, big bigint, r real, d float8, n numeric(7,3), bare numeric, b bool, t text, c char(3), v varchar(9),
     day date, local timestamp, zoned timestamptz, clock time, bytes bytea, u uuid, j jsonb, ints int[], texts text[], m mood);
   INSERT INTO kinds VALUES (1, -1, 9223372036854775807, 0.1, 0.1::float8 + 0.2, 1.500, 1e-18, true, E' a\\r\\n', 'x', '', '1500-02-28', '2026-03-29 02:30:00.000001',
     '1900-01-01 00:00:00+05:30', '23:59:59.5', '\\x00ff', '00000000-0000-0000-0000-000000000001', '{"a": 1}', '{1,NULL}', '{"",NULL,"a,b"}', 'ok');
   INSERT INTO kinds (id, r, d) VALUES (2, 'NaN', '-Infinity')""");
    lake.track(of("kinds"));
    List<Row> rows =
        lake.sql("SELECT * EXCEPT (validfrom, validto, isactive, hashdiff) FROM h ORDER BY id");
    assertThat(rows.get(0).values())
        .containsExactly(
            1,
            (short) -1,
            Long.MAX_VALUE,
            0.1f,
            0.1 + 0.2,
            new BigDecimal("1.500"),
            new BigDecimal("1E-18"),
            true,
            " a\r\n",
            "x  ",
            "",
            LocalDate.of(1500, 2, 28),
            LocalDateTime.parse("2026-03-29T02:30:00.000001"),
            Instant.parse("1899-12-31T18:30:00Z"),
            "23:59:59.5",
            Bytes.of(new byte[] {0, -1}),
            "00000000-0000-0000-0000-000000000001",
            "{\"a\": 1}",
            Arrays.asList(1, null),
            Arrays.asList("", null, "a,b"),
            "ok");
    assertThat(rows.get(1).values().stream().filter(Objects::nonNull))
        .containsExactly(2, Float.NaN, Double.NEGATIVE_INFINITY);
    List<Path> files = tableFiles();
    assertThat(lake.refresh().get(0).strategy()).isEqualTo(Refresh.Strategy.NONE);
    assertThat(tableFiles()).isEqualTo(files);
    server.run("UPDATE kinds SET v = CASE WHEN v IS NULL THEN '' END");
    assertThat(lake.refresh().get(0).rowsAdded()).isEqualTo(4);
    verifies();
    lake.sql(rows("SHOW CREATE HISTORY h").get(0).replace("CREATE", "CREATE OR REPLACE"));
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        assertThat(new String(Files.readAllBytes(file), UTF_8)).doesNotContain(Server.PASSWORD);
      }
    }
  }

  @Test
  void refusesWhatHasNoExactHome() throws Exception {
    server.run(
        "CREATE TABLE odd (id int, p point, n numeric, d date); INSERT INTO odd VALUES (1, '(1,2)', 'NaN', NULL), (2, NULL, 1e-19, NULL), (3, NULL, 1, 'infinity'), (4, '(3,4)', 1, NULL)");
    refused(of("odd"), VarveException.Kind.USAGE, "column p", "point");
    refused(
        of("odd").type("p", Type.STRING),
        VarveException.Kind.DATA,
        "NaN",
        "0.0000000000000000001",
        "no possible date");
    lake.track(of("odd").type("p", Type.STRING).option(Option.BAD_ROWS, "reject"));
    assertThat(rows("SELECT id, p FROM h")).containsExactly("4,(3,4)");
    assertThat(rows("SELECT count(*) FROM h_rejects")).containsExactly("3");
  }

  @Test
  void numbersAndDatesTakeOtherTypesAsTheirTextWould() throws Exception {
    server.run(
        "CREATE TABLE typed (id int, n numeric, big bigint, d date, code int, epoch bigint); INSERT INTO typed VALUES (1, 0.000000100, 5, '2026-01-31', -1, 60), (2, 1, 5000000000, '2026-01-31', 0, 0)");
    Track typed =
        of("typed")
            .type("n", Type.STRING)
            .type("big", Type.INT)
            .type("d", Type.STRING)
            .type("epoch", Type.TIMESTAMP)
            .option(Option.EPOCH_UNIT, "seconds");
    refused(typed, VarveException.Kind.DATA, "5000000000", "does not fit INT");

    lake.track(typed.option(Option.NULL_TEXT, "-1").option(Option.BAD_ROWS, "reject"));

    assertThat(rows("SELECT id, n, big, d, code, epoch FROM h"))
        .containsExactly("1,0.000000100,5,2026-01-31,,1970-01-01 00:01:00");
    assertThat(rows("SELECT row FROM h_rejects").get(0)).contains("5000000000", "2026-01-31");
  }

  @Test
  void onlyReadsAndNeverRepeatsAPassword() throws Exception {
    server.run("CREATE SEQUENCE counter");
    refused(
        Track.of("h").fromQuery(server.url(), "SELECT nextval('counter') AS id").key("id"),
        VarveException.Kind.USAGE,
        "read-only");
    refused(of("missing"), VarveException.Kind.USAGE, "missing");
    refused(
        of("missing").option(Option.PASSWORD_ENV, "PATH"), VarveException.Kind.USAGE, "password");
    assertThatThrownBy(
            () ->
                lake.track(
                    Track.of("h")
                        .fromQuery(server.url(), "SELECT '" + Server.PASSWORD + "'::int AS id")
                        .key("id")))
        .hasMessageNotContaining(Server.PASSWORD)
        .hasNoCause();
    for (String url :
        List.of(
            server.url() + "&password=hunter2",
            "jdbc:mysql://u:hunter2@h/db",
            "jdbc:sqlserver://h;PWD=hunter2",
            "jdbc:oracle:thin:u/hunter2@h:1/db")) {
      assertThatThrownBy(
              () -> lake.sql("CREATE HISTORY h FROM SNAPSHOTS JDBC '" + url + "' TABLE t KEY (id)"))
          .hasMessageContaining("holds a password")
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void aServerThatDiesInMidReadLeavesNoSmallerSnapshot(@TempDir Path home) throws Exception {
    try (Server doomed = Server.postgres(home);
        Connection holder = doomed.connect();
        Statement statement = holder.createStatement()) {
      doomed.run("CREATE TABLE t AS SELECT id FROM generate_series(1, 30000) id");
      lake.track(
          Track.of("h")
              .fromQuery(
                  doomed.url(),
                  "SELECT id, CASE WHEN id = 29990 THEN pg_advisory_xact_lock(1)::text END AS gate FROM t")
              .key("id"));
      statement.execute("SELECT pg_advisory_lock(1)");
      FutureTask<Void> killer =
          doomed.killOnce(statement, "SELECT 1 FROM pg_locks WHERE NOT granted");
      refused(again(), VarveException.Kind.RETRY, "nothing was written");
      killer.get();
    }
  }

  /** The server stalls before the first rows, or between two fetches. */
  @ParameterizedTest
  @ValueSource(ints = {1, 10_001})
  void anInterruptEndsARead(int stalledRow) throws Exception {
    String query =
        "SELECT id, CASE WHEN id = %d THEN pg_sleep(600)::text END AS pause FROM generate_series(1, 10001) id"
            .formatted(stalledRow);

    isCancelled(() -> lake.track(Track.of("h").fromQuery(server.url(), query).key("id")));

    assertThat(lake.status()).isEmpty();
  }

  @Test
  void theDeleteGuardIsAcceptedForTheNextRead() throws Exception {
    server.run("CREATE TABLE many AS SELECT id FROM generate_series(1, 100) id");
    lake.track(of("many"));
    server.run("DELETE FROM many WHERE id > 50");
    String next = problems(again()).get(0).next();
    lake.track(again().accept(Time.parse(next.replaceAll(".*--accept (\\S+).*", "$1"))));
    assertThat(rows("SELECT count(*) FROM h WHERE isactive")).containsExactly("50");
  }

  @Test
  void eventsAreAskedForFromTheLatestLessTheLookback() throws Exception {
    server.run(
        "CREATE TABLE orders (id int, v text, updated_at timestamptz); INSERT INTO orders VALUES (1, 'a', '2020-01-01 12:00Z')");
    lake.sql(
        "CREATE HISTORY h FROM EVENTS JDBC '"
            + server.url()
            + "' TABLE public.orders KEY (id) AS OF updated_at OPTIONS (lookback = '30 minutes')");
    server.run(
        "UPDATE orders SET v = 'b', updated_at = '2020-01-02 00:00Z'; INSERT INTO orders VALUES (2, 'late', '2020-01-01 11:31Z'), (3, 'too late', '2020-01-01 11:29Z'), (4, 'ahead', '2999-01-01')");
    lake.refresh();
    server.run("INSERT INTO orders VALUES (5, 'now', now())");
    lake.refresh();
    assertThat(rows("SELECT id, v FROM h ORDER BY id, validfrom"))
        .containsExactly("1,a", "1,b", "2,late", "4,ahead", "5,now");
    assertThat(lake.refresh().get(0).strategy()).isEqualTo(Refresh.Strategy.NONE);
    verifies();
  }

  @Test
  @Tag("long")
  void tenMillionRowsLoadUnderAGigabyte() throws Exception {
    server.run(
        "CREATE UNLOGGED TABLE big AS SELECT id, md5(id::text) AS name, id * 0.01::numeric(3,2) AS amount, date '2020-01-01' + id % 999 AS day FROM generate_series(1, 10000000) id");
    try (Lake small =
        Lake.open(folder.resolve("small"), Settings.defaults().withMemoryLimit(1L << 30))) {
      assertThat(small.track(of("big")).rowsAdded()).isEqualTo(10_000_000);
      server.run("UPDATE big SET name = '' WHERE id % 1000 = 0");
      assertThat(small.refresh().get(0).rowsAdded()).isEqualTo(20_000);
    }
  }
}
