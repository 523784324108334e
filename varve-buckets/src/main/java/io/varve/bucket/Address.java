package io.varve.bucket;

import io.varve.Location;
import io.varve.VarveException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The bucket of a location.
 *
 * @param authority the bucket's name, or on Azure perhaps {@code container@host}
 */
record Address(String scheme, String authority) {
  private static final Pattern URI =
      Pattern.compile("(?is)(s3a?|gs|az|abfss?|wasbs?)://([^/]*)(.*)");

  /** Empty if it lies in no bucket. */
  static Optional<Address> of(Location location) {
    Matcher uri = URI.matcher(location.toString());
    if (!uri.matches()) {
      return Optional.empty();
    }
    Address address = new Address(uri.group(1).toLowerCase(Locale.ROOT), uri.group(2));
    if (!address.authority.matches(
            address.scheme.matches("s3a?|gs") ? "[\\w.-]+" : "[^:?@]+(@[\\w.-]+)?")
        || uri.group(3).matches("(?is).*[?&](sig|x-amz-signature|x-goog-signature)=.*")) {
      throw VarveException.usage(
          "this " + address.scheme + ":// address has no plain bucket name, or holds a secret",
          "write it as "
              + address.scheme
              + "://BUCKET/PATH, and put credentials in the cloud's usual variables");
    }
    return Optional.of(address);
  }

  static String key(Location location) {
    return String.join("/", location.names());
  }

  /** A system property of the same name comes first, as in Azure's SDK. */
  static Optional<String> setting(String... variables) {
    return Stream.of(variables)
        .map(name -> Objects.toString(System.getProperty(name, System.getenv(name)), ""))
        .filter(value -> !value.isEmpty())
        .findFirst();
  }

  @Override
  public String toString() {
    return scheme + "://" + authority;
  }
}
