package io.varve.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/**
 * Varve on Spark beside Spark with delta-spark, on one warm session. Arguments: loans (2,000,000),
 * months (24), TPC-H scale (2), rounds (3). With 0 loans or scale 0, that part is left out.
 */
public final class SparkBenchmark {
  private SparkBenchmark() {}

  public static void main(String[] args) throws IOException, SQLException {
    long loans = args.length > 0 ? Long.parseLong(args[0]) : 2_000_000;
    int months = args.length > 1 ? Integer.parseInt(args[1]) : 24;
    double scale = args.length > 2 ? Double.parseDouble(args[2]) : 2;
    int rounds = args.length > 3 ? Integer.parseInt(args[3]) : 3;
    Path folder = Files.createTempDirectory("varve-bench-");
    try (DeltaSpark spark = new DeltaSpark(folder)) {
      if (loans > 0) {
        new SparkSnapshots(spark, folder.resolve("snapshots"))
            .run(new LoanBook(loans), months, rounds);
      }
      if (scale > 0) {
        new SparkViews(spark, folder.resolve("views")).run(scale, rounds);
      }
    } finally {
      Folders.delete(folder);
    }
  }
}
