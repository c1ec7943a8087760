package dev.hibana.kubernetes;

import io.fabric8.kubernetes.api.model.KubernetesResource;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what did not fit the API's model, such as a misspelt key. The API server would drop it and carry on. */
final class UnknownFields {
    private UnknownFields() {}

    static List<String> of(@Nullable Object value) {
        List<String> found = new ArrayList<>();
        if (value instanceof List<?> items) {
            items.forEach(item -> found.addAll(of(item)));
        } else if (value instanceof KubernetesResource) {
            for (Method getter : value.getClass().getDeclaredMethods()) {
                if (getter.getName().equals("getAdditionalProperties")) {
                    ((Map<?, ?>) call(getter, value))
                            .keySet()
                            .forEach(key -> found.add(value.getClass().getSimpleName() + "." + key));
                } else if (getter.getName().startsWith("get") && getter.getParameterCount() == 0) {
                    found.addAll(of(call(getter, value)));
                }
            }
        }
        return found;
    }

    private static Object call(Method getter, Object value) {
        try {
            return getter.invoke(value);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(getter + " cannot be called", e);
        }
    }
}
