import io.varve.Lake;
import io.varve.Row;
import io.varve.Track;
import io.varve.Type;
import java.nio.file.Path;

/** Keeps the history of the loan book, and a view of the loans that are behind. */
public final class LateLoans {
  public static void main(String[] args) {
    try (Lake lake = Lake.open(Path.of("target/lake"))) {
      lake.track(
          Track.of("loans")
              .from(Path.of("../loans"))
              .key("loan_id")
              .type("commitment", new Type.Decimal(18, 2)));
      lake.sql(
          """
          CREATE OR REPLACE MATERIALIZED VIEW late AS
          SELECT loan_id, status, commitment, validfrom FROM loans
          WHERE isactive AND status <> 'Current'""");
      for (Row loan : lake.sql("SELECT * FROM late ORDER BY loan_id")) {
        System.out.println(loan);
      }
    }
  }
}
