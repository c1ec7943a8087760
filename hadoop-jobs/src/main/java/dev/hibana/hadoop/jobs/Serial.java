package dev.hibana.hadoop.jobs;

import static dev.hibana.engine.pipeline.Casts.unchecked;

import dev.hibana.HibanaException;
import dev.hibana.engine.codec.Output;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.Serialization;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/**
 * Turns a job's map output keys, or its values, into the bytes that Hadoop would, and back. The commonest classes skip
 * the layers of streams; they are branches here and not subclasses, so that a call stays inlined whatever a JVM runs.
 */
final class Serial {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final String role;
    private final Class<Object> type;

    /** The type, if it is encoded as a Writable. */
    private final @Nullable Class<?> writable;

    private final Serializer<Object> serializer;
    private final Deserializer<Object> deserializer;
    private final DataInputBuffer in = new DataInputBuffer();
    private Output target = new Output(0);

    private Serial(String role, Class<?> type, JobConf job) throws IOException {
        this.role = role;
        this.type = unchecked(type);
        Serialization<Object> serialization = new SerializationFactory(job).getSerialization(this.type);
        if (serialization == null) {
            throw new HibanaException(
                    "Nothing in io.serializations can encode the map output " + role + "s, of " + type);
        }
        writable = isWritable(type, job) ? type : null;
        serializer = serialization.getSerializer(this.type);
        serializer.open(new TargetStream());
        deserializer = serialization.getDeserializer(this.type);
        deserializer.open(in);
    }

    static Serial ofKeys(JobConf job) throws IOException {
        return new Serial("key", job.getMapOutputKeyClass(), job);
    }

    static Serial ofValues(JobConf job) throws IOException {
        return new Serial("value", job.getMapOutputValueClass(), job);
    }

    static boolean isWritable(Class<?> type, JobConf job) {
        Object serialization = new SerializationFactory(job).getSerialization(type);
        return serialization != null && serialization.getClass() == WritableSerialization.class;
    }

    void write(Object value, Output out) throws IOException {
        if (value.getClass() != type) {
            throw mismatch(value);
        }
        if (writable == Text.class && ((Text) value).getLength() <= Byte.MAX_VALUE) {
            Text text = (Text) value;
            out.writeByte(text.getLength());
            out.writeBytes(text.getBytes(), 0, text.getLength());
        } else if (writable == IntWritable.class) {
            out.writeInt(Integer.reverseBytes(((IntWritable) value).get()));
        } else if (writable == LongWritable.class) {
            out.writeLong(Long.reverseBytes(((LongWritable) value).get()));
        } else {
            target = out;
            serializer.serialize(value);
        }
    }

    Object read(@Nullable Object reused, byte[] array, int from, int to) throws IOException {
        if (writable == Text.class && reused instanceof Text text) {
            int start = from + WritableUtils.decodeVIntSize(array[from]);
            text.set(array, start, to - start);
            return text;
        } else if (writable == IntWritable.class && reused instanceof IntWritable number) {
            number.set((int) INTS.get(array, from));
            return number;
        } else if (writable == LongWritable.class && reused instanceof LongWritable number) {
            number.set((long) LONGS.get(array, from));
            return number;
        }
        in.reset(array, from, to - from);
        return deserializer.deserialize(reused);
    }

    private IOException mismatch(Object value) {
        return new IOException("Type mismatch in " + role + " from map: the job declares " + type.getName()
                + ", but got " + value.getClass().getName());
    }

    /** Writables cast their output to a DataOutputStream, so it is one; but it takes no lock. */
    private final class TargetStream extends DataOutputStream {
        TargetStream() {
            super(new OutputStream() {
                @Override
                public void write(int oneByte) {
                    target.writeByte(oneByte);
                }

                @Override
                public void write(byte[] bytes, int from, int count) {
                    target.writeBytes(bytes, from, count);
                }
            });
        }

        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized")
        public void write(int oneByte) {
            target.writeByte(oneByte);
        }

        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized")
        public void write(byte[] bytes, int from, int count) {
            target.writeBytes(bytes, from, count);
        }
    }
}
