/**
 * The cluster engine. Only {@link io.varve.spark.SparkLake} is promised to last.
 *
 * <p>One build serves Spark 3.5 on Scala 2.12 and Spark 4 on Scala 2.13, so it calls no method that
 * has a Scala {@code Seq} in its signature. Whatever Spark caches, shuffles, broadcasts or returns
 * is a byte array, since the cluster's serializer may be one that cannot make records.
 */
@NullMarked
package io.varve.spark;

import org.jspecify.annotations.NullMarked;
