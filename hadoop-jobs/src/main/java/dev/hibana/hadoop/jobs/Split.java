package dev.hibana.hadoop.jobs;

import static dev.hibana.engine.pipeline.Casts.unchecked;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;

/**
 * One map task's input.
 *
 * @param encoded the name of its class, and then its fields
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Split(byte[] encoded, List<String> hosts, long bytes) {
    Object decode(Configuration configuration) throws IOException, ClassNotFoundException {
        DataInputBuffer in = new DataInputBuffer();
        in.reset(encoded, encoded.length);
        Class<Object> type = unchecked(configuration.getClassByName(Text.readString(in)));
        Deserializer<Object> reader = new SerializationFactory(configuration).getDeserializer(type);
        reader.open(in);
        return reader.deserialize(null);
    }
}
