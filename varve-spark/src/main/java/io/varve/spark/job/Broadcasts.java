package io.varve.spark.job;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/** Values that a run sends to each executor once. */
public final class Broadcasts implements AutoCloseable {
  private final JavaSparkContext context;
  private final List<Broadcast<byte[]>> sent = new ArrayList<>();

  public Broadcasts(JavaSparkContext context) {
    this.context = context;
  }

  /** Tasks read it with {@link JavaSerialization#open}. */
  public Broadcast<byte[]> of(Serializable value) {
    Broadcast<byte[]> broadcast =
        Failures.translating(() -> context.broadcast(JavaSerialization.of(value)));
    sent.add(broadcast);
    return broadcast;
  }

  @Override
  public void close() {
    sent.forEach(Broadcast::destroy);
    sent.clear();
  }
}
