package io.varve.files.options;

import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;

/**
 * How a source writes values and ends its table, beyond what Varve recognizes by itself.
 *
 * @param numberFormats a pattern of {@link java.text.DecimalFormat} for each of some columns
 * @param footerRows how many last rows are no data
 * @param debezium whether the records are Debezium's change events
 */
public record ValueForms(
    Optional<ChronoUnit> epochUnit,
    Map<String, String> numberFormats,
    int footerRows,
    boolean debezium) {
  public static final ValueForms PLAIN = new ValueForms(Optional.empty(), Map.of(), 0, false);
}
