package io.varve.cli;

import io.varve.Column;
import io.varve.Refresh;
import io.varve.Row;
import io.varve.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Prints what {@code track} and {@code refresh} did: for people, a line each and a tally. */
final class RefreshReport {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("name", Type.STRING),
          new Column("strategy", Type.STRING),
          new Column("reason", Type.STRING),
          new Column("engine", Type.STRING),
          new Column("rows_added", Type.BIGINT),
          new Column("rows_removed", Type.BIGINT),
          new Column("version", Type.BIGINT),
          new Column("seconds", new Type.Decimal(18, 3)));

  private RefreshReport() {}

  static void print(List<Refresh> refreshes, boolean dryRun, Output output) throws IOException {
    if (!output.isForPeople()) {
      output.rows(COLUMNS, refreshes.stream().map(RefreshReport::row).toList());
      return;
    }
    int names = refreshes.stream().mapToInt(refresh -> refresh.name().length()).max().orElse(1);
    int reasons = refreshes.stream().mapToInt(refresh -> refresh.reason().length()).max().orElse(1);
    for (Refresh refresh : refreshes) {
      String rows =
          dryRun
              ? "dry run"
              : String.format(
                  Locale.ROOT, "+%,d -%,d rows", refresh.rowsAdded(), refresh.rowsRemoved());
      output.line(
          String.format(
              Locale.ROOT,
              "%s  %-11s  %s  %s  %.1fs",
              padded(refresh.name(), names),
              strategy(refresh),
              padded(refresh.reason(), reasons),
              rows,
              seconds(refresh)));
    }
  }

  static void tally(List<Refresh> refreshes, int failed, boolean dryRun, Output output)
      throws IOException {
    long current =
        refreshes.stream().filter(refresh -> refresh.strategy() == Refresh.Strategy.NONE).count();
    if (output.isForPeople()) {
      output.line(
          (refreshes.size() - current)
              + (dryRun ? " to refresh, " : " refreshed, ")
              + current
              + " current, "
              + failed
              + " failed");
    }
  }

  private static Row row(Refresh refresh) {
    return Row.of(
        COLUMNS,
        refresh.name(),
        strategy(refresh),
        refresh.reason(),
        refresh.engine(),
        refresh.rowsAdded(),
        refresh.rowsRemoved(),
        refresh.version(),
        seconds(refresh));
  }

  private static String padded(String text, int width) {
    return text + " ".repeat(width - text.length());
  }

  private static String strategy(Refresh refresh) {
    return refresh.strategy().name().toLowerCase(Locale.ROOT);
  }

  private static BigDecimal seconds(Refresh refresh) {
    return BigDecimal.valueOf(refresh.took().toMillis(), 3);
  }
}
