package io.varve.bucket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.varve.Lake;
import io.varve.Location;
import io.varve.Settings;
import io.varve.VarveException;
import io.varve.bucket.Servers.Kind;
import io.varve.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a bucket's refusals say. */
class RefusalsTest {
  @TempDir Path folder;

  private static void refused(Location place, String... words) {
    assertThatThrownBy(
            () -> {
              try (Lake lake = Lake.open(place.resolve("lake"), Settings.defaults())) {
                lake.sql("CREATE TABLE t AS SELECT 1 AS n");
              }
            })
        .isInstanceOfSatisfying(
            VarveException.class, e -> assertThat(e.kind()).isEqualTo(VarveException.Kind.USAGE))
        .hasMessageContainingAll(words)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @ParameterizedTest
  @EnumSource(names = {"MINIO", "AZURITE", "GOOGLE"})
  void aMissingBucketIsNamed(Kind kind) {
    refused(
        Location.of(Servers.bucket(kind, folder).toString().replace("://", "://missing")),
        "there is no bucket",
        "missing");
  }

  @Test
  void aWrongKeyIsNotRepeated() {
    Location bucket = Servers.bucket(Kind.MINIO, folder);
    System.setProperty("aws.secretAccessKey", "hunter2");
    try {
      refused(bucket, bucket.toString(), "SignatureDoesNotMatch", "AWS_SECRET_ACCESS_KEY");
    } finally {
      System.setProperty("aws.secretAccessKey", Servers.SECRET);
    }
  }

  @Test
  void aMissingPermissionIsNamed() {
    Servers.google().forbidsWrites = true;
    try {
      refused(Servers.bucket(Kind.GOOGLE, folder), "/lake/t/", "storage.objects.create");
    } finally {
      Servers.google().forbidsWrites = false;
    }
  }

  @Test
  void aStoreThatIgnoresTheConditionGetsNothing() throws IOException {
    Location bucket = Servers.bucket(Kind.GOOGLE, folder);
    Servers.google().ignoresConditions = true;
    try {
      refused(bucket, "does not honour a conditional put");
      assertThat(Storage.of(bucket).list(bucket)).isEmpty();
    } finally {
      Servers.google().ignoresConditions = false;
    }
  }

  @Test
  void anAddressMayHoldNoSecretAndNoStrangersHost() {
    refused(Location.of("s3://key:hunter2@bucket"), "holds a secret");
    refused(Location.of("az://container/path?sig=hunter2"), "holds a secret");
    refused(Location.of("abfss://container@account.dfs.example.invalid"), "no storage account");
  }

  @Test
  void oneLakeIsReachedAtItsBlobEndpoint() {
    String host = "onelake.dfs.fabric.microsoft.com";
    assertThat(
            AzureStore.service(new Address("abfss", "sales@" + host), Optional.of(host))
                .buildClient()
                .getAccountUrl())
        .isEqualTo("https://onelake.blob.fabric.microsoft.com");
  }
}
