package io.varve.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Lake;
import io.varve.Listener;
import io.varve.Refresh;
import io.varve.RefreshOption;
import io.varve.Row;
import io.varve.Settings;
import io.varve.VarveException;
import io.varve.Verification;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A lake, and ways to look at its views. */
abstract class ViewFixture {
  @TempDir Path folder;
  Lake lake;
  final List<String> warnings = new ArrayList<>();
  final List<Refresh> refreshes = new ArrayList<>();

  @BeforeEach
  void openLake() {
    Listener listener =
        new Listener() {
          @Override
          public void warning(String message) {
            warnings.add(message);
          }

          @Override
          public void refreshed(Refresh refresh) {
            refreshes.add(refresh);
          }
        };
    lake = Lake.open(folder.resolve("lake"), Settings.defaults().withListener(listener));
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  List<String> rows(String sql) {
    return lake.sql(sql).stream().map(Row::toString).sorted().toList();
  }

  void strict(String name, String query) {
    lake.sql("CREATE MATERIALIZED VIEW " + name + " REFRESH POLICY INCREMENTAL STRICT AS " + query);
  }

  /** Refreshes everything, checks it against recomputation, and returns each view's strategy. */
  List<String> refresh(RefreshOption... options) {
    List<String> done =
        lake.refresh(options).stream().map(each -> each.name() + " " + each.strategy()).toList();
    assertThat(lake.verify()).flatMap(Verification::problems).isEmpty();
    return done;
  }

  String lastReason() {
    return refreshes.get(refreshes.size() - 1).reason();
  }

  void refused(String sql, VarveException.Kind kind, String... words) {
    assertThatThrownBy(() -> lake.sql(sql))
        .isInstanceOfSatisfying(
            VarveException.class, e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind))
        .hasMessageContainingAll(words);
  }
}
