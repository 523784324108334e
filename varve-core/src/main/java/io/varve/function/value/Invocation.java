package io.varve.function.value;

import static java.util.Objects.requireNonNull;

import io.varve.Bytes;
import io.varve.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The values that a function is called with, for one row, in the Java classes that {@link Type}
 * names.
 */
public record Invocation(List<Type> types, Type result, List<@Nullable Object> values) {
  public int size() {
    return values.size();
  }

  public Object get(int i) {
    return requireNonNull(values.get(i));
  }

  public String text(int i) {
    return (String) get(i);
  }

  public byte[] bytes(int i) {
    return ((Bytes) get(i)).toArray();
  }

  public int integer(int i) {
    return ((Number) get(i)).intValue();
  }

  public long whole(int i) {
    return ((Number) get(i)).longValue();
  }

  public double real(int i) {
    return ((Number) get(i)).doubleValue();
  }

  public BigDecimal decimal(int i) {
    return (BigDecimal) get(i);
  }

  /** An entry of the map of options at a position, if the call has both. */
  Optional<String> option(int i, String name) {
    return i < size()
        ? Optional.ofNullable((String) ((Map<?, ?>) get(i)).get(name))
        : Optional.empty();
  }
}
