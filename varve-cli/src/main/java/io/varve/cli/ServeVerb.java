package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.varve.Lake;
import io.varve.Listener;
import io.varve.Refresh;
import io.varve.Settings;
import io.varve.VarveException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Holds a lake for the Python package. Each line of the input is a request in JSON, which runs on a
 * thread of its own, or else cancels one. When the input ends, it cancels all and exits.
 */
@Command(name = "serve", hidden = true, description = "Hold the lake for the Python package.")
@SuppressWarnings("NullAway.Init")
final class ServeVerb implements Verb {

  private static final ThreadLocal<ServedRequest> CURRENT = new ThreadLocal<>();

  @Parameters(
      paramLabel = "FOLDER",
      description = "An empty folder for results, which is deleted at the end.")
  private Path folder;

  @Option(
      names = "--unchecked-readers",
      description = "Let a change of columns break what reads them.")
  private boolean uncheckedReaders;

  private final Map<Long, Thread> running = new ConcurrentHashMap<>();

  /** A lake tells its listener on the thread that called it. */
  @Override
  public Settings settings(Settings given) {
    return (uncheckedReaders ? given.withoutReaderChecks() : given)
        .withLazyRows()
        .withListener(
            new Listener() {
              @Override
              public void note(String message) {
                listener().note(message);
              }

              @Override
              public void warning(String message) {
                listener().warning(message);
              }

              @Override
              public void progress(String name, long done, long total) {
                listener().progress(name, done, total);
              }

              @Override
              public void refreshed(Refresh refresh) {
                listener().refreshed(refresh);
              }

              @Override
              public void failed(String name, VarveException failure) {
                listener().failed(name, failure);
              }

              private Listener listener() {
                ServedRequest request = CURRENT.get();
                return request == null ? given.listener() : request;
              }
            });
  }

  @Override
  public int run(Lake lake, Output output) throws IOException {
    ObjectMapper json = new ObjectMapper();
    json.getFactory()
        .setStreamReadConstraints(
            StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build());
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Writer out = output.console().out();
    try {
      out.write("{}\n");
      out.flush();
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        JsonNode message = json.readTree(line);
        long id = message.path("id").asLong();
        if (message.has("stop")) {
          // A fork of the parent would keep the input open.
          break;
        } else if (message.has("cancel")) {
          Optional.ofNullable(running.get(id)).ifPresent(Thread::interrupt);
        } else {
          Thread thread =
              new Thread(
                  () -> {
                    ServedRequest request = new ServedRequest(id, folder, out);
                    CURRENT.set(request);
                    request.answer(message, lake);
                    running.remove(id);
                  });
          running.put(id, thread);
          thread.start();
        }
      }
    } finally {
      running.values().forEach(Thread::interrupt);
      running.values().forEach(ServeVerb::await);
      PathUtils.deleteDirectory(folder);
    }
    return 0;
  }

  private static void await(Thread request) {
    try {
      request.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
