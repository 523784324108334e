package io.varve.bucket;

import com.google.auth.oauth2.GoogleCredentials;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Signs and sends requests to Google's storage, and repeats them as its retry strategy says. */
final class GoogleRequests {
  private final Optional<String> emulator =
      Address.setting("STORAGE_EMULATOR_HOST")
          .map(host -> host.contains("://") ? host : "http://" + host);
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(10))
          .build();
  private @Nullable GoogleCredentials credentials;

  GoogleRequests() {
    // Without its library, this fails here and not at the first request.
    Class<?> unused = GoogleCredentials.class;
  }

  HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(
        URI.create(emulator.orElse("https://storage.googleapis.com") + path));
  }

  /** Returns a reply below 400. */
  <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body)
      throws IOException {
    if (emulator.isEmpty()) {
      authorization().forEach((header, values) -> request.setHeader(header, values.get(0)));
    }
    try {
      for (int attempt = 1; ; attempt++) {
        try {
          HttpResponse<T> reply = http.send(request.timeout(Duration.ofMinutes(5)).build(), body);
          if (reply.statusCode() < 400) {
            return reply;
          } else if (reply.body() instanceof InputStream unread) {
            unread.close();
          }
          if (attempt == ObjectStore.ATTEMPTS
              || !(reply.statusCode() == 408
                  || reply.statusCode() == 429
                  || reply.statusCode() >= 500)) {
            throw new Refusal(reply.statusCode(), null);
          }
        } catch (Refusal verdict) {
          throw verdict;
        } catch (IOException e) {
          if (attempt == ObjectStore.ATTEMPTS) {
            throw Refusal.unanswered(e);
          }
        }
        Thread.sleep(ThreadLocalRandom.current().nextLong(100L << attempt));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Refusal.unanswered(e);
    }
  }

  private synchronized Map<String, List<String>> authorization() throws IOException {
    if (credentials == null) {
      try {
        credentials =
            GoogleCredentials.getApplicationDefault()
                .createScoped("https://www.googleapis.com/auth/devstorage.read_write");
      } catch (IOException e) {
        throw Refusal.noCredentials();
      }
    }
    try {
      return credentials.getRequestMetadata();
    } catch (IOException e) {
      throw new IOException(
          "Google gave no token for these credentials (" + e.getClass().getSimpleName() + ")");
    }
  }
}
