package dev.hibana.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a pod's own commands as processes, with a loopback address for its IP and a folder for each volume. */
final class PodProcess implements AutoCloseable {
    private final Path folder;
    private final PodSpec spec;
    private final Image image;
    private final Map<String, String> fields;
    private final Process process;

    PodProcess(Path parent, String name, String address, PodSpec spec, Image image, Map<String, Secret> secrets)
            throws IOException, InterruptedException {
        this.folder = Files.createDirectories(parent.resolve(name));
        this.spec = spec;
        this.image = image;
        this.fields = Map.of("status.podIP", address, "metadata.name", name, "spec.nodeName", "machine");
        for (Volume volume : spec.getVolumes()) {
            if (volume.getSecret() != null) {
                Path mounted = Files.createDirectories(folder.resolve(volume.getName()));
                for (Map.Entry<String, String> item : secrets.get(
                                volume.getSecret().getSecretName())
                        .getData()
                        .entrySet()) {
                    Path file = Files.write(
                            mounted.resolve(item.getKey()), Base64.getDecoder().decode(item.getValue()));
                    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
                }
            }
        }
        for (Container first : spec.getInitContainers()) {
            assertThat(start(first).waitFor()).as(this::log).isZero();
        }
        this.process = start(spec.getContainers().get(0));
    }

    /** Every pod has its own, as they all use the same ports. */
    static String freshAddress() {
        Random random = ThreadLocalRandom.current();
        return "127.%d.%d.%d".formatted(1 + random.nextInt(254), random.nextInt(256), 1 + random.nextInt(254));
    }

    Process process() {
        return process;
    }

    String address() {
        return fields.get("status.podIP");
    }

    String log() {
        try {
            return Files.readString(folder.resolve("log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean passesStartupProbe() {
        int port = spec.getContainers()
                .get(0)
                .getStartupProbe()
                .getTcpSocket()
                .getPort()
                .getIntVal();
        try (Socket socket = new Socket(address(), port)) {
            return socket.isConnected();
        } catch (IOException e) {
            return false;
        }
    }

    private Process start(Container container) throws IOException {
        Map<String, String> environment = new HashMap<>(image.environment());
        for (EnvVar variable : container.getEnv()) {
            environment.put(
                    variable.getName(),
                    variable.getValueFrom() == null
                            ? variable.getValue()
                            : fields.get(variable.getValueFrom().getFieldRef().getFieldPath()));
        }
        Map<String, String> paths = new HashMap<>(image.paths());
        for (VolumeMount mount : container.getVolumeMounts()) {
            paths.put(
                    mount.getMountPath(),
                    Files.createDirectories(folder.resolve(mount.getName())).toString());
        }
        Pattern path = Pattern.compile(
                paths.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|", "(?<=^|=)(", ")(?=/|$)")));
        List<String> command = new ArrayList<>();
        for (String word : Stream.concat(
                        (container.getCommand().isEmpty() ? image.entryPoint() : container.getCommand()).stream(),
                        container.getArgs().stream())
                .toList()) {
            String expanded = Pattern.compile("\\$\\((\\w+)\\)")
                    .matcher(word)
                    .replaceAll(found -> environment.get(found.group(1)));
            command.add(path.matcher(expanded).replaceAll(found -> Matcher.quoteReplacement(paths.get(found.group()))));
        }
        if (command.get(0).equals("java")) {
            command.set(
                    0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        }
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().putAll(environment);
        return builder.start();
    }

    /** A container's processes end together. */
    @Override
    public void close() {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}
