package io.varve.conformance;

import io.varve.Lake;
import io.varve.Result;
import io.varve.VarveException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.HiveResult;

/** Runs one {@link RecordedFile} on a new lake. */
final class RecordedRun {
  /** Delta is the only format here. */
  private static final Pattern FORMAT =
      Pattern.compile("(?i)\\busing\\s+(parquet|json|csv|orc)\\b");

  /**
   * By the hash of a query's text, those that have another result than Spark's for a known reason.
   */
  private static final Properties EXCEPTIONS = exceptions();

  enum Outcome {
    RIGHT,
    /**
     * Differs from the record, which was made in Los Angeles or under other settings, and agrees
     * with Spark in UTC.
     */
    RIGHT_IN_UTC,
    /** Spark refuses it under its default settings. */
    NOT_ANSWERED,
    REFUSED,
    /** Listed in {@code recorded-exceptions.properties}. It does not count as right. */
    EXPLAINED,
    WRONG,
    INTERNAL_ERROR
  }

  record Verdict(String file, String sql, Outcome outcome, String detail) {}

  private final RecordedFile file;
  private final Path folder;
  private final List<String> unknownToSpark;

  /** The tables that lack rows, because a statement was refused. */
  private final Set<String> incomplete = new HashSet<>();

  private boolean settingsChanged;
  private SparkSession spark;

  RecordedRun(RecordedFile file, Path folder) {
    this.file = file;
    this.folder = folder;
    unknownToSpark = new ArrayList<>(RecordedTables.statementsFor(file));
  }

  /** Runs every statement that is no query, and the chosen queries. */
  List<Verdict> run(Predicate<String> chosen) {
    List<Verdict> verdicts = new ArrayList<>();
    try (Lake lake = Lake.open(folder.resolve("spark_catalog"))) {
      unknownToSpark.forEach(sql -> lake.sql(forVarve(sql)));
      for (RecordedFile.Entry entry : file.entries()) {
        if (entry.isQuery()
            ? chosen.test(entry.sql()) && !(entry.failed() && Boolean.getBoolean("varve.answered"))
            : !entry.failed()) {
          Verdict verdict = judge(lake, entry);
          if (entry.isQuery() || verdict.outcome() == Outcome.INTERNAL_ERROR) {
            verdicts.add(verdict);
          } else if (Boolean.getBoolean("varve.setup") && verdict.outcome() == Outcome.REFUSED) {
            verdicts.add(verdict(entry, Outcome.NOT_ANSWERED, "SETUP " + verdict.detail()));
          }
          if (verdict.outcome() == Outcome.REFUSED) {
            RecordedFile.INSERT
                .matcher(entry.sql())
                .results()
                .forEach(insert -> incomplete.add(insert.group(1)));
          }
          settingsChanged |= entry.sql().matches("(?is)set\\s+spark.*");
          if (!entry.isQuery()
              && entry.sql().matches("(?is)\\s*(with|create|insert|drop|alter|truncate)\\b.*")) {
            unknownToSpark.add(entry.sql());
          }
        }
      }
    }
    return verdicts;
  }

  private static Properties exceptions() {
    try (InputStream in = RecordedRun.class.getResourceAsStream("recorded-exceptions.properties")) {
      Properties reasons = new Properties();
      reasons.load(in);
      return reasons;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String key(String sql) {
    return HexFormat.of().toHexDigits(sql.replaceAll("\\s+", " ").hashCode());
  }

  private static String forVarve(String sql) {
    return FORMAT.matcher(sql).replaceAll("");
  }

  private Verdict judge(Lake lake, RecordedFile.Entry entry) {
    List<RecordedAnswer> answers = new ArrayList<>();
    try {
      lake.sql(
          forVarve(entry.sql()),
          result -> {
            if (result instanceof Result.Query query) {
              answers.add(RecordedAnswer.of(query.rows()));
            }
          });
    } catch (VarveException e) {
      if (e.kind() != VarveException.Kind.USAGE && e.kind() != VarveException.Kind.DATA) {
        return verdict(entry, Outcome.INTERNAL_ERROR, e.getMessage());
      }
      boolean failsOnData = e.kind() == VarveException.Kind.DATA && entry.isQuery();
      return verdict(
          entry,
          entry.failed()
                  || ((failsOnData || (settingsChanged && entry.isQuery()))
                      && askSpark(entry.sql()).isEmpty())
              ? Outcome.NOT_ANSWERED
              : Outcome.REFUSED,
          (failsOnData ? "on its data: " : "") + e.problems().get(0).fact());
    } catch (RuntimeException e) {
      return verdict(entry, Outcome.INTERNAL_ERROR, e + " at " + e.getStackTrace()[0]);
    }
    if (entry.failed() || !entry.isQuery() || answers.isEmpty()) {
      return verdict(entry, Outcome.NOT_ANSWERED, "");
    }
    RecordedAnswer ours = answers.get(0);
    if (agree(entry, ours, RecordedAnswer.of(entry.schema(), entry.output()))) {
      return verdict(entry, Outcome.RIGHT, "");
    }
    if (EXCEPTIONS.containsKey(key(entry.sql()))) {
      return verdict(entry, Outcome.EXPLAINED, EXCEPTIONS.getProperty(key(entry.sql())));
    } else if (incomplete.stream()
        .anyMatch(table -> entry.sql().matches("(?is).*\\b" + table + "\\b.*"))) {
      return verdict(entry, Outcome.REFUSED, "an INSERT before it");
    }
    return askSpark(entry.sql())
        .map(
            theirs ->
                verdict(
                    entry,
                    agree(entry, ours, theirs) ? Outcome.RIGHT_IN_UTC : Outcome.WRONG,
                    ours + ", and Spark " + theirs + "; its key is " + key(entry.sql())))
        .orElse(verdict(entry, Outcome.NOT_ANSWERED, "Spark fails now"));
  }

  private static boolean agree(
      RecordedFile.Entry entry, RecordedAnswer ours, RecordedAnswer theirs) {
    return ours.agreesWith(theirs)
        || (entry
                .sql()
                .matches(
                    "(?is).*\\b(sum|avg|mean|std\\w*|var\\w*|covar\\w+|corr|regr_\\w+|skewness|kurtosis|percentile\\w*)\\s*\\(.*")
            && ours.types().contains("double")
            && ours.rounded().agreesWith(theirs.rounded()));
  }

  private Verdict verdict(RecordedFile.Entry entry, Outcome outcome, String detail) {
    return new Verdict(file.name(), entry.sql(), outcome, detail);
  }

  /** What Spark says today, in UTC and with its default settings. Empty if it fails. */
  private Optional<RecordedAnswer> askSpark(String sql) {
    if (spark == null) {
      spark = Spark.session().newSession();
      spark.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
      spark.conf().set("spark.sql.adaptive.enabled", false);
      String database = "recorded_" + UUID.randomUUID().toString().replace("-", "");
      spark.sql("CREATE DATABASE " + database + " LOCATION '" + folder.resolve("warehouse") + "'");
      spark.sql("USE " + database);
    }
    Optional<RecordedAnswer> tableless =
        sql.matches("(?is).*\\b(from|table)\\b.*") ? Optional.empty() : inSpark(sql);
    return tableless.or(
        () -> {
          unknownToSpark.forEach(this::inSpark);
          unknownToSpark.clear();
          return inSpark(sql);
        });
  }

  private Optional<RecordedAnswer> inSpark(String sql) {
    try {
      Dataset<?> result = spark.sql(sql);
      return Optional.of(
          RecordedAnswer.of(
              result.schema().catalogString(),
              HiveResult.hiveResultString(result.queryExecution().executedPlan()).mkString("\n")));
    } catch (Exception refused) {
      return Optional.empty();
    }
  }
}
