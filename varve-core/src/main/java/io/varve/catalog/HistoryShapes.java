package io.varve.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import io.varve.Option;
import io.varve.sql.resolve.HistoryShape;
import io.varve.table.TableVersion;
import io.varve.table.format.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads what a query needs to know of a history from the definition that is stored with it. */
public final class HistoryShapes {
  /** The table property that has a history's definition. */
  public static final String DEFINITION = "varve.definition";

  private HistoryShapes() {}

  static HistoryShape of(TableVersion history) {
    JsonNode definition =
        Json.parse(history.properties().getOrDefault(DEFINITION, "")).orElseGet(Json::object);
    Map<String, String> options = Json.texts(definition.path("loading").path("options"));
    return of(definition.path("key").valueStream().map(JsonNode::asText).toList(), options);
  }

  /** The shape of a history that has this key and these options. */
  public static HistoryShape of(List<String> key, Map<String, String> options) {
    List<String> own =
        new ArrayList<>(
            List.of(
                options.getOrDefault(Option.VALIDFROM_NAME.key(), "validfrom"),
                options.getOrDefault(Option.VALIDTO_NAME.key(), "validto"),
                options.getOrDefault(Option.ISACTIVE_NAME.key(), "isactive"),
                options.getOrDefault(Option.HASHDIFF_NAME.key(), "hashdiff")));
    Optional.ofNullable(options.get(Option.SURROGATE_KEY.key())).ifPresent(own::add);
    Optional<String> deleted =
        Optional.of(HistoryShape.DELETED)
            .filter(unused -> Boolean.parseBoolean(options.get(Option.DELETE_MARKERS.key())));
    deleted.ifPresent(own::add);
    return new HistoryShape(key, own.get(0), own.get(1), own.get(2), deleted, own);
  }
}
