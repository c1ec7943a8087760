/** Hibana's file system as Hadoop's tools and Spark see it. */
@NullMarked
package dev.hibana.hadoop.fs;

import org.jspecify.annotations.NullMarked;
