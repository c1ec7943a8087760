/** What the formats here share: a listed file to seek in, staged files to write, and quiet libraries. */
@NullMarked
package dev.hibana.hadoop.parts;

import org.jspecify.annotations.NullMarked;
