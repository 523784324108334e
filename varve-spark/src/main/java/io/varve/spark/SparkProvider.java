package io.varve.spark;

import io.varve.Settings;
import io.varve.engine.Engine;
import io.varve.engine.EngineProvider;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Offers the cluster engine as {@code spark}: on the JVM's session, or else on one of its own. */
public final class SparkProvider implements EngineProvider {
  private final Optional<SparkSession> given;

  public SparkProvider() {
    this(Optional.empty());
  }

  SparkProvider(Optional<SparkSession> given) {
    this.given = given;
  }

  @Override
  public String name() {
    return "spark";
  }

  @Override
  public boolean isEmbedded() {
    return false;
  }

  @Override
  public Engine start(Settings settings) {
    return given.map(SparkEngine::on).orElseGet(() -> SparkEngine.start(settings.master()));
  }
}
