package io.varve.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.varve.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

/**
 * The objects resource of Cloud Storage's JSON API, as its reference describes it. It uses the
 * freedoms that a server has: short pages, parts that are only partly kept, rewrites in two calls,
 * and a 429 now and then.
 */
final class GoogleMock {
  private static final Pattern OBJECT =
      Pattern.compile(
          "(?:/upload)?/storage/v1/b/([^/]+)/o(?:/([^/]+))?(?:/rewriteTo/b/[^/]+/o/([^/]+))?");
  private static final int PAGE = 400;
  private static final int KEPT_OF_A_PART = 40 << 18;

  private record Blob(Bytes content, long generation, Instant updated) {}

  private final Map<String, NavigableMap<String, Blob>> buckets = new HashMap<>();
  private final Map<String, ByteArrayOutputStream> uploads = new HashMap<>();
  private final HttpServer server;
  private long requests;

  /** Makes it a server that is unfit for a lake. */
  volatile boolean ignoresConditions;

  volatile boolean forbidsWrites;

  GoogleMock() {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server =
        Uncheck.get(
            () ->
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200));
    server.createContext("/", this::handle);
    server.start();
  }

  String origin() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  synchronized String create(String bucket) {
    buckets.put(bucket, new TreeMap<>());
    return bucket;
  }

  private static String decoded(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }

  private synchronized void handle(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    Map<String, String> query = new HashMap<>();
    for (String pair :
        Objects.toString(exchange.getRequestURI().getRawQuery(), "a=b").split("&", -1)) {
      query.put(
          pair.substring(0, pair.indexOf('=')),
          URLDecoder.decode(pair.substring(pair.indexOf('=') + 1), UTF_8));
    }
    Matcher path = OBJECT.matcher(exchange.getRequestURI().getRawPath());
    NavigableMap<String, Blob> bucket = path.matches() ? buckets.get(path.group(1)) : null;
    String name =
        bucket == null || path.group(2) == null ? query.get("name") : decoded(path.group(2));
    Blob blob = bucket == null || name == null ? null : bucket.get(name);
    String method = exchange.getRequestMethod();
    if (++requests % 401 == 0) {
      reply(exchange, 429, "");
    } else if (bucket == null || (path.group(2) != null && blob == null)) {
      reply(exchange, 404, "");
    } else if (forbidsWrites && !method.equals("GET")) {
      reply(exchange, 403, "");
    } else if (!ignoresConditions
        && query.containsKey("ifGenerationMatch")
        && Long.parseLong(query.get("ifGenerationMatch"))
            != (blob == null ? 0 : blob.generation())) {
      reply(exchange, 412, "");
    } else if (name == null) {
      reply(exchange, 200, page(bucket, query));
    } else if (method.equals("DELETE")) {
      bucket.remove(name);
      reply(exchange, 204, "");
    } else if (path.group(3) != null) {
      if (query.containsKey("rewriteToken")) {
        store(bucket, decoded(path.group(3)), blob.content().toArray());
      }
      reply(
          exchange,
          200,
          object().put("done", query.containsKey("rewriteToken")).put("rewriteToken", "a+b="));
    } else if (query.containsKey("upload_id")) {
      part(exchange, bucket, name, body);
    } else if ("resumable".equals(query.get("uploadType"))) {
      uploads.put(name, new ByteArrayOutputStream());
      exchange
          .getResponseHeaders()
          .set("Location", origin() + exchange.getRequestURI() + "&upload_id=1");
      reply(exchange, 200, "");
    } else if (method.equals("POST")) {
      reply(exchange, 200, store(bucket, name, body));
    } else if (query.containsKey("alt")) {
      media(exchange, blob);
    } else {
      reply(exchange, 200, describe(name, blob));
    }
  }

  private ObjectNode store(Map<String, Blob> bucket, String name, byte[] content) {
    bucket.put(name, new Blob(Bytes.of(content), requests, Instant.now()));
    return describe(name, bucket.get(name));
  }

  private void part(HttpExchange exchange, Map<String, Blob> bucket, String name, byte[] body)
      throws IOException {
    String[] range = exchange.getRequestHeaders().getFirst("Content-Range").split("[ /-]", -1);
    ByteArrayOutputStream kept = uploads.get(name);
    boolean last = Long.parseLong(range[2]) + 1 == Long.parseLong(range[3]);
    if (Long.parseLong(range[1]) != kept.size() || (!last && body.length % (256 << 10) != 0)) {
      reply(exchange, 400, "");
    } else if (last) {
      kept.write(body);
      reply(exchange, 200, store(bucket, name, uploads.remove(name).toByteArray()));
    } else {
      kept.write(body, 0, Math.min(body.length, KEPT_OF_A_PART));
      exchange.getResponseHeaders().set("Range", "bytes=0-" + (kept.size() - 1));
      reply(exchange, 308, "");
    }
  }

  private static void media(HttpExchange exchange, Blob blob) throws IOException {
    byte[] content = blob.content().toArray();
    String[] range = exchange.getRequestHeaders().getFirst("Range").split("[=-]", -1);
    int from = Integer.parseInt(range[1]);
    exchange.getResponseHeaders().set("x-goog-generation", "" + blob.generation());
    if (from >= content.length) {
      reply(exchange, 416, "");
    } else {
      send(
          exchange,
          206,
          Arrays.copyOfRange(
              content,
              from,
              range[2].isEmpty()
                  ? content.length
                  : Math.min(content.length, Integer.parseInt(range[2]) + 1)));
    }
  }

  private static ObjectNode page(NavigableMap<String, Blob> bucket, Map<String, String> query) {
    String prefix = query.get("prefix");
    List<String> names =
        bucket.keySet().stream()
            .filter(name -> name.startsWith(prefix))
            .map(
                name ->
                    name.indexOf('/', prefix.length()) < 0
                        ? name
                        : name.substring(0, name.indexOf('/', prefix.length()) + 1))
            .distinct()
            .filter(name -> name.compareTo(query.getOrDefault("pageToken", "")) > 0)
            .toList();
    int most = Math.min(PAGE, Integer.parseInt(query.get("maxResults")));
    ObjectNode page = object();
    for (String name : names.subList(0, Math.min(most, names.size()))) {
      if (name.endsWith("/") && !name.equals(prefix)) {
        page.withArray("prefixes").add(name);
      } else {
        page.withArray("items").add(describe(name, bucket.get(name)));
      }
    }
    return names.size() > most ? page.put("nextPageToken", names.get(most - 1)) : page;
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  private static ObjectNode describe(String name, Blob blob) {
    return object()
        .put("name", name)
        .put("size", "" + blob.content().toArray().length)
        .put("generation", "" + blob.generation())
        .put("updated", blob.updated().toString());
  }

  private static void reply(HttpExchange exchange, int status, Object body) throws IOException {
    send(exchange, status, body.toString().getBytes(UTF_8));
  }

  private static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
