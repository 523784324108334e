package io.varve;

/** A named, typed column. */
public record Column(String name, Type type) {
  @Override
  public String toString() {
    return name + " " + type;
  }
}
