package io.varve.bucket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands before MinIO, notes each request, and mistreats a share of them. */
final class FaultyProxy implements AutoCloseable {
  enum Fault {
    THROTTLE,
    DROP_REQUEST,
    DROP_REPLY,
    CUT_REPLY,
    DELAY,
    REPEAT
  }

  private static final Pattern LENGTH = Pattern.compile("(?i)\r\ncontent-length: (\\d+)");

  private final int server = Servers.minio();
  private final ServerSocket socket = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final Random random = new Random(1);
  final List<String> requests = new CopyOnWriteArrayList<>();
  final Set<Fault> done = ConcurrentHashMap.newKeySet();
  volatile double share;
  volatile Predicate<String> losesReplyTo = request -> false;

  FaultyProxy() throws IOException {
    new Thread(
            () -> {
              try {
                while (true) {
                  Socket client = socket.accept();
                  new Thread(() -> serve(client)).start();
                }
              } catch (IOException ignored) {
                // It was closed.
              }
            })
        .start();
  }

  int port() {
    return socket.getLocalPort();
  }

  private void serve(Socket client) {
    try (client) {
      client.setTcpNoDelay(true);
      InputStream in = new BufferedInputStream(client.getInputStream());
      StringBuilder read = new StringBuilder();
      while (read.indexOf("\r\n\r\n", read.length() - 4) < 0) {
        int next = in.read();
        if (next < 0) {
          return;
        }
        read.append((char) next);
      }
      String head =
          read.toString()
              .replaceAll("(?i)\r\n(connection|expect): [^\r]*", "")
              .replaceFirst("\r\n", "\r\nConnection: close\r\n");
      OutputStream out = client.getOutputStream();
      if (read.toString().contains("100-continue")) {
        out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
      }
      Matcher length = LENGTH.matcher(head);
      byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
      String line = head.substring(0, head.indexOf('\r'));
      requests.add(line);
      out.write(
          losesReplyTo.test(line)
              ? answer(Fault.DROP_REPLY, head, body)
              : random.nextDouble() < share
                  ? answer(Fault.values()[random.nextInt(Fault.values().length)], head, body)
                  : forward(head, body));
    } catch (IOException | InterruptedException ignored) {
      // The client has hung up.
    }
  }

  private byte[] answer(Fault fault, String head, byte[] body)
      throws IOException, InterruptedException {
    done.add(fault);
    byte[] reply =
        fault == Fault.THROTTLE || fault == Fault.DROP_REQUEST ? new byte[0] : forward(head, body);
    return switch (fault) {
      case THROTTLE ->
          "HTTP/1.1 503 Slow Down\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
              .getBytes(ISO_8859_1);
      case DROP_REQUEST, DROP_REPLY -> new byte[0];
      case CUT_REPLY ->
          Arrays.copyOf(
              reply, (new String(reply, ISO_8859_1).indexOf("\r\n\r\n") + 4 + reply.length) / 2);
      case REPEAT -> forward(head, body);
      case DELAY -> {
        Thread.sleep(100);
        yield reply;
      }
    };
  }

  private byte[] forward(String head, byte[] body) throws IOException {
    try (Socket minio = new Socket(InetAddress.getLoopbackAddress(), server)) {
      minio.setTcpNoDelay(true);
      minio.getOutputStream().write(head.getBytes(ISO_8859_1));
      minio.getOutputStream().write(body);
      return minio.getInputStream().readAllBytes();
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
