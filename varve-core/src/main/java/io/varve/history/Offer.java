package io.varve.history;

import io.varve.Type;
import io.varve.files.Header;
import io.varve.plan.Types;
import java.util.List;
import java.util.Optional;

/**
 * The columns that one file or table has.
 *
 * @param source what messages call it
 */
record Offer(String source, List<Header> headers) {
  List<String> names() {
    return headers.stream().map(Header::name).toList();
  }

  /** The narrowest type that holds a column's values in all of these, or else the first's. */
  static Optional<Type> typeOf(String column, List<Offer> offers) {
    return offers.stream()
        .flatMap(offer -> offer.headers().stream())
        .filter(header -> header.name().equals(column))
        .flatMap(header -> header.type().stream())
        .reduce((a, b) -> Types.widest(a, b).orElse(a));
  }
}
