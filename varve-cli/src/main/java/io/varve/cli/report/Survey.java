package io.varve.cli.report;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.History;
import io.varve.Lake;
import io.varve.Row;
import io.varve.Rows;
import io.varve.Status;
import io.varve.Time;
import io.varve.VarveException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a lake's facts. It writes nothing. */
record Survey(Lake lake) {
  private static final Pattern WARNING =
      Pattern.compile("(?m)^[( ]CONSTRAINT (`.*?`|\\S+) .* ON MISMATCH WARN[,)]$");
  private static final int BATCHES = 200;
  private static final int TIMES = 240;
  private static final int KEYS = 8;
  private static final int VERSIONS = 60;
  private static final int REJECTS = 10;
  private static final int CHARACTERS = 200;

  List<Facts.Table> tables(List<Status> all) {
    Set<String> names =
        all.stream()
            .filter(each -> each.version() >= 0)
            .map(Status::name)
            .collect(Collectors.toSet());
    return all.stream().map(each -> table(each, names.contains(each.name() + "_rejects"))).toList();
  }

  private Facts.Table table(Status status, boolean mayHaveRejects) {
    String name = status.name();
    try {
      return table(
          status,
          isMaintained(status) ? batches(name) : List.of(),
          warnings(status),
          mayHaveRejects ? rejects(name + "_rejects") : null,
          status.kind() == Status.Kind.HISTORY ? past(name) : null);
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.DATA) {
        throw e;
      }
      // A damaged table is what one opens the report to find.
      Status damaged =
          new Status(
              name,
              status.kind(),
              status.version(),
              true,
              e.problems().get(0).fact(),
              status.sources());
      return table(damaged, List.of(), List.of(), null, null);
    }
  }

  private static Facts.Table table(
      Status status,
      List<Facts.Batch> batches,
      List<String> warnings,
      Facts.@Nullable Rejects rejects,
      Facts.@Nullable Past past) {
    return new Facts.Table(
        status.name(),
        status.kind().name().toLowerCase(Locale.ROOT),
        isMaintained(status),
        status.version(),
        status.alert() == Status.Alert.NONE
            ? "current"
            : status.alert().name().toLowerCase(Locale.ROOT),
        status.reason(),
        status.failure(),
        status.sources(),
        status.paths(),
        warnings,
        batches,
        rejects,
        past);
  }

  private static boolean isMaintained(Status status) {
    return status.kind() != Status.Kind.TABLE || !status.paths().isEmpty();
  }

  private List<String> warnings(Status status) {
    return status.kind() != Status.Kind.VIEW
        ? List.of()
        : WARNING
            .matcher(
                String.valueOf(
                    lake.sql("SHOW CREATE MATERIALIZED VIEW " + quoted(status.name()))
                        .get(0)
                        .get(0)))
            .results()
            .map(found -> found.group(1).replaceAll("^`|`$", "").replace("``", "`"))
            .toList();
  }

  private List<Facts.Batch> batches(String name) {
    return latest(lake.sql("SHOW BATCHES " + quoted(name)), BATCHES).stream()
        .map(Survey::batch)
        .toList();
  }

  private static Facts.Batch batch(Row row) {
    Map<String, Long> violations = new TreeMap<>();
    if (row.get("violations") instanceof Map<?, ?> counts) {
      counts.forEach((constraint, rows) -> violations.put((String) constraint, (Long) rows));
    }
    return new Facts.Batch(
        number(row.get("batch_id")),
        time(row.get("started_at")),
        (String) requireNonNull(row.get("status")),
        (String) row.get("strategy"),
        (String) row.get("reason"),
        number(row.get("rows_added")),
        number(row.get("rows_removed")),
        ((BigDecimal) requireNonNull(row.get("seconds"))).doubleValue(),
        violations);
  }

  /** Null if the table only has the name of a list of rejects. */
  private Facts.@Nullable Rejects rejects(String name) {
    List<String> columns =
        lake.sql("DESCRIBE " + quoted(name)).stream()
            .map(row -> String.valueOf(row.get(0)))
            .toList();
    if (!columns.containsAll(List.of("file", "line", "reason", "row"))) {
      return null;
    }
    String table = quoted(name);
    List<Facts.Reject> newest =
        columns.contains("as_of")
            ? rejects(table, "as_of DESC, ")
            : Stream.concat(lastAdded(table).stream(), rejects(table, "").stream())
                .distinct()
                .limit(REJECTS)
                .toList();
    Set<String> names =
        newest.stream()
            .map(reject -> reject.file().replaceFirst(".*/", ""))
            .collect(Collectors.toSet());
    return new Facts.Rejects(
        number(lake.sql("SELECT count(*) FROM " + table).get(0).get(0)),
        newest,
        lake.sql("SELECT DISTINCT file FROM " + table + " WHERE file IS NOT NULL").stream()
            .map(row -> String.valueOf(row.get(0)))
            .filter(file -> names.contains(file.replaceFirst(".*/", "")))
            .toList());
  }

  private List<Facts.Reject> rejects(String from, String order) {
    return lake
        .sql(
            "SELECT file, line, reason FROM "
                + from
                + " ORDER BY "
                + order
                + "file DESC, line LIMIT "
                + REJECTS)
        .stream()
        .map(row -> new Facts.Reject(Objects.toString(row.text(0), ""), row.text(1), row.text(2)))
        .toList();
  }

  /**
   * Only a history's rejects have a time. Of the others, the newest are those of the last commit.
   */
  private List<Facts.Reject> lastAdded(String table) {
    long version = number(lake.sql("DESCRIBE HISTORY " + table + " LIMIT 1").get(0).get(0));
    try {
      return version == 0
          ? List.of()
          : rejects(
              "(TABLE %1$s EXCEPT ALL SELECT * FROM %1$s VERSION AS OF %2$s)"
                  .formatted(table, version - 1),
              "");
    } catch (VarveException vacuumed) {
      return List.of();
    }
  }

  private Facts.Past past(String name) {
    History history = lake.history(name);
    NavigableMap<String, Facts.Turnover> turnover = new TreeMap<>();
    for (Row row : lake.sql("SHOW SNAPSHOTS " + quoted(name))) {
      if (!"withdrawn".equals(row.get("status"))) {
        turnover.put(time(row.get("as_of")), new Facts.Turnover(time(row.get("as_of")), 0, 0, 0));
      }
    }
    try (Rows rows = history.turnover()) {
      for (Row row : rows) {
        String time = time(row.get(0));
        turnover.put(
            time,
            new Facts.Turnover(time, number(row.get(1)), number(row.get(2)), number(row.get(3))));
      }
    }
    try (Rows rows = history.mostChanged(KEYS, VERSIONS)) {
      int width = rows.columns().size() - 2;
      return new Facts.Past(
          history.key(),
          rows.columns().stream().limit(width).map(Column::name).toList(),
          latest(List.copyOf(turnover.values()), TIMES),
          turnover.size() <= TIMES,
          rows.toList().stream().map(row -> version(row, width)).toList());
    }
  }

  private static Facts.Version version(Row row, int width) {
    List<@Nullable String> values = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      String text = row.text(i);
      values.add(
          text == null || text.codePointCount(0, text.length()) <= CHARACTERS
              ? text
              : text.substring(0, text.offsetByCodePoints(0, CHARACTERS)) + "…");
    }
    return new Facts.Version(
        values, time(row.get(width)), row.get(width + 1) == null ? null : time(row.get(width + 1)));
  }

  private static <T> List<T> latest(List<T> all, int most) {
    return all.subList(Math.max(0, all.size() - most), all.size());
  }

  private static long number(@Nullable Object value) {
    return (Long) requireNonNull(value);
  }

  private static String time(@Nullable Object value) {
    return (value instanceof LocalDate day
            ? Time.of(day)
            : Time.of((Instant) requireNonNull(value)))
        .toString();
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``").replace(".", "`.`") + "`";
  }
}
