package io.varve;

import java.io.Serializable;

/**
 * One thing that is wrong.
 *
 * @param fact names the object and what was found: file, line, key, column, value
 * @param next what to do about it
 */
public record Problem(String fact, String next) implements Serializable {
  @Override
  public String toString() {
    return fact + "\n  next: " + next;
  }
}
