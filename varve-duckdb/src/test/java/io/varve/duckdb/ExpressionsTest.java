package io.varve.duckdb;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Settings;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.duckdb.parquet.FileNames;
import io.varve.duckdb.parquet.ParquetScans;
import io.varve.duckdb.parquet.PositionFilters;
import io.varve.engine.Engine;
import io.varve.engine.Session;
import io.varve.engine.render.Renderer;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What comparing values with Spark's does not show. */
class ExpressionsTest {
  private static final Plan ONE_ROW = new Plan.Values(List.of(), List.of(List.of()));

  private static Expr call(String name, Expr... operands) {
    return Functions.call(name, List.of(operands));
  }

  private static Object valueOf(Expr expression) {
    try (Engine engine = new DuckDbProvider().start(Settings.defaults());
        Session session = engine.open()) {
      return requireNonNull(
          session
              .only(session.materialize(ONE_ROW.project(List.of(expression.as("value")))))
              .get(0));
    }
  }

  @Test
  void nestedCallsSpellTheirOperandOnce() {
    Expr text = call("trim", Expr.of("Straße"));
    for (int i = 0; i < 12; i++) {
      text = call("upper", call("lpad", text, Expr.of(6), Expr.of("x")));
    }
    String sql =
        Renderer.render(
            ONE_ROW.project(List.of(text.as("value"))),
            new DuckDbDialect(
                new ParquetScans(new PositionFilters(null), new FileNames(), scan -> scan)));
    assertThat(sql).containsOnlyOnce("Straße");
    assertThat(valueOf(text)).isEqualTo("STRASS");
  }

  @Test
  void aRandomOperandIsDrawnOnce() {
    Expr coin = call("floor", call("*", call("rand"), Expr.of(2)));
    // If the test and the result were drawn apart, a 0 would slip through.
    Expr[] draws = Collections.nCopies(40, call("nullif", coin, Expr.of(0))).toArray(Expr[]::new);
    assertThat(valueOf(call("array_position", call("array", draws), Expr.of(0)))).isEqualTo(0L);
  }

  @Test
  void aColumnMeetsALiteralWithoutACast() {
    Expr day = new Expr.Ref(0, Type.DATE);
    Expr start =
        Functions.addInterval(
            Functions.cast(Expr.of("2026-01-31"), Type.DATE, false), Expr.of(1), "month");
    assertThat(call(">=", day, start))
        .isEqualTo(new Expr.Literal(LocalDate.of(2026, 2, 28), Type.DATE).atMost(day));
    Expr count = new Expr.Ref(0, Type.INT);
    assertThat(call("=", count, Expr.of("7")))
        .isEqualTo(count.equalTo(new Expr.Literal(7, Type.INT)));
  }

  @Test
  void aFailureNamesItsValue() {
    assertThatThrownBy(() -> valueOf(Functions.cast(Expr.of("1.5"), Type.INT, false)))
        .isInstanceOfSatisfying(
            VarveException.class, e -> assertThat(e.kind()).isEqualTo(VarveException.Kind.DATA))
        .hasMessageContaining("cannot cast '1.5' to INT");
    assertThatThrownBy(
            () -> valueOf(call("from_utc_timestamp", Expr.of("2026-01-31"), Expr.of("Nowhere"))))
        .hasMessageContaining("Nowhere");
  }
}
