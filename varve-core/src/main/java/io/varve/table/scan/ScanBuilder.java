package io.varve.table.scan;

import io.varve.Column;
import io.varve.plan.Expr;
import io.varve.plan.Named;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.ScanFile;
import io.varve.plan.Scope;
import io.varve.plan.Weighted;
import io.varve.table.format.ChangeFiles;
import io.varve.table.format.ColumnMapping;
import io.varve.table.format.DataFile;
import io.varve.table.format.Metadata;
import io.varve.table.format.UnreliableStatistics;
import io.varve.table.log.TableFolder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** Reads a table's files as rows of one schema, whichever schema they were written under. */
public final class ScanBuilder {
  private final TableFolder table;
  private final List<Column> columns;
  private final List<ParquetField> fields;
  private final List<Column> stored;
  private final UnreliableStatistics doubts;

  public ScanBuilder(TableFolder table, Metadata metadata) {
    this(table, metadata, ColumnMapping.fields(metadata));
  }

  /** Takes where to find each of the schema's columns. */
  public ScanBuilder(TableFolder table, Metadata metadata, List<ParquetField> fields) {
    this.table = table;
    this.columns = metadata.schema().columns(table.name());
    this.fields =
        ColumnMapping.byId(metadata)
            ? fields
            : fields.stream().map(ParquetField::withoutId).toList();
    this.stored = ParquetField.columns(fields, columns);
    this.doubts = UnreliableStatistics.of(metadata, columns, fields);
  }

  private ScanBuilder(ScanBuilder rows, Column last) {
    table = rows.table;
    columns = Positions.concat(rows.columns, List.of(last));
    fields = Positions.concat(rows.fields, ParquetField.of(List.of(last)));
    stored = Positions.concat(rows.stored, List.of(last));
    doubts = rows.doubts;
  }

  /** The Z-set that {@link ChangeFiles} hold, in the named columns. */
  public Weighted ofChangeFiles(List<DataFile> files, List<String> names) {
    Column type = ChangeFiles.TYPE;
    Plan rows =
        new ScanBuilder(this, type)
            .of(
                files.stream().map(file -> FileSlice.allBut(file, new RoaringBitmap())).toList(),
                Positions.concat(names, List.of(type.name())),
                List.of(),
                false);
    Expr given = Positions.last(rows);
    Expr removed =
        given.equalTo(Expr.of(ChangeFiles.DELETE)).or(given.equalTo(Expr.of(ChangeFiles.PREIMAGE)));
    return new Weighted(
        rows.project(
            Positions.concat(
                rows.scope().named().subList(0, names.size()),
                List.of(new Expr.If(removed, Expr.of(-1), Expr.of(1)).as(Weighted.WEIGHT)))));
  }

  public List<Column> columns() {
    return columns;
  }

  /** Whether a row of the file may meet a condition over {@link #columns}. */
  public boolean mayMatch(DataFile file, Expr condition) {
    Map<String, Expr.Literal> constants = new HashMap<>();
    partitioned(file).forEach(i -> constants.put(stored.get(i).name(), value(file, i)));
    return new FileSkipping(stored, file.statistics().without(doubts), constants)
        .mayMatch(condition);
  }

  public Plan of(List<FileSlice> slices) {
    return of(slices, new Scope(columns, 0).names(), List.of(), false);
  }

  /** The named columns, then the slices' labels, then the rows' positions if they are wanted. */
  public Plan of(
      List<FileSlice> slices, List<String> names, List<Column> labels, boolean positions) {
    Scope scope = new Scope(columns, 0);
    List<Integer> wanted = names.stream().map(name -> scope.ref(name).index()).toList();
    // Files from before the table was replaced may be partitioned in another way.
    Map<List<Integer>, List<FileSlice>> alike = new LinkedHashMap<>();
    for (FileSlice slice : slices) {
      List<Integer> constant = partitioned(slice.file()).stream().filter(wanted::contains).toList();
      alike.computeIfAbsent(constant, key -> new ArrayList<>()).add(slice);
    }
    if (alike.isEmpty()) {
      alike.put(List.of(), List.of());
    }
    List<Plan> scans = new ArrayList<>();
    alike.forEach((constant, group) -> scans.add(scan(group, wanted, constant, labels, positions)));
    return Plan.union(scans);
  }

  private Plan scan(
      List<FileSlice> slices,
      List<Integer> wanted,
      List<Integer> constant,
      List<Column> labels,
      boolean positions) {
    List<Integer> read = wanted.stream().filter(i -> !constant.contains(i)).toList();
    List<ScanFile> files = new ArrayList<>();
    for (FileSlice slice : slices) {
      List<Expr.Literal> values = new ArrayList<>();
      constant.forEach(i -> values.add(value(slice.file(), i)));
      values.addAll(slice.labels());
      files.add(
          new ScanFile(
              table.resolve(slice.file().uri()),
              slice.file().knownBytes(),
              values,
              slice.positions(),
              slice.only()));
    }
    Plan scan =
        new Plan.Scan(
            files,
            read.stream().map(columns::get).toList(),
            read.stream().map(fields::get).toList(),
            Stream.concat(constant.stream().map(columns::get), labels.stream()).toList(),
            positions);
    if (constant.isEmpty()) {
      return scan;
    }
    List<Integer> found = Stream.concat(read.stream(), constant.stream()).toList();
    List<Named> all = scan.scope().named();
    List<Named> outputs = new ArrayList<>();
    wanted.forEach(i -> outputs.add(all.get(found.indexOf(i))));
    outputs.addAll(all.subList(wanted.size(), all.size()));
    return scan.project(outputs);
  }

  private List<Integer> partitioned(DataFile file) {
    return file.partition().values().isEmpty()
        ? List.of()
        : IntStream.range(0, stored.size())
            .filter(i -> file.partition().has(stored.get(i).name()))
            .boxed()
            .toList();
  }

  private Expr.Literal value(DataFile file, int column) {
    Expr.Literal value = file.partition().value(stored.get(column), table.name());
    if (value.value() instanceof String text) {
      int lacking = fields.get(column).width().orElse(0) - text.codePointCount(0, text.length());
      return Expr.of(text + " ".repeat(Math.max(0, lacking)));
    }
    return value;
  }

  /** The same for two files of one partition, however their writers written its values. */
  public List<Expr.Literal> partitionOf(DataFile file) {
    return partitioned(file).stream().map(i -> value(file, i)).toList();
  }
}
