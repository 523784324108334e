package io.varve.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One file of Spark's own SQL tests: statements, each with the schema and the output that Spark
 * gave.
 */
record RecordedFile(String name, List<Entry> entries) {
  static final Pattern INSERT =
      Pattern.compile("(?i)\\binsert\\s+(?:into|overwrite)\\s+(?:table\\s+)?(\\w+)");
  private static final Pattern NAME = Pattern.compile("sql-tests/results/(.*)\\.sql\\.out");
  private static final Pattern ENTRY =
      Pattern.compile("(?s)(.*?)\n-- !query schema\n(.*?)\n-- !query output\n(.*)");
  private static final Pattern QUERY =
      Pattern.compile("(?is)\\s*(select|with|values|table|from|\\().*");
  private static final Pattern FAILURE =
      Pattern.compile("(?s)(org\\.apache|java)\\.[\\w.$]+(Exception|Error)\\w*(\n.*)?");

  record Entry(String sql, String schema, String output) {
    boolean isQuery() {
      return QUERY.matcher(sql).matches() && !INSERT.matcher(sql).find();
    }

    boolean failed() {
      return FAILURE.matcher(output).matches();
    }
  }

  static List<RecordedFile> all() {
    try (JarFile jar = jar()) {
      List<RecordedFile> files = new ArrayList<>();
      for (JarEntry file : Collections.list(jar.entries())) {
        Matcher name = NAME.matcher(file.getName());
        if (name.matches()) {
          files.add(
              new RecordedFile(
                  name.group(1),
                  Stream.of(text(jar, file.getName()).split("-- !query\n", -1))
                      .map(ENTRY::matcher)
                      .filter(Matcher::matches)
                      .map(
                          entry ->
                              new Entry(
                                  entry.group(1), entry.group(2), entry.group(3).stripTrailing()))
                      .toList()));
        }
      }
      return files;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Another file of the jar. */
  static String text(String path) {
    try (JarFile jar = jar()) {
      return text(jar, path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The paths in the jar that match. */
  static List<String> paths(String pattern) {
    try (JarFile jar = jar()) {
      return jar.stream()
          .map(JarEntry::getName)
          .filter(path -> path.matches(pattern))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String text(JarFile jar, String path) throws IOException {
    return new String(jar.getInputStream(jar.getEntry(path)).readAllBytes(), UTF_8);
  }

  private static JarFile jar() throws IOException {
    return new JarFile(requireNonNull(System.getProperty("recorded.results")));
  }
}
