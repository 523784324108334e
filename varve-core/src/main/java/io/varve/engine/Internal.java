package io.varve.engine;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** A method of the API's classes that is public only for Varve's other modules. It may change. */
@Documented
@Target(ElementType.METHOD)
public @interface Internal {}
