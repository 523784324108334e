package io.varve.engine.run;

import io.varve.storage.FileInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Tells a run which files may still be growing, and notes whether it met one. */
public final class Settling {
  private final Duration quiet;
  private volatile boolean waiting;

  /**
   * @param quiet how long a file must have been left alone; zero to take every file as it is
   */
  public Settling(Duration quiet) {
    this.quiet = quiet;
  }

  public boolean isGrowing(Optional<FileInfo> file) {
    boolean growing =
        !quiet.isZero()
            && file.filter(
                    found ->
                        Duration.between(found.modified(), Instant.now()).abs().compareTo(quiet)
                            < 0)
                .isPresent();
    if (growing) {
      waiting = true;
    }
    return growing;
  }

  public boolean isWaiting() {
    return waiting;
  }
}
