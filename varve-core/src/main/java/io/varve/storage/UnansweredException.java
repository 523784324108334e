package io.varve.storage;

import java.io.IOException;

/** A put went out to a server and failed without a verdict, so it may yet take effect. */
public final class UnansweredException extends IOException {
  private static final long serialVersionUID = 1;

  public UnansweredException(IOException cause) {
    super(cause.getMessage(), cause);
  }
}
