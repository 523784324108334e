package io.varve.table;

import io.varve.Column;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One version of a Delta table. Its list of files is read when first needed. */
public final class TableVersion {
  private final DeltaTable table;
  private final long version;
  private final Metadata metadata;
  private final Supplier<List<DataFile>> replay;
  private final Masks masks;
  private @Nullable List<DataFile> files;
  private @Nullable List<Column> columns;

  TableVersion(DeltaTable table, long version, Metadata metadata, Supplier<List<DataFile>> replay) {
    Features.requireKnownFormat(table.name(), metadata);
    this.table = table;
    this.version = version;
    this.metadata = metadata;
    this.replay = replay;
    this.masks = new Masks(table);
  }

  public DeltaTable table() {
    return table;
  }

  public long version() {
    return version;
  }

  /** The table's id. A table that is dropped and made again has another. */
  public String id() {
    return metadata.id();
  }

  public synchronized List<Column> columns() {
    if (columns == null) {
      columns = metadata.schema().columns(table.name());
    }
    return columns;
  }

  public Map<String, String> properties() {
    return metadata.properties();
  }

  /**
   * What the table's owner kept with this version.
   *
   * @throws VarveException if the manifest is missing
   */
  public State state() {
    String manifest = properties().get(TableProperties.STATE);
    return manifest == null ? State.empty() : Manifest.read(table, manifest);
  }

  /** Every row. */
  public Plan scan() {
    return scan(Expr.of(true));
  }

  /** The rows that meet a condition over {@link #columns}. Files that have none are not opened. */
  public Plan scan(Expr filter) {
    Features.requireReadable(table.name(), metadata);
    List<Column> all = columns();
    List<ScanFile> read =
        files().stream()
            .filter(file -> new Skipping(all, file.statistics()).mayMatch(filter))
            .map(file -> new ScanFile(file.path(table), List.of(), masks.of(file), false))
            .toList();
    return new Plan.Scan(read, all, List.of(), false).filter(filter);
  }

  /**
   * Whether another tool has changed the rows since Varve's last commit. Compacting, vacuuming,
   * setting properties and restoring one of Varve's versions do not. It is true of a table that
   * Varve never wrote, and where the log entries that would tell have been cleaned up.
   */
  public boolean changedByOthers() {
    return Authorship.changedByOthers(this);
  }

  Metadata metadata() {
    return metadata;
  }

  Masks masks() {
    return masks;
  }

  synchronized List<DataFile> files() {
    if (files == null) {
      files = replay.get();
    }
    return files;
  }
}
