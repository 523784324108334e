package io.varve.table.format;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.varve.Column;
import io.varve.VarveException;
import io.varve.plan.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** A version's schema, properties and protocol: everything but its files. */
public record Metadata(
    String id,
    Optional<String> name,
    Optional<String> description,
    Optional<Long> created,
    Schema schema,
    List<String> partitionColumns,
    Map<String, String> properties,
    Protocol protocol) {

  public Metadata {
    properties = Collections.unmodifiableMap(new TreeMap<>(properties));
  }

  public static Metadata ofNewTable() {
    return new Metadata(
        UUID.randomUUID().toString(),
        Optional.empty(),
        Optional.empty(),
        Optional.of(System.currentTimeMillis()),
        Schema.EMPTY,
        List.of(),
        Map.of(),
        Protocol.PLAIN);
  }

  /** From the {@code metaData} action of a log entry. */
  public static Metadata of(JsonNode action, Protocol protocol) {
    return new Metadata(
        action.path("id").asText(),
        Optional.ofNullable(action.path("name").textValue()),
        Optional.ofNullable(action.path("description").textValue()),
        Optional.of(action.path("createdTime")).filter(JsonNode::isNumber).map(JsonNode::asLong),
        new Schema(action.path("schemaString").asText()),
        action.path("partitionColumns").valueStream().map(JsonNode::asText).toList(),
        Json.texts(action.path("configuration")),
        protocol);
  }

  public boolean isOn(String property) {
    return Boolean.parseBoolean(properties.get(property));
  }

  public Metadata withSchema(Schema other) {
    return new Metadata(
        id, name, description, created, other, partitionColumns, properties, protocol);
  }

  /**
   * These columns. One that was here before keeps its metadata. A name that needs column mapping
   * turns that on.
   */
  public Metadata withColumns(List<Column> columns, String table) {
    Metadata base = ColumnMapping.isNeededFor(columns) ? ColumnMapping.turnedOn(this) : this;
    return ColumnMapping.completed(base.withSchema(base.schema.withColumns(columns, table)));
  }

  /** With another name for a column, for which it turns column mapping on. */
  public Metadata withColumnRenamed(String column, String to, String table) {
    UnaryOperator<List<String>> follow =
        names -> names.stream().map(each -> each.equals(column) ? to : each).toList();
    Metadata mapped = ColumnMapping.turnedOn(this);
    Metadata renamed = mapped.withSchema(mapped.schema.renamed(column, to));
    return renamed
        .withColumns(renamed.schema.columns(table), table)
        .partitionedBy(follow.apply(partitionColumns), table)
        .sortedBy(follow.apply(sortOrder()));
  }

  public Metadata withDescription(String text) {
    return new Metadata(
        id,
        name,
        Optional.of(text).filter(given -> !given.isEmpty()),
        created,
        schema,
        partitionColumns,
        properties,
        protocol);
  }

  /** Partitioned by these columns, which may be named in any letter case. */
  public Metadata partitionedBy(List<String> names, String table) {
    List<String> keys = new ArrayList<>();
    for (String key : names) {
      Column column = schema.column(key, table);
      if (Types.isNested(column.type())) {
        throw VarveException.usage(
            table + " cannot be partitioned by " + column, "choose a column that is not nested");
      } else if (keys.contains(column.name())) {
        throw VarveException.usage(table + " is partitioned by " + key + " twice", "name it once");
      }
      keys.add(column.name());
    }
    if (keys.size() == schema.fields().size()) {
      throw VarveException.usage(
          table + " cannot be partitioned by all its columns", "leave one out");
    }
    return new Metadata(
        id, name, description, created, schema, List.copyOf(keys), properties, protocol);
  }

  public Metadata withoutProperty(String key) {
    Map<String, String> all = new HashMap<>(properties);
    all.remove(key);
    return new Metadata(id, name, description, created, schema, partitionColumns, all, protocol);
  }

  public Metadata withProperty(String key, String value) {
    Map<String, String> all = new HashMap<>(properties);
    all.put(key, value);
    return new Metadata(id, name, description, created, schema, partitionColumns, all, protocol);
  }

  /** With a protocol that has every feature which the schema and the properties use. */
  public Metadata withNeededFeatures() {
    Protocol needed = protocol;
    if (isOn(TableProperties.APPEND_ONLY)) {
      needed = needed.withWriterFeature("appendOnly");
    }
    if (isOn(TableProperties.CHANGE_FEED)) {
      needed = needed.withWriterFeature("changeDataFeed");
    }
    if (isOn(TableProperties.DELETION_VECTORS)) {
      needed = needed.withReaderFeature(Protocol.DELETION_VECTORS);
    }
    if (schema.hasType("timestamp_ntz")) {
      needed = needed.withReaderFeature("timestampNtz");
    }
    return withProtocol(needed.withColumnMappingAgreed(ColumnMapping.isOn(this)));
  }

  public Metadata withProtocol(Protocol other) {
    return new Metadata(
        id, name, description, created, schema, partitionColumns, properties, other);
  }

  /**
   * The columns by which the rows of a file are sorted, up to the first that is no longer there.
   */
  public List<String> sortOrder() {
    Set<String> names =
        schema.fields().valueStream().map(field -> field.path("name").asText()).collect(toSet());
    return Json.parse(properties.getOrDefault(TableProperties.SORT_BY, "")).stream()
        .flatMap(order -> order.path("columns").valueStream())
        .map(JsonNode::asText)
        .takeWhile(names::contains)
        .toList();
  }

  public Metadata sortedBy(List<String> columns) {
    ObjectNode order = Json.object();
    columns.forEach(order.putArray("columns")::add);
    return columns.isEmpty()
        ? withoutProperty(TableProperties.SORT_BY)
        : withProperty(TableProperties.SORT_BY, order.toString());
  }
}
