package io.varve.table;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** All that a version is, apart from its files. */
record Metadata(
    String id,
    Optional<String> name,
    Optional<String> description,
    Optional<Long> created,
    Schema schema,
    List<String> partitionColumns,
    Map<String, String> properties,
    Protocol protocol) {

  Metadata {
    properties = Collections.unmodifiableMap(new TreeMap<>(properties));
  }

  static Metadata ofNewTable() {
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

  static Metadata of(
      io.delta.kernel.internal.actions.Metadata metadata,
      io.delta.kernel.internal.actions.Protocol protocol) {
    return new Metadata(
        metadata.getId(),
        metadata.getName(),
        metadata.getDescription(),
        metadata.getCreatedTime(),
        new Schema(metadata.getSchemaString()),
        List.copyOf(metadata.getPartitionColNames()),
        metadata.getConfiguration(),
        Protocol.of(
            protocol.getMinReaderVersion(),
            protocol.getMinWriterVersion(),
            protocol.getReaderFeatures(),
            protocol.getWriterFeatures()));
  }

  boolean isOn(String property) {
    return Boolean.parseBoolean(properties.get(property));
  }

  Metadata withSchema(Schema other) {
    return new Metadata(
        id, name, description, created, other, partitionColumns, properties, protocol);
  }

  Metadata withProperty(String key, String value) {
    Map<String, String> all = new HashMap<>(properties);
    all.put(key, value);
    return new Metadata(id, name, description, created, schema, partitionColumns, all, protocol);
  }

  /** With a protocol that has every feature which the schema and the properties use. */
  Metadata withNeededFeatures() {
    Protocol needed = protocol;
    if (isOn(TableProperties.APPEND_ONLY)) {
      needed = needed.withWriterFeature("appendOnly");
    }
    if (isOn(TableProperties.CHANGE_FEED)) {
      needed = needed.withWriterFeature("changeDataFeed");
    }
    if (isOn(TableProperties.DELETION_VECTORS)) {
      needed = needed.withReaderFeature("deletionVectors");
    }
    if (schema.hasTimestampNtz()) {
      needed = needed.withReaderFeature("timestampNtz");
    }
    return new Metadata(
        id, name, description, created, schema, partitionColumns, properties, needed);
  }
}
