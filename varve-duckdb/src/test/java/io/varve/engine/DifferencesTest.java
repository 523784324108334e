package io.varve.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Location;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Type;
import io.varve.engine.parquet.WrittenFile;
import io.varve.engine.run.LazyEngine;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every engine must make of {@link Plan.Differences}. */
class DifferencesTest {
  private static final List<Column> FIELDS = List.of(new Column("x", Type.DOUBLE));

  /** By type, values that are easily taken for each other, or for NULL. */
  private static final Map<String, List<?>> VALUES =
      Map.ofEntries(
          Map.entry("BOOLEAN", List.of(false, true)),
          Map.entry("TINYINT", List.of((byte) 0, (byte) -1)),
          Map.entry("INT", List.of(0, -1, 256)),
          Map.entry("BIGINT", List.of(0L, 1L << 56, Long.MIN_VALUE)),
          Map.entry("FLOAT", List.of(0f, -0f, Float.NaN)),
          Map.entry("DOUBLE", List.of(0.0, -0.0, Double.NaN)),
          Map.entry("DECIMAL(9,2)", List.of(new BigDecimal("0.00"), new BigDecimal("-0.01"))),
          Map.entry("DECIMAL(38,0)", List.of(BigDecimal.ZERO, BigDecimal.TEN.pow(37).negate())),
          Map.entry("STRING", List.of("", "\0", "é".repeat(200))),
          Map.entry("BINARY", List.of(Bytes.of(new byte[0]), Bytes.of(new byte[8]))),
          Map.entry("DATE", List.of(LocalDate.EPOCH, LocalDate.of(1500, 2, 3))),
          Map.entry("TIMESTAMP", List.of(Instant.EPOCH, Instant.EPOCH.minusNanos(1000))),
          Map.entry("ARRAY<INT>", List.of(List.of(), List.of(0), Arrays.asList(0, null))),
          Map.entry("MAP<STRING, INT>", List.of(Map.of(), Map.of("k", 0))),
          Map.entry(
              "STRUCT<x: DOUBLE>", List.of(Row.of(FIELDS, 0.0), Row.of(FIELDS, new Object[1]))));

  private final LazyEngine engine = new LazyEngine(Settings.defaults());
  private final Session session = engine.start().session();
  private final Random random = new Random(1);

  @TempDir Path folder;

  @AfterEach
  void close() {
    session.close();
    engine.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT;STRING", "DECIMAL(38,0);BINARY;BOOLEAN", "ARRAY<INT>;BIGINT"})
  void pairsEqualKeysAndDropsIdenticalRows(String key) {
    List<String> keyTypes = List.of(key.split(";"));
    List<String> types =
        Stream.concat(keyTypes.stream(), VALUES.keySet().stream().sorted()).toList();
    int keys = keyTypes.size();
    List<List<Object>> left = new ArrayList<>();
    List<List<Object>> right = new ArrayList<>();
    for (int i = 0; i < 2 * types.size(); i++) {
      List<Object> row = types.stream().map(this::draw).toList();
      List<Object> other = new ArrayList<>(row);
      other.set(i / 2, draw(types.get(i / 2)));
      other.add(draw("STRING"));
      left.add(row);
      right.add(other);
    }
    // One key goes and one comes.
    List<Object> gone = right.get(0).subList(0, keys);
    left.removeIf(row -> row.subList(0, keys).equals(gone));
    List<Object> come = left.get(0).subList(0, keys);
    right.removeIf(row -> row.subList(0, keys).equals(come));

    Plan differences =
        new Plan.Differences(
            stored(types, left),
            stored(Stream.concat(types.stream(), Stream.of("STRING")).toList(), right),
            keys);

    assertThat(session.query(differences).toList())
        .map(row -> (List<Object>) new ArrayList<Object>(row.values()))
        .containsExactlyInAnyOrderElementsOf(expected(left, right, keys));
  }

  private Object draw(String type) {
    List<?> values = VALUES.get(type);
    int index = random.nextInt(values.size() + 1);
    return index < values.size() ? values.get(index) : null;
  }

  private Plan stored(List<String> types, List<List<Object>> rows) {
    List<Column> columns = new ArrayList<>();
    types.forEach(type -> columns.add(new Column("c" + columns.size(), Type.parse(type))));
    Plan values =
        Plan.Values.of(columns, rows.stream().map(row -> Row.of(columns, row.toArray())).toList());
    return Plan.Scan.of(
        session.write(values, Location.of(folder)).stream().map(WrittenFile::path).toList(),
        columns);
  }

  private static List<List<Object>> expected(
      List<List<Object>> left, List<List<Object>> right, int keys) {
    int width = left.get(0).size();
    List<List<Object>> pairs = new ArrayList<>();
    List<List<Object>> unmatched = new ArrayList<>(right);
    for (List<Object> row : left) {
      List<List<Object>> others =
          right.stream()
              .filter(other -> other.subList(0, keys).equals(row.subList(0, keys)))
              .toList();
      unmatched.removeAll(others);
      others.stream()
          .filter(other -> !other.subList(0, width).equals(row))
          .forEach(other -> pairs.add(pair(row, other, width)));
      if (others.isEmpty()) {
        pairs.add(pair(row, null, width));
      }
    }
    unmatched.forEach(other -> pairs.add(pair(null, other, width)));
    return pairs;
  }

  private static List<Object> pair(List<Object> left, List<Object> right, int width) {
    List<Object> pair =
        new ArrayList<>(Objects.requireNonNullElse(left, Collections.nCopies(width, null)));
    pair.add(left == null ? null : true);
    pair.addAll(Objects.requireNonNullElse(right, Collections.nCopies(width + 1, null)));
    pair.add(right == null ? null : true);
    return pair;
  }

  @Test
  void valuesThatDifferOnlyInTheirBytesAreIdentical() {
    List<Column> columns = List.of(new Column("k", Type.INT), new Column("x", Type.DOUBLE));
    Plan left = session.load(columns, sink -> sink.add(new Object[] {1, Double.NaN}));
    Plan right =
        session.load(columns, sink -> sink.add(new Object[] {1, Double.longBitsToDouble(-1)}));

    assertThat(session.count(new Plan.Differences(left, right, 1))).isZero();
  }

  @Test
  void aKeyOfZeroHasNoSign() {
    Plan left = stored(List.of("DOUBLE", "INT"), List.of(List.of(0.0, 1)));
    Plan right = stored(List.of("DOUBLE", "INT"), List.of(List.of(-0.0, 1)));

    assertThat(session.count(new Plan.Differences(left, right, 1))).isZero();
  }

  /** Enough for several tasks, and for keys that share a hash of 32 bits. */
  @Test
  void findsAFewAmongMany() {
    List<Column> columns = List.of(new Column("k", Type.BIGINT), new Column("v", Type.STRING));
    Plan left =
        session.load(
            columns,
            sink ->
                LongStream.range(100, 400_000)
                    .forEach(k -> sink.add(new Object[] {k, k % 1000 == 0 ? "new" : "old"})));
    Plan right =
        session.load(
            columns,
            sink -> LongStream.range(0, 399_990).forEach(k -> sink.add(new Object[] {k, "old"})));
    Plan.Differences pairs = new Plan.Differences(left, right, 1);
    Expr later = pairs.leftScope().ref("k");
    Expr earlier = pairs.rightScope().ref("k");

    Row counts =
        session.only(
            pairs.groupBy(
                List.of(),
                Aggregation.count("all"),
                Aggregation.count("gone").where(later.isNull()),
                Aggregation.count("come").where(earlier.isNull()),
                Aggregation.count("changed").where(later.equalTo(earlier))));

    assertThat(counts.values()).containsExactly(509L, 100L, 10L, 399L);
  }

  /** The files are tiny, and say nothing of how much memory their rows take. */
  @Test
  void takesRowsThatAreFarBiggerThanTheirFiles() {
    List<Column> columns = List.of(new Column("k", Type.BIGINT), new Column("v", Type.STRING));
    String text = "x".repeat(4000);
    List<Plan> sides = new ArrayList<>();
    for (long first : new long[] {3, 0}) {
      Plan keys =
          session.load(
              columns.subList(0, 1),
              sink ->
                  LongStream.range(first, first + 10_000).forEach(k -> sink.add(new Object[] {k})));
      Expr value =
          new Expr.If(keys.ref("k").equalTo(Expr.of(500)), Expr.of(text + first), Expr.of(text));
      sides.add(
          Plan.Scan.of(
              session.write(keys.extend(value.as("v")), Location.of(folder)).stream()
                  .map(WrittenFile::path)
                  .toList(),
              columns));
    }
    Plan.Differences pairs = new Plan.Differences(sides.get(0), sides.get(1), 1);

    assertThat(
            session
                .query(
                    pairs.project(
                        List.of(
                            pairs.leftScope().ref("k").as("later"),
                            pairs.rightScope().ref("k").as("earlier"))))
                .toList())
        .map(Row::toString)
        .containsExactlyInAnyOrder(
            "{null, 0}",
            "{null, 1}",
            "{null, 2}",
            "{500, 500}",
            "{10000, null}",
            "{10001, null}",
            "{10002, null}");
  }
}
