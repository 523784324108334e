package io.varve.cli;

import io.varve.Export;
import io.varve.Lake;
import io.varve.Location;
import io.varve.Settings;
import io.varve.VarveException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every verb takes, before or after it. */
@Command(
    name = "varve",
    description = "Type 2 history and incremental SQL materialized views on Delta Lake.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    versionProvider = Varve.Version.class,
    subcommands = {
      TrackVerb.class,
      SqlVerb.class,
      ShowVerb.class,
      DiffVerb.class,
      ChangesVerb.class,
      ApplyVerb.class,
      RefreshVerb.class,
      StatusVerb.class,
      ExplainVerb.class,
      VerifyVerb.class,
      VacuumVerb.class,
      ReportVerb.class,
      ServeVerb.class,
      CompletionVerb.class
    })
final class Varve {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?) ?([KMGT])I?B?");

  private final Console console;

  @Option(
      names = "--lake",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      order = 100,
      description =
          "The lake's folder, or a URI such as s3://bucket/lake (default $VARVE_LAKE, else ./lake).")
  private String lake = environment("VARVE_LAKE", "lake");

  @Option(
      names = "--format",
      paramLabel = "table|csv|json",
      scope = ScopeType.INHERIT,
      order = 101,
      description = "How to print results (default table).")
  private Format format = Format.TABLE;

  @Option(
      names = "--output",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      order = 101,
      description =
          "Save the rows as a .csv, .parquet or .xlsx file instead of printing them; for report, the .html file.")
  private Optional<String> file = Optional.empty();

  @Option(
      names = "--engine",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      order = 102,
      description = "duckdb or spark (default $VARVE_ENGINE, else duckdb).")
  private String engine = environment("VARVE_ENGINE", "duckdb");

  @Option(
      names = "--master",
      paramLabel = "URL",
      scope = ScopeType.INHERIT,
      order = 102,
      description = "Where Spark runs (default local[*]).")
  private String master = "";

  @Option(
      names = "--memory-limit",
      paramLabel = "SIZE",
      scope = ScopeType.INHERIT,
      order = 103,
      description =
          "Memory for the engine, such as 4GB, past which it spills to disk (default $VARVE_MEMORY_LIMIT, else 80%% of the machine's).")
  private String memoryLimit = environment("VARVE_MEMORY_LIMIT", "");

  @Option(
      names = "--catalog",
      paramLabel = "NAME",
      scope = ScopeType.INHERIT,
      order = 100,
      description =
          "The lake's name in names of three or four parts (default $VARVE_CATALOG, else its folder's).")
  private String catalog = environment("VARVE_CATALOG", "");

  @Option(
      names = "--cache-size",
      paramLabel = "SIZE",
      scope = ScopeType.INHERIT,
      order = 103,
      description = "Disk for copies of files in buckets (default $VARVE_CACHE_SIZE, else 10GB).")
  private String cacheSize = environment("VARVE_CACHE_SIZE", "");

  Varve(Console console) {
    this.console = console;
  }

  Lake openLake(Verb verb) {
    Settings settings = verb.settings(Settings.defaults().withEngine(engine).withListener(console));
    settings = catalog.isEmpty() ? settings : settings.withCatalog(catalog);
    settings =
        cacheSize.isEmpty() ? settings : settings.withCacheSize(bytes("--cache-size", cacheSize));
    if (!master.isEmpty()) {
      if (!engine.equalsIgnoreCase("spark")) {
        throw VarveException.usage("--master is for Spark alone", "add --engine spark");
      }
      settings = settings.withMaster(master);
    }
    return Lake.open(
        Location.of(lake),
        memoryLimit.isEmpty()
            ? settings
            : settings.withMemoryLimit(bytes("--memory-limit", memoryLimit)));
  }

  Optional<String> file() {
    return file;
  }

  Output outputOf(Verb verb) {
    return new Output(console, format, file.filter(unused -> verb.givesRows()).map(this::export));
  }

  private Export export(String name) {
    return (Location.of(name).isLocal()
            ? Export.to(Location.parse(name))
            : Export.to(Location.of(name)))
        .withListener(console);
  }

  private static long bytes(String option, String size) {
    Matcher parts = SIZE.matcher(size.toUpperCase(Locale.ROOT));
    if (!parts.matches()) {
      throw VarveException.usage(
          option + " cannot be '" + size + "'", "give a size such as 512MB or 4GB");
    }
    return (long)
        (Double.parseDouble(parts.group(1)) * Math.pow(1024, "KMGT".indexOf(parts.group(2)) + 1));
  }

  private static String environment(String variable, String otherwise) {
    String value = System.getenv(variable);
    return value == null || value.isEmpty() ? otherwise : value;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"varve " + Varve.class.getPackage().getImplementationVersion()};
    }
  }
}
