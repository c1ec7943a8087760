/**
 * The cells of a table: takes rows apart into them, and reads their text as a value, however people spell it. Text that
 * has two readings is refused.
 */
@NullMarked
package dev.hibana.engine.io.cell;

import org.jspecify.annotations.NullMarked;
