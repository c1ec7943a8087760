package dev.hibana.engine.codec;

import dev.hibana.Fn;
import dev.hibana.fuzz.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The codec, with every kind of value that its tests have. */
public final class ValuesTarget implements Target {
    private final Wire wire = new Wire();
    private final List<byte[]> seeds = new ArrayList<>();
    private final Types types;

    public ValuesTarget() {
        // A Range makes up its elements, so its own hashCode would take as long as a fuzzer likes.
        Stream.concat(Samples.exact(), Samples.views())
                .filter(value -> !(value instanceof Samples.Range))
                .forEach(value -> seeds.add(wire.encode(value)));
        for (int seed = 0; seed < 30; seed++) {
            seeds.add(wire.encodeKey(new RandomValues(seed).next(4)));
        }
        List<Object> cycle = new ArrayList<>(List.of(new HashSet<>(Set.of(1))));
        cycle.add(cycle);
        seeds.add(wire.encode(cycle));
        Fn<Integer, Integer> capturing = index -> cycle.size() + index;
        seeds.add(wire.encode(capturing));
        types = typesOfOnly(wire.types.classesMet());
        types.learn(wire.types.names());
    }

    /** Types that load no class but these, whatever an input names. */
    public static Types typesOfOnly(List<Class<?>> classes) {
        Types types = new Types(new ClassLoader(null) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                throw new ClassNotFoundException(name);
            }
        });
        classes.forEach(types::note);
        return types;
    }

    @Override
    public List<byte[]> seeds() {
        return seeds;
    }

    @Override
    public boolean decodes(byte[] input) {
        try {
            new Decoder(types).read(new Input().reset(Wire.pad(input), 0));
            return true;
        } catch (EncodingException refused) {
            return false;
        }
    }
}
