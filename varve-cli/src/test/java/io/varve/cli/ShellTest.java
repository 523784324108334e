package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Lake;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellTest {
  @TempDir Path folder;
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private String type(String keys) throws IOException {
    StringWriter out = new StringWriter();
    Output output =
        new Output(new Console(out, new PrintStream(err, true, UTF_8), false), Format.TABLE);
    try (Lake lake = Lake.open(folder.resolve("lake"));
        Terminal terminal =
            new DumbTerminal(
                "test",
                "ansi",
                new ByteArrayInputStream(keys.getBytes(UTF_8)),
                OutputStream.nullOutputStream(),
                UTF_8)) {
      terminal.setSize(new org.jline.terminal.Size(100, 40));
      new Shell(lake, output).run(terminal, folder.resolve("history"));
    }
    return out.toString();
  }

  @Test
  void aTableIsABagAndStatementsGiveTags() throws IOException {
    String out =
        type(
            """
            CREATE TABLE Persons(first varchar, last varchar);
            SELECT * FROM Persons;
            INSERT INTO Persons VALUES('Ada', 'a;b');
            INSERT INTO Persons
              VALUES('Bo', 'Stone');
            DELETE FROM Persons WHERE LAST = 'Stone';
            SELECT nothing;
            INSERT INTO Persons VALUES('Ada', 'a;b');
            SELECT * FROM pers\t;
            DELETE FROM Persons WHERE last = 'Stone';
            \\q
            """);
    assertThat(out)
        .isEqualTo(
            """
            CREATE TABLE
             first | last
            -------+------
            (0 rows)
            INSERT 0 1
            INSERT 0 1
            DELETE 1
            INSERT 0 1
             first | last
            -------+------
             Ada   | a;b
             Ada   | a;b
            (2 rows)
            DELETE 0
            """);
    assertThat(err.toString(UTF_8)).startsWith("error: line 1, column 8").contains("nothing");
    assertThat(Files.readString(folder.resolve("history"))).contains("SELECT * FROM persons");
  }
}
