package dev.hibana.yarn;

import dev.hibana.Hibana;
import dev.hibana.cluster.launch.ContainerPlatform;
import dev.hibana.cluster.launch.ExecutorListener;
import dev.hibana.cluster.launch.ExecutorProvider;
import dev.hibana.cluster.launch.ExecutorSpec;

/** Lets {@link Hibana#connect} take {@code yarn}. */
public final class YarnPlatform implements ContainerPlatform {
    @Override
    public String scheme() {
        return "yarn";
    }

    @Override
    public ExecutorProvider open(String url, ExecutorSpec spec, ExecutorListener listener) {
        if (!url.equals(scheme())) {
            throw new IllegalArgumentException("'" + url
                    + "' should be just yarn: the resource manager is named in the yarn-site.xml of $HADOOP_CONF_DIR");
        }
        return YarnProvider.open(spec, listener);
    }
}
