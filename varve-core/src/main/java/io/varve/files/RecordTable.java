package io.varve.files;

import io.varve.Column;
import io.varve.Type;
import io.varve.engine.RowSink;
import io.varve.engine.Session;
import io.varve.files.options.ReadOptions;
import io.varve.files.problems.BadRows;
import io.varve.files.records.Records;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streams records through Java into the engine, converting each cell on the way. */
public record RecordTable(Records records, ReadOptions options) {
  /** See {@link InputFile#read}. */
  public Contents read(Session session, List<Column> wanted, List<String> key) {
    RecordRows rows = new RecordRows(records.naming(), wanted, key, options);
    List<Column> columns = new ArrayList<>(wanted);
    columns.add(new Column(InputFile.LINE, Type.BIGINT));
    while (true) {
      BadRows bad = records.noBadRows();
      Plan.Materialized materialized = session.load(rows.columns(), sink -> feed(rows, sink, bad));
      List<@Nullable Object[]> doubtful = rows.takeSwallowed();
      if (!rows.takeRevisions()) {
        boolean rejects = bad.rejected() > 0;
        Optional<Plan.Materialized> swallowed =
            doubtful.isEmpty()
                ? Optional.empty()
                : Optional.of(session.load(rows.columns(), sink -> doubtful.forEach(sink::add)));
        return new Contents(
            (rejects ? Rejects.without(materialized) : materialized).conformTo(columns),
            materialized.rows() - bad.rejected(),
            bad.problems(),
            Stream.concat(Stream.of(materialized), swallowed.stream()).toList(),
            rejects
                ? Optional.of(Rejects.among(materialized, InputFile.LINE, wanted))
                : Optional.empty(),
            swallowed.map(found -> found.conformTo(columns)));
      }
      session.release(materialized);
    }
  }

  void feed(RecordRows rows, RowSink sink, BadRows bad) {
    records.read(
        lines -> {
          lines.forEach(line -> rows.add(line, sink, bad));
          return sink;
        });
  }
}
