package io.varve.zset;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks a type that may change or go in any release. */
@Documented
@Target(ElementType.TYPE)
public @interface Experimental {}
