package io.varve.conformance;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.conformance.RecordedRun.Outcome;
import io.varve.conformance.RecordedRun.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the queries of Spark's own SQL tests, and compares each result with the one that Spark
 * recorded.
 */
class RecordedResultsTest {
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          String.join(
              "|",
              // Other settings.
              "nonansi/.*|timestampNTZ/.*|.*-legacy|cte-nonlegacy|binary_.*|double-quoted-identifiers-enabled|keywords-enforced|parse-query-correctness-old-behavior|query_regex_column|timezone|view-conf|view-schema-.*|non-excludable-rule",
              // User-defined functions.
              "udf/.*|udaf/.*|udtf/.*|sql-udf|transform|try_reflect",
              // Catalogs.
              "columnresolution.*|current_database_catalog|sql-on-files|keywords",
              // Scripting.
              "scripting/.*|execute-immediate|sql-session-variables|session-variable-precedence",
              // Exotic types.
              ".*collation.*|variant.*|xml-functions|to_from_avro|st-functions|time|hll|kllquantiles|thetasketch"));

  private static final double LEAST_SHARE = 0.92;

  @TempDir Path folder;

  @Test
  void aSampleIsRight() throws IOException {
    Random random = new Random(Long.getLong("varve.seed", 1));
    assertThat(
            shareRight(
                file ->
                    file.matches(
                        "higher-order-functions|json-functions|pivot|unpivot|percentiles|generators|interval|mode|having"),
                sql -> random.nextInt(3) == 0))
        .isGreaterThan(0.8);
  }

  @Test
  @Tag("long")
  void allAreRight() throws IOException {
    assertThat(
            shareRight(file -> file.matches(System.getProperty("varve.files", ".*")), sql -> true))
        .isGreaterThanOrEqualTo(LEAST_SHARE);
  }

  /** Lists what is not right in {@code target/recorded.tsv}. */
  private double shareRight(Predicate<String> files, Predicate<String> queries) throws IOException {
    List<Verdict> verdicts =
        RecordedFile.all().stream()
            .filter(file -> files.test(file.name()) && !LEFT_OUT.matcher(file.name()).matches())
            .flatMap(
                file -> new RecordedRun(file, folder.resolve(file.name())).run(queries).stream())
            .toList();
    Files.write(
        Files.createDirectories(Path.of("target"))
            .resolve("recorded" + System.getProperty("varve.part", "") + ".tsv"),
        verdicts.stream()
            .map(
                verdict ->
                    Stream.of(
                            verdict.outcome().name(),
                            verdict.file(),
                            verdict.sql(),
                            verdict.detail())
                        .map(text -> text.replaceAll("\\s+", " ").replaceAll("\\p{Cs}", "?"))
                        .collect(joining("\t")))
            .toList());
    Map<Outcome, Long> counts =
        verdicts.stream().collect(groupingBy(Verdict::outcome, TreeMap::new, counting()));
    System.out.println("Spark's recorded results: " + counts);
    assertThat(
            verdicts.stream()
                .filter(
                    verdict ->
                        verdict.outcome() == Outcome.WRONG
                            || verdict.outcome() == Outcome.INTERNAL_ERROR))
        .isEmpty();
    return (double)
            (counts.getOrDefault(Outcome.RIGHT, 0L) + counts.getOrDefault(Outcome.RIGHT_IN_UTC, 0L))
        / (verdicts.size() - counts.getOrDefault(Outcome.NOT_ANSWERED, 0L));
  }
}
