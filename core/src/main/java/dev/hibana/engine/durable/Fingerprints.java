package dev.hibana.engine.durable;

import static java.util.Objects.requireNonNull;

import dev.hibana.engine.codec.Closure;
import dev.hibana.engine.codec.Encoder;
import dev.hibana.engine.codec.EncodingException;
import dev.hibana.engine.codec.Handle;
import dev.hibana.engine.codec.Output;
import dev.hibana.engine.codec.Types;
import dev.hibana.engine.lineage.Dataset;
import dev.hibana.engine.lineage.Dependency;
import dev.hibana.engine.operators.ReadFiles;
import dev.hibana.engine.operators.ReadStored;
import dev.hibana.engine.variables.AccumulatorVariable;
import dev.hibana.engine.variables.BroadcastVariable;
import dev.hibana.engine.variables.CounterVariable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;

/**
 * Names datasets and shuffles by all that their rows follow from: their lineage, the code and captured values of their
 * functions, and the size and time of their input files. The names mean the same in the next JVM.
 */
final class Fingerprints {
    /** Hears of each thing that is named, once. */
    interface Observer {
        /** A class or an input, by which a mismatch can be explained. */
        void ingredient(String name, String digest);

        /** An operator or the map side of a shuffle, with counters. */
        void counting(int operator, String fingerprint);

        void shuffle(Dependency.Wide shuffle, String fingerprint);
    }

    private final ClassLoader loader;
    private final Observer observer;
    private final CodeDigests code;
    private final RowClasses rowClasses;
    private final Map<Dataset<?>, String> datasets = new WeakHashMap<>();
    private final Map<Handle, String> variables = new WeakHashMap<>();
    private final Map<String, Integer> occurrences = new HashMap<>();
    private final Map<Integer, String> indexes = new HashMap<>();

    /** @param counts whether it holds a counter or an accumulator */
    private record Value(String digest, boolean counts) {}

    Fingerprints(Types types, EarlierAttempts earlier, Observer observer) {
        this.loader = types.loaders().get(0);
        this.observer = observer;
        code = new CodeDigests((name, digest) -> observer.ingredient("the class " + name, digest));
        rowClasses = new RowClasses(types, code, earlier.rowClasses());
    }

    RowClasses rowClasses() {
        return rowClasses;
    }

    /** The dataset must have been prepared. */
    synchronized String of(Dataset<?> last) {
        Deque<Dataset<?>> path = new ArrayDeque<>(List.of(last));
        Set<Dataset<?>> expanded = new HashSet<>();
        while (!path.isEmpty()) {
            Dataset<?> dataset = path.element();
            if (datasets.containsKey(dataset)) {
                path.pop();
            } else if (expanded.add(dataset)) {
                dataset.dependencies().forEach(dependency -> path.push(dependency.parent()));
            } else {
                datasets.put(dataset, fromParents(dataset));
            }
        }
        return requireNonNull(datasets.get(last));
    }

    /** Names something that is done with a dataset. */
    synchronized String ofAction(Dataset<?> dataset, Object action) {
        return numbered(List.of(of(dataset), valueOf(action).digest()));
    }

    private String fromParents(Dataset<?> dataset) {
        Value operator = operatorOf(dataset);
        List<Object> parts = new ArrayList<>(List.of(dataset.partitions(), operator.digest()));
        for (Dependency dependency : dataset.dependencies()) {
            if (dependency instanceof Dependency.Narrow narrow) {
                parts.add(List.of(requireNonNull(datasets.get(narrow.parent())), narrow.mapping()));
            } else if (dependency instanceof Dependency.Wide wide) {
                // Only an index has more than one reader.
                parts.add(
                        wide.write().isIndex() ? indexes.computeIfAbsent(wide.shuffleId(), id -> of(wide)) : of(wide));
            }
        }
        return named(dataset.id(), operator, parts);
    }

    private String of(Dependency.Wide shuffle) {
        Value write = valueOf(shuffle.write());
        String parent = requireNonNull(datasets.get(shuffle.parent()));
        String fingerprint = named(shuffle.shuffleId(), write, List.of(parent, shuffle.partitions(), write.digest()));
        observer.shuffle(shuffle, fingerprint);
        return fingerprint;
    }

    private String named(int id, Value operator, List<Object> parts) {
        String fingerprint = numbered(parts);
        if (operator.counts()) {
            observer.counting(id, fingerprint);
        }
        return fingerprint;
    }

    /** Two things that are made alike are still two, and differ if their functions are not deterministic. */
    private String numbered(List<Object> parts) {
        String digest = Digests.of(parts);
        return digest + "-" + occurrences.merge(digest, 1, Integer::sum);
    }

    /** Where the input's replicas are is left out, as that changes when a node is lost. */
    private Value operatorOf(Dataset<?> dataset) {
        if (dataset.operator() instanceof ReadFiles<?> read) {
            Value input = valueOf(read.source().identity());
            observer.ingredient("the input (" + read.source().describe() + ")", input.digest());
            return read.source().namesClasses() ? withCode(input, rowClasses.changed()) : input;
        }
        if (dataset.operator() instanceof ReadStored<?> read) {
            Value input = valueOf(new ReadStored<>(read.stored(), List.of(), List.of(), read.expected()));
            if (read.expected() != null) {
                observer.ingredient("the published dataset '" + read.expected().dataset() + "'", input.digest());
            }
            return withCode(input, code.of(read.classes()));
        }
        return valueOf(dataset.operator());
    }

    private static Value withCode(Value input, Object codeOfRows) {
        return new Value(Digests.of(List.of(input.digest(), codeOfRows)), input.counts());
    }

    private Value valueOf(Object value) {
        Types met = new Types(loader);
        Output bytes = new Output(256);
        List<Handle> handles = new ArrayList<>();
        try {
            new Encoder(met).write(value, bytes);
            Closure.of(value, handles::add);
        } catch (EncodingException unknowable) {
            return new Value(Storage.randomName(), false);
        }
        Set<String> parts = new TreeSet<>();
        boolean counts = false;
        for (Handle handle : handles) {
            parts.add(handle.id() + "=" + contentOf(handle));
            counts |= handle instanceof CounterVariable || handle instanceof AccumulatorVariable;
        }
        return new Value(
                Digests.of(List.of(Digests.of(bytes.toPaddedArray()), code.of(met.classesMet()), parts)), counts);
    }

    /** A lookup handle has none of its own: its index is among the dataset's dependencies. */
    private String contentOf(Handle handle) {
        String content = variables.get(handle);
        if (content == null) {
            if (handle instanceof BroadcastVariable<?> broadcast) {
                content = valueOf(broadcast.snapshot()).digest();
            } else if (handle instanceof AccumulatorVariable<?> accumulator) {
                content = valueOf(List.of(accumulator.zero(), accumulator.merge()))
                        .digest();
            } else {
                content = handle.getClass().getName();
            }
            variables.put(handle, content);
        }
        return content;
    }
}
