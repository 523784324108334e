package io.varve.cli;

import io.varve.Listener;
import io.varve.Problem;
import io.varve.Refresh;
import io.varve.VarveException;
import java.io.PrintStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;

/** The two streams: results go to one, and all that a run has to say to the other. */
class Console implements Listener, AutoCloseable {
  private final Writer out;
  private final PrintStream err;
  private final Progress progress;
  private final List<Refresh> refreshes = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();

  Console(Writer out, PrintStream err, boolean terminal) {
    this.out = out;
    this.err = err;
    this.progress = new Progress(err, terminal);
  }

  Writer out() {
    return out;
  }

  @Override
  public void note(String message) {
    say("note: " + message);
  }

  @Override
  public void warning(String message) {
    say("warning: " + message);
  }

  @Override
  public void progress(String name, long done, long total) {
    progress.update(name, done, total);
  }

  @Override
  public void refreshed(Refresh refresh) {
    refreshes.add(refresh);
  }

  @Override
  public void failed(String name, VarveException failure) {
    failures.add(name);
  }

  /** What has been refreshed so far, which a run that throws does not return. */
  List<Refresh> refreshes() {
    return refreshes;
  }

  void forgetRefreshes() {
    refreshes.clear();
    failures.clear();
  }

  List<String> failures() {
    return failures;
  }

  void report(List<Problem> problems) {
    for (Problem problem : problems) {
      say("error: " + problem.fact());
      say("  next: " + problem.next());
    }
  }

  /** Reports a failure, and returns its exit code. */
  int fail(VarveException failure) {
    report(failure.problems());
    if (failure.kind() == VarveException.Kind.BUG) {
      failure.printStackTrace(err);
    }
    return failure.kind().exitCode();
  }

  private void say(String line) {
    progress.close();
    err.println(TextTable.printable(line));
  }

  @Override
  public void close() {
    progress.close();
  }
}
