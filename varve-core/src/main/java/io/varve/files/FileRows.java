package io.varve.files;

import io.varve.Column;
import io.varve.Problem;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.engine.UnionBuilder;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads any number of files as one table. Small files of one layout are read together, since an
 * engine takes as long for a statement as for thousands of rows.
 */
public final class FileRows {
  private static final int MOST_TOGETHER = 256;
  private static final long SMALL_BYTES = 1 << 20;

  private final Session session;
  private final List<Column> wanted;
  private final List<String> key;
  private final BiConsumer<FileFingerprint, List<Problem>> report;
  private final UnionBuilder rows;
  private final UnionBuilder rejected;
  private final UnionBuilder swallowed;
  private long count;

  private FileRows(
      Session session,
      List<Column> wanted,
      List<String> key,
      BiConsumer<FileFingerprint, List<Problem>> report) {
    this.session = session;
    this.wanted = wanted;
    this.key = key;
    this.report = report;
    rows = new UnionBuilder(wantedAnd(new Column(InputFile.LINE, Type.BIGINT)), session);
    swallowed = new UnionBuilder(wantedAnd(new Column(InputFile.LINE, Type.BIGINT)), session);
    rejected = new UnionBuilder(wantedAnd(Contents.LINE, Contents.REASON, Contents.ROW), session);
  }

  private List<Column> wantedAnd(Column... more) {
    return Stream.of(wanted, List.of(more), List.of(Contents.FILE)).flatMap(List::stream).toList();
  }

  /**
   * As {@link InputFile#read}, with {@link Contents#FILE} and the folders' columns.
   *
   * @param report takes each file that has problems, which are not among the result's. Its good
   *     rows are.
   */
  public static Contents read(
      Session session,
      List<OpenedFile> files,
      List<Column> wanted,
      List<String> key,
      BiConsumer<FileFingerprint, List<Problem>> report) {
    FileRows all = new FileRows(session, wanted, key, report);
    Map<Object, List<OpenedFile>> groups = new LinkedHashMap<>();
    for (OpenedFile file : files) {
      Object group =
          file.delivery().size() > SMALL_BYTES
              ? file.delivery()
              : List.of(file.file().layout(), file.constants().keySet());
      groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(file);
    }
    for (List<OpenedFile> alike : groups.values()) {
      for (int first = 0; first < alike.size(); first += MOST_TOGETHER) {
        all.add(alike.subList(first, Math.min(first + MOST_TOGETHER, alike.size())));
      }
    }
    return new Contents(
        all.rows.all(),
        all.count,
        List.of(),
        Stream.of(all.rows, all.rejected, all.swallowed)
            .flatMap(each -> each.materialized().stream())
            .toList(),
        ifAny(all.rejected),
        ifAny(all.swallowed));
  }

  private static Optional<Plan> ifAny(UnionBuilder rows) {
    return rows.isEmpty() ? Optional.empty() : Optional.of(rows.all());
  }

  private void add(List<OpenedFile> alike) {
    if (alike.size() > 1 && addTogether(alike)) {
      return;
    }
    for (OpenedFile file : alike) {
      try {
        addAlone(file);
      } catch (VarveException e) {
        requireData(e);
        report.accept(file.delivery(), e.problems());
      }
    }
  }

  private static void requireData(VarveException failure) {
    if (failure.kind() != VarveException.Kind.DATA) {
      throw failure;
    }
  }

  private boolean addTogether(List<OpenedFile> alike) {
    OpenedFile first = alike.get(0);
    List<List<Expr.Literal>> constants = new ArrayList<>();
    Optional<Contents> read;
    try {
      for (OpenedFile file : alike) {
        constants.add(
            Stream.concat(
                    Stream.of(Expr.of(constants.size())),
                    file.literals(ofFolders(first), key).stream())
                .toList());
      }
      read =
          first
              .file()
              .readAll(
                  alike.stream().map(OpenedFile::file).toList(),
                  session,
                  ownColumns(first),
                  ownKey(first));
    } catch (VarveException e) {
      requireData(e);
      return false;
    }
    List<Column> columns =
        Stream.concat(Stream.of(InputFile.MEMBER, Contents.FILE), ofFolders(first).stream())
            .toList();
    read.ifPresent(
        contents -> {
          Plan.Materialized joined =
              session.materialize(
                  contents
                      .rows()
                      .joinMatching(
                          Plan.Join.Kind.INNER,
                          new Plan.Values(columns, constants),
                          List.of(InputFile.MEMBER.name())));
          contents.held().forEach(session::release);
          rows.add(joined, List.of(joined));
          count += joined.rows();
        });
    return read.isPresent();
  }

  private void addAlone(OpenedFile file) {
    List<Expr.Literal> literals = file.literals(ofFolders(file), key);
    List<Column> columns =
        Stream.concat(Stream.of(Contents.FILE), ofFolders(file).stream()).toList();
    Named[] constants =
        IntStream.range(0, columns.size())
            .mapToObj(i -> literals.get(i).as(columns.get(i).name()))
            .toArray(Named[]::new);
    Contents contents = file.file().read(session, ownColumns(file), ownKey(file));
    if (!contents.problems().isEmpty()) {
      report.accept(file.delivery(), contents.problems());
    }
    contents.rejected().ifPresent(found -> keep(found.extend(constants), rejected));
    contents.swallowed().ifPresent(found -> keep(found.extend(constants), swallowed));
    rows.add(contents.rows().extend(constants), contents.held());
    count += contents.count();
  }

  /** What the good rows read from may be released before these are read. */
  private void keep(Plan some, UnionBuilder among) {
    Plan.Materialized materialized = session.materialize(some);
    among.add(materialized, List.of(materialized));
  }

  private List<Column> ofFolders(OpenedFile file) {
    return wanted.stream().filter(column -> file.constants().containsKey(column.name())).toList();
  }

  private List<Column> ownColumns(OpenedFile file) {
    return wanted.stream().filter(column -> !file.constants().containsKey(column.name())).toList();
  }

  private List<String> ownKey(OpenedFile file) {
    return key.stream().filter(name -> !file.constants().containsKey(name)).toList();
  }
}
