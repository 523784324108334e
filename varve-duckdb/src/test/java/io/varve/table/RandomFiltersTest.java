package io.varve.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Column;
import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Weighted;
import io.varve.table.format.TableProperties;
import io.varve.table.write.Layout;
import io.varve.table.write.Transaction;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Skipping by the statistics that we write never loses a row, at the edges of every type. */
class RandomFiltersTest extends TableFixture {
  static Stream<List<Expr.Literal>> domains() {
    String stem = "é".repeat(64);
    String last = Character.toString(Character.MAX_CODE_POINT);
    return Stream.of(
        domain("BOOLEAN", false, true),
        domain("BIGINT", Long.MIN_VALUE, -1L, 0L, Long.MAX_VALUE - 1, Long.MAX_VALUE),
        domain("FLOAT", Float.NEGATIVE_INFINITY, -0.1f, -0.0f, 0.1f, Float.MAX_VALUE, Float.NaN),
        domain("DOUBLE", -1e300, -0.0, 0.0, Double.MIN_VALUE, Double.POSITIVE_INFINITY, Double.NaN),
        domain(
            "DECIMAL(38,9)",
            new BigDecimal("-0.000000001"),
            new BigDecimal("0.000000000"),
            new BigDecimal("10000000000000000000000000000.000000001"),
            new BigDecimal("10000000000000000000000000000.000000002")),
        domain("STRING", "", "Ｚ", "😀", stem, stem + "a", stem + last + "a", stem.repeat(4) + "z"),
        domain(
            "DATE", LocalDate.of(1, 1, 1), LocalDate.of(1582, 10, 10), LocalDate.of(9999, 12, 31)),
        domain(
            "TIMESTAMP",
            Instant.parse("1969-12-31T23:59:59.999999Z"),
            Instant.EPOCH,
            Instant.parse("1970-01-01T00:00:00.000001Z"),
            Instant.parse("9999-12-31T23:59:59.999999Z")),
        domain(
            "TIMESTAMP_NTZ",
            LocalDateTime.parse("2026-03-29T02:30:00.000001"),
            LocalDateTime.parse("2026-03-29T02:30:00.000999"),
            LocalDateTime.parse("2026-03-29T02:30:00.001")));
  }

  private static List<Expr.Literal> domain(String type, Object... values) {
    return Stream.concat(Stream.of((Object) null), Stream.of(values))
        .map(value -> new Expr.Literal(value, Type.parse(type)))
        .toList();
  }

  @ParameterizedTest(name = "domain {index}")
  @MethodSource("domains")
  void filteredScanEqualsFilteredRows(List<Expr.Literal> domain) {
    Random random = new Random(7);
    List<Column> columns = List.of(new Column("c", domain.get(0).type()));
    // With a change feed, nothing is compacted.
    create(columns, TableProperties.CHANGE_FEED + "=true");
    try (Transaction transaction = begin()) {
      for (Expr.Literal value : domain) {
        Expr.Literal other = domain.get(random.nextInt(domain.size()));
        Plan pair = new Plan.Values(columns, List.of(List.of(value), List.of(other)));
        transaction.apply(session, Weighted.of(pair), Layout.plain());
        transaction.apply(
            session,
            Weighted.of(new Plan.Values(columns, List.of(List.of(value)))),
            Layout.plain());
        transaction.apply(
            session,
            Weighted.of(new Plan.Values(columns, List.of(List.of(other)))).negate(),
            Layout.plain());
      }
      transaction.commit("WRITE");
    }
    TableVersion version = latest();
    Plan all = session.materialize(version.scan());
    assertThat(session.count(all)).isEqualTo(2L * domain.size());

    int skipping = 0;
    for (int i = 0; i < 60; i++) {
      Expr filter = filter(domain, random, 2);
      Plan.Filter scan = (Plan.Filter) version.scan(filter);
      assertThat(rows(scan)).as("%s", filter).isEqualTo(rows(all.filter(filter)));
      skipping += ((Plan.Scan) scan.input()).files().size() < version.files().size() ? 1 : 0;
    }
    assertThat(skipping).isGreaterThan(20);
  }

  private static Expr filter(List<Expr.Literal> domain, Random random, int depth) {
    Expr value = domain.get(random.nextInt(domain.size()));
    Expr column = new Expr.Ref(0, value.type());
    boolean valueFirst = random.nextBoolean();
    Expr left = valueFirst ? value : column;
    Expr right = valueFirst ? column : value;
    return switch (random.nextInt(depth == 0 ? 5 : 9)) {
      case 0 -> column.isNull();
      case 1 -> left.equalTo(right);
      case 2 -> left.matches(right);
      case 3 -> left.lessThan(right);
      case 4 -> left.atMost(right);
      case 5 -> filter(domain, random, depth - 1).and(filter(domain, random, depth - 1));
      case 6 -> filter(domain, random, depth - 1).or(filter(domain, random, depth - 1));
      default -> filter(domain, random, depth - 1).not();
    };
  }
}
