package io.varve.table.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.Column;
import io.varve.engine.parquet.WrittenFile;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * What the log says of a file's rows. Any of it may be missing. Only what stays true when rows are
 * masked is read: bounds, and whether no value or every value is NULL.
 */
public final class Statistics {
  private final ObjectNode json;

  private Statistics(ObjectNode json) {
    this.json = json;
  }

  public static Statistics parse(String text) {
    return new Statistics(Json.parse(text).orElseGet(Json::object));
  }

  public static Statistics ofRows(long rows) {
    return new Statistics(Json.object().put("numRecords", rows));
  }

  public static Statistics of(WrittenFile file) {
    ObjectNode json = Json.object().put("numRecords", file.rows());
    ObjectNode lower = json.putObject("minValues");
    ObjectNode upper = json.putObject("maxValues");
    ObjectNode nulls = json.putObject("nullCount");
    file.statistics()
        .forEach(
            (column, range) -> {
              StatisticsJson.writeLower(range.min()).ifPresent(bound -> lower.set(column, bound));
              StatisticsJson.writeUpper(range.max()).ifPresent(bound -> upper.set(column, bound));
              nulls.put(column, range.nulls());
            });
    return new Statistics(json.put("tightBounds", true));
  }

  /** For the same file with rows masked, among which its extremes may be. */
  Statistics widened(long storedRows) {
    return new Statistics(json.deepCopy().put("numRecords", storedRows).put("tightBounds", false));
  }

  public Statistics without(UnreliableStatistics doubts) {
    return without("minValues", doubts.bounds())
        .without("maxValues", doubts.bounds())
        .without("nullCount", doubts.nulls());
  }

  private Statistics without(String kind, Set<String> columns) {
    if (columns.stream().noneMatch(json.path(kind)::has)) {
      return this;
    }
    ObjectNode copy = json.deepCopy();
    copy.withObjectProperty(kind).remove(columns);
    return new Statistics(copy);
  }

  /** The rows in the Parquet file, masked or not. */
  public OptionalLong rows() {
    return count(json.path("numRecords"));
  }

  public boolean mayHaveNull(Column column) {
    return nulls(column).orElse(1) > 0;
  }

  public boolean mayHaveValue(Column column) {
    return nulls(column).isEmpty() || !nulls(column).equals(rows());
  }

  public Optional<Object> lower(Column column) {
    return StatisticsJson.readLower(json.path("minValues").path(column.name()), column.type());
  }

  /** For text, values that start with the bound may lie above it. */
  public Optional<Object> upper(Column column) {
    return StatisticsJson.readUpper(json.path("maxValues").path(column.name()), column.type());
  }

  private OptionalLong nulls(Column column) {
    return count(json.path("nullCount").path(column.name()));
  }

  private static OptionalLong count(JsonNode node) {
    return node.isIntegralNumber() ? OptionalLong.of(node.longValue()) : OptionalLong.empty();
  }

  public String toJson() {
    return json.toString();
  }
}
