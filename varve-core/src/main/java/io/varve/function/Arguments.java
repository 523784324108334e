package io.varve.function;

import static java.util.stream.Collectors.joining;

import io.varve.Type;
import io.varve.VarveException;
import io.varve.plan.Expr;
import io.varve.plan.Types;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The operands of one call, with Spark's implicit casts and the ways to refuse them. */
record Arguments(String function, List<Expr> operands) {
  int size() {
    return operands.size();
  }

  Expr get(int i) {
    return operands.get(i);
  }

  Type type(int i) {
    return get(i).type();
  }

  Arguments with(Expr... others) {
    return new Arguments(function, List.of(others));
  }

  Arguments from(int first) {
    return new Arguments(function, operands.subList(first, size()));
  }

  /** Text is read as any simple type, and otherwise what could be assigned is cast. */
  Expr as(int i, Type type) {
    if (!Casts.isAssignable(type(i), type)
        && (!type(i).equals(Type.STRING)
            || Types.isNested(type)
            || type instanceof Type.Interval)) {
      throw mismatch();
    }
    return Casts.cast(get(i), type, false);
  }

  List<Expr> as(Type... types) {
    return IntStream.range(0, size()).mapToObj(i -> as(i, types[i])).toList();
  }

  List<Expr> all(Type type) {
    return IntStream.range(0, size()).mapToObj(i -> as(i, type)).toList();
  }

  Expr text(int i) {
    return as(i, Type.STRING);
  }

  /** Text, for a function that Spark also has for bytes, and Varve does not. */
  Expr characters(int i) {
    require(!type(i).equals(Type.BINARY));
    return text(i);
  }

  Expr bytes(int i) {
    return as(i, Type.BINARY);
  }

  /** A TIMESTAMP_NTZ. Text is read with its zone, and gives the time in UTC. */
  Expr time(int i) {
    return Casts.cast(timestamp(i), Type.TIMESTAMP_NTZ, false);
  }

  /** Either kind of timestamp. */
  Expr timestamp(int i) {
    return type(i).equals(Type.TIMESTAMP_NTZ) ? get(i) : as(i, Type.TIMESTAMP);
  }

  /** With these operands in the places that the call leaves out. */
  Arguments withDefaults(int first, Expr... defaults) {
    return new Arguments(
        function,
        Stream.concat(operands.stream(), Stream.of(defaults).skip(size() - first)).toList());
  }

  Type element(int i) {
    require(type(i) instanceof Type.ArrayOf);
    return ((Type.ArrayOf) type(i)).element();
  }

  Type.MapOf map(int i) {
    require(type(i) instanceof Type.MapOf);
    return (Type.MapOf) type(i);
  }

  /** A decimal, of the digits that Spark gives a number that has to be one. */
  Expr decimal(int i) {
    Type type = type(i);
    return as(
        i,
        Types.asDecimal(type)
            .orElse(
                type.equals(Type.FLOAT)
                    ? new Type.Decimal(14, 7)
                    : type.equals(Type.DOUBLE)
                        ? new Type.Decimal(30, 15)
                        : new Type.Decimal(38, 18)));
  }

  Expr integer(int i) {
    return as(i, Type.INT);
  }

  /** A number of any type. Text is read as DOUBLE. */
  Expr number(int i) {
    return Types.isNumeric(type(i)) ? get(i) : as(i, Type.DOUBLE);
  }

  /** A BOOLEAN, where text will not do. */
  Expr condition(int i) {
    require(!type(i).equals(Type.STRING));
    return as(i, Type.BOOLEAN);
  }

  /** The operands in their common type. */
  List<Expr> unified() {
    Type common =
        CommonTypes.of(operands.stream().map(Expr::type).toList()).orElseThrow(this::mismatch);
    return operands.stream().map(operand -> Casts.cast(operand, common, false)).toList();
  }

  /** The operands in their common type, where text and other types do not mix. */
  List<Expr> unifiedStrictly() {
    List<Type> types =
        operands.stream().map(Expr::type).filter(type -> !type.equals(Type.VOID)).toList();
    require(!types.contains(Type.STRING) || types.stream().allMatch(Type.STRING::equals));
    return unified();
  }

  /** The value of an operand that has to be a literal other than NULL. */
  Object constant(int i, Type type) {
    if (Constants.fold(as(i, type)) instanceof Expr.Literal literal && literal.value() != null) {
      return literal.value();
    }
    throw VarveException.usage(
        "argument " + (i + 1) + " of " + function + " is not a constant",
        "write it as a literal of type " + type);
  }

  String constantText(int i) {
    return (String) constant(i, Type.STRING);
  }

  void expect(int least, int most) {
    if (size() < least || size() > most) {
      String count =
          least == most
              ? "" + least
              : most == FunctionTable.MANY ? least + " or more" : least + " to " + most;
      throw VarveException.usage(
          function
              + " takes "
              + count
              + (most == 1 ? " argument" : " arguments")
              + ", not "
              + size(),
          "see docs/functions.md");
    }
  }

  void require(boolean fits) {
    if (!fits) {
      throw mismatch();
    }
  }

  VarveException mismatch() {
    return VarveException.usage(
        function
            + " does not take "
            + operands.stream().map(e -> e.type().toString()).collect(joining(", ", "(", ")")),
        "CAST the operands to types that it takes");
  }

  VarveException unknown() {
    return VarveException.usage(
        "the function " + function + " is not supported",
        "see docs/functions.md for those that are");
  }

  VarveException unsupported(String what, String next) {
    return VarveException.usage(function + " " + what + " is not supported", next);
  }
}
