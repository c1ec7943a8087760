package dev.hibana.hadoop;

import java.util.HashMap;
import java.util.Map;

/** Hadoop settings in system properties, until this is closed. */
final class SystemSettings implements AutoCloseable {
    private final Map<String, String> before = new HashMap<>();

    SystemSettings(Map<String, String> settings) {
        settings.forEach((name, value) ->
                before.put("hibana.hadoop." + name, System.setProperty("hibana.hadoop." + name, value)));
    }

    /** Runs with some settings changed. */
    static void with(Map<String, String> settings, Runnable work) {
        SystemSettings changed = new SystemSettings(settings);
        try {
            work.run();
        } finally {
            changed.close();
        }
    }

    @Override
    public void close() {
        before.forEach((name, value) -> {
            if (value == null) {
                System.clearProperty(name);
            } else {
                System.setProperty(name, value);
            }
        });
    }
}
