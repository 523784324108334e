package io.varve;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** How a {@link Lake} runs. Start from {@link #defaults}. */
public final class Settings {
  private String engine = System.getProperty("varve.engine", "duckdb");
  private Optional<String> master = Optional.empty();
  private OptionalLong memoryLimit = OptionalLong.empty();
  private Listener listener = new Listener() {};
  private Optional<String> catalog = Optional.empty();
  private long cacheSize = 10L << 30;
  private boolean lazyRows;
  private boolean checksReaders = true;

  private Settings() {}

  /** Settings never change once a caller has them. */
  private Settings with(Consumer<Settings> change) {
    Settings copy = new Settings();
    copy.engine = engine;
    copy.master = master;
    copy.memoryLimit = memoryLimit;
    copy.listener = listener;
    copy.catalog = catalog;
    copy.cacheSize = cacheSize;
    copy.lazyRows = lazyRows;
    copy.checksReaders = checksReaders;
    change.accept(copy);
    return copy;
  }

  /** The engine that the system property {@code varve.engine} names, else the embedded one. */
  public static Settings defaults() {
    return new Settings();
  }

  /** The engine by name. Its module must be on the classpath. */
  public Settings withEngine(String name) {
    return with(copy -> copy.engine = name);
  }

  /** The cluster on which the engine {@code spark} starts a session, if the JVM has none. */
  public Settings withMaster(String url) {
    return with(copy -> copy.master = Optional.of(url));
  }

  /** The bytes that the embedded engine may use before it spills to disk. */
  public Settings withMemoryLimit(long bytes) {
    if (bytes <= 0) {
      throw VarveException.usage(
          "a memory limit of " + bytes + " bytes", "give a size such as 4GB");
    }
    return with(copy -> copy.memoryLimit = OptionalLong.of(bytes));
  }

  /** Who hears notes, warnings and progress. By default nobody does. */
  public Settings withListener(Listener listener) {
    return with(copy -> copy.listener = listener);
  }

  /**
   * The lake's name in names of three or four parts, such as {@code main} in {@code
   * main.sales.orders}. By default it is its folder's.
   */
  public Settings withCatalog(String name) {
    return with(copy -> copy.catalog = Optional.of(name));
  }

  /**
   * The bytes of files from buckets that the embedded engine keeps on disk between runs. The
   * default is 10 GB.
   */
  public Settings withCacheSize(long bytes) {
    return with(copy -> copy.cacheSize = bytes);
  }

  /**
   * A query then runs, and can fail, only when its rows are read. {@link Export#inBulk} needs that
   * to be quick.
   */
  public Settings withLazyRows() {
    return with(copy -> copy.lazyRows = true);
  }

  /**
   * Lets a change of columns break the views and histories that read them, for a tool such as dbt
   * that replaces those next.
   */
  public Settings withoutReaderChecks() {
    return with(copy -> copy.checksReaders = false);
  }

  public boolean checksReaders() {
    return checksReaders;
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
