package io.varve;

import io.varve.storage.LocalPaths;
import io.varve.storage.StorageProvider;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The places of lakes, tables and files, which need not be on a local disk. */
public final class Location {
  private static final Pattern URI = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:/");
  private static final Pattern FILE = Pattern.compile("^file:(//(localhost)?)?(?=/)");

  private static final Pattern DATABASE =
      Pattern.compile(
          "(?i)jdbc:\\w+:|(?:postgres(?:ql)?|mysql|mariadb|mssql|sqlserver|oracle|sqlite|duckdb|snowflake|redshift|mongodb)(?:\\+\\w+)?://");

  private Location() {}

  /**
   * Reads a local path, a {@code file:} URI or, with varve-spark on the classpath, a URI such as
   * {@code hdfs://host/lake}. As in Spark, nothing in a URI is escaped. The result's {@code
   * toString} can be read again.
   *
   * @throws VarveException if nothing on the classpath reaches that storage
   */
  public static Path parse(String location) {
    Matcher database = DATABASE.matcher(location);
    if (database.lookingAt()) {
      // The rest of it may hold a password.
      throw VarveException.usage(
          database.group() + "… is the URL of a database, and Varve reads files and Delta tables",
          "export the table as Parquet, and give that file");
    }
    String plain = FILE.matcher(location).replaceFirst("");
    if (URI.matcher(plain).lookingAt()) {
      return StorageProvider.all().stream()
          .flatMap(provider -> provider.path(plain).stream())
          .findFirst()
          .orElseThrow(() -> LocalPaths.refusal(plain));
    }
    return Path.of(plain);
  }
}
