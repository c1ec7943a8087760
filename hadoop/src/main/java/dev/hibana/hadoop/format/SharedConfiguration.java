package dev.hibana.hadoop.format;

import dev.hibana.hadoop.HadoopSettings;
import org.apache.hadoop.conf.Configuration;

/** For Writables and readers that want a configuration and do not change it. It is made when first used. */
final class SharedConfiguration {
    static final Configuration INSTANCE = HadoopSettings.current().toConfiguration();

    private SharedConfiguration() {}
}
