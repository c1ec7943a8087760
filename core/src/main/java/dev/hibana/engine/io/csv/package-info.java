/** CSV as people save it: finds the separator and the header, cuts a file between rows, and writes RFC 4180. */
@NullMarked
package dev.hibana.engine.io.csv;

import org.jspecify.annotations.NullMarked;
