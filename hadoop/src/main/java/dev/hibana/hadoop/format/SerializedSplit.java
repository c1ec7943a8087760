package dev.hibana.hadoop.format;

import dev.hibana.engine.io.InputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;

/** An input split in the bytes that Hadoop would send it as. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SerializedSplit(Class<?> type, byte[] bytes) {
    static SerializedSplit of(Object split, Configuration job) throws IOException {
        return new SerializedSplit(split.getClass(), serialize(split.getClass(), split, job));
    }

    Object restore(Configuration job) throws IOException {
        Deserializer<?> deserializer = new SerializationFactory(job).getDeserializer(type);
        deserializer.open(new ByteArrayInputStream(bytes));
        return deserializer.deserialize(null);
    }

    private static <T> byte[] serialize(Class<T> type, Object split, Configuration job) throws IOException {
        Serializer<T> serializer = new SerializationFactory(job).getSerializer(type);
        if (serializer == null) {
            throw new InputException("The split " + type.getName() + " cannot be sent to a task. Make it Writable");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        serializer.open(bytes);
        serializer.serialize(type.cast(split));
        serializer.close();
        return bytes.toByteArray();
    }
}
