package io.varve.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.varve.Lake;
import io.varve.Status;
import io.varve.Time;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes the page. It holds its style, its scripts and its facts, and may load nothing else. */
public final class Report {
  private static final String CHARTS =
      "/META-INF/resources/webjars/chart.js/4.5.1/dist/chart.umd.min.js";
  private static final Pattern PART = Pattern.compile("/\\*\\{(\\w+)}\\*/");

  private Report() {}

  /** The HTML for a lake, given its {@link Lake#status}. */
  public static String of(Lake lake, List<Status> status) throws IOException {
    List<Facts.Table> tables = new Survey(lake).tables(status);
    Facts facts =
        new Facts(
            Time.of(Instant.now().truncatedTo(ChronoUnit.SECONDS)).toString(),
            tables,
            Lineage.of(tables));
    Map<String, String> parts =
        Map.of(
            "style", resource("report.css"),
            "charts", resource(CHARTS),
            "script", script(),
            // Without a <, no text of a user's can end the element that holds it.
            "facts", new ObjectMapper().writeValueAsString(facts).replace("<", "\\u003c"));
    return PART.matcher(resource("report.html"))
        .replaceAll(part -> Matcher.quoteReplacement(parts.get(part.group(1))));
  }

  private static String script() throws IOException {
    StringJoiner script = new StringJoiner("\n");
    for (String part : List.of("page", "charts", "lineage", "history", "report")) {
      script.add(resource(part + ".js"));
    }
    return script.toString();
  }

  private static String resource(String name) throws IOException {
    try (InputStream bytes = requireNonNull(Report.class.getResourceAsStream(name), name)) {
      return new String(bytes.readAllBytes(), UTF_8);
    }
  }
}
