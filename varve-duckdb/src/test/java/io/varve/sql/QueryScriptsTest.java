package io.varve.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Settings;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.engine.run.LazyEngine;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.sql.lex.Lexer;
import io.varve.sql.lex.Token;
import io.varve.sql.resolve.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the scripts in {@code queries/}. A paragraph is a query, and then either its types and rows
 * after {@code >} or parts of its error after {@code !}. Rows are sorted as text unless a line
 * starts with ORDER BY. The conformance tests hold Spark to the same scripts.
 */
class QueryScriptsTest {
  private static final Path SCRIPTS = Path.of("src/test/resources/queries");

  private static LazyEngine engine;
  private static HeldTables tables;

  @BeforeAll
  static void start() throws IOException {
    engine = new LazyEngine(Settings.defaults());
    tables = new HeldTables(engine.start().session());
    for (String line : Files.readAllLines(SCRIPTS.resolve("tables.txt"))) {
      if (!line.startsWith("--")) {
        String[] definition = line.split(" AS ", 2);
        tables
            .held()
            .put(definition[0], tables.session().materialize(tables.compile(definition[1])));
      }
    }
  }

  @AfterAll
  static void stop() {
    tables.session().close();
    engine.close();
  }

  static List<String> paragraphs() throws IOException {
    List<String> paragraphs = new ArrayList<>();
    try (Stream<Path> files = Files.list(SCRIPTS)) {
      for (Path script : files.filter(file -> file.toString().endsWith(".sql")).sorted().toList()) {
        paragraphs.addAll(List.of(Files.readString(script).split("\n\n", -1)));
      }
    }
    return paragraphs;
  }

  @Test
  void aMistypedQueryCompilesOrIsRefusedAtAPosition() throws IOException {
    List<List<Token>> queries = paragraphs().stream().map(p -> Lexer.tokens(query(p))).toList();
    List<Token> words = queries.stream().flatMap(List::stream).toList();
    Random random = new Random(1);
    Map<String, String> faults = new TreeMap<>();
    for (int i = 0; i < Integer.getInteger("mistypings", 1000); i++) {
      List<Token> tokens = new ArrayList<>(queries.get(random.nextInt(queries.size())));
      int at = random.nextInt(tokens.size());
      Token word = words.get(random.nextInt(words.size()));
      switch (random.nextInt(4)) {
        case 0 -> tokens.remove(at);
        case 1 -> tokens.add(at, word);
        case 2 -> tokens.set(at, word);
        default -> tokens.subList(at + 1, tokens.size()).clear();
      }
      try {
        QueryCompiler.compile(tokens, tables);
      } catch (RuntimeException | AssertionError e) {
        if (!(e instanceof VarveException && e.getMessage().startsWith("line "))) {
          faults.put(
              e
                  + " "
                  + Stream.of(e.getStackTrace())
                      .filter(frame -> frame.toString().contains("io.varve.sql"))
                      .limit(1)
                      .toList(),
              tokens.stream().map(Token::text).collect(joining(" ")));
        }
      }
    }
    assertThat(faults).isEmpty();
  }

  private static String query(String paragraph) {
    return paragraph.lines().filter(line -> !line.matches("([>!] |--).*")).collect(joining("\n"));
  }

  @ParameterizedTest
  @MethodSource("paragraphs")
  void givesTheScriptsAnswer(String paragraph) {
    String query = query(paragraph);
    if (!marked(paragraph, "! ").isEmpty()) {
      assertThatThrownBy(() -> answer(query), query)
          .as(query)
          .isInstanceOf(VarveException.class)
          .hasMessageContainingAll(marked(paragraph, "! ").toArray(String[]::new));
    } else {
      assertThat(answer(query)).as(query).isEqualTo(marked(paragraph, "> "));
    }
  }

  private static List<String> marked(String paragraph, String mark) {
    return paragraph
        .lines()
        .filter(line -> line.startsWith(mark))
        .map(line -> line.substring(2))
        .toList();
  }

  private static List<String> answer(String query) {
    Plan plan = tables.compile(query);
    Stream<String> rows =
        tables.session().query(plan).toList().stream()
            .map(
                row ->
                    IntStream.range(0, row.columns().size())
                        .mapToObj(i -> Objects.toString(row.text(i), "NULL"))
                        .collect(joining(" | ")));
    return Stream.concat(
            Stream.of(
                plan.columns().stream()
                    .map(column -> column.type().toString())
                    .collect(joining(" | "))),
            query.contains("\nORDER BY") ? rows : rows.sorted())
        .toList();
  }

  private record HeldTables(Session session, Map<String, Plan> held) implements Tables {
    HeldTables(Session session) {
      this(session, new TreeMap<>());
    }

    Plan compile(String query) {
      return Plans.rewrite(
          QueryCompiler.compile(Lexer.tokens(query), this),
          node ->
              node instanceof Plan.Source source ? requireNonNull(held.get(source.name())) : node);
    }

    @Override
    public Optional<Plan.Source> find(String name, OptionalLong version) {
      return Optional.ofNullable(held.get(name))
          .map(rows -> new Plan.Source(name, version, rows.columns()));
    }

    @Override
    public List<String> names() {
      return List.copyOf(held.keySet());
    }
  }
}
