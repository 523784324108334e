package io.varve.history;

import static java.util.Objects.requireNonNull;

import io.varve.Column;
import io.varve.Row;
import io.varve.Time;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.files.Delivery;
import io.varve.files.Header;
import io.varve.files.InputFile;
import io.varve.history.Inbox.Pending;
import io.varve.plan.Aggregation;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.Types;
import io.varve.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens files, and groups their rows by time. */
final class Arrivals {
  private record Opened(Delivery delivery, @Nullable Time time, InputFile file) {}

  private record Part(Opened from, Supplier<Optional<Population>> reader) {}

  private final List<Pending> all;
  private final Definition definition;
  private final Loading loading;
  private final Session session;
  private final Problems problems;
  private final List<Opened> opened = new ArrayList<>();
  private final Set<Time> unreadable = new HashSet<>();
  private final Set<Delivery> faulty = new HashSet<>();

  /** Reads the files' headers. */
  Arrivals(
      List<Pending> files,
      Definition definition,
      Loading loading,
      Session session,
      Problems problems) {
    this.all = files;
    this.definition = definition;
    this.loading = loading;
    this.session = session;
    this.problems = problems;
    List<String> required =
        Stream.concat(definition.key().stream(), loading.controls().stream()).distinct().toList();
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

  /** TIMESTAMP if some snapshot's time is more than a day. */
  Type timeType(Type known) {
    return Stream.concat(Stream.of(known), opened.stream().map(this::timeType))
            .allMatch(Type.DATE::equals)
        ? Type.DATE
        : Type.TIMESTAMP;
  }

  private Type timeType(Opened file) {
    Time time = file.time();
    if (time != null) {
      return time.type();
    }
    String column = requireNonNull(loading.asOfColumn());
    Type given = definition.types().get(column);
    if (given != null && !given.equals(Type.DATE) && !given.equals(Type.TIMESTAMP)) {
      throw VarveException.usage(
          column + " gives the time, and cannot be " + given, "make it DATE or TIMESTAMP");
    }
    return given != null
        ? given
        : problems.attempt(() -> file.file().timeType(column)).orElse(Type.DATE);
  }

  /** Files whose rows carry their time are read now, and the others when their turn comes. */
  NavigableMap<Time, Arrival> byTime(Shape shape) {
    NavigableMap<Time, List<Part>> parts = new TreeMap<>();
    List<Column> wanted = wanted(shape);
    for (Opened file : opened) {
      Time time = file.time();
      Map<Time, Part> its =
          time == null
              ? unstack(file, wanted)
              : Map.of(time, new Part(file, () -> readWhole(file, wanted)));
      its.forEach((at, part) -> parts.computeIfAbsent(at, unused -> new ArrayList<>()).add(part));
    }
    NavigableMap<Time, Arrival> arrivals = new TreeMap<>();
    parts.forEach((time, its) -> arrivals.put(time, arrival(time, its, shape)));
    return arrivals;
  }

  private Arrival arrival(Time time, List<Part> parts, Shape shape) {
    Map<Delivery, List<String>> columns = new LinkedHashMap<>();
    for (Part part : parts) {
      Stream<String> names = part.from().file().headers().stream().map(Header::name);
      columns.put(part.from().delivery(), names.filter(shape.dataNames()::contains).toList());
    }
    return new Arrival(
        time,
        columns,
        () -> {
          List<Population> read =
              parts.stream().flatMap(part -> part.reader().get().stream()).toList();
          if (read.size() == parts.size() && !unreadable.contains(time)) {
            return Optional.of(Population.union(read));
          }
          read.forEach(population -> population.release(session));
          return Optional.empty();
        });
  }

  /** The data columns, and the one that gives the precedence. */
  private List<Column> wanted(Shape shape) {
    List<Column> wanted = new ArrayList<>(shape.data());
    for (String name : loading.controls()) {
      if (name.equals(loading.asOfColumn())) {
        wanted.add(new Column(name, shape.timeType()));
      } else {
        Optional<Type> offered =
            files().stream()
                .flatMap(file -> file.headers().stream())
                .filter(header -> header.name().equals(name))
                .flatMap(header -> header.type().stream())
                .reduce((a, b) -> Types.widest(a, b).orElse(a));
        wanted.add(
            new Column(name, definition.types().getOrDefault(name, offered.orElse(Type.STRING))));
      }
    }
    return wanted;
  }

  private Optional<Population> readWhole(Opened file, List<Column> wanted) {
    Optional<Population> rows = read(file, wanted);
    if (rows.isEmpty() || problemFree(file)) {
      return rows;
    }
    rows.get().release(session);
    return Optional.empty();
  }

  private boolean problemFree(Opened file) {
    return !faulty.contains(file.delivery());
  }

  private Optional<Population> read(Opened file, List<Column> wanted) {
    return problems
        .attempt(() -> file.file().read(session, wanted, definition.key()))
        .map(
            contents -> {
              problems.addAll(contents.problems());
              if (!contents.problems().isEmpty()) {
                faulty.add(file.delivery());
              }
              Plan rows = contents.rows().extend(Expr.of(file.delivery().path()).as(Arrival.FILE));
              return new Population(rows, contents.count(), contents.held());
            });
  }

  private Map<Time, Part> unstack(Opened file, List<Column> wanted) {
    Map<Time, Part> parts = new TreeMap<>();
    Optional<Population> all = read(file, wanted);
    if (all.isEmpty()) {
      return parts;
    }
    String column = requireNonNull(loading.asOfColumn());
    // Sorted, so that the engine finds each time's rows without reading the others.
    Plan rows = session.hold(all.get().rows().sortBy(List.of(column)));
    all.get().release(session);
    Aggregation firstLine =
        Aggregation.of("(first)", Aggregation.Kind.MIN, rows.ref(InputFile.LINE));
    for (Row group :
        session
            .query(rows.groupBy(List.of(column), Aggregation.count("(rows)"), firstLine))
            .toList()) {
      long count = (Long) requireNonNull(group.get(1));
      if (group.get(0) == null) {
        faulty.add(file.delivery());
        problems.data(
            "%s, line %s: %s is empty (%s in all)"
                .formatted(file.delivery().path(), group.get(2), column, Words.count(count, "row")),
            "give every row its time");
      } else {
        Expr time = rows.ref(column);
        Population its =
            Population.of(
                rows.filter(time.equalTo(new Expr.Literal(group.get(0), time.type()))), count);
        parts.put(
            Shape.time(group.get(0)),
            new Part(file, () -> problemFree(file) ? Optional.of(its) : Optional.empty()));
      }
    }
    return parts;
  }
}
