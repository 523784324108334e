package io.varve.table.write;

import io.varve.engine.Session;
import io.varve.plan.Expr;
import io.varve.plan.ParquetField;
import io.varve.plan.Plan;
import io.varve.plan.Positions;
import io.varve.plan.Weighted;
import io.varve.table.format.ChangeFiles;
import io.varve.table.format.ColumnMapping;
import io.varve.table.format.DataFile;
import io.varve.table.format.FileChange;
import io.varve.table.format.Metadata;
import io.varve.table.scan.ScanSize;
import java.util.List;

/** Writes a commit's change as {@link ChangeFiles}. */
final class ChangeFileWriter {
  /** Fewer rows are decoded in the time that it takes to write a file. */
  private static final long LEAST_SPARED_ROWS = 20_000;

  private static final int LEAST_SPARED_PER_WRITTEN = 8;

  private ChangeFileWriter() {}

  /** Whether a write's change is small beside the files from which a reader would work it out. */
  static boolean pays(Metadata metadata, List<DataFile> before, ChangeWriter.Result result) {
    long decoded =
        ScanSize.of(new FileChange(result.files(), before).consolidate().removed()).rows();
    long changed = result.applied().rowsAdded() + result.applied().rowsRemoved();
    return changed > 0
        && decoded >= Math.max(LEAST_SPARED_ROWS, LEAST_SPARED_PER_WRITTEN * changed)
        && ChangeFiles.fit(metadata);
  }

  static List<DataFile> write(
      Weighted change, Metadata metadata, StagedFiles newFiles, Session session) {
    Expr weight = change.weight();
    Expr added = Expr.of(0).lessThan(weight);
    Expr type = new Expr.If(added, Expr.of(ChangeFiles.INSERT), Expr.of(ChangeFiles.DELETE));
    Plan rows =
        new Plan.Repeat(change.plan(), new Expr.If(added, weight, weight.negate()))
            .project(
                Positions.concat(
                    change.scope().named(), List.of(type.as(ChangeFiles.TYPE.name()))));
    return newFiles.writeChange(
        session,
        rows,
        Positions.concat(
            ColumnMapping.fields(metadata), ParquetField.of(List.of(ChangeFiles.TYPE))));
  }
}
