package io.varve.engine;

import io.varve.Settings;

/** How an engine's module makes itself known, through {@link java.util.ServiceLoader}. */
public interface EngineProvider {
  String name();

  /** Whether it reaches only files on a local or mounted disk. */
  boolean isEmbedded();

  Engine start(Settings settings);
}
