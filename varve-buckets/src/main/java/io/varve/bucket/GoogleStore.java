package io.varve.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.varve.Location;
import io.varve.storage.LocalDisk;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A bucket of Google Cloud Storage, through its JSON API. An object's version is its generation.
 */
final class GoogleStore implements ObjectStore {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int RESUME_INCOMPLETE = 308;

  private final GoogleRequests requests = new GoogleRequests();
  private final String objects;

  GoogleStore(String bucket) {
    objects = "/b/" + bucket + "/o";
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private HttpRequest.Builder object(String key, String rest) {
    return requests.to("/storage/v1" + objects + "/" + encoded(key) + rest);
  }

  private HttpRequest.Builder upload(String key, String query) {
    return requests.to("/upload/storage/v1" + objects + "?name=" + encoded(key) + query);
  }

  private JsonNode json(HttpRequest.Builder request) throws IOException {
    return JSON.readTree(requests.send(request, BodyHandlers.ofByteArray()).body());
  }

  private static Item item(JsonNode object) {
    return new Item(
        object.path("name").asText(),
        object.path("size").asLong(),
        Instant.parse(object.path("updated").asText()),
        object.path("generation").asText(),
        false);
  }

  @Override
  public List<Item> list(String prefix, int most) throws IOException {
    List<Item> items = new ArrayList<>();
    String token = "";
    do {
      JsonNode page =
          json(
              requests.to(
                  "/storage/v1"
                      + objects
                      + "?delimiter=%2F&maxResults="
                      + Math.min(most, PAGE)
                      + "&prefix="
                      + encoded(prefix)
                      + (token.isEmpty() ? "" : "&pageToken=" + encoded(token))));
      page.path("prefixes").forEach(folder -> items.add(Item.folder(folder.asText())));
      page.path("items").forEach(object -> items.add(item(object)));
      token = page.path("nextPageToken").asText();
    } while (!token.isEmpty() && items.size() < most);
    return items;
  }

  @Override
  public Item head(String key) throws IOException {
    return item(json(object(key, "")));
  }

  /**
   * Unless the client accepts gzip, Google unpacks an object that is stored so, and ignores the
   * range.
   */
  @Override
  public Download get(String key, long offset, long length) throws IOException {
    HttpResponse<InputStream> reply =
        requests.send(
            object(key, "?alt=media")
                .header("Accept-Encoding", "gzip")
                .header("Range", ObjectStore.range(offset, length)),
            BodyHandlers.ofInputStream());
    return new Download(
        reply.body(),
        reply
            .headers()
            .firstValueAsLong("Content-Length")
            .orElseThrow(() -> new IOException(key + " came without a length")),
        reply.headers().firstValue("x-goog-generation").orElse(""));
  }

  @Override
  public boolean putIfAbsent(String key, byte[] content) throws IOException {
    try {
      json(
          upload(key, "&uploadType=media&ifGenerationMatch=0")
              .header("Content-Type", "application/octet-stream")
              .POST(BodyPublishers.ofByteArray(content)));
      return true;
    } catch (Refusal refusal) {
      if (refusal.is(412)) {
        return false;
      }
      throw refusal;
    }
  }

  /**
   * Each reply of a resumable upload says how much has been kept, which may be less than was sent.
   */
  @Override
  public void put(String key, Path content) throws IOException {
    LocalDisk disk = new LocalDisk();
    long bytes = disk.find(Location.of(content)).orElseThrow().bytes();
    if (bytes <= PART_BYTES) {
      json(
          upload(key, "&uploadType=media")
              .header("Content-Type", "application/octet-stream")
              .POST(BodyPublishers.ofFile(content)));
      return;
    }
    URI session =
        URI.create(
            requests
                .send(
                    upload(key, "&uploadType=resumable").POST(BodyPublishers.noBody()),
                    BodyHandlers.discarding())
                .headers()
                .firstValue("Location")
                .orElseThrow());
    long kept = 0;
    for (int stalls = 0; stalls < ATTEMPTS; ) {
      byte[] part;
      try (InputStream in = disk.read(Location.of(content), kept, PART_BYTES)) {
        part = in.readAllBytes();
      }
      HttpResponse<Void> reply =
          requests.send(
              HttpRequest.newBuilder(session)
                  .header(
                      "Content-Range",
                      "bytes " + kept + "-" + (kept + part.length - 1) + "/" + bytes)
                  .PUT(BodyPublishers.ofByteArray(part)),
              BodyHandlers.discarding());
      if (reply.statusCode() != RESUME_INCOMPLETE) {
        return;
      }
      long now =
          reply
              .headers()
              .firstValue("Range")
              .map(range -> Long.parseLong(range.substring(range.indexOf('-') + 1)) + 1)
              .orElse(0L);
      stalls = now > kept ? 0 : stalls + 1;
      kept = now;
    }
    throw new IOException("the upload of " + key + " makes no progress");
  }

  @Override
  public void copy(Item from, String to) throws IOException {
    String rewrite = "/rewriteTo" + objects + "/" + encoded(to);
    JsonNode state = json(object(from.key(), rewrite).POST(BodyPublishers.noBody()));
    while (!state.path("done").asBoolean()) {
      state =
          json(
              object(
                      from.key(),
                      rewrite + "?rewriteToken=" + encoded(state.path("rewriteToken").asText()))
                  .POST(BodyPublishers.noBody()));
    }
  }

  @Override
  public void delete(String key, Optional<String> ifVersion) throws IOException {
    requests.send(
        object(key, ifVersion.map("?ifGenerationMatch="::concat).orElse("")).DELETE(),
        BodyHandlers.discarding());
  }

  @Override
  public String permission(Action action) {
    return "storage.objects."
        + switch (action) {
          case LIST -> "list";
          case READ -> "get";
          case WRITE -> "create and storage.objects.delete";
          case DELETE -> "delete";
        };
  }

  @Override
  public String credentials() {
    return "check GOOGLE_APPLICATION_CREDENTIALS, or sign in with gcloud auth application-default login";
  }
}
