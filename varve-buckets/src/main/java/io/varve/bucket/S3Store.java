package io.varve.bucket;

import io.varve.Location;
import io.varve.storage.InParallel;
import io.varve.storage.LocalDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A bucket of S3, or of a server that speaks its protocol. */
final class S3Store implements ObjectStore {
  private static final int MOST_PARTS = 10_000;
  private static final long MOST_COPIED_AT_ONCE = 5L << 30;

  private final String bucket;
  private final AwsCredentialsProvider credentials = DefaultCredentialsProvider.builder().build();
  private final S3Client client;

  S3Store(String bucket) {
    this.bucket = bucket;
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                UrlConnectionHttpClient.builder().connectionTimeout(Duration.ofSeconds(10)))
            .credentialsProvider(credentials)
            .region(
                new AwsRegionProviderChain(
                        new SystemSettingsRegionProvider(),
                        () -> Address.setting("AWS_DEFAULT_REGION").map(Region::of).orElse(null),
                        new AwsProfileRegionProvider(),
                        () -> Region.US_EAST_1)
                    .getRegion())
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            // S3 answers 409 to a conditional write that overlaps another, and asks that it be
            // repeated.
            .overrideConfiguration(
                settings ->
                    settings.retryStrategy(
                        AwsRetryStrategy.standardRetryStrategy().toBuilder()
                            .maxAttempts(ATTEMPTS)
                            .circuitBreakerEnabled(false)
                            .retryOnException(
                                e ->
                                    e instanceof S3Exception refused && refused.statusCode() == 409)
                            .build()));
    boolean amazon;
    try (S3Client plain = builder.build()) {
      amazon = plain.serviceClientConfiguration().endpointOverride().isEmpty();
    }
    client = builder.forcePathStyle(!amazon).crossRegionAccessEnabled(amazon).build();
  }

  private <T> T call(Supplier<T> request) throws IOException {
    try {
      credentials.resolveCredentials();
    } catch (SdkException e) {
      throw Refusal.noCredentials();
    }
    try {
      return request.get();
    } catch (S3Exception e) {
      throw new Refusal(
          e.statusCode(), e.awsErrorDetails() == null ? null : e.awsErrorDetails().errorCode());
    } catch (SdkException | UncheckedIOException e) {
      throw Refusal.unanswered(e);
    }
  }

  @Override
  public List<Item> list(String prefix, int most) throws IOException {
    return call(
        () -> {
          List<Item> items = new ArrayList<>();
          for (ListObjectsV2Response page :
              client.listObjectsV2Paginator(
                  list ->
                      list.bucket(bucket)
                          .prefix(prefix)
                          .delimiter("/")
                          .encodingType(EncodingType.URL)
                          .maxKeys(Math.min(most, PAGE)))) {
            page.commonPrefixes().forEach(folder -> items.add(Item.folder(folder.prefix())));
            page.contents()
                .forEach(
                    file ->
                        items.add(
                            new Item(
                                file.key(),
                                file.size(),
                                file.lastModified(),
                                ObjectStore.unquoted(file.eTag()),
                                false)));
            if (items.size() >= most) {
              break;
            }
          }
          return items;
        });
  }

  @Override
  public Item head(String key) throws IOException {
    try {
      HeadObjectResponse found =
          call(() -> client.headObject(head -> head.bucket(bucket).key(key)));
      return new Item(
          key,
          found.contentLength(),
          found.lastModified(),
          ObjectStore.unquoted(found.eTag()),
          false);
    } catch (Refusal refusal) {
      if (refusal.is(400) || refusal.is(403)) {
        // The reply to a HEAD has no body to say why.
        get(key, 0, 1).content().close();
      }
      throw refusal;
    }
  }

  @Override
  public Download get(String key, long offset, long length) throws IOException {
    ResponseInputStream<GetObjectResponse> reply =
        call(
            () ->
                client.getObject(
                    get ->
                        get.bucket(bucket)
                            .key(key)
                            .range(
                                offset == 0 && length == Long.MAX_VALUE
                                    ? null
                                    : ObjectStore.range(offset, length))));
    return new Download(reply, reply.response().contentLength(), reply.response().eTag());
  }

  @Override
  public boolean putIfAbsent(String key, byte[] content) throws IOException {
    try {
      call(
          () ->
              client.putObject(
                  put -> put.bucket(bucket).key(key).ifNoneMatch("*"),
                  RequestBody.fromBytes(content)));
      return true;
    } catch (Refusal refusal) {
      if (refusal.is(412)) {
        return false;
      }
      throw refusal;
    }
  }

  @Override
  public void put(String key, Path content) throws IOException {
    LocalDisk disk = new LocalDisk();
    Location file = Location.of(content);
    long bytes = disk.find(file).orElseThrow().bytes();
    if (bytes <= PART_BYTES) {
      call(() -> client.putObject(put -> put.bucket(bucket).key(key), content));
      return;
    }
    inParts(
        key,
        bytes,
        (upload, number, offset, length) ->
            client
                .uploadPart(
                    part -> part.bucket(bucket).key(key).uploadId(upload).partNumber(number),
                    RequestBody.fromContentProvider(
                        () -> Uncheck.get(() -> disk.read(file, offset, length)),
                        length,
                        "application/octet-stream"))
                .eTag());
  }

  @Override
  public void copy(Item from, String to) throws IOException {
    if (from.bytes() <= MOST_COPIED_AT_ONCE) {
      call(
          () ->
              client.copyObject(
                  copy ->
                      copy.sourceBucket(bucket)
                          .sourceKey(from.key())
                          .destinationBucket(bucket)
                          .destinationKey(to)));
      return;
    }
    inParts(
        to,
        from.bytes(),
        (upload, number, offset, length) ->
            client
                .uploadPartCopy(
                    part ->
                        part.sourceBucket(bucket)
                            .sourceKey(from.key())
                            .copySourceRange(ObjectStore.range(offset, length))
                            .destinationBucket(bucket)
                            .destinationKey(to)
                            .uploadId(upload)
                            .partNumber(number))
                .copyPartResult()
                .eTag());
  }

  private interface Part {
    /** Returns its ETag. */
    String send(String upload, int number, long offset, long length);
  }

  private void inParts(String key, long bytes, Part part) throws IOException {
    long size = Math.max(PART_BYTES, bytes / MOST_PARTS + 1);
    String upload =
        call(() -> client.createMultipartUpload(start -> start.bucket(bucket).key(key))).uploadId();
    try {
      List<CompletedPart> parts =
          InParallel.map(
              IntStream.rangeClosed(1, (int) ((bytes + size - 1) / size)).boxed().toList(),
              number -> {
                long offset = (number - 1) * size;
                return CompletedPart.builder()
                    .partNumber(number)
                    .eTag(
                        call(
                            () ->
                                part.send(upload, number, offset, Math.min(size, bytes - offset))))
                    .build();
              });
      call(
          () ->
              client.completeMultipartUpload(
                  end ->
                      end.bucket(bucket)
                          .key(key)
                          .uploadId(upload)
                          .multipartUpload(all -> all.parts(parts))));
    } catch (IOException failure) {
      try {
        call(
            () ->
                client.abortMultipartUpload(
                    abort -> abort.bucket(bucket).key(key).uploadId(upload)));
      } catch (IOException e) {
        failure.addSuppressed(e);
      }
      throw failure instanceof Refusal refusal && refusal.is(404)
          ? new IOException("the upload of " + key + " was lost")
          : failure;
    }
  }

  @Override
  public void delete(String key, Optional<String> ifVersion) throws IOException {
    call(
        () ->
            client.deleteObject(
                delete ->
                    delete
                        .bucket(bucket)
                        .key(key)
                        .ifMatch(ifVersion.map(etag -> '"' + etag + '"').orElse(null))));
  }

  @Override
  public String permission(Action action) {
    return switch (action) {
      case LIST -> "s3:ListBucket";
      case READ -> "s3:GetObject and s3:ListBucket";
      case WRITE -> "s3:PutObject";
      case DELETE -> "s3:DeleteObject";
    };
  }

  @Override
  public String credentials() {
    return "check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, and AWS_REGION";
  }
}
