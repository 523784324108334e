package io.varve.spark.parquet;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.Column;
import io.varve.Location;
import io.varve.Type;
import io.varve.VarveException;
import io.varve.engine.parquet.ParquetFooter;
import io.varve.engine.render.Renderer;
import io.varve.function.Functions;
import io.varve.plan.Expr;
import io.varve.plan.Plan;
import io.varve.plan.ScanFile;
import io.varve.spark.job.Broadcasts;
import io.varve.spark.job.Volume;
import io.varve.spark.job.Workspace;
import io.varve.spark.storage.Locations;
import io.varve.spark.syntax.Literals;
import io.varve.spark.syntax.SparkTypes;
import io.varve.spark.syntax.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.DataTypes;

/** Writes the SQL of scans, as temporary views on Spark's own Parquet reader. */
public final class ParquetScans {
  private static final String FILE = "file";
  private static final String POSITION = "position";

  /** Files that Spark reads as one table. */
  private record Group(FileProjection reading, boolean whole, int repetition) {}

  private record View(List<Location> files, List<Column> columns, boolean located) {}

  private final Workspace workspace;
  private final Broadcasts broadcasts;
  private final Map<Location, Footer> footers = new HashMap<>();
  private final Map<View, String> views = new HashMap<>();
  private final Map<Plan.Scan, String> spelled = new HashMap<>();

  public ParquetScans(Workspace workspace, Broadcasts broadcasts) {
    this.workspace = workspace;
    this.broadcasts = broadcasts;
  }

  private Footer footer(Location file) {
    return footers(List.of(ScanFile.whole(file))).get(0);
  }

  private List<Footer> footers(List<ScanFile> files) {
    Set<Location> known = new HashSet<>(footers.keySet());
    List<ScanFile> unread = files.stream().filter(file -> known.add(file.path())).toList();
    Footer.read(unread, workspace.hadoop()).forEach(read -> footers.put(read.path(), read));
    return files.stream().map(file -> requireNonNull(footers.get(file.path()))).toList();
  }

  private static List<Location> paths(List<ScanFile> files) {
    return files.stream().map(ScanFile::path).toList();
  }

  public long volume(Plan.Scan scan) {
    return volume(scan.files());
  }

  private long volume(List<ScanFile> files) {
    return footers(files).stream().mapToLong(f -> Volume.ofFile(f.bytes(), f.rows())).sum();
  }

  /** Takes a way to count a plan's rows. */
  public ParquetFooter describe(Location file, ToLongFunction<Plan> count) {
    footers.remove(file);
    Footer footer = footer(file);
    return Footer.TYPES.footer(
        footer.rows(),
        footer.columns(),
        (position, column) -> count.applyAsLong(finerThanMicroseconds(file, column.name())) > 0);
  }

  private static Plan finerThanMicroseconds(Location file, String column) {
    Plan scan = Plan.Scan.of(List.of(file), List.of(new Column(column, Type.BIGINT)));
    Expr rest = Functions.call("%", List.of(scan.scope().ref(0), Expr.of(1000)));
    return scan.filter(rest.equalTo(Expr.of(0)).not());
  }

  public String toSql(Plan.Scan scan) {
    return spelled.computeIfAbsent(scan, this::union);
  }

  private String union(Plan.Scan scan) {
    List<Footer> all = footers(scan.files());
    Map<String, Integer> seen = new HashMap<>();
    Map<Group, List<ScanFile>> groups = new LinkedHashMap<>();
    // Telling which file a row is from costs time. A big scan that need not know reads whole files
    // apart.
    boolean located = scan.positions() || Volume.isSmall(volume(scan));
    for (int i = 0; i < all.size(); i++) {
      ScanFile file = scan.files().get(i);
      // Spark reads a file once, however often it is listed.
      int repetition = seen.merge(Locations.key(file.path()), 1, Integer::sum);
      groups
          .computeIfAbsent(
              new Group(
                  FileProjection.of(all.get(i), scan), !located && file.isWhole(), repetition),
              group -> new ArrayList<>())
          .add(file);
    }
    return groups.entrySet().stream()
        .map(group -> select(scan, group.getKey().reading(), group.getValue()))
        .collect(joining(" UNION ALL "));
  }

  private String select(Plan.Scan scan, FileProjection reading, List<ScanFile> files) {
    boolean masked = !files.stream().allMatch(ScanFile::isWhole);
    boolean alike = files.stream().map(ScanFile::constants).distinct().count() == 1;
    String number = masked || !alike ? locator(files) : "";
    List<String> outputs = new ArrayList<>(reading.values());
    for (int i = 0; i < scan.constants().size(); i++) {
      int position = i;
      List<String> values =
          files.stream()
              .map(file -> file.constants().get(position))
              .map(constant -> Literals.toSql(constant.value(), constant.type()))
              .toList();
      outputs.add(
          Set.copyOf(values).size() == 1
              ? values.get(0)
              : "get(" + Sql.function("array", values) + ", " + number + ")");
    }
    if (scan.positions()) {
      outputs.add(POSITION);
    }
    View view = new View(paths(files), reading.columns(), masked || !alike || scan.positions());
    return "SELECT %s FROM %s%s"
        .formatted(
            Renderer.outputs(outputs),
            views.computeIfAbsent(view, this::register),
            masked ? " WHERE " + number + " >= 0" : "");
  }

  private String locator(List<ScanFile> files) {
    String name = workspace.name("varve_locate");
    workspace.spark().udf().register(name, Locator.of(files, broadcasts), DataTypes.IntegerType);
    return Sql.function(name, List.of(Sql.cast(FILE, Type.BINARY), POSITION));
  }

  private String register(View view) {
    Dataset<org.apache.spark.sql.Row> read =
        workspace
            .spark()
            .read()
            .schema(SparkTypes.struct(view.columns().stream().distinct().toList()))
            // A path is no pattern, and a folder's name no partition value.
            .option("__globPaths__", false)
            .option("recursiveFileLookup", true)
            .parquet(view.files().stream().map(Locations::of).toArray(String[]::new));
    if (read.inputFiles().length != view.files().size()) {
      throw VarveException.usage(
          "Spark passes over files whose names start with _ or a dot, and one is among "
              + view.files(),
          "rename it, or use --engine duckdb");
    }
    List<org.apache.spark.sql.Column> columns = new ArrayList<>();
    for (Column column : view.columns()) {
      columns.add(read.col(Sql.name(column.name())).as(Renderer.column(columns.size())));
    }
    if (view.located()) {
      columns.add(read.metadataColumn("_metadata").getField("file_path").as(FILE));
      columns.add(read.metadataColumn("_metadata").getField("row_index").as(POSITION));
    }
    Dataset<org.apache.spark.sql.Row> rows =
        read.select(columns.toArray(org.apache.spark.sql.Column[]::new));
    String name = workspace.name("files");
    (Volume.isSmall(volume(view.files().stream().map(ScanFile::whole).toList()))
            ? rows.coalesce(1)
            : rows)
        .createOrReplaceTempView(name);
    return name;
  }
}
