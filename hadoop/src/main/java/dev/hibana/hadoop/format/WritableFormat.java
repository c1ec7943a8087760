package dev.hibana.hadoop.format;

import dev.hibana.spi.ValueFormat;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Set;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/** The bytes of one class of Writables. */
record WritableFormat(Constructor<?> constructor, boolean matchesByBytes) implements ValueFormat {
    /** Their {@code equals} compares just what they write, so as keys they need never be decoded. */
    private static final Set<Class<?>> EQUAL_BY_BYTES = Set.of(
            Text.class,
            BytesWritable.class,
            NullWritable.class,
            BooleanWritable.class,
            ByteWritable.class,
            ShortWritable.class,
            IntWritable.class,
            LongWritable.class,
            VIntWritable.class,
            VLongWritable.class);

    /** Returns null for a class that Hadoop could not make either, such as {@code ArrayWritable} itself. */
    static @Nullable ValueFormat of(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers())) {
            return null;
        }
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            // Hadoop never calls a key's equals, so many have none.
            boolean noEquals = type.getMethod("equals", Object.class).getDeclaringClass() == Object.class;
            return new WritableFormat(constructor, noEquals || EQUAL_BY_BYTES.contains(type));
        } catch (NoSuchMethodException e) {
            return null;
        }
    }

    @Override
    public byte[] toBytes(Object value) throws IOException {
        DataOutputBuffer out = new DataOutputBuffer();
        ((Writable) value).write(out);
        return Arrays.copyOf(out.getData(), out.getLength());
    }

    @Override
    public Object fromBytes(byte[] bytes, int offset, int length) throws IOException {
        Writable value = blank();
        DataInputBuffer in = new DataInputBuffer();
        in.reset(bytes, offset, length);
        value.readFields(in);
        return value;
    }

    private Writable blank() throws IOException {
        if (constructor.getDeclaringClass() == NullWritable.class) {
            return NullWritable.get();
        }
        try {
            Writable value = (Writable) constructor.newInstance();
            if (value instanceof Configurable configurable && configurable.getConf() == null) {
                configurable.setConf(SharedConfiguration.INSTANCE);
            }
            return value;
        } catch (ReflectiveOperationException e) {
            throw new IOException(e);
        }
    }
}
