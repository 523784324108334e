package io.varve.files.text;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.varve.VarveException;
import io.varve.files.problems.BadRows;
import io.varve.files.problems.Fault;
import io.varve.files.problems.Limits;
import io.varve.files.problems.UnreadableFileException;
import io.varve.files.records.HeaderNames;
import io.varve.files.records.Line;
import io.varve.files.records.Records;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's change events, with or without their schema, as a table: the columns of {@code after},
 * and three that say when and how the row changed. Text is kept as it is.
 */
public final class DebeziumEvents implements Records {
  public static final String TIME = "debezium_time";

  /** Text that sorts as the source's log does. */
  public static final String POSITION = "debezium_position";

  public static final String OPERATION = "debezium_op";

  /** Stands for a value that did not change, and that the source did not send again. */
  public static final String UNAVAILABLE = "__debezium_unavailable_value";

  private static final ObjectReader TREES =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build()
          .reader();
  private static final List<String> OWN = List.of(TIME, POSITION, OPERATION);

  /**
   * The fields of {@code source} that order the logs of MySQL, PostgreSQL, SQL Server, Db2 and
   * Oracle, the weightiest first.
   */
  private static final List<String> ORDER =
      List.of(
          "file",
          "pos",
          "row",
          "lsn",
          "commit_lsn",
          "change_lsn",
          "event_serial_no",
          "commit_scn",
          "scn",
          "ssn");

  private static final Pattern DIGITS = Pattern.compile("\\d+$");
  private static final Fault NO_EVENT =
      Fault.beyondRow(
          "is not a change event with op and source.ts_ms",
          "give the events as Debezium sends them, without ExtractNewRecordState");

  /** An event that emptied the table. */
  public record Truncation(Instant time, String position) {}

  /**
   * @param schema that of its row, or else a missing node
   */
  private record Event(long line, String operation, JsonNode payload, JsonNode schema) {
    JsonNode row() {
      return payload.path(operation.equals("d") ? "before" : "after");
    }

    Instant time() {
      return Instant.ofEpochMilli(payload.path("source").path("ts_ms").asLong());
    }

    /** Its name with its database and schema, or nothing if the event does not say. */
    String table() {
      JsonNode origin = payload.path("source");
      return !origin.hasNonNull("table")
          ? ""
          : Stream.of("db", "schema", "table")
              .map(part -> origin.path(part).asText(""))
              .filter(not(String::isEmpty))
              .collect(joining("."));
    }

    String position() {
      return ORDER.stream()
          .map(payload.path("source")::path)
          .filter(part -> part.isValueNode() && !part.isNull())
          .map(
              part ->
                  DIGITS
                      .matcher(part.asText())
                      .replaceFirst(
                          digits ->
                              part.asText().contains(":")
                                  ? digits.group()
                                  : "0".repeat(Math.max(0, 20 - digits.group().length()))
                                      + digits.group()))
          .collect(joining(" ", "@", ""));
    }
  }

  private final TextSource source;
  private final HeaderNames naming;
  private final List<Truncation> truncations = new ArrayList<>();
  private final Set<String> tables = new TreeSet<>();

  public DebeziumEvents(TextSource source, List<String> required) {
    this.source = source;
    Set<String> headers = new LinkedHashSet<>();

    withEvents(
        events -> {
          events.forEach(
              event -> {
                event.row().fieldNames().forEachRemaining(headers::add);
                tables.add(event.table());
                if (event.operation.equals("t")) {
                  truncations.add(new Truncation(event.time(), event.position()));
                }
                if (headers.size() > Limits.COLUMNS) {
                  throw VarveException.data(
                      source.path() + " " + Limits.TOO_WIDE.fact(), "capture fewer columns");
                }
              });
          return headers;
        });
    tables.remove("");

    // A file of tombstones and truncates has no row to show the key.
    headers.addAll(
        headers.isEmpty()
            ? required.stream().filter(name -> !OWN.contains(name)).toList()
            : List.of());
    naming =
        new HeaderNames(Stream.concat(headers.stream(), OWN.stream()).toList(), source.options());
    naming.require(source.path().toString(), required);
  }

  public List<Truncation> truncations() {
    return List.copyOf(truncations);
  }

  /** The names of the tables that its events are of. */
  public List<String> tables() {
    return List.copyOf(tables);
  }

  @Override
  public HeaderNames naming() {
    return naming;
  }

  @Override
  public BadRows noBadRows() {
    return source.noBadRows();
  }

  @Override
  public <T> T read(Function<Stream<Line>, T> work) {
    return withEvents(
        events -> work.apply(events.filter(event -> !event.operation.equals("t")).map(this::line)));
  }

  private Line line(Event event) {
    int width = naming.headers().size() - OWN.size();
    @Nullable String[] cells = new String[width + OWN.size()];
    @Nullable Object[] values = new Object[cells.length];
    Map<String, JsonNode> schemas = new HashMap<>();
    event.schema.path("fields").forEach(field -> schemas.put(field.path("field").asText(), field));
    for (int i = 0; i < width; i++) {
      String header = naming.headers().get(i);
      JsonNode value = event.row().path(header);
      if (!value.isMissingNode() && !value.isNull()) {
        DebeziumValues.Cell cell =
            DebeziumValues.of(value, schemas.getOrDefault(header, MissingNode.getInstance()));
        cells[i] = cell.text();
        values[i] = cell.value();
      }
    }
    cells[width] = event.time().toString();
    values[width] = event.time();
    cells[width + 1] = event.position();
    cells[width + 2] = event.operation;
    return new Line(event.line, cells, values, null);
  }

  private <T> T withEvents(Function<Stream<Event>, T> work) {
    return source.read(
        text -> {
          JsonObjects objects = new JsonObjects(text, source.options(), true);
          return work.apply(
              Stream.generate(() -> Uncheck.get(() -> next(objects)))
                  .takeWhile(Optional::isPresent)
                  .map(Optional::orElseThrow));
        });
  }

  /** Tombstones and messages change no row. */
  private static Optional<Event> next(JsonObjects objects) throws IOException {
    for (JsonNode record = objects.nextTree(TREES);
        record != null;
        record = objects.nextTree(TREES)) {
      JsonNode payload =
          record.has("payload") && !record.has("op") ? record.path("payload") : record;
      String operation = payload.path("op").asText();
      if (!payload.isNull() && !operation.equals("m")) {
        if (!operation.matches("[crudt]")
            || !payload.path("source").path("ts_ms").isIntegralNumber()) {
          throw new UnreadableFileException(objects.line(), NO_EVENT);
        }
        JsonNode schema =
            record
                .path("schema")
                .path("fields")
                .valueStream()
                .filter(field -> field.path("field").asText().equals("after"))
                .findFirst()
                .orElse(MissingNode.getInstance());
        return Optional.of(new Event(objects.line(), operation, payload, schema));
      }
    }
    return Optional.empty();
  }
}
