package dev.hibana.yarn;

import dev.hibana.yarn.YarnMessage.Place;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Spreads containers over the hosts of the input, in proportion to how much each has. */
final class Placement {
    private Placement() {}

    /**
     * Returns the place with the most tasks for each of its containers, were it to get one more; null if there is none.
     *
     * @param taken the host of each container that is held or asked for
     */
    static @Nullable Place next(List<Place> places, Collection<String> taken) {
        Map<String, Integer> counts = new HashMap<>();
        taken.forEach(host -> counts.merge(host, 1, Integer::sum));
        return places.stream()
                .max(Comparator.comparingDouble(place -> place.tasks() / (1.0 + counts.getOrDefault(place.host(), 0))))
                .orElse(null);
    }
}
