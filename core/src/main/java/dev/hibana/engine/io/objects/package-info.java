/** Files of any rows in the engine's own encoding, in blocks with checksums. */
@NullMarked
package dev.hibana.engine.io.objects;

import org.jspecify.annotations.NullMarked;
