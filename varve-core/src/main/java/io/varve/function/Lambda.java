package io.varve.function;

import io.varve.plan.Expr;
import java.util.List;
import java.util.function.Function;

/**
 * An argument such as {@code (a, b) -> a + b}. The body gives its value for so many parameters, or
 * for any number if it has none.
 */
public record Lambda(int parameters, Function<List<Expr>, Expr> body) {}
