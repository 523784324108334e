package io.varve.function;

import static io.varve.Type.BINARY;
import static io.varve.Type.STRING;
import static io.varve.function.FunctionTable.call;
import static io.varve.function.FunctionTable.integer;

import io.varve.Type;
import io.varve.function.value.Hashes;
import io.varve.function.value.Texts;
import io.varve.plan.Expr;
import io.varve.plan.Scalar;
import io.varve.plan.TextFunction;
import io.varve.plan.Types;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Encodings and digests. Text stands for its UTF-8 bytes. */
final class BinaryFunctions {
  private static final List<String> CHARSETS =
      List.of("UTF-8", "US-ASCII", "ISO-8859-1", "UTF-16", "UTF-16BE", "UTF-16LE", "UTF-32");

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
    Scalar encode = table.implement("encode", c -> Texts.encode(c.text(0), c.text(1)));
    table.add("encode", 2, 2, a -> coded(encode, a, a.text(0), BINARY));
    Scalar decode = table.implement("decode", c -> Texts.decode(c.bytes(0), c.text(1)));
    table.add(
        "decode",
        2,
        FunctionTable.MANY,
        a -> a.size() == 2 ? coded(decode, a, a.bytes(0), STRING) : Conditionals.decode(a));
    Scalar read = table.implement("to_binary", c -> Texts.toBinary(c.text(0), c.text(1)));
    table.add("to_binary", 1, 2, a -> toBinary(read, a.withDefaults(1, Expr.of("hex"))));
    Scalar tried =
        table.implement(
            "try_to_binary", FunctionTable.orNull(c -> Texts.toBinary(c.text(0), c.text(1))));
    table.add("try_to_binary", 1, 2, a -> toBinary(tried, a.withDefaults(1, Expr.of("hex"))));
    Scalar murmur = table.implementWithNulls("hash", c -> (int) Hashes.MURMUR3.of(c));
    table.add("hash", 1, FunctionTable.MANY, a -> hash(murmur, Type.INT, a));
    Scalar xx = table.implementWithNulls("xxhash64", Hashes.XXHASH64::of);
    table.add("xxhash64", 1, FunctionTable.MANY, a -> hash(xx, Type.BIGINT, a));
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

  private static Expr coded(Scalar function, Arguments a, Expr value, Type result) {
    String charset = a.constantText(1).toUpperCase(Locale.ROOT);
    if (!CHARSETS.contains(charset)) {
      throw a.unsupported("with the character set " + charset, "use one of " + CHARSETS);
    }
    return charset.equals("UTF-8")
        ? value.castTo(result)
        : call(function, result, value, Expr.of(charset));
  }

  private static Expr toBinary(Scalar function, Arguments a) {
    String format = a.constantText(1).toLowerCase(Locale.ROOT);
    return switch (format) {
      case "utf-8", "utf8" -> a.text(0).castTo(BINARY);
      case "hex", "base64" -> call(function, BINARY, a.text(0), Expr.of(format));
      default -> throw a.unsupported("from '" + format + "'", "use hex, base64 or utf-8");
    };
  }

  private static Expr hash(Scalar function, Type result, Arguments a) {
    a.require(a.operands().stream().map(Expr::type).allMatch(Types::isComparable));
    return new Expr.Call(function, a.operands(), result);
  }

  /**
   * A function of text that counts characters, on bytes. ISO 8859-1 has one character for each
   * byte.
   */
  static Expr asCharacters(Arguments a) {
    Expr charset = Expr.of("ISO-8859-1");
    List<Expr> operands =
        a.operands().stream()
            .map(
                operand ->
                    operand.type().equals(BINARY)
                        ? FunctionTable.apply("decode", operand, charset)
                        : operand)
            .toList();
    Expr result = Functions.call(a.function(), operands);
    return result.type().equals(STRING) ? FunctionTable.apply("encode", result, charset) : result;
  }

  private static Expr sha2(Arguments a) {
    int bits = (Integer) a.constant(1, Type.INT);
    if (!Set.of(0, 224, 256, 384, 512).contains(bits)) {
      throw a.unsupported("of " + bits + " bits", "use 224, 256, 384 or 512");
    }
    return call(TextFunction.SHA2, STRING, a.bytes(0), integer(bits == 0 ? 256 : bits));
  }
}
