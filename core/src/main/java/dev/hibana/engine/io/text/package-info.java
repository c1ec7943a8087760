/** Lines of text in any charset, read in splits and written. The formats that are made of lines build on this. */
@NullMarked
package dev.hibana.engine.io.text;

import org.jspecify.annotations.NullMarked;
