package io.varve;

import static java.util.Objects.requireNonNullElse;

import io.varve.engine.Internal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Where a lake, a table or a file is: an absolute local path, or a URI such as {@code
 * hdfs://host/lake}. As in Spark, nothing in a URI is escaped. A location is only a name, and
 * making one touches no storage. {@link #of(String)} reads its {@code toString} back.
 */
public final class Location implements Comparable<Location> {
  private static final Pattern URI =
      Pattern.compile("(?s)([A-Za-z][A-Za-z0-9+.-]+:)(?=/)(//[^/]+)?(.*)");
  private static final Pattern FILE = Pattern.compile("^file:(//(localhost)?)?(?=/)");
  private static final Pattern DATABASE =
      Pattern.compile(
          "(?i)jdbc:\\w+:|(?:postgres(?:ql)?|mysql|mariadb|mssql|sqlserver|oracle|sqlite|duckdb|snowflake|redshift|mongodb)(?:\\+\\w+)?://");

  /** The scheme and the authority, such as {@code hdfs://host}. It is empty for a local path. */
  private final String origin;

  private final String path;

  /** A local path is kept too, since its text may have lost bytes that the locale cannot decode. */
  private final @Nullable Path local;

  private Location(Path local) {
    this.origin = "";
    this.path = local.toString();
    this.local = local;
  }

  private Location(String origin, List<String> names) {
    this.origin = origin;
    this.path = "/" + String.join("/", names);
    this.local = null;
  }

  /** The location of a local path. A relative one starts at the working directory. */
  public static Location of(Path path) {
    return new Location(path.toAbsolutePath().normalize());
  }

  /**
   * Reads a local path or a URI. A bucket needs varve-buckets on the classpath, and any other URI
   * than {@code file:} needs varve-spark.
   *
   * @throws VarveException if it is the URL of a database
   */
  public static Location of(String location) {
    String plain = withoutFileScheme(location);
    Matcher uri = URI.matcher(plain);
    return uri.matches()
        ? new Location(uri.group(1) + requireNonNullElse(uri.group(2), ""), List.of())
            .resolve(uri.group(3))
        : of(Path.of(plain));
  }

  /**
   * Reads a local path or a {@code file:} URI.
   *
   * @throws VarveException if it is another URI, which {@link #of(String)} reads
   */
  public static Path parse(String location) {
    String plain = withoutFileScheme(location);
    if (URI.matcher(plain).matches()) {
      throw VarveException.usage(
          plain + " is not on a local or mounted disk, so it has no Path",
          "call Location.of in place of Location.parse");
    }
    return Path.of(plain);
  }

  private static String withoutFileScheme(String location) {
    Matcher database = DATABASE.matcher(location);
    if (database.lookingAt()) {
      // The rest of it may hold a password.
      throw VarveException.usage(
          database.group() + "… is the URL of a database, and not of a file or a folder",
          "to keep its history, give its jdbc: URL with --table or --query; in SQL, write FROM SNAPSHOTS JDBC '…' TABLE name");
    }
    return FILE.matcher(location).replaceFirst("");
  }

  /** A file or folder in this folder. The name may have several parts, separated by slashes. */
  public Location resolve(String name) {
    if (local != null) {
      return new Location(local.resolve(name));
    }
    List<String> names = new ArrayList<>(name.startsWith("/") ? List.of() : names());
    for (String part : name.split("/", -1)) {
      if (part.equals("..") && !names.isEmpty()) {
        names.remove(names.size() - 1);
      } else if (!part.isEmpty() && !part.equals(".") && !part.equals("..")) {
        names.add(part);
      }
    }
    return new Location(origin, names);
  }

  /** The folder that holds this. A root is its own parent. */
  public Location parent() {
    return local == null
        ? resolve("..")
        : new Location(requireNonNullElse(local.getParent(), local));
  }

  /** The last part of the path, which is empty for a root. */
  public String name() {
    return local == null
        ? path.substring(path.lastIndexOf('/') + 1)
        : Objects.toString(local.getFileName(), "");
  }

  /** Whether this is on a local or mounted disk. */
  public boolean isLocal() {
    return local != null;
  }

  /**
   * The local path.
   *
   * @throws VarveException if this is not {@linkplain #isLocal local}
   */
  public Path toPath() {
    if (local == null) {
      throw VarveException.usage(this + " is not on a local or mounted disk", "give a local path");
    }
    return local;
  }

  /** The parts of the path, from the top down. */
  @Internal
  public List<String> names() {
    return local == null
        ? Stream.of(path.split("/", -1)).filter(name -> !name.isEmpty()).toList()
        : StreamSupport.stream(local.spliterator(), false).map(Path::toString).toList();
  }

  /** Whether this is a folder, or lies anywhere below it. */
  @Internal
  public boolean isWithin(Location folder) {
    return equals(folder) || (!equals(parent()) && parent().isWithin(folder));
  }

  @Override
  public int compareTo(Location other) {
    return local != null && other.local != null
        ? local.compareTo(other.local)
        : toString().compareTo(other.toString());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Location that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return local == null ? toString().hashCode() : local.hashCode();
  }

  @Override
  public String toString() {
    return local == null ? origin + path : path;
  }
}
