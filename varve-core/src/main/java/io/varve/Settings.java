package io.varve;

import java.util.OptionalLong;

/** How a {@link Lake} runs. Start from {@link #defaults}. */
public final class Settings {
  private final String engine;
  private final OptionalLong memoryLimit;
  private final Listener listener;

  private Settings(String engine, OptionalLong memoryLimit, Listener listener) {
    this.engine = engine;
    this.memoryLimit = memoryLimit;
    this.listener = listener;
  }

  /** The embedded engine, its own memory limit, and no listener. */
  public static Settings defaults() {
    return new Settings("duckdb", OptionalLong.empty(), new Listener() {});
  }

  /** The engine by name. Its module must be on the classpath. */
  public Settings withEngine(String name) {
    return new Settings(name, memoryLimit, listener);
  }

  /** The bytes that the engine may use before it spills to disk. */
  public Settings withMemoryLimit(long bytes) {
    if (bytes <= 0) {
      throw VarveException.usage(
          "a memory limit of " + bytes + " bytes", "give a size such as 4GB");
    }
    return new Settings(engine, OptionalLong.of(bytes), listener);
  }

  public Settings withListener(Listener listener) {
    return new Settings(engine, memoryLimit, listener);
  }

  public String engine() {
    return engine;
  }

  public OptionalLong memoryLimit() {
    return memoryLimit;
  }

  public Listener listener() {
    return listener;
  }
}
