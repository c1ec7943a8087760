package dev.hibana.benchmarks.yardstick;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.hibana.benchmarks.yardstick.Logic.Order;
import dev.hibana.benchmarks.yardstick.RecordKeys.Segment;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.serializer.KryoRegistrator;
import scala.Tuple2;

/** {@link RecordKeys} on Spark, tuned as {@link OnSpark} is. */
public final class RecordKeysOnSpark {
    private static final int PARTITIONS = 8;

    private RecordKeysOnSpark() {}

    public static void main(String[] arguments) throws Exception {
        SparkConf settings = new SparkConf()
                .setAppName("record keys")
                .setMaster("local[*]")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.driver.bindAddress", "127.0.0.1")
                .set("spark.ui.enabled", "false")
                .set("spark.log.level", "ERROR")
                .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .set("spark.kryo.registrator", Segments.class.getName());
        try (JavaSparkContext spark = new JavaSparkContext(settings)) {
            Logic.time(
                    arguments,
                    (name, data, out) -> spark.textFile(data + "/orders")
                            .map(Order::parse)
                            .mapToPair(order -> new Tuple2<>(Segment.of(order), order.cents()))
                            .reduceByKey(Long::sum, PARTITIONS)
                            .map(total -> total._1.digest(total._2))
                            .reduce(Long::sum));
        }
    }

    /** Spark's Kryo refuses Java records. */
    public static final class Segments extends Serializer<Segment> implements KryoRegistrator {
        @Override
        public void registerClasses(Kryo kryo) {
            kryo.register(Segment.class, this);
        }

        @Override
        public void write(Kryo kryo, Output out, Segment segment) {
            out.writeString(segment.region());
            out.writeLong(segment.branch(), true);
            out.writeInt(segment.band(), true);
        }

        @Override
        public Segment read(Kryo kryo, Input in, Class<Segment> type) {
            return new Segment(in.readString(), in.readLong(true), in.readInt(true));
        }
    }
}
