package dev.hibana.engine.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.Pair;
import java.io.Serializable;
import java.text.SimpleDateFormat;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** R9: captures are copied when the operator is called, alike for threads and for other JVMs. */
class ClosureTest {
    interface Task extends Supplier<Object>, Serializable {}

    interface Order<T> extends Function<T, Integer>, Serializable {}

    record Counter(long id, String owner) implements Handle {}

    static final class Dataset implements DriverOnly {
        @Override
        public String whyNotInTask() {
            return "Use a join instead.";
        }
    }

    private final Thread thread = Thread.currentThread();

    /** A task's function in this JVM, and in one that the closure was sent to. */
    private static <F> List<F> instances(Closure<F> closure) {
        Wire wire = new Wire();
        wire.types.resolveHandlesWith(id -> new Counter(id, "decoded"));
        Closure<?> decoded =
                (Closure<?>) new Decoder(wire.types).read(new Input().reset(Wire.pad(wire.encode(closure)), 0));
        UnaryOperator<Handle> rebind = handle -> new Counter(handle.id(), "task");
        @SuppressWarnings("unchecked")
        F remote = (F) decoded.instance(rebind);
        return List.of(closure.instance(rebind), remote);
    }

    private static void assertGives(Object expected, Task task) {
        assertThat(instances(Closure.of(task)))
                .allSatisfy(instance -> assertThat(instance.get()).isEqualTo(expected));
    }

    @Test
    void eachTaskStartsFromTheSnapshot() {
        int[] calls = {10};
        Task task = () -> ++calls[0];
        Closure<Task> closure = Closure.of(task);
        calls[0] = 99;
        for (int i = 0; i < 2; i++) {
            assertThat(instances(closure))
                    .allSatisfy(instance -> assertThat(instance.get()).isEqualTo(11));
        }
        assertThat(closure.instance(handle -> handle)).hasSameClassAs(task);
    }

    @Test
    void immutableFunctionsAreShared() {
        List<String> words = List.of("a");
        long offset = words.size();
        Task task = () -> words.size() + offset;
        assertThat(Closure.of(task).instance(handle -> handle)).isSameAs(task);
        assertGives(2L, task);
    }

    @Test
    void twoCapturesOfOneObjectStayOne() {
        List<String> list = new ArrayList<>();
        Pair<String, List<String>> holder = Pair.of("a", list);
        Task inner = list::size;
        assertGives(List.of(1, 1), () -> {
            list.add("a");
            return List.of(holder.value().size(), inner.get());
        });
    }

    @Test
    void handlesAreReboundWhereverTheyAre() {
        Counter counter = new Counter(7, "driver");
        AtomicReference<List<Counter>> hidden = new AtomicReference<>(List.of(counter));
        assertGives(new Counter(7, "task"), () -> counter);
        assertGives(new Counter(7, "task"), () -> hidden.get().get(0));
        assertThat(Copier.copy(counter)).isSameAs(counter);
    }

    @Test
    void commonCapturesWork() {
        Pattern pattern = Pattern.compile("a+", Pattern.CASE_INSENSITIVE);
        Random random = new Random(1);
        SimpleDateFormat format = new SimpleDateFormat("yyyy", Locale.ROOT);
        Order<String> length = String::length;
        Comparator<String> order = Comparator.comparing(length).reversed().thenComparing(Comparator.naturalOrder());
        Object lock = new Object();
        assertGives(true, () -> pattern.matcher("AA").matches());
        assertGives(new Random(1).nextLong(), random::nextLong);
        assertGives("yyyy", format::toPattern);
        assertGives(
                List.of("aa", "a", "b"),
                () -> Stream.of("b", "a", "aa").sorted(order).toList());
        assertGives(Object.class, lock::getClass);
        assertGives(List.of(), ArrayList::new);
    }

    @Test
    void anonymousAndCyclicFunctionsWork() {
        assertGives(3, anonymous(new ArrayList<>(List.of(1, 2, 3))));
        Task[] self = new Task[1];
        self[0] = () -> self[0] != null;
        assertGives(true, self[0]);
    }

    @Test
    void refusalsGiveTheCapturePathAndTheFix() {
        Dataset dataset = new Dataset();
        Runnable plain = () -> {};
        Stream<String> stream = Stream.of("a");
        DateTimeFormatter formatter = DateTimeFormatter.ofPattern("yyyy");
        assertRefused(
                () -> dataset,
                "Dataset",
                "Use a join instead.",
                "lambda in ClosureTest.refusalsGiveTheCapturePathAndTheFix");
        assertRefused(() -> thread, "captures this", "local variables", "ClosureTest.thread");
        assertRefused(() -> plain, "Runnable is not Serializable", "variable of type Runnable");
        assertRefused(stream::count, "::count", "inside the function");
        assertRefused(
                () -> formatter,
                "DateTimeFormatter",
                "static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern(");
        assertRefused(
                new Task() {
                    @Override
                    public Object get() {
                        return thread;
                    }
                },
                "enclosing ClosureTest",
                "ClosureTest.thread");
    }

    private static Task anonymous(List<Integer> numbers) {
        return new Task() {
            @Override
            public Object get() {
                return numbers.size();
            }
        };
    }

    private static void assertRefused(Task task, String... words) {
        assertThatThrownBy(() -> Closure.of(task))
                .isInstanceOf(EncodingException.class)
                .hasMessageContainingAll(words);
        assertThatThrownBy(() -> new Wire().encode(task))
                .isInstanceOf(EncodingException.class)
                .hasMessageContainingAll(words);
    }
}
