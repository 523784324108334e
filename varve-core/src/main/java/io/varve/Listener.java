package io.varve;

/** Hears what a run has to say while it works. Every method does nothing unless overridden. */
public interface Listener {
  /** A decision or a suggestion that the user should know of. */
  default void note(String message) {}

  /** Something that may be wrong, but did not stop the run. */
  default void warning(String message) {}

  /** Work on the named table has done this many steps. The last call has {@code done == total}. */
  default void progress(String name, long done, long total) {}

  /** A view or history was brought up to date, or found to be. */
  default void refreshed(Refresh refresh) {}

  /** A view or history could not be refreshed. The run goes on with the others, and then throws. */
  default void failed(String name, VarveException failure) {}
}
