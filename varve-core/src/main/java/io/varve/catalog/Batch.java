package io.varve.catalog;

import io.varve.Refresh;
import io.varve.Time;
import io.varve.table.TableVersion;
import io.varve.table.format.StoredJson;
import io.varve.table.write.RowCounts;
import io.varve.table.write.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One refresh that committed. It is stored as JSON in that same commit, so the names of its
 * components are part of the stored format.
 *
 * @param id counts a table's batches from 1
 * @param lowerBound how far the sources had been read before; null for the first
 * @param upperBound how far they have been read now; null while they have had no version
 * @param violations for each constraint, how many of the new rows broke it
 */
public record Batch(
    long id,
    @Nullable String lowerBound,
    @Nullable String upperBound,
    String strategy,
    String reason,
    long rowsAdded,
    long rowsRemoved,
    Map<String, Long> violations,
    Time startedAt,
    long millis) {
  private static final String PROPERTY = "varve.batch";
  private static final String BOUNDS_ERASED = "varve.boundsErased";
  private static final String FROZEN = "varve.frozen";

  /** The batch that a version belongs to. */
  public static Optional<Batch> of(TableVersion table) {
    return in(table.properties(), table);
  }

  private static Optional<Batch> in(Map<String, String> properties, TableVersion table) {
    return Optional.ofNullable(properties.get(PROPERTY))
        .map(json -> StoredJson.read(json, Batch.class, table.table().toString()));
  }

  /** The batches after one, up to a version's, in order and as far back as the log reaches. */
  public static List<Batch> since(long idExclusive, TableVersion table) {
    Deque<Batch> batches = new ArrayDeque<>();
    Optional<Batch> batch = of(table);
    for (long version = table.version(); batch.isPresent() && batch.get().id() > idExclusive; ) {
      if (batches.isEmpty() || batch.get().id() < batches.getFirst().id()) {
        batches.addFirst(batch.get());
      }
      batch =
          batch.get().id() == idExclusive + 1 || --version < 0
              ? Optional.empty()
              : table.propertiesAt(version).flatMap(properties -> in(properties, table));
    }
    return List.copyOf(batches);
  }

  /** The id of a history's last frozen batch; 0 if it has none. */
  public static long frozenThrough(TableVersion table) {
    return Long.parseLong(table.properties().getOrDefault(FROZEN, "0"));
  }

  /** Marks all the batches up to a version's as frozen. */
  public static void freeze(TableVersion base, Transaction commit) {
    of(base).ifPresent(batch -> commit.setProperty(FROZEN, String.valueOf(batch.id())));
  }

  /** The id of the last batch whose bounds may name erased values; 0 if there is none. */
  public static long boundsErasedThrough(TableVersion table) {
    return Long.parseLong(table.properties().getOrDefault(BOUNDS_ERASED, "0"));
  }

  /** Marks the bounds of all batches before this one as erased. */
  public static Started withoutEarlierBounds(Started batch, Transaction commit) {
    batch
        .previous()
        .ifPresent(last -> commit.setProperty(BOUNDS_ERASED, String.valueOf(last.id())));
    return new Started(batch.previous().map(Batch::withoutBounds), batch.at());
  }

  private Batch withoutBounds() {
    return new Batch(
        id, null, null, strategy, reason, rowsAdded, rowsRemoved, violations, startedAt, millis);
  }

  /** Starts the clock on the batch after a version's. */
  public static Started after(Optional<TableVersion> base) {
    return new Started(base.flatMap(Batch::of), Instant.now());
  }

  /** A batch that is under way. */
  public record Started(Optional<Batch> previous, Instant at) {
    /** Commits the transaction as this batch. */
    public Outcome commit(
        Transaction commit,
        Refresh.Strategy strategy,
        String reason,
        RowCounts applied,
        @Nullable String upperBound,
        Map<String, Long> violations) {
      Batch batch =
          new Batch(
              previous.map(Batch::id).orElse(0L) + 1,
              previous.map(Batch::upperBound).orElse(null),
              upperBound,
              strategy.name().toLowerCase(Locale.ROOT),
              reason,
              applied.rowsAdded(),
              applied.rowsRemoved(),
              violations,
              Time.of(at),
              Duration.between(at, Instant.now()).toMillis());
      commit.setProperty(PROPERTY, StoredJson.write(batch));
      return new Outcome(strategy, reason, applied, commit.commit("REFRESH"));
    }
  }
}
