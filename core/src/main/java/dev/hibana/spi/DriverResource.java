package dev.hibana.spi;

import java.io.IOException;
import java.util.ServiceLoader;

/**
 * A class path resource that a module makes on the driver, when an executor process asks for it. It travels over their
 * encrypted connection and touches no disk, so it may hold secrets. Found by {@link ServiceLoader}.
 */
public interface DriverResource {
    /** What the name of every such resource starts with. */
    String FOLDER = "META-INF/hibana/";

    /** Returns the name under which an executor's class loader finds it. The driver's own does not. */
    String name();

    byte[] content() throws IOException;
}
