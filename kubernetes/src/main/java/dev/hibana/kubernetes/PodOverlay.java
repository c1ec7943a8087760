package dev.hibana.kubernetes;

import dev.hibana.HibanaException;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user's partial pod. It is laid over Hibana's as a patch is: by key, in lists by name, and null removes. */
final class PodOverlay {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private PodOverlay() {}

    static Pod apply(Path file, Pod pod) {
        try {
            Map<?, ?> template = PodTemplateFile.read(file);
            Pod merged = YAML.convertValue(overlay(YAML.convertValue(pod, Map.class), template), Pod.class);
            List<String> unknown = UnknownFields.of(merged);
            if (!unknown.isEmpty()) {
                throw new IllegalArgumentException("a Pod has no such fields, or not of that type: " + unknown);
            }
            return merged;
        } catch (IOException | RuntimeException e) {
            String reason = e instanceof IllegalArgumentException ? e.getMessage() : Refusal.rootCause(e);
            throw new HibanaException("The pod template " + file + " cannot be used: " + reason, e);
        }
    }

    private static Object overlay(@Nullable Object base, Object top) {
        if (base instanceof Map<?, ?> lower && top instanceof Map<?, ?> upper) {
            Map<Object, Object> merged = new LinkedHashMap<>(lower);
            upper.forEach(
                    (key, value) -> merged.compute(key, (same, old) -> value == null ? null : overlay(old, value)));
            return merged;
        }
        if (base instanceof List<?> lower && top instanceof List<?> upper && areNamed(lower) && areNamed(upper)) {
            Map<Object, Object> byName = new LinkedHashMap<>();
            Stream.concat(lower.stream(), upper.stream())
                    .forEach(item -> byName.merge(((Map<?, ?>) item).get("name"), item, PodOverlay::overlay));
            return List.copyOf(byName.values());
        }
        return top;
    }

    private static boolean areNamed(List<?> items) {
        return items.stream().allMatch(item -> item instanceof Map<?, ?> fields && fields.containsKey("name"));
    }
}
