package io.varve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Input past each limit is refused by name, in a process with a small heap. */
class LimitsTest {
  @TempDir Path folder;

  /** What each file's refusal says. */
  private final Map<Path, String> expected = new LinkedHashMap<>();

  /** Gives each file to the command line, and prints its exit code and first message. */
  static final class Child {
    public static void main(String[] files) {
      for (String file : files) {
        List<String> args = new ArrayList<>(List.of("--lake", file + ".lake"));
        args.addAll(
            file.endsWith(".sql")
                ? List.of("sql", "-f", file)
                : List.of("track", "h", file, "--key", "id", "--as-of", "2026-01-31"));
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(new StringWriter(), new PrintStream(err, true, UTF_8), false);
        int code = Main.run(args.toArray(String[]::new), console);
        System.out.println(code + " " + err.toString(UTF_8).lines().findFirst().orElse(""));
      }
    }

    private Child() {}
  }

  @Test
  void eachIsRefused() throws Exception {
    String longText = "x".repeat(4_000_001);
    text("head.csv", longText, "longer than 500,000 characters");
    text("titles.csv", "\n".repeat(100) + "id\n", "no header in its first 100 lines");
    text("long.csv", "id\n1\n" + longText, "longer than 4,000,000 characters");
    text("wide.csv", "id" + ",".repeat(4096), "more than 4096 fields");
    text("long.jsonl", "{\"id\":\"" + longText + "\"}", "longer than 4,000,000 characters");
    text("deep.jsonl", "{\"id\":" + "[".repeat(100_000), "the maximum allowed (64)");
    text("number.jsonl", "{\"id\":" + "9".repeat(401) + "}", "the maximum allowed (400)");
    text("key.jsonl", "{\"" + "k".repeat(10_001) + "\":1}", "the maximum allowed (10000)");
    text(
        "wide.jsonl",
        IntStream.range(0, 4097).mapToObj("{\"k%d\":1}\n"::formatted).collect(Collectors.joining()),
        "keys to more than 4096");
    gzipOfEmptyLines("empty.csv.gz", "unpacks to more than 400 times its size");
    claimingZip("sheet.xlsx", "xl/worksheets/sheet1.xml", 1, 3L << 30, "more than 2 GB");
    claimingZip("texts.xlsx", "xl/sharedStrings.xml", 1, 129L << 20, "more than 128 MB of texts");
    claimingZip("packed.xlsx", "xl/worksheets/sheet1.xml", 1, 1L << 30, "more than 400 times");
    claimingZip("lying.xlsx", "xl/worksheets/sheet1.xml", 1 << 20, 1, "is damaged");
    claimingZip(
        "row.xlsx", "xl/worksheets/sheet1.xml", 33 << 20, 33L << 20, "a row of more than 32 MB");
    wideWorkbook("wide.xlsx", "more than 4096 fields");
    text("deep.sql", "SELECT " + "(".repeat(100_000) + "1" + ")".repeat(100_000), "64 levels");
    text("chain.sql", "SELECT 1" + " + 1".repeat(100_000), "more than 20,000 words");
    text("not.sql", "SELECT " + "NOT ".repeat(19_000) + "true", "too deep");
    text(
        "type.sql",
        "CREATE TABLE t (a " + "ARRAY<".repeat(100_000) + "INT" + ">".repeat(100_000) + ")",
        "deep");

    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName()));
    expected.keySet().forEach(file -> command.add(file.toString()));
    Process child = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> said = child.inputReader(UTF_8).lines().toList();
    assertThat(child.waitFor()).as(said.toString()).isZero();
    assertThat(said)
        .zipSatisfy(
            expected.entrySet(),
            (line, refusal) ->
                assertThat(line)
                    .as(refusal.getKey().toString())
                    .startsWith(refusal.getKey().toString().endsWith(".sql") ? "2 " : "1 ")
                    .contains(refusal.getValue()));
  }

  private Path file(String name, String refusal) {
    expected.put(folder.resolve(name), refusal);
    return folder.resolve(name);
  }

  private void text(String name, String text, String refusal) throws IOException {
    Files.writeString(file(name, refusal), text);
  }

  /** 4 GB of blank lines. Gzip files may be joined, which spares packing all of that. */
  private void gzipOfEmptyLines(String name, String refusal) throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(member)) {
      gzip.write(("id,v\n" + (" ".repeat(65_535) + "\n").repeat(64)).getBytes(UTF_8));
    }
    try (OutputStream out = Files.newOutputStream(file(name, refusal))) {
      for (int i = 0; i < 1024; i++) {
        member.writeTo(out);
      }
    }
  }

  /** A zip file whose directory gives a size for its one part, whatever that holds. */
  private void claimingZip(String name, String part, int held, long size, String refusal)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.putNextEntry(new ZipEntry(part));
      zip.write(new byte[held]);
    }
    ByteBuffer zip = ByteBuffer.wrap(bytes.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
    int directory = zip.getInt(zip.limit() - 6);
    Files.write(file(name, refusal), zip.putInt(directory + 24, (int) size).array());
  }

  private void wideWorkbook(String name, String refusal) throws IOException {
    try (OutputStream out = Files.newOutputStream(file(name, refusal));
        Workbook book = new Workbook(out, "test", null)) {
      Worksheet sheet = book.newWorksheet("wide");
      sheet.value(0, 0, "id");
      sheet.value(0, 4096, "last");
    }
  }
}
