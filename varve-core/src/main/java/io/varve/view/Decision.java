package io.varve.view;

import io.varve.Refresh.Strategy;
import io.varve.VarveException;
import io.varve.catalog.Outcome;
import io.varve.catalog.Pins;
import io.varve.sql.ViewDefinition.Policy;
import io.varve.table.Applied;
import io.varve.table.Changes;
import io.varve.table.TableVersion;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/**
 * How a view is to be refreshed, decided from the logs: no engine runs, and no SQL is parsed for a
 * view that is current.
 */
public sealed interface Decision {
  record Current() implements Decision {}

  /**
   * A full refresh. It is {@code forced} if the view could otherwise have been refreshed
   * incrementally.
   */
  record Full(CompiledView view, String reason, boolean forced) implements Decision {
    void requireAllowed() {
      if (forced && view.definition().policy() == Policy.INCREMENTAL_STRICT) {
        throw VarveException.data(
            view.name() + " is INCREMENTAL STRICT, and needs a full refresh: " + reason,
            "varve refresh " + view.name() + " --full");
      }
    }
  }

  /** The change rules apply. The changes are those of the sources that have one, by name. */
  record Incremental(CompiledView view, Map<String, Changes.Available> changes, Price price)
      implements Decision {
    String reason() {
      return changes.isEmpty()
          ? "a source's columns changed"
          : String.join(", ", changes.keySet()) + " changed";
    }
  }

  static Decision of(StoredView stored, Pins pins, boolean requested, BooleanSupplier hasReaders) {
    Progress progress = stored.progress();
    Map<String, Changes.Available> changes = new TreeMap<>();
    List<String> obstacles = new ArrayList<>();
    Set<String> altered = new HashSet<>();
    boolean columnsChanged = false;
    for (Map.Entry<String, Progress.Read> each : progress.sources().entrySet()) {
      TableVersion now = pinned(stored, each.getKey(), each.getValue(), pins);
      columnsChanged |= !Progress.Read.of(now).schema().equals(each.getValue().schema());
      if (!now.id().equals(each.getValue().id()) || now.version() < each.getValue().version()) {
        obstacles.add(each.getKey() + " was dropped and made again");
      } else if (now.version() > each.getValue().version()) {
        Changes change = Changes.since(each.getValue().version(), now);
        if (change instanceof Changes.Unavailable unavailable) {
          obstacles.add(
              "the change of " + each.getKey() + " cannot be read: " + unavailable.reason());
        } else if (change instanceof Changes.Available available) {
          available.alteredColumns().forEach(column -> altered.add(each.getKey() + "." + column));
          if (!available.isEmpty()) {
            changes.put(each.getKey(), available);
          }
        }
      }
    }
    columnsChanged |= !altered.isEmpty();
    if (stored.table().changedByOthers()) {
      obstacles.add("another tool changed its rows");
    }
    if (progress.isBehindErasure(pins)) {
      return new Full(stored.compile(pins), "keys were erased from what it reads", false);
    }
    if (!requested
        && !columnsChanged
        && changes.isEmpty()
        && obstacles.isEmpty()
        && progress.volatileCall() == null) {
      return new Current();
    }
    CompiledView view = stored.compile(pins);
    if (requested || view.alwaysFull().isPresent()) {
      return new Full(view, view.alwaysFull().orElse("on request"), false);
    } else if (!view.fingerprint().equals(progress.plan())
        || view.columnsRead().anyMatch(altered::contains)) {
      obstacles.add(
          columnsChanged
              ? "the columns that it reads changed"
              : "this version of Varve plans it otherwise");
    } else if (!view.columns().equals(stored.table().columns())) {
      obstacles.add("another tool changed its columns");
    }
    Optional<ViewState> state = ViewState.of(stored);
    if (!obstacles.isEmpty() || state.isEmpty()) {
      return new Full(view, obstacles.stream().findFirst().orElse("its state is missing"), true);
    }
    Price price =
        Price.of(
            view,
            stored.table().size().rows() + state.get().rows(),
            pins,
            () -> stored.isRead(hasReaders));
    Optional<String> dearer = price.ofChanges(changes.values(), view.plan());
    return dearer.isPresent()
        ? new Full(view, dearer.get(), false)
        : new Incremental(view, changes, price);
  }

  private static TableVersion pinned(
      StoredView view, String source, Progress.Read read, Pins pins) {
    if (pins.find(source, OptionalLong.empty()).isEmpty()) {
      throw VarveException.usage(
          view.name() + " reads " + source + ", which is gone",
          "make " + source + " again, or drop " + view.name());
    }
    TableVersion now = pins.get(source);
    if (now.id().equals(read.id())
        && now.version() < read.version()
        && now.table().latest().orElse(now).version() >= read.version()) {
      throw VarveException.retry(
          "another run has taken "
              + view.name()
              + " past the version of "
              + source
              + " that this one reads",
          null);
    }
    return now;
  }

  /**
   * What a refresh would report.
   *
   * @param waiting views and histories that would be refreshed before it
   */
  default Outcome foreseen(StoredView stored, Set<String> waiting) {
    long version = stored.table().version();
    Applied nothing = new Applied(0, 0);
    if (this instanceof Full full) {
      full.requireAllowed();
      return new Outcome(Strategy.FULL, full.reason(), nothing, version);
    } else if (this instanceof Incremental incremental) {
      return new Outcome(Strategy.INCREMENTAL, incremental.reason(), nothing, version);
    }
    List<String> behind = stored.sources().stream().filter(waiting::contains).toList();
    Strategy strategy =
        stored.definition().policy() == Policy.FULL ? Strategy.FULL : Strategy.INCREMENTAL;
    return behind.isEmpty()
        ? Outcome.none("no source changed", version)
        : new Outcome(
            strategy, String.join(", ", behind) + " must be refreshed first", nothing, version);
  }
}
