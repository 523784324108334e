package io.varve.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Column;
import io.varve.Location;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.engine.run.LazyEngine;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.Quoting;
import io.varve.files.options.ReadOptions;
import io.varve.files.options.ValueForms;
import io.varve.plan.Plan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A session and a folder, for tests that read files. */
abstract class ReadingTest {
  static final List<String> KEY = List.of("id");
  private static LazyEngine engine;

  @TempDir Path folder;
  Session session;

  Map<String, String> renames = Map.of();
  Set<String> ignored = Set.of();
  boolean trim = true;
  boolean pad;
  boolean reject;
  String sheet;
  OptionSyntax syntax = OptionSyntax.COMMAND_LINE;
  Charset encoding = UTF_8;
  Character decimalSeparator;
  ZoneId zone = ZoneOffset.UTC;
  String nullText;
  Quoting quoting = Quoting.USUAL;

  @BeforeAll
  static void start() {
    engine = new LazyEngine(Settings.defaults());
  }

  @AfterAll
  static void stop() {
    engine.close();
  }

  @BeforeEach
  void openSession() {
    session = engine.start().session();
  }

  @AfterEach
  void closeSession() {
    session.close();
  }

  ReadOptions options() {
    return new ReadOptions(
        renames,
        ignored,
        trim,
        pad,
        reject,
        encoding,
        Optional.empty(),
        Optional.ofNullable(decimalSeparator),
        zone,
        nullText == null ? Set.of() : Set.of(nullText),
        Optional.ofNullable(sheet),
        quoting,
        false,
        syntax,
        ValueForms.PLAIN);
  }

  InputFile open(Path file) {
    return InputFile.open(Location.of(file), options(), KEY, session);
  }

  /** Columns such as "n INT", or just "id" for text. */
  static List<Column> columns(String... columns) {
    return Stream.of(columns)
        .map(column -> column.split(" ", 2))
        .map(parts -> new Column(parts[0], parts.length == 1 ? Type.STRING : Type.parse(parts[1])))
        .toList();
  }

  Contents read(Path file, String... columns) {
    return open(file).read(session, columns(columns), KEY);
  }

  /** The good rows in the file's order, without their lines. */
  List<String> rows(Contents contents) {
    List<String> names = new ArrayList<>(contents.rows().scope().names());
    Plan sorted =
        contents.rows().sortBy(names.remove(InputFile.LINE) ? List.of(InputFile.LINE) : names);
    List<Row> rows = session.query(sorted.select(names)).toList();
    assertThat(contents.count()).isEqualTo(rows.size());
    return rows.stream().map(Row::toString).toList();
  }

  List<String> cleanRows(Path file, String... columns) {
    Contents contents = read(file, columns);
    assertThat(contents.problems()).isEmpty();
    return rows(contents);
  }

  List<Object> lines(Contents contents) {
    return session.query(contents.rows().sortBy(List.of(InputFile.LINE))).toList().stream()
        .map(row -> row.get(InputFile.LINE))
        .toList();
  }

  /** The rejected rows, of contents that have no problems. */
  List<String> rejected(Contents contents) {
    assertThat(contents.problems()).isEmpty();
    Plan rejected = contents.rejected().orElseThrow().sortBy(List.of(Contents.LINE.name()));
    return session.query(rejected).toList().stream().map(Row::toString).toList();
  }

  static void assertOneProblem(Contents contents, String... parts) {
    assertThat(contents.problems()).singleElement().asString().contains(parts);
  }

  void assertRefused(Path file, String... parts) {
    assertThatThrownBy(() -> read(file, "id"))
        .isInstanceOfSatisfying(
            VarveException.class, e -> assertThat(e.kind()).isEqualTo(VarveException.Kind.DATA))
        .hasMessageContaining(file.toString())
        .hasMessageContainingAll(parts);
  }

  Path write(String name, byte[] bytes) {
    try {
      return Files.write(folder.resolve(name), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path csv(String text) {
    return write("in.csv", text.getBytes(UTF_8));
  }
}
