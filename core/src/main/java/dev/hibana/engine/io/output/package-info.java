/** Writes a save's partitions in one of the engine's formats, and makes the output's files of them. */
@NullMarked
package dev.hibana.engine.io.output;

import org.jspecify.annotations.NullMarked;
