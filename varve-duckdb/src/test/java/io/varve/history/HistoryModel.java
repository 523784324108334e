package io.varve.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Row;
import io.varve.Rows;
import io.varve.zset.ZSet;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The meaning of a history of complete snapshots, in plain Java. A row is a map of names to text.
 */
final class HistoryModel {
  final NavigableMap<LocalDate, Set<Map<String, String>>> snapshots = new TreeMap<>();
  private final List<String> key;
  private final Predicate<String> compared;

  HistoryModel(List<String> key, Predicate<String> compared) {
    this.key = key;
    this.compared = compared;
  }

  /** NULLs are left out of a row, so that a column that was never there equals one that is NULL. */
  static ZSet<Map<String, String>> read(Rows rows) {
    ZSet.Builder<Map<String, String>> sum = ZSet.builder();
    for (Row row : rows.toList()) {
      Map<String, String> values = new TreeMap<>();
      for (int i = 0; i < row.columns().size(); i++) {
        if (row.get(i) != null) {
          values.put(row.columns().get(i).name(), row.text(i));
        }
      }
      String weight = values.remove("_weight");
      sum.add(values, weight == null ? 1 : Long.parseLong(weight));
    }
    return sum.build();
  }

  ZSet<Map<String, String>> versions() {
    List<Map<String, String>> versions = new ArrayList<>();
    Map<List<String>, Map<String, String>> open = new HashMap<>();
    snapshots.forEach(
        (time, rows) -> {
          Map<List<String>, Map<String, String>> before = new HashMap<>(open);
          open.clear();
          for (Map<String, String> row : rows) {
            List<String> id = key.stream().map(row::get).toList();
            String hashdiff = hashdiff(row);
            if (before.containsKey(id) && before.get(id).get("hashdiff").equals(hashdiff)) {
              open.put(id, before.remove(id));
            } else {
              Map<String, String> version = new TreeMap<>(row);
              version.putAll(
                  Map.of("validfrom", time.toString(), "isactive", "true", "hashdiff", hashdiff));
              versions.add(version);
              open.put(id, version);
            }
          }
          before
              .values()
              .forEach(
                  version ->
                      version.putAll(Map.of("validto", time.toString(), "isactive", "false")));
        });
    return ZSet.fromBag(versions);
  }

  /** The data columns of the versions that are valid at a time. */
  ZSet<Map<String, String>> asOf(LocalDate time) {
    List<Map<String, String>> rows = new ArrayList<>();
    for (Map<String, String> version : versions().toBag()) {
      Map<String, String> row = new TreeMap<>(version);
      row.keySet().removeAll(List.of("validfrom", "validto", "isactive", "hashdiff"));
      if (!LocalDate.parse(version.get("validfrom")).isAfter(time)
          && LocalDate.parse(version.getOrDefault("validto", "9999-01-01")).isAfter(time)) {
        rows.add(row);
      }
    }
    return ZSet.fromBag(rows);
  }

  private String hashdiff(Map<String, String> row) {
    StringBuilder text = new StringBuilder();
    new TreeMap<>(row)
        .forEach(
            (name, value) -> {
              if (!key.contains(name) && compared.test(name)) {
                Stream.of(name, value)
                    .forEach(
                        part -> text.append(part.getBytes(UTF_8).length).append(':').append(part));
              }
            });
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.toString().getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }
}
