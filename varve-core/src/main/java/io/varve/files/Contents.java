package io.varve.files;

import io.varve.Column;
import io.varve.Problem;
import io.varve.Type;
import io.varve.plan.Plan;
import java.util.List;
import java.util.Optional;

/**
 * The result of reading a file.
 *
 * @param rows the good rows
 * @param count how many those are
 * @param problems about the rows that are neither good nor rejected: one for each kind of fault and
 *     column
 * @param held what {@code rows} and {@code rejected} read from, for the caller to release
 * @param rejected the bad rows, if there are any and the options set them aside: {@link #LINE},
 *     {@link #REASON}, {@link #ROW}, and then each wanted column, NULL where its cell is
 *     unreadable. If any cell of the key is unreadable, the whole key is NULL.
 * @param swallowed rows that two stray quotes may have joined into one, if there are any, in the
 *     columns of {@code rows}
 */
public record Contents(
    Plan rows,
    long count,
    List<Problem> problems,
    List<Plan.Materialized> held,
    Optional<Plan> rejected,
    Optional<Plan> swallowed) {
  /** Among the rows of several files, the path of each one's. */
  public static final Column FILE = new Column("(file)", Type.STRING);

  /** Where a rejected row starts in its file; its number, where there are no lines. */
  public static final Column LINE = new Column("(line)", Type.BIGINT);

  /** A rejected row's faults, each with its column and value. */
  public static final Column REASON = new Column("(reason)", Type.STRING);

  /** A rejected row's cells, as a JSON object of texts. Ignored columns are left out. */
  public static final Column ROW = new Column("(row)", Type.STRING);

  public Contents {
    problems = List.copyOf(problems);
    held = List.copyOf(held);
  }

  /** Without rejected rows. */
  public Contents(Plan rows, long count, List<Problem> problems, List<Plan.Materialized> held) {
    this(rows, count, problems, held, Optional.empty(), Optional.empty());
  }
}
