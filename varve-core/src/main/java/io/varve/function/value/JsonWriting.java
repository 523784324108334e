package io.varve.function.value;

import com.fasterxml.jackson.core.JsonGenerator;
import io.varve.Bytes;
import io.varve.Row;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code to_json}. */
public record JsonWriting(Invocation call) {
  private static final int OPTIONS = 1;

  public String write() {
    return JsonTree.written(false, out -> write(call.get(0), out));
  }

  private void write(@Nullable Object value, JsonGenerator out) throws IOException {
    if (value instanceof Row row) {
      boolean withNulls =
          call.option(OPTIONS, "ignoreNullFields").filter("false"::equalsIgnoreCase).isPresent();
      out.writeStartObject();
      for (int i = 0; i < row.columns().size(); i++) {
        if (withNulls || row.get(i) != null) {
          out.writeFieldName(row.columns().get(i).name());
          write(row.get(i), out);
        }
      }
      out.writeEndObject();
    } else if (value instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.writeFieldName(String.valueOf(entry.getKey()));
        write(entry.getValue(), out);
      }
      out.writeEndObject();
    } else if (value instanceof List<?> list) {
      out.writeStartArray();
      for (Object element : list) {
        write(element, out);
      }
      out.writeEndArray();
    } else if (value instanceof LocalDate date) {
      out.writeString(time(date.atStartOfDay(), "dateFormat", "yyyy-MM-dd"));
    } else if (value instanceof Instant instant) {
      out.writeString(
          time(
              LocalDateTime.ofInstant(instant, ZoneOffset.UTC),
              "timestampFormat",
              "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"));
    } else if (value instanceof LocalDateTime time) {
      out.writeString(time(time, "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSS"));
    } else if (value instanceof Bytes bytes) {
      out.writeBinary(bytes.toArray());
    } else {
      out.writeObject(value);
    }
  }

  private String time(LocalDateTime time, String option, String otherwise) {
    return TimePattern.of(call.option(OPTIONS, option).orElse(otherwise)).format(time);
  }
}
