/** Runs jobs and file traffic on a cluster under random kills, and fails on a wrong answer, a lost byte or a leak. */
@NullMarked
package dev.hibana.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
