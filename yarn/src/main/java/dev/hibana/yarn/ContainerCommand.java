package dev.hibana.yarn;

import dev.hibana.cluster.launch.ExecutorKeeper;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.URL;

/**
 * Says how YARN starts one of Hibana's JVMs. The command, the variables and the names of resources all pass through
 * bash, so they are constants, but for a JDK's path that {@link YarnSite} has checked.
 */
final class ContainerCommand {
    static final int MASTER_MEBIBYTES = 512;

    // YARN may also limit virtual memory, of which a JVM would reserve over a gigabyte for code.
    private static final List<String> MASTER_OPTIONS = List.of(
            "-Xmx192m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:CompressedClassSpaceSize=64m",
            "-XX:-UsePerfData");

    private ContainerCommand() {}

    static ContainerLaunchContext ofMaster(Briefing briefing) throws IOException {
        return of(ApplicationMaster.class, MASTER_OPTIONS, briefing);
    }

    static ContainerLaunchContext ofKeeper(Briefing briefing) throws IOException {
        return of(KeeperMain.class, ExecutorKeeper.JVM_OPTIONS, briefing);
    }

    private static ContainerLaunchContext of(Class<?> main, List<String> options, Briefing briefing)
            throws IOException {
        Briefing.Staged staged = briefing.staged();
        String javaHome = staged.javaHome().isEmpty() ? Environment.JAVA_HOME.$$() : staged.javaHome();
        List<String> command = new ArrayList<>(List.of("exec", javaHome + "/bin/java"));
        command.addAll(options);
        command.add(main.getName());
        command.add("1>" + ApplicationConstants.LOG_DIR_EXPANSION_VAR + "/" + ApplicationConstants.STDOUT);
        command.add("2>" + ApplicationConstants.LOG_DIR_EXPANSION_VAR + "/" + ApplicationConstants.STDERR);
        LocalResource bundle = LocalResource.newInstance(
                URL.fromURI(URI.create(staged.uri())),
                LocalResourceType.ARCHIVE,
                LocalResourceVisibility.APPLICATION,
                staged.bytes(),
                staged.modified());
        return ContainerLaunchContext.newInstance(
                Map.of(Bundle.FOLDER, bundle),
                Map.of(Environment.CLASSPATH.name(), Bundle.FOLDER + "/*"),
                command,
                null,
                briefing.toTokens(),
                null);
    }
}
