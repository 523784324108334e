package io.varve.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Bytes;
import io.varve.Column;
import io.varve.Row;
import io.varve.Settings;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Engine;
import io.varve.engine.RowSink;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows from Java, which cross to another thread and through the driver's vectors. */
class LoadTest {
  private static final List<Column> NUMBER = List.of(new Column("n", Type.BIGINT));

  private final Engine engine = new DuckDbEngine(Settings.defaults());
  private final Session session = engine.open();

  @AfterEach
  void close() {
    session.close();
    engine.close();
  }

  static Stream<Arguments> extremes() {
    return Stream.of(
        of("BOOLEAN", true, false),
        of("TINYINT", Byte.MIN_VALUE, Byte.MAX_VALUE),
        of("SMALLINT", Short.MIN_VALUE, Short.MAX_VALUE),
        of("INT", Integer.MIN_VALUE, Integer.MAX_VALUE),
        of("BIGINT", Long.MIN_VALUE, Long.MAX_VALUE),
        of("FLOAT", Float.NaN, -0.0f, Float.MIN_VALUE, Float.NEGATIVE_INFINITY),
        of("DOUBLE", Double.NaN, -0.0, Double.MIN_VALUE, Double.POSITIVE_INFINITY),
        decimals(4, 4),
        decimals(5, 0),
        decimals(9, 2),
        decimals(10, 10),
        decimals(18, 0),
        decimals(19, 1),
        decimals(38, 0),
        decimals(38, 38),
        of(
            "STRING",
            "",
            "\0",
            "a\0b, longer than twelve bytes",
            "😀\uffff",
            "twelve bytes",
            "éleven chars"),
        of("BINARY", Bytes.of(new byte[0]), Bytes.of(new byte[] {0, -1})),
        of(
            "DATE",
            LocalDate.of(0, 1, 1),
            LocalDate.of(1582, 10, 10),
            LocalDate.of(-5_000_000, 1, 1),
            LocalDate.of(5_000_000, 12, 31)),
        of(
            "TIMESTAMP",
            Instant.parse("0000-01-01T00:00:00.000001Z"),
            Instant.parse("-200000-01-01T00:00:00.000001Z"),
            Instant.parse("+200000-12-31T23:59:59.999999Z")),
        of(
            "TIMESTAMP_NTZ",
            LocalDateTime.parse("0000-01-01T00:00:00.000001"),
            LocalDateTime.parse("1969-12-31T23:59:59.999999"),
            LocalDateTime.parse("+200000-12-31T23:59:59.999999")));
  }

  private static Arguments of(String type, Object... values) {
    return Arguments.of(Type.parse(type), List.of(values));
  }

  private static Arguments decimals(int precision, int scale) {
    BigDecimal most = new BigDecimal("9".repeat(precision)).movePointLeft(scale);
    return Arguments.of(
        new Type.Decimal(precision, scale),
        List.of(most, most.negate(), most.ulp().negate(), BigDecimal.ZERO.setScale(scale)));
  }

  /** Over several chunks, each of which has its NULLs in other places. */
  @ParameterizedTest
  @MethodSource("extremes")
  void everyValueArrivesInItsPlace(Type type, List<Object> values) {
    List<Column> columns = List.of(new Column("x", type));
    List<Row> rows =
        IntStream.range(0, 4200)
            .mapToObj(i -> new Object[] {i % 7 == 0 ? null : values.get(i % values.size())})
            .map(row -> Row.of(columns, row))
            .toList();

    Plan held = session.load(columns, sink -> rows.forEach(r -> sink.add(r.values().toArray())));

    assertThat(session.query(held).toList()).isEqualTo(rows);
  }

  @Test
  void textOutlivesTheChunkThatBroughtIt() {
    List<Column> text = List.of(new Column("text", Type.STRING));
    List<Row> rows =
        IntStream.range(0, 10_000)
            .mapToObj(i -> Row.of(text, i % 7 == 0 ? null : ("é" + i).repeat(i % 9)))
            .toList();
    Plan held = session.load(text, sink -> rows.forEach(row -> sink.add(row.values().toArray())));
    assertThat(session.query(held).toList()).isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(ints = {122_880, 300_000})
  void batchesKeepTheirOrder(int count) {
    Plan.Materialized held =
        session.load(
            NUMBER, sink -> LongStream.range(0, count).forEach(n -> sink.add(new Object[] {n})));

    assertThat(held.rows()).isEqualTo(count);
    assertThat(session.query(held).toList().stream().mapToLong(row -> (Long) row.get(0)).toArray())
        .isEqualTo(LongStream.range(0, count).toArray());
  }

  @Test
  void noRowsLoad() {
    assertThat(session.load(NUMBER, sink -> {}).rows()).isZero();
  }

  @Test
  void aCancelledSourceIsNotTakenForAWholeOne() {
    RuntimeException failure = new CancellationException();
    assertThatThrownBy(
            () ->
                session.load(
                    NUMBER,
                    sink -> {
                      sink.add(new Object[] {1L});
                      throw failure;
                    }))
        .isSameAs(failure);
  }

  @Test
  void aValueThatDoesNotFitStopsItsSource() {
    List<Column> digit = List.of(new Column("d", new Type.Decimal(1, 0)));
    assertThatThrownBy(() -> session.load(digit, sink -> forever(sink, BigDecimal.TEN)))
        .isInstanceOf(VarveException.class);
    assertThat(session.load(NUMBER, sink -> sink.add(new Object[] {1L})).rows()).isEqualTo(1);
  }

  /**
   * The limit is below one block. Text of up to 12 bytes lies in its vector, and longer text apart.
   */
  @ParameterizedTest
  @ValueSource(ints = {12, 200, 1_000_000})
  void runningOutOfMemoryStopsTheSourceAndSaysSo(int length) {
    try (Engine small = new DuckDbEngine(Settings.defaults().withMemoryLimit(200_000));
        Session cramped = small.open()) {
      List<Column> text = List.of(new Column("text", Type.STRING));
      assertThatThrownBy(() -> cramped.load(text, sink -> forever(sink, "x".repeat(length))))
          .hasMessageContaining("out of memory")
          .isInstanceOfSatisfying(
              VarveException.class, e -> assertThat(e.kind()).isEqualTo(VarveException.Kind.RETRY));
    }
  }

  private static void forever(RowSink sink, Object value) {
    Stream.generate(() -> new Object[] {value}).forEach(sink::add);
  }
}
