/** What programs call to use Hadoop's configuration and formats. */
@NullMarked
package dev.hibana.hadoop;

import org.jspecify.annotations.NullMarked;
