package io.varve.function;

import static io.varve.Type.BINARY;
import static io.varve.Type.STRING;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;

import io.varve.Type;
import io.varve.plan.Expr;
import io.varve.plan.TextFunction;
import io.varve.plan.Types;
import java.util.Set;

/** Encodings and digests. Text stands for its UTF-8 bytes. */
final class BinaryFunctions {
  private BinaryFunctions() {}

  static void addTo(FunctionTable table) {
    table.add(
        "octet_length",
        1,
        1,
        a ->
            call(
                TextFunction.OCTET_LENGTH,
                Type.INT,
                a.type(0).equals(BINARY) ? a.get(0) : a.text(0).castTo(BINARY)));
    table.add("hex", 1, 1, BinaryFunctions::hex);
    table.add("unhex", TextFunction.UNHEX, BINARY, STRING);
    table.add("base64", TextFunction.BASE64, STRING, BINARY);
    table.add("unbase64", TextFunction.UNBASE64, BINARY, STRING);
    table.add("encode", 2, 2, a -> utf8(a, a.text(0).castTo(BINARY)));
    table.add("decode", 2, 2, a -> utf8(a, a.bytes(0).castTo(STRING)));
    table.add("md5", TextFunction.MD5, STRING, BINARY);
    table.add("sha1 sha", TextFunction.SHA1, STRING, BINARY);
    table.add("sha2", 2, 2, BinaryFunctions::sha2);
    table.add("crc32", TextFunction.CRC32, Type.BIGINT, BINARY);
  }

  private static Expr hex(Arguments a) {
    Expr value =
        Types.isNumeric(a.type(0))
            ? a.as(0, Type.BIGINT)
            : a.type(0).equals(BINARY) ? a.get(0) : a.text(0).castTo(BINARY);
    return call(TextFunction.HEX, STRING, value);
  }

  private static Expr utf8(Arguments a, Expr converted) {
    if (!a.constantText(1).equalsIgnoreCase("UTF-8")) {
      throw a.unsupported("with the character set " + a.constantText(1), "use 'UTF-8'");
    }
    return converted;
  }

  private static Expr sha2(Arguments a) {
    int bits = (Integer) a.constant(1, Type.INT);
    if (!Set.of(0, 224, 256, 384, 512).contains(bits)) {
      throw a.unsupported("of " + bits + " bits", "use 224, 256, 384 or 512");
    }
    return call(TextFunction.SHA2, STRING, a.bytes(0), integer(bits == 0 ? 256 : bits));
  }
}
