package io.varve.bucket;

import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.core.util.polling.LongRunningOperationStatus;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.models.ParallelTransferOptions;
import com.azure.storage.blob.options.BlobInputStreamOptions;
import com.azure.storage.blob.options.BlobUploadFromFileOptions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.specialized.BlobInputStream;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import io.varve.VarveException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A container of Blob Storage or ADLS, or a workspace of OneLake, all through the Blob API. */
final class AzureStore implements ObjectStore {
  /** A table's log can name any address, and a token must go to no other host. */
  private static final Pattern HOST =
      Pattern.compile(
          "([a-z0-9-]+)\\.(?:dfs|blob)\\.(core\\.windows\\.net|core\\.chinacloudapi\\.cn|core\\.usgovcloudapi\\.net|fabric\\.microsoft\\.com)");

  private final BlobContainerClient container;

  AzureStore(Address address) {
    String[] parts = address.authority().split("@", 2);
    Optional<String> host =
        parts.length == 1 ? Optional.empty() : Optional.of(parts[1].toLowerCase(Locale.ROOT));
    try {
      container =
          service(address, host)
              .retryOptions(
                  new RequestRetryOptions(
                      RetryPolicyType.EXPONENTIAL, ATTEMPTS, 300, 100L, 8000L, null))
              .buildClient()
              .getBlobContainerClient(parts[0]);
    } catch (IllegalArgumentException e) {
      throw VarveException.usage("the settings for " + address + " are malformed", credentials());
    }
  }

  /** A key or a signature is used only for the account that it belongs to. */
  static BlobServiceClientBuilder service(Address address, Optional<String> host) {
    Optional<String> account =
        Address.setting("AZURE_STORAGE_ACCOUNT", "AZURE_STORAGE_ACCOUNT_NAME");
    Optional<String> connection = Address.setting("AZURE_STORAGE_CONNECTION_STRING");
    BlobServiceClientBuilder service = new BlobServiceClientBuilder();
    if (host.isEmpty() && connection.isPresent()) {
      return service.connectionString(connection.get());
    }
    Matcher named =
        HOST.matcher(
            host.or(() -> account.map(name -> name + ".blob.core.windows.net")).orElse(""));
    if (!named.matches()) {
      throw VarveException.usage(
          address + " names no storage account of Azure",
          "write abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH, or set AZURE_STORAGE_ACCOUNT or AZURE_STORAGE_CONNECTION_STRING");
    }
    String name = named.group(1);
    if (connection
        .filter(
            text -> text.matches("(?is)(.*AccountName=" + name + "(;.*)?|.*://" + name + "\\..*)"))
        .isPresent()) {
      return service.connectionString(connection.get());
    }
    service.endpoint("https://" + name + ".blob." + named.group(2));
    boolean own = account.orElse(name).equals(name) && !named.group(2).startsWith("fabric");
    Optional<String> key = Address.setting("AZURE_STORAGE_KEY", "AZURE_STORAGE_ACCOUNT_KEY");
    Optional<String> token = Address.setting("AZURE_STORAGE_SAS_TOKEN");
    if (own && key.isPresent()) {
      return service.credential(new StorageSharedKeyCredential(name, key.get()));
    }
    return own && token.isPresent()
        ? service.sasToken(token.get())
        : service.credential(new DefaultAzureCredentialBuilder().build());
  }

  private static <T> T call(Supplier<T> request) throws IOException {
    try {
      return request.get();
    } catch (BlobStorageException e) {
      throw new Refusal(e.getStatusCode(), Objects.toString(e.getErrorCode(), ""));
    } catch (ClientAuthenticationException e) {
      throw Refusal.noCredentials();
    } catch (RuntimeException e) {
      throw Refusal.unanswered(e);
    }
  }

  private BlobClient blob(String key) {
    return container.getBlobClient(key);
  }

  /** An account with a hierarchical namespace shows a directory as an empty blob with this mark. */
  private static boolean isDirectory(@Nullable Map<String, String> metadata) {
    return metadata != null
        && metadata.entrySet().stream()
            .anyMatch(
                each ->
                    each.getKey().equalsIgnoreCase("hdi_isfolder")
                        && Boolean.parseBoolean(each.getValue()));
  }

  @Override
  public List<Item> list(String prefix, int most) throws IOException {
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(prefix)
            .setMaxResultsPerPage(Math.min(most, PAGE))
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    return call(
        () -> {
          List<Item> items = new ArrayList<>();
          for (PagedResponse<BlobItem> page :
              container.listBlobsByHierarchy("/", options, null).iterableByPage()) {
            for (BlobItem blob : page.getValue()) {
              BlobItemProperties facts = blob.getProperties();
              items.add(
                  blob.isPrefix()
                      ? Item.folder(blob.getName())
                      : isDirectory(blob.getMetadata())
                          ? Item.folder(blob.getName() + "/")
                          : new Item(
                              blob.getName(),
                              facts.getContentLength(),
                              facts.getLastModified().toInstant(),
                              ObjectStore.unquoted(facts.getETag()),
                              false));
            }
            if (items.size() >= most) {
              break;
            }
          }
          return items;
        });
  }

  @Override
  public Item head(String key) throws IOException {
    BlobProperties facts = call(() -> blob(key).getProperties());
    return new Item(
        key,
        facts.getBlobSize(),
        facts.getLastModified().toInstant(),
        ObjectStore.unquoted(facts.getETag()),
        isDirectory(facts.getMetadata()));
  }

  @Override
  public Download get(String key, long offset, long length) throws IOException {
    BlobInputStream content =
        call(
            () ->
                blob(key)
                    .openInputStream(
                        new BlobInputStreamOptions()
                            .setRange(
                                length == Long.MAX_VALUE
                                    ? new BlobRange(offset)
                                    : new BlobRange(offset, length))));
    BlobProperties facts = content.getProperties();
    return new Download(
        content, Math.max(0, Math.min(length, facts.getBlobSize() - offset)), facts.getETag());
  }

  @Override
  public boolean putIfAbsent(String key, byte[] content) throws IOException {
    try {
      call(
          () ->
              blob(key)
                  .getBlockBlobClient()
                  .uploadWithResponse(
                      new BlockBlobSimpleUploadOptions(BinaryData.fromBytes(content))
                          .setRequestConditions(new BlobRequestConditions().setIfNoneMatch("*")),
                      null,
                      Context.NONE));
      return true;
    } catch (Refusal refusal) {
      if (refusal.is(409) || refusal.is(412)) {
        return false;
      }
      throw refusal;
    }
  }

  @Override
  public void put(String key, Path content) throws IOException {
    call(
        () ->
            blob(key)
                .uploadFromFileWithResponse(
                    new BlobUploadFromFileOptions(content.toString())
                        .setParallelTransferOptions(
                            new ParallelTransferOptions()
                                .setBlockSizeLong((long) PART_BYTES)
                                .setMaxSingleUploadSizeLong((long) PART_BYTES)
                                .setMaxConcurrency(4)),
                    null,
                    Context.NONE));
  }

  @Override
  public void copy(Item from, String to) throws IOException {
    if (!call(() ->
            blob(to)
                .beginCopy(blob(from.key()).getBlobUrl(), Duration.ofMillis(200))
                .waitForCompletion()
                .getStatus())
        .equals(LongRunningOperationStatus.SUCCESSFULLY_COMPLETED)) {
      throw new IOException("the copy of " + from.key() + " failed");
    }
  }

  @Override
  public void delete(String key, Optional<String> ifVersion) throws IOException {
    call(
        () ->
            blob(key)
                .deleteWithResponse(
                    null,
                    new BlobRequestConditions()
                        .setIfMatch(ifVersion.map(etag -> '"' + etag + '"').orElse(null)),
                    null,
                    Context.NONE));
  }

  @Override
  public String permission(Action action) {
    return "the role Storage Blob Data "
        + (action == Action.LIST || action == Action.READ ? "Reader" : "Contributor");
  }

  @Override
  public String credentials() {
    return "check AZURE_STORAGE_CONNECTION_STRING, or AZURE_STORAGE_ACCOUNT and AZURE_STORAGE_KEY, or sign in with az login";
  }
}
