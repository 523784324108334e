package io.varve.table;

import io.varve.Column;
import io.varve.Location;
import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Exprs;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.Scope;
import io.varve.table.format.ColumnMapping;
import io.varve.table.format.DataFile;
import io.varve.table.format.Features;
import io.varve.table.format.Metadata;
import io.varve.table.format.TableProperties;
import io.varve.table.log.DeletionVectors;
import io.varve.table.log.Manifest;
import io.varve.table.log.State;
import io.varve.table.scan.FileLocations;
import io.varve.table.scan.FileSlice;
import io.varve.table.scan.RowPositions;
import io.varve.table.scan.ScanBuilder;
import io.varve.table.scan.ScanSize;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One version of a Delta table. Its list of files is read when first needed. */
public final class TableVersion {
  private final DeltaTable table;
  private final long version;
  private final Metadata metadata;
  private final Supplier<List<DataFile>> replay;
  private final DeletionVectors masks;

  /** The ids of the files that have been seen to exist. */
  private final Set<String> present = ConcurrentHashMap.newKeySet();

  private @Nullable State state;
  private @Nullable List<DataFile> files;
  private @Nullable ScanBuilder scans;
  private @Nullable List<ParquetField> fields;

  TableVersion(DeltaTable table, long version, Metadata metadata, Supplier<List<DataFile>> replay) {
    Features.requireKnownFormat(table.name(), metadata);
    TableKind.of(table.name(), metadata.properties());
    this.table = table;
    this.version = version;
    this.metadata = metadata;
    this.replay = replay;
    this.masks = new DeletionVectors(table.files());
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

  public List<Column> columns() {
    return scans().columns();
  }

  /** The n of a column, if the table has it and it is a CHAR(n). */
  public OptionalInt charWidth(String column) {
    if (fields == null) {
      fields = ColumnMapping.fields(metadata);
    }
    int position = new Scope(columns(), 0).names().indexOf(column);
    return position < 0 ? OptionalInt.empty() : fields.get(position).width();
  }

  public List<String> partitionColumns() {
    return metadata.partitionColumns().stream()
        .map(name -> metadata.schema().column(name, table.name()).name())
        .toList();
  }

  /** The columns that are NOT NULL. */
  public List<String> requiredColumns() {
    return metadata.schema().required();
  }

  /** By column. */
  public Map<String, String> comments() {
    return metadata.schema().comments();
  }

  /** By column, the SQL of its DEFAULT. */
  public Map<String, String> defaults() {
    return metadata.schema().defaults();
  }

  public Optional<String> description() {
    return metadata.description();
  }

  public Map<String, String> properties() {
    return metadata.properties();
  }

  /**
   * What the table's owner kept with this version.
   *
   * @throws VarveException if the manifest is missing
   */
  public synchronized State state() {
    if (state == null) {
      String manifest = properties().get(TableProperties.STATE);
      state = manifest == null ? State.empty() : Manifest.read(table.files(), manifest);
    }
    return state;
  }

  /** Every row. */
  public Plan scan() {
    return scan(Expr.of(true));
  }

  /**
   * The rows that meet a condition over {@link #columns}. Files that have none are not opened.
   *
   * @throws VarveException if a file that it needs was vacuumed
   */
  public Plan scan(Expr filter) {
    return scan(new Scope(columns(), 0).names(), filter);
  }

  /** The same for some of the columns, which are the ones that the condition is over. */
  public Plan scan(List<String> names, Expr filter) {
    Scope stored = new Scope(columns(), 0);
    List<FileSlice> read =
        toRead(Exprs.mapRefs(filter, ref -> stored.ref(names.get(ref.index())))).stream()
            .map(file -> FileSlice.allBut(file, masks.of(file)))
            .toList();
    return scans().of(read, names, List.of(), false).filter(filter);
  }

  /** As {@link #scan(Expr)}, with each row's {@link RowPositions} after its columns. */
  public Plan located(Expr filter) {
    Set<DataFile> wanted = Set.copyOf(toRead(filter));
    List<DataFile> all = files();
    List<FileSlice> read =
        IntStream.range(0, all.size())
            .filter(number -> wanted.contains(all.get(number)))
            .mapToObj(
                number ->
                    FileSlice.allBut(all.get(number), masks.of(all.get(number)), Expr.of(number)))
            .toList();
    return scans()
        .of(read, new Scope(columns(), 0).names(), List.of(RowPositions.FILE), true)
        .filter(filter);
  }

  private List<DataFile> toRead(Expr filter) {
    Features.requireReadable(table.name(), metadata);
    List<DataFile> read = filesFor(filter);
    Optional<Location> missing =
        FileLocations.missing(
            table.files(), read.stream().filter(file -> !present.contains(file.id())).toList());
    if (missing.isPresent()) {
      throw VarveException.data(
          "version %s of %s needs %s, which was vacuumed or deleted"
              .formatted(version, table.name(), missing.get()),
          "read a later version, or restore the file from a backup");
    }
    read.forEach(file -> present.add(file.id()));
    return read;
  }

  public ScanSize size() {
    return ScanSize.of(files());
  }

  /** Of the files that a scan with this filter opens. */
  public ScanSize size(Expr filter) {
    return ScanSize.of(filesFor(filter));
  }

  private List<DataFile> filesFor(Expr filter) {
    return files().stream().filter(file -> scans().mayMatch(file, filter)).toList();
  }

  public Metadata metadata() {
    return metadata;
  }

  /** Another version's, if the log has it. Varve's own entries hold it, which spares a replay. */
  public Optional<Metadata> metadataAt(long other) {
    return table.log().actions(other).stream()
        .flatMap(List::stream)
        .filter(action -> action.hasNonNull("metaData"))
        .findFirst()
        .map(action -> Metadata.of(action.get("metaData"), metadata.protocol()))
        .or(() -> table.find(other).map(TableVersion::metadata));
  }

  /** The properties of another version, unless the log no longer reaches it. */
  public Optional<Map<String, String>> propertiesAt(long other) {
    return metadataAt(other).map(Metadata::properties);
  }

  private synchronized ScanBuilder scans() {
    if (scans == null) {
      scans = new ScanBuilder(table.files(), metadata);
    }
    return scans;
  }

  public DeletionVectors masks() {
    return masks;
  }

  public synchronized List<DataFile> files() {
    if (files == null) {
      files = replay.get();
    }
    return files;
  }
}
