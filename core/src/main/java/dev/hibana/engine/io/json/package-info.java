/** JSON Lines. Jackson is named here alone, so that other jobs never load it. */
@NullMarked
package dev.hibana.engine.io.json;

import org.jspecify.annotations.NullMarked;
