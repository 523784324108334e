package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Time;
import io.varve.Type;
import io.varve.engine.Session;
import io.varve.files.Delivery;
import io.varve.files.Header;
import io.varve.files.InputFile;
import io.varve.history.Inbox.Pending;
import io.varve.plan.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Files whose headers have been read. */
final class OpenFiles {
  private record Opened(Delivery delivery, @Nullable Time time, InputFile file) {}

  private record Share(Opened from, Supplier<Optional<Population>> reader) {}

  private final Work work;
  private final List<Pending> all;
  private final Loading loading;
  private final Session session;
  private final Problems problems;
  private final List<Opened> opened = new ArrayList<>();
  private final Set<Time> unreadable = new HashSet<>();

  OpenFiles(Work work, List<Pending> files, Loading loading) {
    this.work = work;
    this.all = files;
    this.loading = loading;
    session = work.session();
    problems = work.problems();
    List<String> required = work.definition().required(loading);
    for (Pending pending : files) {
      problems
          .attempt(
              () -> InputFile.open(pending.file().file(), loading.readOptions(), required, session))
          .ifPresentOrElse(
              file -> opened.add(new Opened(pending.file(), pending.time(), file)),
              () -> Optional.ofNullable(pending.time()).ifPresent(unreadable::add));
    }
  }

  List<InputFile> files() {
    return opened.stream().map(Opened::file).toList();
  }

  List<Offer> offers() {
    return opened.stream()
        .map(each -> new Offer(each.delivery().path(), each.file().headers()))
        .toList();
  }

  /** Whether some file would open if no column were required of it. */
  boolean lackOnlyRequiredColumns() {
    return all.stream()
        .anyMatch(
            pending ->
                new Problems()
                    .attempt(
                        () ->
                            InputFile.open(
                                pending.file().file(), loading.readOptions(), List.of(), session))
                    .isPresent());
  }

  /** TIMESTAMP if some time is more than a day. */
  Type timeType() {
    return opened.stream().map(this::timeType).allMatch(Type.DATE::equals)
        ? Type.DATE
        : Type.TIMESTAMP;
  }

  private Type timeType(Opened file) {
    Time time = file.time();
    if (time != null) {
      return time.type();
    }
    String column = requireNonNull(loading.asOfColumn());
    return work.definition()
        .timeType()
        .orElseGet(() -> problems.attempt(() -> file.file().timeType(column)).orElse(Type.DATE));
  }

  /** The rows of all the files. */
  Plan rows(Shape shape, Intake intake) {
    Gathering rows = new Gathering(Observed.located(shape), session);
    opened.forEach(
        file -> read(file, intake).ifPresent(found -> rows.add(found.rows(), found.held())));
    return rows.all();
  }

  /** Files whose rows carry their time are read now, and the others when their turn comes. */
  NavigableMap<Time, Arrival.Delivered> byTime(Shape shape, Intake intake) {
    NavigableMap<Time, List<Share>> shares = new TreeMap<>();
    BiConsumer<Time, Share> add =
        (time, share) -> shares.computeIfAbsent(time, unused -> new ArrayList<>()).add(share);
    for (Opened file : opened) {
      Time time = file.time();
      if (time != null) {
        add.accept(time, new Share(file, () -> read(file, intake)));
        continue;
      }
      long known = problems.count();
      observe(file, intake)
          .ifPresent(
              rows -> {
                boolean sound = problems.count() == known;
                rows.byTime(session)
                    .forEach(
                        (at, its) ->
                            add.accept(
                                at,
                                new Share(
                                    file, () -> sound ? Optional.of(its) : Optional.empty())));
              });
    }
    NavigableMap<Time, Arrival.Delivered> arrivals = new TreeMap<>();
    shares.forEach((time, its) -> arrivals.put(time, arrival(time, its, shape)));
    return arrivals;
  }

  private Arrival.Delivered arrival(Time time, List<Share> shares, Shape shape) {
    Map<Delivery, List<String>> columns = new LinkedHashMap<>();
    for (Share share : shares) {
      Stream<String> names = share.from().file().headers().stream().map(Header::name);
      columns.put(share.from().delivery(), names.filter(shape.dataNames()::contains).toList());
    }
    String more = shares.size() == 1 ? "" : " and " + (shares.size() - 1) + " more";
    return new Arrival.Delivered(
        time,
        "the snapshot of " + time + " (" + shares.get(0).from().delivery().path() + more + ")",
        columns,
        () -> {
          List<Population> read =
              shares.stream().flatMap(share -> share.reader().get().stream()).toList();
          if (read.size() == shares.size() && !unreadable.contains(time)) {
            return Optional.of(Population.union(read));
          }
          read.forEach(population -> population.release(session));
          return Optional.empty();
        });
  }

  /** Nothing, if the file has problems. */
  private Optional<Population> read(Opened file, Intake intake) {
    long known = problems.count();
    Optional<Population> rows = observe(file, intake);
    if (problems.count() == known) {
      return rows;
    }
    rows.ifPresent(found -> found.release(session));
    return Optional.empty();
  }

  private Optional<Population> observe(Opened file, Intake intake) {
    return problems
        .attempt(() -> file.file().read(session, intake.wanted(), work.definition().key()))
        .map(
            contents -> {
              problems.addAll(contents.problems());
              return intake.observe(contents, file.time(), file.delivery().path());
            });
  }
}
