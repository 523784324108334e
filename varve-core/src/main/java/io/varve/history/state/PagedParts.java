package io.varve.history.state;

import io.varve.files.FileFingerprint;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parts of a snapshot that has many. They lie in one page. */
final class PagedParts extends PagedList<Ledger.Part> {
  private final @Nullable List<FileFingerprint> files;

  PagedParts(
      Page page, Function<Page, List<Ledger.Part>> reader, @Nullable List<FileFingerprint> files) {
    super(List.of(page), reader, List.of());
    this.files = files;
  }

  Page page() {
    return pages().get(0);
  }

  /** Their files, if those are few enough to be known without the page. */
  @Nullable List<FileFingerprint> files() {
    return files;
  }
}
