package io.varve.history;

import io.varve.RefreshOption;
import java.util.Set;

/** One run of a history: what changes in its definition, what it may admit, and how it runs. */
public record Request(Amendment amendment, Admission admission, Set<RefreshOption> options) {
  /** Whatever is new, with the definition as it is. */
  public static Request refresh(Set<RefreshOption> options) {
    return new Request(Amendment.NONE, Admission.USUAL, options);
  }

  public boolean has(RefreshOption option) {
    return options.contains(option);
  }
}
