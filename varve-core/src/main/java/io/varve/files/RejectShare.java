package io.varve.files;

import static java.util.Objects.requireNonNull;

import io.varve.Option;
import io.varve.Problem;
import io.varve.Row;
import io.varve.engine.Session;
import io.varve.files.options.GivenOptions;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.text.Words;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/** Refuses a delivery with so many bad rows that rejecting them would hide a broken export. */
public final class RejectShare {
  private static final String BAD = "(bad)";

  private RejectShare() {}

  /**
   * Judges each file, and then all of them together.
   *
   * @param good rows with {@link Contents#FILE}
   * @param rejected rows with that, {@link Contents#LINE} and {@link Contents#REASON}
   * @param report takes a file or table and its problem
   */
  public static void check(
      Session session,
      Plan good,
      Plan rejected,
      GivenOptions options,
      BiConsumer<String, Problem> report) {
    if (session.count(rejected) < GivenOptions.FEWEST_REFUSED) {
      return;
    }
    List<String> file = List.of(Contents.FILE.name());
    Plan all =
        Plan.union(
            List.of(
                good.select(file).extend(Expr.of(false).as(BAD)),
                rejected.select(file).extend(Expr.of(true).as(BAD))));
    List<Row> counts =
        session
            .query(
                all.groupBy(
                        file,
                        Aggregation.count("(rejected)").where(all.ref(BAD)),
                        Aggregation.count("(rows)"))
                    .sortBy(file))
            .toList();
    List<List<Row>> refused =
        counts.stream().map(List::of).filter(one -> isTooMany(one, options)).toList();
    for (List<Row> delivery :
        refused.isEmpty() && isTooMany(counts, options) ? List.of(counts) : refused) {
      List<String> sources =
          delivery.stream()
              .filter(each -> sum(List.of(each), 1) > 0)
              .map(each -> requireNonNull(each.text(0)))
              .toList();
      Row first =
          session.only(
              rejected
                  .filter(rejected.ref(file.get(0)).equalTo(Expr.of(sources.get(0))))
                  .sortBy(List.of(Contents.LINE.name(), Contents.REASON.name()))
                  .limit(1));
      Object line = first.get(Contents.LINE.name());
      report.accept(
          sources.get(0),
          new Problem(
              String.format(
                  Locale.ROOT,
                  "%s would have %,d of %s rejected; the first%s: %s",
                  Words.some(sources),
                  sum(delivery, 1),
                  Words.count(sum(delivery, 2), "row"),
                  line == null ? "" : " is on line " + line,
                  first.get(Contents.REASON.name())),
              "correct the rows, or the options that they are read with; if so many bad rows are usual, raise "
                  + options.syntax().of(Option.MAX_REJECT_SHARE)));
    }
  }

  private static boolean isTooMany(List<Row> counts, GivenOptions options) {
    return GivenOptions.exceeds(sum(counts, 1), options.maxRejectShare(), sum(counts, 2));
  }

  private static long sum(List<Row> counts, int column) {
    return counts.stream().mapToLong(row -> (Long) requireNonNull(row.get(column))).sum();
  }
}
