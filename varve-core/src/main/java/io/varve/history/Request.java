package io.varve.history;

import io.varve.RefreshOption;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of a history: what changes in its definition, what it may admit, and how it runs. */
public record Request(Amendment amendment, Admission admission, Set<RefreshOption> options) {
  /** Whatever is new, with the definition as it is. */
  public static Request refresh(Set<RefreshOption> options, @Nullable String through) {
    return new Request(
        Amendment.NONE,
        new Admission(List.of(), null, Set.of(), Set.of(), Set.of(), false, through),
        options);
  }

  public boolean has(RefreshOption option) {
    return options.contains(option);
  }

  /** The run's options without the times that a history has settled. */
  public Admission unsettledIn(StoredHistory history) {
    return admission.unsettledIn(history);
  }
}
