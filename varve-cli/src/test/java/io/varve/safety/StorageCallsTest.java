package io.varve.safety;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.Lake;
import io.varve.Refresh;
import io.varve.storage.LocalDisk;
import io.varve.storage.Storage;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * On an object store each call on storage may be a round trip, so their number is held. Every call
 * counts, from opening the lake on, also one that such a store would answer without a request.
 */
class StorageCallsTest {
  /** These only call other methods of the interface, which are counted in their place. */
  private static final Set<String> SHORTHANDS = Set.of("readAll", "lookUp", "deleteTree");

  @TempDir Path folder;
  private final List<String> calls = new ArrayList<>();

  private Storage counting() {
    Storage disk = new LocalDisk();
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (SHORTHANDS.contains(method.getName()) || method.getName().equals("isObjectStore")) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
          }
          calls.add(method.getName() + " " + arguments[0].toString().replace(folder + "/", ""));
          try {
            return method.invoke(disk, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (Storage)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Storage.class}, handler);
  }

  private void sql(String statements) {
    try (Lake lake = Lake.open(folder.resolve("lake"))) {
      lake.sql(statements);
    }
  }

  private List<Refresh.Strategy> refresh() {
    calls.clear();
    return Mounts.with(
        folder,
        counting(),
        () -> {
          try (Lake lake = Lake.open(folder.resolve("lake"))) {
            return lake.refresh().stream().map(Refresh::strategy).toList();
          }
        });
  }

  private void assertCallsAtMost(int most) {
    assertThat(calls).hasSizeLessThanOrEqualTo(most);
    assertThat(calls.stream().filter(call -> call.startsWith("read"))).doesNotHaveDuplicates();
  }

  private void views(int count) {
    sql("CREATE TABLE t AS SELECT id % 10 AS k, id AS n FROM range(100)");
    for (int view = 0; view < count; view++) {
      sql(
          "CREATE MATERIALIZED VIEW v%s AS SELECT k, sum(n) AS total FROM t GROUP BY k"
              .formatted(view));
    }
  }

  /** The tables are the views, their source and varve_batches. */
  @ParameterizedTest
  @ValueSource(ints = {1, 12})
  void anIdleRefreshOfViewsMakesFourForEachTable(int count) {
    views(count);

    assertThat(refresh()).hasSize(count).containsOnly(Refresh.Strategy.NONE);
    assertCallsAtMost(4 * (count + 2));
  }

  @Test
  void aSmallRefreshOfOneViewMakesForty() {
    views(1);
    for (int round = 1; round <= 7; round++) {
      sql("INSERT INTO t VALUES (1, 5), (11, 5)");

      assertThat(refresh()).containsExactly(Refresh.Strategy.INCREMENTAL);
      assertCallsAtMost(40);
    }
  }
}
