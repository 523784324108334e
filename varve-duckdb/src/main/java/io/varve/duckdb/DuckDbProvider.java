package io.varve.duckdb;

import io.varve.Settings;
import io.varve.engine.Engine;
import io.varve.engine.EngineProvider;

/** Offers the embedded engine as {@code duckdb}. */
public final class DuckDbProvider implements EngineProvider {
  @Override
  public String name() {
    return "duckdb";
  }

  @Override
  public boolean isEmbedded() {
    return true;
  }

  @Override
  public Engine start(Settings settings) {
    return new DuckDbEngine(settings);
  }
}
