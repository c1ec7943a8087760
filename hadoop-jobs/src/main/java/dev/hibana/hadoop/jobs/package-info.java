/**
 * Runs jobs that were written for Hadoop MapReduce as Hibana's stages. Hadoop's client submits them, and its formats,
 * committers and contexts are used as they are; the tasks, the sort and the shuffle are Hibana's.
 */
@NullMarked
package dev.hibana.hadoop.jobs;

import org.jspecify.annotations.NullMarked;
