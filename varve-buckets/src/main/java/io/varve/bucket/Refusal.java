package io.varve.bucket;

import java.io.IOException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A service's answer, by its status and code alone. Its own text may repeat a signature or a token.
 */
final class Refusal extends IOException {
  private static final long serialVersionUID = 1;
  private static final Set<String> NO_BUCKET =
      Set.of(
          "NoSuchBucket",
          "ContainerNotFound",
          "FilesystemNotFound",
          "InvalidBucketName",
          "InvalidResourceName");
  private static final Set<String> BAD_CREDENTIALS =
      Set.of(
          "InvalidAccessKeyId",
          "SignatureDoesNotMatch",
          "ExpiredToken",
          "InvalidToken",
          "AuthenticationFailed",
          "AuthorizationHeaderMalformed");

  private final int status;
  private final String code;

  Refusal(int status, @Nullable String code) {
    super("HTTP " + status + (code == null || code.isEmpty() ? "" : " " + code));
    this.status = status;
    this.code = Objects.toString(code, "");
  }

  static Refusal noCredentials() {
    return new Refusal(401, "no credentials were found");
  }

  /** A failure without an answer, as its first cause and without the query of any URL. */
  static IOException unanswered(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new IOException("no answer: " + cause.toString().replaceAll("\\?\\S*", ""));
  }

  boolean is(int wanted) {
    return status == wanted;
  }

  boolean lacksBucket() {
    return NO_BUCKET.contains(code);
  }

  boolean lacksCredentials() {
    return status == 401 || BAD_CREDENTIALS.contains(code);
  }
}
