/** Storage on S3, Azure and Google Cloud. */
@NullMarked
package io.varve.bucket;

import org.jspecify.annotations.NullMarked;
