package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Bytes;
import io.varve.Option;
import io.varve.Track;
import io.varve.VarveException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Histories of a real MySQL. */
@Tag("long")
class MysqlTest extends ServerFixture {
  private static final String COUNT =
      "WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 30000) SELECT id, 100 AS balance FROM n";

  @Override
  Server start(Path home) throws Exception {
    return Server.mysql(home);
  }

  @Override
  String accounts() {
    return "CREATE TABLE accounts (PRIMARY KEY (id)) AS " + COUNT;
  }

  @Test
  void keepsTypesAndValuesExact() throws Exception {
    server.run(
        """
        CREATE TABLE kinds (id int, flag tinyint(1), big bigint unsigned, f float, n decimal(7,3), t text, day date, y year,
          local datetime(6), zoned timestamp, bytes blob, j json, m enum('ok'));
        INSERT INTO kinds VALUES (1, 5, 18446744073709551615, 1.2345678, 1.5, '', '1500-02-28', 2026,
          '2026-03-29 02:30:00.000001', '2026-01-01 05:00:00', x'00ff', '{"a": 1}', 'ok');
        INSERT INTO kinds (id, day) VALUES (2, '0000-00-00')""");
    refused(of("kinds"), VarveException.Kind.DATA, "no possible date");
    lake.track(of("kinds").option(Option.BAD_ROWS, "reject"));
    assertThat(
            lake.sql("SELECT * EXCEPT (validfrom, validto, isactive, hashdiff) FROM h")
                .get(0)
                .values())
        .containsExactly(
            1,
            (byte) 5,
            new BigDecimal("18446744073709551615"),
            1.2345678f,
            new BigDecimal("1.500"),
            "",
            LocalDate.of(1500, 2, 28),
            (short) 2026,
            LocalDateTime.parse("2026-03-29T02:30:00.000001"),
            Instant.parse("2026-01-01T00:00:00Z"),
            Bytes.of(new byte[] {0, -1}),
            "{\"a\": 1}",
            "ok");
  }

  @Test
  void aServerThatDiesInMidReadLeavesNoSmallerSnapshot(@TempDir Path home) throws Exception {
    try (Server doomed = Server.mysql(home);
        Connection holder = doomed.connect();
        Statement statement = holder.createStatement()) {
      doomed.run("CREATE TABLE t AS " + COUNT);
      lake.track(
          Track.of("h")
              .fromQuery(
                  doomed.url(), "SELECT id, IF(id = 29990, GET_LOCK('gate', 60), 0) AS gate FROM t")
              .key("id"));
      statement.execute("DO GET_LOCK('gate', 60)");
      FutureTask<Void> killer =
          doomed.killOnce(
              statement, "SELECT 1 FROM performance_schema.processlist WHERE state = 'User lock'");
      refused(again(), VarveException.Kind.RETRY, "nothing was written");
      killer.get();
    }
  }
}
