package io.varve.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Track;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A database server for all the tests of a class, and what must hold for every kind of server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ServerFixture extends LakeFixture {
  Server server;

  abstract Server start(Path home) throws Exception;

  /**
   * The statements that make {@code accounts}: the ids 1 to 30,000, indexed, each with a balance of
   * 100.
   */
  abstract String accounts();

  @BeforeAll
  void startServer(@TempDir Path home) throws Exception {
    server = start(home);
  }

  @AfterAll
  void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  Track of(String table) {
    return Track.of("h").fromTable(server.url(), table).key("id");
  }

  @Test
  void aWriterNeverShowsHalfATransaction() throws Exception {
    server.run(accounts());
    server.whileTransferring(
        () -> {
          for (int i = 0; i < 3; i++) {
            lake.track(of("accounts"));
            assertThat(rows("SELECT count(*), sum(balance) FROM h WHERE isactive"))
                .containsExactly("30000,3000000");
          }
        });
    assertThat(rows("SELECT count(*) > 30000 FROM h")).containsExactly("true");
  }
}
