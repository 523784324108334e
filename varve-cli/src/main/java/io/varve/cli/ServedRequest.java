package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.Column;
import io.varve.Export;
import io.varve.Lake;
import io.varve.Location;
import io.varve.Problem;
import io.varve.Result;
import io.varve.Row;
import io.varve.Sql;
import io.varve.Watch;
import io.varve.WriteMode;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request of {@link ServeVerb}: the {@code args} of a command, {@code sql} with its {@code
 * parameters}, or a Parquet file to {@code write}. It sends a line for each message, and a last one
 * with its exit code, its problems and its results. Rows go by way of Parquet files.
 */
final class ServedRequest extends Console {
  private final long id;
  private final Path folder;
  private final Writer replies;
  private final ArrayNode results = JsonNodeFactory.instance.arrayNode();
  private final ArrayNode problems = JsonNodeFactory.instance.arrayNode();

  ServedRequest(long id, Path folder, Writer replies) {
    super(Writer.nullWriter(), new PrintStream(System.err, true, UTF_8), false);
    this.id = id;
    this.folder = folder;
    this.replies = replies;
  }

  void answer(JsonNode request, Lake lake) {
    int code = Main.guarded(() -> run(request, lake), this);
    send(message().put("exit", code).setAll(Map.of("results", results, "problems", problems)));
  }

  private int run(JsonNode request, Lake lake) throws IOException {
    Output output = new Collected();
    if (request.has("sql")) {
      Map<String, @Nullable Object> parameters = new HashMap<>();
      request
          .path("parameters")
          .properties()
          .forEach(each -> parameters.put(each.getKey(), value(each.getValue())));
      String statements = Sql.bind(request.path("sql").asText(), parameters);
      if (request.path("preview").asBoolean()) {
        output.rows(lake.preview(statements));
      } else {
        lake.sql(statements, output::result);
      }
      return 0;
    } else if (request.has("write")) {
      lake.write(
          request.path("write").asText(),
          Location.of(request.path("file").asText()),
          WriteMode.valueOf(request.path("mode").asText()));
      return 0;
    }
    List<String> args = new ArrayList<>();
    request.path("args").forEach(arg -> args.add(arg.asText()));
    Varve varve = new Varve(this);
    Verb verb = Main.verb(Main.parse(varve, this, args.toArray(String[]::new)));
    return verb.run(lake, varve.file().isPresent() ? varve.outputOf(verb) : output);
  }

  /** A value that JSON lacks comes as an object of its kind and its text. */
  private static @Nullable Object value(JsonNode given) {
    if (given.isArray()) {
      List<@Nullable Object> elements = new ArrayList<>();
      given.forEach(element -> elements.add(value(element)));
      return elements;
    } else if (!given.isObject()) {
      if (given.isNumber()) {
        return given.isBigInteger() ? given.decimalValue() : given.numberValue();
      }
      return given.isBoolean() ? (Object) given.asBoolean() : given.textValue();
    }
    String text = given.path("text").asText();
    return switch (given.path("kind").asText()) {
      case "double" -> Double.valueOf(text);
      case "decimal" -> new BigDecimal(text);
      case "date" -> LocalDate.parse(text);
      case "instant" -> Instant.parse(text);
      case "local" -> LocalDateTime.parse(text);
      default -> HexFormat.of().parseHex(text);
    };
  }

  private final class Collected extends Output {
    Collected() {
      super(ServedRequest.this, Format.JSON);
    }

    @Override
    void rows(List<Column> columns, Iterable<Row> rows) {
      Path file = folder.resolve(id + "-" + results.size() + ".parquet");
      Export.inBulk(columns, rows, file);
      ArrayNode listed = results.addObject().put("file", file.toString()).putArray("columns");
      columns.forEach(column -> listed.addArray().add(column.name()).add(column.type().toString()));
    }

    @Override
    void passed(Watch.Pass pass) {
      pass.refreshed().forEach(each -> note(each.name() + " was refreshed: " + each.reason()));
      pass.problems().forEach(each -> warning(each.toString()));
    }

    @Override
    void result(Result result) {
      if (result instanceof Result.Done done) {
        results.addObject().put("tag", done.tag());
      } else {
        super.result(result);
      }
    }
  }

  @Override
  public void note(String text) {
    send(message().put("note", text));
  }

  @Override
  public void warning(String text) {
    send(message().put("warning", text));
  }

  @Override
  public void progress(String name, long done, long total) {
    send(message().put("progress", name).put("done", done).put("total", total));
  }

  @Override
  void report(List<Problem> found) {
    found.forEach(problem -> problems.addArray().add(problem.fact()).add(problem.next()));
  }

  private ObjectNode message() {
    return JsonNodeFactory.instance.objectNode().put("id", id);
  }

  private void send(JsonNode message) {
    synchronized (replies) {
      try {
        replies.write(message + "\n");
        replies.flush();
      } catch (IOException ignored) {
        // The parent is gone, and the end of the input says so.
      }
    }
  }
}
