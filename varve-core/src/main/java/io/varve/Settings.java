package io.varve;

import java.util.Optional;
import java.util.OptionalLong;

/** How a {@link Lake} runs. Start from {@link #defaults}. */
public final class Settings {
  private final String engine;
  private final Optional<String> master;
  private final OptionalLong memoryLimit;
  private final Listener listener;

  private final Optional<String> catalog;
  private final long cacheSize;
  private final boolean lazyRows;

  private Settings(
      String engine,
      Optional<String> master,
      OptionalLong memoryLimit,
      Listener listener,
      Optional<String> catalog,
      long cacheSize,
      boolean lazyRows) {
    this.lazyRows = lazyRows;
    this.cacheSize = cacheSize;
    this.catalog = catalog;
    this.engine = engine;
    this.master = master;
    this.memoryLimit = memoryLimit;
    this.listener = listener;
  }

  /** The engine that the system property {@code varve.engine} names, else the embedded one. */
  public static Settings defaults() {
    return new Settings(
        System.getProperty("varve.engine", "duckdb"),
        Optional.empty(),
        OptionalLong.empty(),
        new Listener() {},
        Optional.empty(),
        10L << 30,
        false);
  }

  /** The engine by name. Its module must be on the classpath. */
  public Settings withEngine(String name) {
    return new Settings(name, master, memoryLimit, listener, catalog, cacheSize, lazyRows);
  }

  /** The cluster on which the engine {@code spark} starts a session, if the JVM has none. */
  public Settings withMaster(String url) {
    return new Settings(
        engine, Optional.of(url), memoryLimit, listener, catalog, cacheSize, lazyRows);
  }

  /** The bytes that the embedded engine may use before it spills to disk. */
  public Settings withMemoryLimit(long bytes) {
    if (bytes <= 0) {
      throw VarveException.usage(
          "a memory limit of " + bytes + " bytes", "give a size such as 4GB");
    }
    return new Settings(
        engine, master, OptionalLong.of(bytes), listener, catalog, cacheSize, lazyRows);
  }

  /** Who hears notes, warnings and progress. By default nobody does. */
  public Settings withListener(Listener listener) {
    return new Settings(engine, master, memoryLimit, listener, catalog, cacheSize, lazyRows);
  }

  /**
   * The lake's name in names of three or four parts, such as {@code main} in {@code
   * main.sales.orders}. By default it is its folder's.
   */
  public Settings withCatalog(String name) {
    return new Settings(
        engine, master, memoryLimit, listener, Optional.of(name), cacheSize, lazyRows);
  }

  /**
   * The bytes of files from buckets that the embedded engine keeps on disk between runs. The
   * default is 10 GB.
   */
  public Settings withCacheSize(long bytes) {
    return new Settings(engine, master, memoryLimit, listener, catalog, bytes, lazyRows);
  }

  /**
   * A query then runs, and can fail, only when its rows are read. {@link Export#inBulk} needs that
   * to be quick.
   */
  public Settings withLazyRows() {
    return new Settings(engine, master, memoryLimit, listener, catalog, cacheSize, true);
  }

  public boolean lazyRows() {
    return lazyRows;
  }

  public long cacheSize() {
    return cacheSize;
  }

  public Optional<String> catalog() {
    return catalog;
  }

  public String engine() {
    return engine;
  }

  public Optional<String> master() {
    return master;
  }

  /** In bytes; empty if it is left to the engine. */
  public OptionalLong memoryLimit() {
    return memoryLimit;
  }

  public Listener listener() {
    return listener;
  }
}
