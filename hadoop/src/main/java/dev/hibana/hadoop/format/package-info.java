/** Reads and writes through Hadoop's input and output formats, and encodes its Writables. */
@NullMarked
package dev.hibana.hadoop.format;

import org.jspecify.annotations.NullMarked;
