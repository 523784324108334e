package io.varve.files.records;

import static java.util.stream.Collectors.joining;

import io.varve.Option;
import io.varve.Problem;
import io.varve.VarveException;
import io.varve.files.options.ColumnNames;
import io.varve.files.options.HeaderMatch;
import io.varve.files.options.OptionSyntax;
import io.varve.files.options.ReadOptions;
import io.varve.files.options.Spaces;
import io.varve.files.problems.BadRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a file's headers into column names. A header without letters or digits has no name. Options
 * may refer to any header by its position, as {@code column_1} and so on.
 */
public final class HeaderNames {
  private static final int MAX_LISTED = 30;

  private final List<String> headers;
  private final Map<String, Integer> positions = new LinkedHashMap<>();
  private final List<Integer> unnamed = new ArrayList<>();
  private final Map<String, Integer> repeated = new LinkedHashMap<>();
  private final OptionSyntax syntax;
  private int width;

  public HeaderNames(List<String> headers, ReadOptions options) {
    this.headers = List.copyOf(headers);
    this.syntax = options.syntax();
    Map<Integer, String> renamed = HeaderMatch.among(headers, options.renames().keySet());
    Set<Integer> ignored = HeaderMatch.among(headers, options.ignored()).keySet();
    for (int i = 0; i < headers.size(); i++) {
      String other = renamed.containsKey(i) ? options.renames().get(renamed.get(i)) : null;
      String name = other == null ? ColumnNames.of(headers.get(i)) : other;
      if (ignored.contains(i) || (other != null && options.ignores(other))) {
        width = i + 1;
      } else if (name.isEmpty()) {
        unnamed.add(i);
      } else {
        width = i + 1;
        if (positions.putIfAbsent(name, i) != null) {
          repeated.putIfAbsent(name, i);
        }
      }
    }
  }

  /** The headers as they are written. */
  public List<String> headers() {
    return headers;
  }

  /** The columns that are read, in the file's order. */
  public List<String> names() {
    return List.copyOf(positions.keySet());
  }

  /** Where a column is, from 0; or -1. */
  public int position(String name) {
    return positions.getOrDefault(name, -1);
  }

  /** The positions that have no name and are not ignored. */
  public List<Integer> unnamed() {
    return unnamed;
  }

  /** How many fields a row needs, which leaves out unnamed ones at the end. */
  public int width() {
    return width;
  }

  public String nameIt(int position) {
    return "name it with %s, or %s"
        .formatted(
            syntax.of("rename", ColumnNames.placeholder(position) + "=NAME"),
            leaveOut(ColumnNames.placeholder(position)));
  }

  public String leaveOut(String name) {
    return "leave it out with " + syntax.of("ignore", name);
  }

  /** A record's cells, without the ignored ones. Those without a name go by their position. */
  public Map<String, @Nullable String> byName(List<String> cells) {
    Map<String, @Nullable String> named = new LinkedHashMap<>();
    positions.forEach(
        (name, i) -> {
          if (i < cells.size()) {
            named.put(name, cells.get(i).isEmpty() ? null : cells.get(i));
          }
        });
    for (int i = 0; i < cells.size(); i++) {
      if (i >= headers.size() || (unnamed.contains(i) && !cells.get(i).isEmpty())) {
        named.putIfAbsent(ColumnNames.placeholder(i), cells.get(i).isEmpty() ? null : cells.get(i));
      }
    }
    return named;
  }

  /** Refuses a header that has {@link #problems}. */
  public void require(String file, List<String> required) {
    List<Problem> problems = problems(file, required);
    if (!problems.isEmpty()) {
      throw new VarveException(VarveException.Kind.DATA, problems, null);
    }
  }

  /** Each name that two headers share, and each required column that is missing. */
  public List<Problem> problems(String file, List<String> required) {
    List<Problem> problems = new ArrayList<>();
    repeated.forEach(
        (name, second) ->
            problems.add(
                new Problem(
                    "%s has the column %s twice, as %s and %s"
                        .formatted(
                            file,
                            name,
                            BadRows.quoted(headers.get(position(name))),
                            BadRows.quoted(headers.get(second))),
                    tellApart(position(name), second))));
    List<String> spare = names().stream().filter(name -> !required.contains(name)).toList();
    List<String> missing = required.stream().filter(name -> position(name) < 0).toList();
    if (!missing.isEmpty()) {
      String first = missing.get(0);
      problems.add(
          new Problem(
              "%s has no column %s; its columns are %s"
                  .formatted(file, listed(missing), listed(names())),
              ColumnNames.closest(first, spare)
                  .map(
                      close ->
                          suggest(close, first)
                              + (missing.size() > 1 ? "; for the others, " + supply("NAME") : ""))
                  .orElse(supply(first))));
    }
    return problems;
  }

  private String tellApart(int first, int second) {
    int odd = HeaderMatch.symbols(headers.get(first)).isEmpty() ? second : first;
    String header = Spaces.strip(headers.get(odd));
    boolean usable =
        !headers.get(first).equals(headers.get(second)) && header.matches("[^,=\\p{Cntrl}]+");
    String spelled = usable ? header : ColumnNames.placeholder(odd);
    return "give one another name with %s, or leave it out with %s"
        .formatted(syntax.quoted("rename", spelled + "=NAME"), syntax.quoted("ignore", spelled));
  }

  private String suggest(String close, String name) {
    return "did you mean %s? Name that in %s, or give %s"
        .formatted(close, syntax.key(), syntax.of("rename", close + "=" + name));
  }

  private String supply(String name) {
    return (syntax == OptionSyntax.COPY_INTO
            ? "give " + syntax.of(Option.MISSING_COLUMNS, "null")
            : "check " + syntax.key())
        + ", or read another column as it with "
        + syntax.of("rename", "OLD=" + name);
  }

  public static String listed(List<String> names) {
    String first = names.stream().limit(MAX_LISTED).map(BadRows::shortened).collect(joining(", "));
    return names.size() > MAX_LISTED
        ? first + " and " + (names.size() - MAX_LISTED) + " more"
        : names.isEmpty() ? "none" : first;
  }
}
