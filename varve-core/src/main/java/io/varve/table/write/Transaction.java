package io.varve.table.write;

import io.varve.Column;
import io.varve.Listener;
import io.varve.VarveException;
import io.varve.engine.Session;
import io.varve.plan.Plan;
import io.varve.plan.Plans;
import io.varve.plan.Positions;
import io.varve.plan.Types;
import io.varve.plan.Weighted;
import io.varve.table.DeltaTable;
import io.varve.table.TableKind;
import io.varve.table.TableVersion;
import io.varve.table.change.ForeignWrites;
import io.varve.table.format.ColumnMapping;
import io.varve.table.format.DataFile;
import io.varve.table.format.Features;
import io.varve.table.format.FileChange;
import io.varve.table.format.Metadata;
import io.varve.table.format.TableProperties;
import io.varve.table.log.DeletionVectors;
import io.varve.table.log.PropertyValues;
import io.varve.table.log.State;
import io.varve.table.log.StateFiles;
import io.varve.table.scan.RowPositions;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Builds one version of a table, on one thread. Nobody sees any of it before {@link #commit}. */
public final class Transaction implements AutoCloseable {
  private final DeltaTable table;
  private final Optional<TableVersion> base;
  private final Listener listener;
  private final DeletionVectors masks;
  private final StagedFiles newFiles;
  private final Commit commit;
  private final DeletionVectorPolicy vectors = new DeletionVectorPolicy();
  private Metadata metadata;
  private List<DataFile> files;
  private Optional<State> state = Optional.empty();
  private BooleanSupplier changeIsRead = () -> false;
  private List<DataFile> changeFiles = List.of();
  private boolean wrote;
  private boolean optimized;

  /** Whether the schema or the partitions have changed in a way that the files may not fit. */
  private boolean needsOverwrite;

  private boolean finished;

  private Transaction(
      DeltaTable table, Optional<TableVersion> base, Metadata metadata, Listener listener) {
    this.table = table;
    this.base = base;
    this.metadata = metadata;
    this.listener = listener;
    this.masks = base.map(TableVersion::masks).orElseGet(() -> new DeletionVectors(table.files()));
    this.files = base.map(TableVersion::files).orElse(List.of());
    this.newFiles = new StagedFiles(table, base.isEmpty());
    this.commit = new Commit(table, base, listener);
  }

  /** Starts version 0 of a new table. */
  public static Transaction create(DeltaTable table, List<Column> columns, Listener listener) {
    table.finishDrop();
    return new Transaction(
        table,
        Optional.empty(),
        Metadata.ofNewTable().withColumns(columns, table.name()),
        listener);
  }

  /**
   * Starts the version after {@code base}.
   *
   * @throws VarveException if the table uses a feature that Varve cannot write
   */
  public static Transaction on(TableVersion base, Listener listener) {
    Features.requireWritable(base.table().name(), base.metadata());
    Metadata metadata = base.metadata().partitionedBy(base.partitionColumns(), base.table().name());
    return new Transaction(base.table(), Optional.of(base), metadata, listener);
  }

  /** Starts the version after the base; without one, a new table with these columns. */
  public static Transaction next(
      DeltaTable table, Optional<TableVersion> base, List<Column> columns, Listener listener) {
    return base.isPresent() ? on(base.get(), listener) : create(table, columns, listener);
  }

  /** The table's columns, as they stand in this transaction. */
  public List<Column> columns() {
    return metadata.schema().columns(table.name());
  }

  /** Whether its columns, layout and properties are those of a version. */
  public boolean hasMetadataOf(TableVersion version) {
    return metadata.equals(version.metadata());
  }

  /** Sets a table property. Those that say how to write take effect for later writes. */
  public void setProperty(String key, String value) {
    requireOpen();
    if (key.equalsIgnoreCase(ColumnMapping.MODE) && value.equalsIgnoreCase("name")) {
      metadata = ColumnMapping.turnedOn(metadata);
    } else if (!key.matches("(?i)delta\\.min(Reader|Writer)Version")) {
      // The protocol follows from the features that are used.
      metadata = vectors.withProperty(metadata, PropertyValues.checked(key, value));
    }
  }

  /**
   * Keeps the commit's change in {@link ChangeFiles} if it has readers, and they would otherwise
   * decode many more rows. The question is asked only then.
   */
  public void keepChangeIf(BooleanSupplier hasReaders) {
    changeIsRead = hasReaders;
  }

  /** Makes the table a view or a history. */
  public void setKind(TableKind kind) {
    setProperty(TableKind.PROPERTY, kind.toString());
  }

  /** Removes a table property, if it is set. */
  public void removeProperty(String key) {
    requireOpen();
    metadata = metadata.withoutProperty(PropertyValues.checked(key));
  }

  /** Sets the table's description. */
  public void describe(String text) {
    requireOpen();
    metadata = metadata.withDescription(text);
  }

  public void comment(String column, String text) {
    requireOpen();
    metadata = metadata.withSchema(metadata.schema().withComment(named(column), text));
  }

  /** Makes these columns NOT NULL. If the table has rows, {@link #overwrite} must follow. */
  public void require(List<String> notNullColumns) {
    requireOpen();
    for (String column : notNullColumns) {
      if (!metadata.schema().required().contains(named(column))) {
        reshape(metadata.withSchema(metadata.schema().requiring(named(column))));
      }
    }
  }

  /** Changes the table's metadata in a way that its files still fit. */
  public void alter(UnaryOperator<Metadata> change) {
    requireOpen();
    metadata = change.apply(metadata);
  }

  /** Sets the order of the rows in the files that are written from now on. */
  public void clusterBy(List<String> columns) {
    for (String name : columns) {
      if (!Types.isComparable(metadata.schema().column(name, table.name()).type())) {
        throw VarveException.usage(
            table.name() + " cannot be clustered by " + name + ", which has a MAP",
            "choose another column");
      }
    }
    alter(old -> old.sortedBy(columns.stream().map(this::named).distinct().toList()));
  }

  /** Gives the table the rows, columns, properties and state of an earlier version. */
  public void restore(TableVersion earlier) {
    requireOpen();
    metadata = Restoration.metadata(base.orElseThrow(), earlier);
    files = earlier.files();
    wrote = true;
  }

  /** Sets the partition columns. If the table has rows, {@link #overwrite} must follow. */
  public void partitionBy(List<String> columns) {
    requireOpen();
    Metadata next = metadata.partitionedBy(columns, table.name());
    if (!next.equals(metadata)) {
      reshape(next);
    }
  }

  /**
   * Gives the table these columns, without the old NOT NULL, comments, partitions and sort order.
   * If it has rows, {@link #overwrite} must follow.
   */
  public void replaceSchema(List<Column> columns) {
    requireOpen();
    Metadata bare =
        metadata
            .partitionedBy(List.of(), table.name())
            .withSchema(metadata.schema().bare())
            .sortedBy(List.of());
    reshape(bare.withColumns(columns, table.name()));
  }

  private void reshape(Metadata next) {
    metadata = next;
    needsOverwrite |= !files.isEmpty();
  }

  private String named(String column) {
    return metadata.schema().column(column, table.name()).name();
  }

  /**
   * Adds columns, which are NULL in the rows so far. No file is rewritten.
   *
   * @param all every old column with its type, and the new ones anywhere among them
   */
  public void addColumns(List<Column> all) {
    requireOpen();
    if (!all.containsAll(columns())) {
      throw new IllegalArgumentException(all + " lacks some of " + columns());
    }
    metadata = metadata.withColumns(all, table.name());
  }

  /**
   * Adds a Z-set to the table: positive rows are appended and negative ones removed. The change is
   * evaluated once.
   *
   * @throws VarveException if the table lacks a row that the change removes
   */
  public RowCounts apply(Session session, Weighted change, Layout layout) {
    return applyConsolidated(session, change.consolidate(), layout);
  }

  /** As {@link #apply}, for a change in which no removed row occurs twice or is also added. */
  public RowCounts applyConsolidated(Session session, Weighted change, Layout layout) {
    requireOpen();
    requireFilesFit();
    requireColumns(change.columns());
    if (Plans.isAtHand(change.plan())) {
      return accept(writer(session, layout).apply(files, change), session, () -> change);
    }
    Plan.Materialized materialized = session.materialize(change.plan());
    RowCounts applied = applyConsolidated(session, new Weighted(materialized), layout);
    session.release(materialized);
    return applied;
  }

  /**
   * Adds rows, which keep their order unless the table has one. They are evaluated once, on their
   * way to the files.
   */
  public RowCounts append(Session session, Plan rows) {
    requireOpen();
    requireFilesFit();
    requireColumns(rows.columns());
    return accept(writer(session, Layout.plain()).append(files, rows));
  }

  /**
   * Removes the rows at known positions and adds others, which spares {@link #apply} its search.
   *
   * @param removed from {@link TableVersion#located} of the version that this transaction is on
   * @param removedRows the rows at those positions
   * @param most how many rows are added at most
   */
  public RowCounts replace(
      Session session,
      RowPositions removed,
      Plan removedRows,
      Plan added,
      long most,
      Layout layout) {
    requireOpen();
    requireFilesFit();
    requireColumns(added.columns());
    if (wrote || optimized) {
      throw new IllegalStateException("the rows of " + table + " may have left their places");
    }
    return accept(
        most == 0 && removed.count() == 0
            ? new ChangeWriter.Result(files, new RowCounts(0, 0))
            : writer(session, layout).replace(files, removed, added, most),
        session,
        () -> Weighted.of(added).minus(Weighted.of(removedRows)));
  }

  private void requireColumns(List<Column> given) {
    if (!given.equals(columns())) {
      throw new IllegalArgumentException("a change of " + given + " to " + columns());
    }
  }

  /** Replaces all rows. The table takes the plan's columns. */
  public RowCounts overwrite(Session session, Plan rows, Layout layout) {
    requireOpen();
    Metadata next =
        withOrder(metadata, layout)
            .withColumns(rows.columns(), table.name())
            .partitionedBy(metadata.partitionColumns(), table.name());
    ChangeWriter.Result result = writer(next, session, layout).overwrite(files, rows);
    metadata = next;
    needsOverwrite = false;
    return accept(result);
  }

  /**
   * Merges small files and purges deletion vectors, within each partition. If the transaction
   * writes nothing else, its commit tells readers that no row changed.
   *
   * @return how many files it replaced
   */
  public long optimize(Session session, Layout layout) {
    requireOpen();
    requireFilesFit();
    List<DataFile> after = writer(session, layout).optimize(files);
    int replaced = new FileChange(after, files).consolidate().removed().size();
    files = after;
    optimized = true;
    return replaced;
  }

  /**
   * If this transaction turns deletion vectors off, rewrites the files that still have one. It is
   * the last write before such a commit, and asks for a session only if there is such a file.
   */
  public void rewriteIfVectorsAreOff(Supplier<Session> session, Layout layout) {
    requireOpen();
    if (!vectors.dropsFeature(metadata, table.name())) {
      return;
    }
    List<DataFile> masked = files.stream().filter(file -> file.vector().isPresent()).toList();
    if (masked.isEmpty()) {
      return;
    } else if (wrote && metadata.isOn(TableProperties.APPEND_ONLY)) {
      throw VarveException.usage(
          table.name()
              + " is append-only, so one commit cannot both add rows and turn deletion vectors off",
          "first set " + TableProperties.DELETION_VECTORS + " to false with ALTER TABLE");
    }
    requireFilesFit();
    files = writer(session.get(), layout).rewrite(files, masked);
    optimized = true;
  }

  private ChangeWriter writer(Metadata target, Session session, Layout layout) {
    Layout sorted =
        new Layout(
            layout.uniqueKey(),
            target.sortOrder(),
            layout.coldUnless(),
            layout.removesStoredRows());
    return new ChangeWriter(table.files(), target, masks, newFiles, session, sorted);
  }

  /** A layout's sort order becomes the table's. One without any leaves the table's as it is. */
  private ChangeWriter writer(Session session, Layout layout) {
    metadata = withOrder(metadata, layout);
    return writer(metadata, session, layout);
  }

  private static Metadata withOrder(Metadata metadata, Layout layout) {
    return layout.sortBy().isEmpty() ? metadata : metadata.sortedBy(layout.sortBy());
  }

  private RowCounts accept(ChangeWriter.Result result, Session session, Supplier<Weighted> change) {
    boolean keeps =
        !wrote
            && !optimized
            && ChangeFileWriter.pays(metadata, files, result)
            && changeIsRead.getAsBoolean();
    RowCounts applied = accept(result);
    if (keeps) {
      changeFiles = ChangeFileWriter.write(change.get(), metadata, newFiles, session);
    }
    return applied;
  }

  private RowCounts accept(ChangeWriter.Result result) {
    // They hold the change of one write, and would hide that of a later one.
    changeFiles = List.of();
    // A table that another tool filled without deciding stays as its readers know it.
    if (files.isEmpty()) {
      metadata = vectors.afterFilling(metadata, table.name(), result.applied().rowsAdded());
    }
    files = result.files();
    wrote = true;
    return result.applied();
  }

  /** Writes rows as state files. A version keeps those that its {@link State} lists. */
  public StateFiles writeState(Session session, Plan rows) {
    requireOpen();
    return newFiles.writeState(session, rows);
  }

  /** Writes JSON as a state file, and returns its name. */
  public String writeStatePage(String json) {
    requireOpen();
    return newFiles.writePage(json);
  }

  /** Replaces the state. Without this, the new version has the state of the one before. */
  public void setState(State next) {
    requireOpen();
    state = Optional.of(next);
  }

  /**
   * Publishes the rows, the properties and the state as one version, and returns its number.
   *
   * @param operation what the table's history calls this commit
   * @throws VarveException if another writer made that version first, or storage failed
   */
  public long commit(String operation) {
    requireOpen();
    requireFilesFit();
    if (wrote
        && optimized
        && (metadata.isOn(TableProperties.CHANGE_FEED)
            || metadata.isOn(TableProperties.APPEND_ONLY))) {
      throw new IllegalStateException("rows that only moved would count as changed in " + commit);
    }
    finished = true;
    if (metadata.isOn(TableProperties.CHANGE_FEED)) {
      Features.requireRoomForChangeFeed(table.name(), columns());
    }
    if (state.isPresent()) {
      metadata = metadata.withProperty(TableProperties.STATE, newFiles.writeManifest(state.get()));
    }
    FileChange change =
        new FileChange(files, base.map(TableVersion::files).orElse(List.of())).consolidate();
    newFiles.sync(Positions.concat(change.added(), changeFiles));
    // Moving rows does not make another tool's changes to them ours.
    boolean foreign = optimized && !wrote && base.filter(ForeignWrites::changedRows).isPresent();
    Metadata next =
        vectors
            .withFeatureDropped(metadata, table.name(), files, commit.version())
            .withNeededFeatures();
    commit.publish(
        operation,
        foreign ? next : ForeignWrites.signed(next, commit.version(), files),
        change,
        changeFiles,
        wrote);
    vectors.note().ifPresent(listener::note);
    if (ColumnMapping.isOn(next)
        && base.map(TableVersion::metadata).filter(ColumnMapping::isOn).isEmpty()) {
      listener.note(
          table.name()
              + " uses column mapping from now on, which some readers refuse; it allows any name for a column, and renaming or dropping one");
    }
    return commit.version();
  }

  /** As {@link #commit}, without vouching for rows that another tool has changed. */
  public long commitMetadata(String operation) {
    optimized = true;
    return commit(operation);
  }

  /** Deletes what was written, unless it may have been committed. */
  @Override
  public void close() {
    finished = true;
    if (!commit.mayHaveLanded()) {
      try {
        newFiles.discard();
      } catch (IOException | VarveException e) {
        listener.warning("files that no version uses are left in " + table.folder() + ": " + e);
      }
    }
  }

  private void requireFilesFit() {
    if (needsOverwrite) {
      throw new IllegalStateException(
          "the rows of " + table + " must be overwritten to fit its new shape");
    }
  }

  private void requireOpen() {
    if (finished) {
      throw new IllegalStateException("the transaction for " + commit + " has ended");
    }
  }
}
