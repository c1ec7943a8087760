/** Makes the background threads of the engine, and of the modules that build on it. */
@NullMarked
package dev.hibana.engine.threads;

import org.jspecify.annotations.NullMarked;
