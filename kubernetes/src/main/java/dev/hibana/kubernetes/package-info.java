/**
 * Gets a driver its executors as Kubernetes pods.
 *
 * <p>The API server is needed only to start and remove pods. That an executor is alive, and what it prints, comes over
 * the driver's own connection to the pod, so nothing is watched.
 */
@NullMarked
package dev.hibana.kubernetes;

import org.jspecify.annotations.NullMarked;
