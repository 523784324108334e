package io.varve.table;

import static io.varve.VarveException.Kind.DATA;
import static io.varve.VarveException.Kind.USAGE;
import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Row;
import io.varve.zset.ZSet;
import java.io.IOException;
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

    table = DeltaTable.at(lake.resolve("u"));
    create(ID, TableProperties.DELETION_VECTORS + "=false", TableProperties.CHANGE_FEED + "=true");
    apply(ids(0, 2));
    assertRefused(() -> apply(ids(0, 1).negate()), USAGE, "change data feed");
    assertThat(apply(ids(0, 2).negate())).isEqualTo(new Applied(0, 2));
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
    assertThat(table.folder()).doesNotExist();
  }

  @Test
  void refusesColumnNamesThatSparkWould() {
    assertRefused(() -> create(columns("`a b` INT")), USAGE, "'a b'");
    assertRefused(() -> create(columns("a INT, A INT")), USAGE, "two columns named A");
  }
}
