package io.varve.history.source;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Problem;
import io.varve.Row;
import io.varve.Time;
import io.varve.engine.Session;
import io.varve.files.Contents;
import io.varve.files.FileRows;
import io.varve.files.OpenedFile;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the tiny files of many times in one go, when the first of those times is asked for. */
final class TinyFiles {
  private static final int MOST_TIMES = 64;
  private static final long MOST_BYTES_EACH = 1 << 18;

  private final Session session;
  private final List<Column> wanted;
  private final List<String> key;
  private final NavigableMap<Time, List<OpenedFile>> unread = new TreeMap<>();
  private final Map<Time, Contents> read = new HashMap<>();

  TinyFiles(
      Session session,
      Map<Optional<Time>, List<OpenedFile>> files,
      List<Column> wanted,
      List<String> key) {
    this.session = session;
    this.wanted = wanted;
    this.key = key;
    files.forEach(
        (time, its) -> {
          if (time.isPresent()
              && its.size() <= MOST_TIMES
              && its.stream().mapToLong(file -> file.delivery().size()).sum() <= MOST_BYTES_EACH) {
            unread.put(time.get(), its);
          }
        });
  }

  /**
   * The rows of a time, which last as long as the session. Empty if its files must be read alone.
   */
  Optional<Contents> take(Time time) {
    if (unread.containsKey(time)) {
      Map<Time, List<OpenedFile>> batch = new LinkedHashMap<>();
      unread.tailMap(time).entrySet().stream()
          .limit(MOST_TIMES)
          .forEach(each -> batch.put(each.getKey(), each.getValue()));
      batch.keySet().forEach(unread::remove);
      if (batch.size() > 1) {
        read(batch);
      }
    }
    return Optional.ofNullable(read.remove(time));
  }

  /** Keeps nothing if some file has bad rows, since those are judged and reported by time. */
  private void read(Map<Time, List<OpenedFile>> batch) {
    List<Problem> problems = new ArrayList<>();
    Contents all =
        FileRows.read(
            session,
            batch.values().stream().flatMap(List::stream).toList(),
            wanted,
            key,
            (file, found) -> problems.addAll(found));
    if (problems.isEmpty() && all.rejected().isEmpty() && all.swallowed().isEmpty()) {
      Plan rows = session.materialize(all.rows());
      Map<@Nullable String, Long> counts = new HashMap<>();
      for (Row file :
          session
              .query(rows.groupBy(List.of(Contents.FILE.name()), Aggregation.count("(rows)")))
              .toList()) {
        counts.put(file.text(0), (Long) requireNonNull(file.get(1)));
      }
      batch.forEach(
          (time, files) -> {
            List<String> paths = files.stream().map(file -> file.delivery().path()).toList();
            Expr its =
                Expr.any(
                    paths.stream()
                        .map(path -> rows.ref(Contents.FILE.name()).equalTo(Expr.of(path)))
                        .toList());
            read.put(
                time,
                new Contents(
                    rows.filter(its),
                    paths.stream().mapToLong(path -> counts.getOrDefault(path, 0L)).sum(),
                    List.of(),
                    List.of()));
          });
    }
    all.held().forEach(session::release);
  }
}
