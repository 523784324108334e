package io.varve.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** A port on loopback that leads to another, and holds back the start of each reply. */
final class DistantServer implements AutoCloseable {
  private final ServerSocket socket = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
          });

  DistantServer(int port, Duration delay) throws IOException {
    Future<?> unused =
        threads.submit(
            () -> {
              while (true) {
                Socket client = socket.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
                AtomicBoolean asked = new AtomicBoolean();
                threads.execute(() -> relay(client, server, () -> asked.set(true)));
                threads.execute(
                    () ->
                        relay(
                            server,
                            client,
                            () ->
                                LockSupport.parkNanos(
                                    asked.getAndSet(false) ? delay.toNanos() : 0)));
              }
            });
  }

  private static void relay(Socket from, Socket to, Runnable beforeEach) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int count = from.getInputStream().read(buffer);
          count >= 0;
          count = from.getInputStream().read(buffer)) {
        beforeEach.run();
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException ignored) {
      // The other direction has ended.
    }
  }

  int port() {
    return socket.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
