package io.varve.files.problems;

import io.varve.Location;
import io.varve.Problem;
import io.varve.text.Words;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Collects problems, and reports each cause once however many files or snapshots have it. */
public final class ProblemList {
  /** What differs between two reports of one cause: places, values, and all after the fact. */
  private static final Pattern PARTICULARS =
      Pattern.compile(
          "(?s)'[^']*'|\\b(?:line|row) \\d+|(?:; | has \\d).*|\\d[\\d,]* (?:of [\\d,]+|rows?)");

  private record Cause(Problem first, String things, Set<String> subjects) {}

  private final Map<Object, Cause> causes = new LinkedHashMap<>();

  public void add(Problem problem) {
    add(problem, problem, "", "");
  }

  /**
   * Adds a problem, or just its subject if the cause is known.
   *
   * @param thing what kind of thing the subject is, such as "file"
   */
  public void add(Problem problem, Object cause, String thing, String subject) {

    causes
        .computeIfAbsent(cause, unused -> new Cause(problem, thing, new LinkedHashSet<>()))
        .subjects()
        .add(subject);
  }

  /** Two files' problems have one cause if they are worded alike. */
  public void addOfFile(Location file, Problem problem) {
    String wording =
        PARTICULARS.matcher(problem.fact().replace(file.toString(), "")).replaceAll("");
    add(problem, wording, "file", file.toString());
  }

  public boolean isEmpty() {
    return causes.isEmpty();
  }

  public List<Problem> list() {
    return causes.values().stream().map(ProblemList::problem).toList();
  }

  private static Problem problem(Cause cause) {
    List<String> others = cause.subjects().stream().skip(1).toList();
    return others.isEmpty()
        ? cause.first()
        : new Problem(
            "%s; the same goes for %s: %s"
                .formatted(
                    cause.first().fact(),
                    Words.count(others.size(), "more " + cause.things()),
                    Words.some(others)),
            cause.first().next());
  }
}
