package io.varve.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.azure.storage.blob.BlobServiceClientBuilder;
import io.varve.Location;
import io.varve.storage.LocalDisk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Object stores on loopback, with dummy credentials. Each starts when it is first needed, and ends
 * with the JVM.
 */
public final class Servers {
  public static final String USER = "dummy";
  public static final String SECRET = "dummy-Secret-8";

  private static int minio;
  private static int azurite;
  private static GoogleMock google;

  public enum Kind {
    DISK,
    MINIO,
    AZURITE,
    GOOGLE
  }

  private Servers() {}

  /** The top of a new, empty bucket. */
  public static Location bucket(Kind kind, Path folder) {
    return switch (kind) {
      case DISK -> Location.of(folder);
      case MINIO -> s3(minio());
      case AZURITE -> container();
      case GOOGLE -> Location.of("gs://" + google().create(name()));
    };
  }

  private static String name() {
    return "b" + UUID.randomUUID();
  }

  /** A new bucket of MinIO, which Varve reaches at a port that may be a proxy's. */
  public static Location s3(int port) {
    String name = name();
    try (S3Client admin =
        S3Client.builder()
            .httpClientBuilder(UrlConnectionHttpClient.builder())
            .endpointOverride(URI.create("http://127.0.0.1:" + minio()))
            .forcePathStyle(true)
            .build()) {
      admin.createBucket(bucket -> bucket.bucket(name));
    }
    System.setProperty("aws.endpointUrl", "http://127.0.0.1:" + port);
    return Location.of("s3://" + name);
  }

  public static synchronized int minio() {
    if (minio == 0) {
      System.setProperty("aws.accessKeyId", USER);
      System.setProperty("aws.secretAccessKey", SECRET);
      System.setProperty("aws.region", "us-east-1");
      minio =
          start("VARVE_MINIO", port -> List.of("server", "data", "--address", "127.0.0.1:" + port));
    }
    return minio;
  }

  private static synchronized Location container() {
    if (azurite == 0) {
      azurite =
          start(
              "VARVE_AZURITE",
              port ->
                  List.of(
                      "--blobHost",
                      "127.0.0.1",
                      "--blobPort",
                      "" + port,
                      "--inMemoryPersistence",
                      "--disableTelemetry",
                      "--skipApiVersionCheck",
                      "--silent"));
    }
    String connection =
        "DefaultEndpointsProtocol=http;AccountName=dummy;AccountKey="
            + key()
            + ";BlobEndpoint=http://127.0.0.1:"
            + azurite
            + "/dummy";
    System.setProperty("AZURE_STORAGE_CONNECTION_STRING", connection);
    String name = name();
    new BlobServiceClientBuilder()
        .connectionString(connection)
        .buildClient()
        .createBlobContainer(name);
    return Location.of("abfss://" + name + "@dummy.dfs.core.windows.net");
  }

  private static String key() {
    return Base64.getEncoder().encodeToString(SECRET.getBytes(UTF_8));
  }

  static synchronized GoogleMock google() {
    if (google == null) {
      google = new GoogleMock();
      System.setProperty("STORAGE_EMULATOR_HOST", google.origin());
    }
    return google;
  }

  /** CI must have the program, and elsewhere the test is skipped without it. */
  private static int start(String variable, IntFunction<List<String>> arguments) {
    assumeTrue(
        System.getenv(variable) != null || System.getenv("CI") != null, variable + " is not set");
    try {
      int port;
      try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        port = free.getLocalPort();
      }
      Path folder =
          Files.createTempDirectory(Files.createDirectories(Path.of("target")), "server")
              .toAbsolutePath();
      ProcessBuilder builder =
          new ProcessBuilder(
                  Stream.concat(Stream.of(System.getenv(variable)), arguments.apply(port).stream())
                      .toList())
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("log").toFile());
      builder
          .environment()
          .putAll(
              Map.of(
                  "MINIO_ROOT_USER",
                  USER,
                  "MINIO_ROOT_PASSWORD",
                  SECRET,
                  "MINIO_UPDATE",
                  "off",
                  "MINIO_BROWSER",
                  "off",
                  "HOME",
                  folder.toString(),
                  "AZURITE_ACCOUNTS",
                  "dummy:" + key()));
      Process process = builder.start();
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    process.destroyForcibly().onExit().join();
                    Uncheck.run(() -> new LocalDisk().deleteTree(Location.of(folder)));
                  }));
      while (!Files.readString(folder.resolve("log"))
          .matches("(?s).*(API: |successfully listens).*")) {
        assertThat(process.isAlive()).as(Files.readString(folder.resolve("log"))).isTrue();
        Thread.sleep(100);
      }
      return port;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
