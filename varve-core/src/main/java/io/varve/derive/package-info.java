/**
 * From a plan to its change: {@code Δop(I) = op(I(new)) − op(I(old))}, at the cost of what the
 * change reaches. {@link io.varve.derive.ViewPlan} prepares a query, {@link
 * io.varve.derive.Derivation} walks it, and each rule has a file with its equation on top.
 */
@NullMarked
package io.varve.derive;

import org.jspecify.annotations.NullMarked;
