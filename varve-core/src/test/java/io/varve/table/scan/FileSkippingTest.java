package io.varve.table.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.table.format.Statistics;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Statistics as other tools write them. */
class FileSkippingTest {
  /** A file of two rows, with one column. */
  private static Predicate<Expr> keeps(Type type, String min, String max, String nulls) {
    String json =
        "{'numRecords':2,'minValues':{'c':%s},'maxValues':{'c':%s},'nullCount':{'c':%s}}"
            .formatted(min, max, nulls)
            .replace('\'', '"');
    return new FileSkipping(List.of(new Column("c", type)), Statistics.parse(json), Map.of())
        ::mayMatch;
  }

  private static Expr c(Type type) {
    return new Expr.Ref(0, type);
  }

  private static Expr is(Type type, Object value) {
    return c(type).equalTo(new Expr.Literal(value, type));
  }

  @Test
  void comparesEitherWayRound() {
    Expr c = c(Type.BIGINT);
    assertThat(keeps(Type.BIGINT, "10", "20", "0"))
        .accepts(
            c.atMost(Expr.of(10)),
            Expr.of(20).atMost(c),
            c.lessThan(Expr.of(20)).not(),
            c.isNull().or(c.matches(Expr.of(15))),
            c.negate().equalTo(Expr.of(99)),
            c.negate().equalTo(Expr.of(99)).not())
        .rejects(
            c.lessThan(Expr.of(10)),
            Expr.of(20).lessThan(c),
            c.atMost(Expr.of(20)).not(),
            c.isNull(),
            c.matches(Expr.nullOf(Type.BIGINT)),
            c.equalTo(Expr.nullOf(Type.BIGINT)).not(),
            c.isNotNull().and(c.equalTo(Expr.of(21))));
  }

  @Test
  void nullsAloneMeetNoComparison() {
    Expr c = c(Type.BIGINT);
    assertThat(keeps(Type.BIGINT, "null", "null", "2"))
        .accepts(c.isNull(), c.matches(Expr.of(1)).not())
        .rejects(c.isNotNull(), c.equalTo(Expr.of(1)), c.equalTo(Expr.of(1)).not());
  }

  @Test
  void missingOrUnreadableStatisticsKeepTheFile() {
    Expr[] conditions = {
      is(Type.DATE, LocalDate.EPOCH), c(Type.DATE).isNull(), c(Type.DATE).isNotNull()
    };
    assertThat(keeps(Type.DATE, "null", "null", "null")).accepts(conditions);
    assertThat(keeps(Type.DATE, "'soon'", "7", "{}")).accepts(conditions);
    assertThat(keeps(Type.DATE, "not JSON", "", "")).accepts(conditions);
  }

  @Test
  void greatestTextMayBeCutShort() {
    assertThat(keeps(Type.STRING, "'aa'", "'ab'", "0"))
        .accepts(is(Type.STRING, "abzz"), Expr.of("ab").lessThan(c(Type.STRING)))
        .rejects(is(Type.STRING, "ac"), is(Type.STRING, "a"));
  }

  @Test
  void textIsOrderedAsUtf8() {
    assertThat(keeps(Type.STRING, "'Ａ'", "'😀'", "0"))
        .accepts(is(Type.STRING, "Ｚ"))
        .rejects(is(Type.STRING, "😁"));
  }

  @Test
  void greatestTimeMayBeCutToTheMillisecond() {
    String bound = "'2026-01-31T10:00:00.001+01:00'";
    assertThat(keeps(Type.TIMESTAMP, bound, bound, "0"))
        .accepts(is(Type.TIMESTAMP, Instant.parse("2026-01-31T09:00:00.001999Z")))
        .rejects(is(Type.TIMESTAMP, Instant.parse("2026-01-31T09:00:00.002Z")));
  }

  @Test
  void boundsMayLeaveOutNanAndTheSignOfZero() {
    assertThat(keeps(Type.DOUBLE, "0.0", "1.0", "0"))
        .accepts(is(Type.DOUBLE, Double.NaN), is(Type.DOUBLE, -0.0))
        .rejects(is(Type.DOUBLE, -1.0));
  }

  @Test
  void wideDecimalsMayBeRoundedToDoubles() {
    Type type = new Type.Decimal(38, 2);
    assertThat(keeps(type, "1e19", "1e19", "0"))
        .accepts(is(type, new BigDecimal("10000000000000000000.01")))
        .rejects(is(type, new BigDecimal("10000000001000000000.00")));
  }
}
