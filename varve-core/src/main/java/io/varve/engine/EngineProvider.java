package io.varve.engine;

import io.varve.Settings;

/** How an engine's module makes itself known, through {@link java.util.ServiceLoader}. */
public interface EngineProvider {
  String name();

  Engine start(Settings settings);
}
