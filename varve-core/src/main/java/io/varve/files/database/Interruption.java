package io.varve.files.database;

import io.varve.engine.run.DeepStack;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * While it is open, an interrupt of this thread ends a statement. A driver would go on waiting for
 * its server.
 */
final class Interruption implements AutoCloseable {
  private final Statement statement;
  private boolean closed;

  private Interruption(Statement statement) {
    this.statement = statement;
  }

  static Interruption ending(Statement statement) {
    Interruption interruption = new Interruption(statement);
    DeepStack.onInterrupt(interruption::end);
    return interruption;
  }

  /** Cancelling stops the server's work, but some drivers pass it over between two fetches. */
  private synchronized void end() {
    try {
      if (!closed) {
        statement.cancel();
        statement.getConnection().abort(Runnable::run);
      }
    } catch (SQLException ignored) {
      // It has ended already.
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
  }
}
