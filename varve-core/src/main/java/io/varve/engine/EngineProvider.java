package io.varve.engine;

import io.varve.Settings;

/** How an engine's module makes itself known, through {@link java.util.ServiceLoader}. */
public interface EngineProvider {
  String name();

  /** Whether it runs in this process alone, so that starting it early costs little. */
  boolean isEmbedded();

  Engine start(Settings settings);
}
