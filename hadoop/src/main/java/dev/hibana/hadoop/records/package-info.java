/** Records into and out of Parquet and Avro. */
@NullMarked
package dev.hibana.hadoop.records;

import org.jspecify.annotations.NullMarked;
