/** Writes rows as one .xlsx file. */
@NullMarked
package dev.hibana.engine.io.spreadsheet;

import org.jspecify.annotations.NullMarked;
