package dev.hibana.hadoop.parts;

import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Keeps the libraries from reporting routine work on a program's console, unless it has set their levels itself. */
public final class LibraryLogs {
    /** Held, as a logger that nothing refers to is collected, and its level with it. */
    private static final List<Logger> CHATTY = List.of(
            Logger.getLogger("org.apache.hadoop"),
            Logger.getLogger("org.apache.parquet"),
            Logger.getLogger("software.amazon"));

    /** These warn of optional things that are absent. */
    private static final List<Logger> ALARMIST = List.of(
            Logger.getLogger("org.apache.hadoop.util.NativeCodeLoader"),
            Logger.getLogger("org.apache.hadoop.metrics2"));

    private LibraryLogs() {}

    public static void quiet() {
        if (Level.INFO.equals(Logger.getLogger("").getLevel())) {
            limit(CHATTY, Level.WARNING);
            limit(ALARMIST, Level.SEVERE);
        }
    }

    private static void limit(List<Logger> loggers, Level level) {
        for (Logger logger : loggers) {
            if (logger.getLevel() == null) {
                logger.setLevel(level);
            }
        }
    }
}
