package dev.hibana.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that shape a job's executors on YARN and Kubernetes. */
final class ContainerOptions {
    @Option(
            names = "--executors",
            paramLabel = "N",
            converter = Count.class,
            description = "On YARN and Kubernetes, the most executors to have at once. Default: 4.")
    private @Nullable Integer executors;

    @Option(
            names = "--executor-cores",
            paramLabel = "N",
            converter = Count.class,
            description = "On YARN and Kubernetes, the cores of each executor. Default: 2.")
    private @Nullable Integer cores;

    @Option(
            names = "--executor-memory",
            paramLabel = "SIZE",
            converter = HeapSize.class,
            description = "The heap of each executor, where it should differ from --memory. "
                    + "Default on YARN and Kubernetes without either: 1g for each core.")
    private @Nullable Long heapBytes;

    @Option(
            names = "--queue",
            paramLabel = "NAME",
            converter = NotBlank.class,
            description = "The YARN queue. Default: YARN's choice.")
    private @Nullable String queue;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            converter = NotBlank.class,
            description = "The Kubernetes namespace of the executors.")
    private @Nullable String namespace;

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            converter = NotBlank.class,
            description = "The image of the executors on Kubernetes.")
    private @Nullable String image;

    /** Those that were given, as the {@code NAME=value} words that a builder reads from its environment. */
    List<String> variables() {
        List<String> variables = new ArrayList<>();
        add(variables, "HIBANA_EXECUTORS", executors);
        add(variables, "HIBANA_EXECUTOR_CORES", cores);
        add(variables, "HIBANA_EXECUTOR_MIB", heapBytes == null ? null : heapBytes >> 20);
        add(variables, "HIBANA_QUEUE", queue);
        add(variables, "HIBANA_NAMESPACE", namespace);
        add(variables, "HIBANA_IMAGE", image);
        return variables;
    }

    private static void add(List<String> variables, String name, @Nullable Object value) {
        if (value != null) {
            variables.add(name + "=" + value);
        }
    }

    static final class Count implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.matches("[1-9]\\d{0,8}")) {
                throw new TypeConversionException("'" + text + "' is not a positive whole number");
            }
            return Integer.valueOf(text);
        }
    }
}
