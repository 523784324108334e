package io.varve.files.listing;

import io.varve.Location;
import io.varve.Option;
import io.varve.Problem;
import io.varve.Time;
import io.varve.files.options.Exclusions;
import io.varve.files.options.ListedFile;
import io.varve.files.options.OptionSyntax;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the deliveries that came as a kind of file which Varve does not read. */
public final class UnreadFiles {
  /** Kinds that hold tables, and are never notes or checksums that lie beside them. */
  private static final Pattern DATA =
      Pattern.compile(
          "(?is).*\\.(?:7z|rar|tar|tgz|gz|bz2|xz|zst|xls[mb]?|ods|avro|orc|feather|arrow|sas7bdat|dta|sav|dbf|dat)");

  private UnreadFiles() {}

  /**
   * Reports each dated file for whose time there is no readable file, now or earlier. If there
   * never was such a file, it notes undated tables too.
   *
   * @param read those files
   * @param loaded the times that are loaded or were skipped
   */
  public static void check(
      List<ListedFile> others,
      Supplier<Stream<ListedFile>> read,
      Set<Time> loaded,
      FileTimes times,
      OptionSyntax syntax,
      BiConsumer<Location, List<Problem>> report) {
    Set<Time> covered = new HashSet<>();
    boolean alone = !others.isEmpty() && read.get().findAny().isEmpty();
    for (ListedFile file : others) {
      Set<Time> possible = times.possible(file);
      if (!possible.isEmpty() && covered.isEmpty()) {
        Stream.concat(loaded.stream(), read.get().flatMap(each -> times.possible(each).stream()))
            .forEach(time -> covered.addAll(List.of(time, Time.of(time.date()))));
      }
      if (possible.isEmpty()
          ? alone && DATA.matcher(file.path().toString()).matches()
          : Collections.disjoint(covered, possible)) {
        String name = file.path().name();
        String extension = name.contains(".") ? name.substring(name.lastIndexOf('.')) : "";
        report.accept(
            file.path(),
            List.of(
                new Problem(
                    "%s is %s, which Varve does not read%s"
                        .formatted(
                            file.path(),
                            extension.isEmpty()
                                ? "a file without an extension"
                                : "a " + extension + " file",
                            possible.isEmpty() ? "" : ", and no other file has its time"),
                    (FileKind.of(file.path()) == FileKind.PLAIN
                            ? "name it in a glob such as '"
                                + file.path().parent().resolve("*" + extension)
                                + "'"
                            : "unpack it or save it as .csv, .tsv, .parquet, .jsonl or .xlsx")
                        + "; or, if it is no delivery, give "
                        + syntax.quoted(Option.EXCLUDE, Exclusions.globOf(file)))));
      }
    }
  }
}
