/** Hadoop's file systems as the engine's stores. */
@NullMarked
package dev.hibana.hadoop.store;

import org.jspecify.annotations.NullMarked;
