package io.varve.files.convert;

import io.varve.files.convert.AmbiguityResolver.Way;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;

/** Kafka Connect's decimals: the bytes of the unscaled number, in Base64. */
public final class PackedDecimals {
  private static final Pattern BASE64 =
      Pattern.compile(
          "(?:[A-Za-z0-9+/]{4}){0,10}(?:[A-Za-z0-9+/]{4}|[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==)");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(E[-+]?\\d+)?");

  private PackedDecimals() {}

  public static Optional<BigDecimal> of(String text, int scale) {
    return BASE64.matcher(text).matches()
        ? Optional.of(new BigDecimal(new BigInteger(Base64.getDecoder().decode(text)), scale))
        : Optional.empty();
  }

  /**
   * A value that came without its schema. Text such as 1234 is both, and is read as the rest of its
   * column is.
   */
  static Object read(String text, int scale, NumberText plain, AmbiguityResolver resolver) {
    Optional<BigDecimal> packed = of(text, scale);
    boolean digits = NUMBER.matcher(text).matches();
    if (packed.isPresent() != digits) {
      resolver.show(digits ? Way.FIRST : Way.SECOND);
    }
    return packed.isPresent() && (!digits || resolver.settle(Way.FIRST) == Way.SECOND)
        ? packed.get()
        : digits ? new BigDecimal(text) : plain.read(text);
  }
}
