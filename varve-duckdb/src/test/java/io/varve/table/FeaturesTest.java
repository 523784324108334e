package io.varve.table;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.USAGE;
import static org.assertj.core.api.Assertions.assertThat;

import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.varve.Column;
import io.varve.Location;
import io.varve.Row;
import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.table.format.DataFile;
import io.varve.table.format.DeletionVector;
import io.varve.table.format.FileChange;
import io.varve.table.format.LogEntry;
import io.varve.table.format.Partition;
import io.varve.table.format.TableProperties;
import io.varve.table.scan.FileLocations;
import io.varve.table.write.RowCounts;
import io.varve.table.write.Transaction;
import io.varve.table.write.Vacuum;
import io.varve.zset.ZSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables on which another tool has set something. In the edits, ' stands for " and ` for \". */
class FeaturesTest extends TableFixture {
  private void edit(String from, String to) throws IOException {
    commitEdited(
        entry -> {
          assertThat(entry).contains(quoted(from));
          return entry.replace(quoted(from), quoted(to));
        });
  }

  private static String quoted(String text) {
    return text.replace("'", "\"").replace("`", "\\\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'minWriterVersion':2 | 'minWriterVersion':7,'writerFeatures':['rowTracking']  | rowTracking
          'minWriterVersion':2 | 'minWriterVersion':7,'writerFeatures':['fromTomorrow'] | fromTomorrow
          'configuration':{    | 'configuration':{'delta.constraints.c':'id > 0',       | checkConstraints
          `metadata`:{}        | `metadata`:{`delta.invariants`:`x`}                    | invariants
          `metadata`:{}        | `metadata`:{`delta.generationExpression`:`1`}          | generatedColumns
          """)
  void readsButDoesNotWrite(String from, String to, String feature) throws IOException {
    create(ID);
    apply(ids(0, 2));
    edit(from, to);
    assertThat(rows()).isEqualTo(ids(0, 2));
    assertRefused(this::begin, USAGE, "cannot write t", feature);
  }

  @Test
  void namesAReaderFeatureThatNobodyKnows() throws IOException {
    create(ID, TableProperties.DELETION_VECTORS + "=true");
    edit("'deletionVectors'", "'fromTomorrow'");
    assertRefused(this::latest, USAGE, "cannot read t", "fromTomorrow");
  }

  /** Commits as a tool that spells the table's only file, or its vector, in another way. */
  private void respell(UnaryOperator<DataFile> edit) throws IOException {
    DataFile old = latest().files().get(0);
    long version = latest().version() + 1;
    FileChange change = new FileChange(List.of(edit.apply(old)), List.of(old));
    Files.write(
        table.log().entry(version).toPath(),
        LogEntry.of("WRITE", version, 0, latest().metadata(), change, List.of(), true));
  }

  @Test
  void readsInlineVectorsAndAbsolutePaths() throws IOException {
    table = DeltaTable.at(Location.of(lake.resolve("5% a+b")));
    create(ID, TableProperties.DELETION_VECTORS + "=true");
    apply(ids(0, 10));
    apply(ids(0, 3).negate());
    DataFile file = latest().files().get(0);
    int size = file.vector().orElseThrow().sizeInBytes();
    Path vectors = FileLocations.of(table.files(), file).get(1).toPath();
    String inline =
        Base85Codec.encodeBytes(Arrays.copyOfRange(Files.readAllBytes(vectors), 5, 5 + size));

    for (DeletionVector vector :
        List.of(
            new DeletionVector("p", vectors.toUri().toString(), Optional.of(1), size, 3),
            new DeletionVector("i", inline, Optional.empty(), size, 3))) {
      respell(
          old ->
              new DataFile(
                  table.files().resolve(file.uri()).toPath().toUri().toString(),
                  Partition.NONE,
                  old.bytes(),
                  0,
                  old.statistics(),
                  Optional.of(vector),
                  Map.of()));
      Vacuum.run(table, Optional.of(Duration.ZERO));
      assertThat(rows()).isEqualTo(ids(3, 10));
    }
    assertThat(vectors).doesNotExist();
  }

  @Test
  void boundsOfAWidenedFloatAreNotTrusted() throws IOException {
    create(columns("x FLOAT"));
    apply(ZSet.of(Row.of(latest().columns(), 0.7f), 1));
    edit(
        "`float`,`nullable`:true,`metadata`:{}",
        "`double`,`nullable`:true,`metadata`:{`delta.typeChanges`:[]}");
    Expr below = new Expr.Ref(0, Type.DOUBLE).lessThan(new Expr.Literal(0.7, Type.DOUBLE));
    assertThat(session.count(latest().scan(below))).isEqualTo(1);
  }

  @Test
  void refusesVoidColumns() {
    assertRefused(
        () -> create(List.of(new Column("v", new Type.ArrayOf(Type.VOID)))), USAGE, "t.v", "CAST");
  }

  @Test
  void refusesANewerFormat() throws IOException {
    create(ID);
    edit("'varve.format':'1'", "'varve.format':'2'");
    assertRefused(this::latest, USAGE, "format 2", "upgrade Varve");
  }

  @Test
  void keepsWhatOthersNotedAndHonoursNotNull() throws IOException {
    create(ID);
    edit("`nullable`:true,`metadata`:{}", "`nullable`:false,`metadata`:{`comment`:`the key`}");
    edit("'format':{", "'description':'loans','format':{");
    try (Transaction transaction = begin()) {
      transaction.addColumns(columns("s STRING, id BIGINT"));
      transaction.commit("ADD COLUMNS");
    }
    assertThat(latest().metadata().schema().json()).contains("\"comment\":\"the key\"");
    assertThat(latest().metadata().description()).contains("loans");
    assertRefused(
        () -> apply(ZSet.of(Row.of(latest().columns(), "a", null), 1)), DATA, "t.id is NOT NULL");
  }

  @Test
  void appendOnlyRemovesNoFile() {
    create(ID, "delta.appendOnly=true");
    for (int id = 0; id < 9; id++) {
      apply(ids(id, id + 1));
    }
    assertThat(latest().files()).hasSize(9);
    assertRefused(() -> apply(ids(0, 1).negate()), USAGE, "append-only");
  }

  @Test
  void changeFeedMasksAndNeverRewrites() {
    create(ID, TableProperties.CHANGE_FEED + "=TRUE");
    apply(ids(0, 10));
    apply(ids(0, 9).negate());
    assertThat(latest().files()).extracting(DataFile::maskedRows).containsExactly(9L);

    table = DeltaTable.at(Location.of(lake.resolve("u")));
    create(ID, TableProperties.DELETION_VECTORS + "=false", TableProperties.CHANGE_FEED + "=true");
    apply(ids(0, 2));
    assertRefused(() -> apply(ids(0, 1).negate()), USAGE, "change data feed");
    assertThat(apply(ids(0, 2).negate())).isEqualTo(new RowCounts(0, 2));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delta.enableRowTracking=true",
        "delta.enableDeletionVectors=maybe",
        "delta.checkpointInterval=0",
        "delta.logRetentionDuration=long",
        "varve.format=2"
      })
  void refusesAPropertyThatItCannotKeep(String property) {
    assertRefused(() -> create(ID, property), USAGE, property.substring(0, property.indexOf('=')));
    assertThat(table.folder().toPath()).doesNotExist();
  }

  @Test
  void refusesColumnNamesThatSparkWould() {
    assertRefused(() -> create(columns("a INT, A INT")), USAGE, "two columns named A");
  }
}
