package io.varve.storage;

import io.varve.VarveException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table or a query of a database. It has one of the two. It is stored as JSON, so the names of
 * its components are part of the stored format.
 */
public record Database(String url, @Nullable String table, @Nullable String query) {
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)(password|passwd|pwd|secret|token)\\d?\\s*(=|%3D)|//[^/@;?]*:[^;?]*@|^jdbc:oracle:\\w+:[^@]+/[^@]+@");

  /** Refuses a URL that would put a password into the lake. No message repeats the URL. */
  public Database {
    if (!url.matches("(?s)jdbc:\\w+:.*")) {
      throw VarveException.usage(
          "the URL of a database must start with jdbc:",
          "write it as jdbc:postgresql://HOST/DB?user=USER");
    } else if (SECRET.matcher(url).find()) {
      throw VarveException.usage(
          "the URL holds a password, which would be stored with the history",
          "leave it out, and put it in the environment variable VARVE_JDBC_PASSWORD");
    }
  }

  /** For messages. */
  public String name() {
    return (table == null ? "the query" : table) + " in " + url.replaceFirst("(?s)[?;].*", "");
  }
}
