package io.varve.files.records;

import io.varve.files.options.ColumnNames;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the header among a table's first rows: the first that holds every required column. */
public final class HeaderSearch<C extends HeaderSearch.Candidate> {
  /** A row, read as if it were the header. */
  public interface Candidate {
    /** From 1. */
    long number();

    HeaderNames naming();
  }

  private final List<String> required;
  private final Comparator<C> likelihood;
  private @Nullable C found;
  private @Nullable C likeliest;

  public HeaderSearch(List<String> required) {
    this.required = required;
    likelihood =
        Comparator.<C>comparingLong(this::matches)
            .thenComparing(row -> row.naming().names().size() > 1)
            .thenComparing(this::nearlyMatches);
  }

  /** Looks at the next row, and says whether the search is over. */
  public boolean offer(C row) {
    if (row.naming().width() == 0) {
      return false;
    } else if (likeliest == null || likelihood.compare(row, likeliest) > 0) {
      likeliest = row;
    }
    if (matches(row) < required.size()) {
      return false;
    }
    // A title may be just the key's name, so one name alone is a header only if no more follow.
    boolean certain = required.isEmpty() || row.naming().names().size() > 1;
    found = certain || found == null ? row : found;
    return certain;
  }

  public Optional<C> found() {
    return Optional.ofNullable(found);
  }

  /** The header, or else the row probably meant as one, for the message that says what it lacks. */
  public Optional<C> best() {
    return Optional.ofNullable(found == null ? likeliest : found);
  }

  private long matches(C row) {
    return required.stream().filter(name -> row.naming().position(name) >= 0).count();
  }

  private boolean nearlyMatches(C row) {
    return row.number() <= 10
        && required.stream()
            .anyMatch(name -> ColumnNames.closest(name, row.naming().names()).isPresent());
  }
}
