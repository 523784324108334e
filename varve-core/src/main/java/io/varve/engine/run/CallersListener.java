package io.varve.engine.run;

import io.varve.Listener;
import io.varve.Refresh;
import io.varve.VarveException;

/** Tells a user's listener on the thread that called the lake, from work on a {@link DeepStack}. */
record CallersListener(Listener listener) implements Listener {
  @Override
  public void note(String message) {
    DeepStack.onCaller(() -> listener.note(message));
  }

  @Override
  public void warning(String message) {
    DeepStack.onCaller(() -> listener.warning(message));
  }

  @Override
  public void progress(String name, long done, long total) {
    DeepStack.onCaller(() -> listener.progress(name, done, total));
  }

  @Override
  public void refreshed(Refresh refresh) {
    DeepStack.onCaller(() -> listener.refreshed(refresh));
  }

  @Override
  public void failed(String name, VarveException failure) {
    DeepStack.onCaller(() -> listener.failed(name, failure));
  }
}
