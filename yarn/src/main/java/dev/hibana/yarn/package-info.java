/**
 * Gets a driver its executors from YARN. The driver submits an application, and dials its {@link
 * dev.hibana.yarn.ApplicationMaster}, which asks for containers and says where each one's keeper listens. Nothing dials
 * the driver, and the application lives only as long as the driver's connection to its master.
 */
@NullMarked
package dev.hibana.yarn;

import org.jspecify.annotations.NullMarked;
