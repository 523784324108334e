package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Lake;
import io.varve.Sql;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Run Spark SQL statements, stopping at the first error. With none, open a shell.",
    footer = {
      "%nExamples:",
      "  varve sql \"SELECT status, count(*) FROM loans WHERE isactive GROUP BY ALL\"",
      "  varve sql -f tables.sql"
    })
final class SqlVerb implements Verb {
  @Parameters(arity = "0..1", paramLabel = "STATEMENTS", description = "Separated by semicolons.")
  private Optional<String> statements = Optional.empty();

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "A UTF-8 file of statements.")
  private Optional<Path> file = Optional.empty();

  @Option(
      names = "--dry-run",
      description = "Run nothing, and say which views would be created or rebuilt.")
  private boolean dryRun;

  @Option(
      names = "--param",
      paramLabel = "NAME=TEXT",
      description = "The text for each :NAME in the statements.")
  private Map<String, String> parameters = new LinkedHashMap<>();

  @Override
  public int run(Lake lake, Output output) throws IOException {
    if (statements.isPresent() && file.isPresent()) {
      throw VarveException.usage("both statements and a file were given", "give one of them");
    } else if (dryRun) {
      output.rows(lake.preview(Sql.bind(statements.orElseGet(this::read), parameters)));
    } else if (statements.isEmpty() && file.isEmpty() && Boolean.getBoolean("varve.interactive")) {
      new Shell(lake, output).run();
    } else {
      lake.sql(statements.orElseGet(this::read), parameters, output::result);
    }
    return 0;
  }

  private String read() {
    String source = file.map(Path::toString).orElse("standard input");
    try {
      byte[] bytes = file.isPresent() ? Files.readAllBytes(file.get()) : System.in.readAllBytes();
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw VarveException.usage(source + " is not UTF-8 text", "save it as UTF-8");
    } catch (IOException e) {
      throw VarveException.usage("cannot read " + source + ": " + e, "check the path");
    }
  }
}
