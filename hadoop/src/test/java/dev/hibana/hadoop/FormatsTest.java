package dev.hibana.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.Compression;
import dev.hibana.Hibana;
import dev.hibana.Pair;
import dev.hibana.PairRdd;
import dev.hibana.Rdd;
import dev.hibana.SaveOptions;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Spliterators;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MapFile;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.MultipleTextOutputFormat;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MapFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormatsTest {
    private static final SaveOptions NEW = SaveOptions.defaults();

    @TempDir
    Path folder;

    private final Hibana hibana = Hibana.local(2);
    private final Configuration none = new Configuration(false);

    /** As such keys often are: without equals, and with a field that is not written. */
    static final class Cell implements WritableComparable<Cell> {
        int number;
        Thread scratch = Thread.currentThread();

        static Cell of(long number) {
            Cell cell = new Cell();
            cell.number = (int) number;
            return cell;
        }

        @Override
        public void write(DataOutput out) throws IOException {
            out.writeInt(number);
        }

        @Override
        public void readFields(DataInput in) throws IOException {
            number = in.readInt();
        }

        @Override
        public int compareTo(Cell other) {
            return Integer.compare(other.number, number);
        }
    }

    /** Names each file after its key. */
    static final class FilePerKey extends MultipleTextOutputFormat<Text, Text> {
        @Override
        protected String generateFileNameForKeyValue(Text key, Text value, String name) {
            return key.toString();
        }
    }

    @AfterEach
    void close() {
        hibana.close();
    }

    private String at(String name) {
        return folder.resolve(name).toString();
    }

    private PairRdd<Text, Text> pairs(String... keys) {
        return hibana.parallelize(List.of(keys), 2).mapToPair(key -> Pair.of(new Text(key), new Text("of " + key)));
    }

    @Test
    void bothApisGiveEveryLineOnceAsAnObjectOfItsOwn() throws IOException {
        List<String> lines = IntStream.range(0, 300)
                .mapToObj(n -> "line " + "é".repeat(n % 7))
                .toList();
        Files.write(folder.resolve("a[1], b.txt"), lines);
        Files.writeString(folder.resolve("a1, b.txt"), "another file");
        none.setLong(FileInputFormat.SPLIT_MAXSIZE, 500);
        none.setInt("mapreduce.job.maps", 7);
        for (PairRdd<LongWritable, Text> read : List.of(
                Hadoop.newAPIHadoopFile(
                        hibana, at("a[1], b.txt"), TextInputFormat.class, LongWritable.class, Text.class, none),
                Hadoop.hadoopFile(
                        hibana,
                        at("a[1], b.txt"),
                        org.apache.hadoop.mapred.TextInputFormat.class,
                        LongWritable.class,
                        Text.class,
                        none))) {
            assertThat(read.getNumPartitions()).isGreaterThan(5);
            assertThat(read.values()
                            .glom()
                            .flatMap(held -> held)
                            .map(Text::toString)
                            .collect())
                    .isEqualTo(lines);
        }
    }

    @Test
    void aFormatMayCombineFilesAndFindThemInItsConfiguration() throws IOException {
        hibana.range(0, 6, 3).saveAsTextFile(at("in"));
        none.set(FileInputFormat.INPUT_DIR, folder.resolve("in").toUri().toString());
        Rdd<String> lines = Hadoop.newAPIHadoopRDD(
                        hibana, none, CombineTextInputFormat.class, LongWritable.class, Text.class)
                .map(line -> line.value().toString());
        assertThat(lines.getNumPartitions()).isEqualTo(1);
        assertThat(lines.collect()).containsExactlyInAnyOrder("0", "1", "2", "3", "4", "5");
        Files.writeString(folder.resolve("in/part-00001"), "longer than before");
        assertThatThrownBy(lines::count).hasMessageContaining("part-00001 has changed");
    }

    @Test
    void aResumableRunCanTellWhatAFormatReads() throws IOException {
        Files.writeString(folder.resolve("in"), "a\nb\n");
        try (Hibana resumable = Hibana.builder()
                .cluster("local")
                .checkpointFolder(at("kept"))
                .resume("run")
                .open()) {
            assertThat(Hadoop.newAPIHadoopFile(
                                    resumable, at("in"), TextInputFormat.class, LongWritable.class, Text.class, none)
                            .checkpoint()
                            .count())
                    .isEqualTo(2);
            resumable.awaitCheckpoints();
        }
    }

    @Test
    void wrongClassesAndPathsAreNamed() {
        Hadoop.saveAsSequenceFile(pairs("a"), at("seq"), Text.class, Text.class);
        assertThatThrownBy(() -> Hadoop.sequenceFile(hibana, at("seq"), Text.class, IntWritable.class)
                        .count())
                .hasMessageContaining("part-0000")
                .hasMessageContaining("holds org.apache.hadoop.io.Text and org.apache.hadoop.io.Text");
        assertThatThrownBy(() -> Hadoop.newAPIHadoopFile(
                                hibana, at("seq"), TextInputFormat.class, Text.class, Text.class, none)
                        .count())
                .hasMessageContaining("keys are of class org.apache.hadoop.io.LongWritable");
        assertThatThrownBy(() -> Hadoop.newAPIHadoopFile(
                        hibana, at("none"), TextInputFormat.class, Text.class, Text.class, none))
                .hasMessageContaining(at("none"))
                .hasMessageContaining("does not exist");
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "GZIP"})
    void aSequenceFileIsReadOnceAcrossSplitsAndRefusedIfCutShort(Compression compression) throws IOException {
        PairRdd<Cell, BytesWritable> pairs = hibana.range(0, 3_000, 1).mapToPair(n -> {
            byte[] noise = new byte[500];
            new Random(n).nextBytes(noise);
            return Pair.of(Cell.of(n), new BytesWritable(noise));
        });
        Hadoop.saveAsSequenceFile(pairs, at("seq"), Cell.class, BytesWritable.class, NEW.withCompression(compression));
        PairRdd<Cell, BytesWritable> read = Hadoop.sequenceFile(hibana, at("seq"), Cell.class, BytesWritable.class);
        assertThat(read.getNumPartitions()).isGreaterThan(3);
        assertThat(read.keys().map(cell -> cell.number).collect())
                .isEqualTo(IntStream.range(0, 3_000).boxed().toList());
        assertThat(read.values().collect()).isEqualTo(pairs.values().collect());

        Path file = folder.resolve("seq/part-00000");
        byte[] whole = Files.readAllBytes(file);
        for (int length : new int[] {whole.length - 1, whole.length - 700, 900_001, 30}) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> Hadoop.sequenceFile(hibana, at("seq"), Cell.class, BytesWritable.class)
                            .count())
                    .hasMessageContaining(file.toString())
                    .hasMessageContaining("cut short");
        }
    }

    @Test
    void writablesAreKeysValuesAndCachedRows() {
        PairRdd<Text, LongWritable> reused = hibana.range(0, 100, 3)
                .mapPartitionsToPair(numbers -> {
                    Text key = new Text("a long text, so that the buffer has spare bytes");
                    LongWritable value = new LongWritable();
                    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(numbers, 0), false)
                            .map(n -> {
                                key.set(n % 2 == 0 ? "even" : "odd");
                                value.set(n);
                                return Pair.of(key, value);
                            })
                            .iterator();
                })
                .cache();
        for (int pass = 0; pass < 2; pass++) {
            assertThat(reused.reduceByKey((a, b) -> new LongWritable(a.get() + b.get()))
                            .sortByKey()
                            .collect())
                    .containsExactly(
                            Pair.of(new Text("even"), new LongWritable(2_450)),
                            Pair.of(new Text("odd"), new LongWritable(2_500)));
        }
        assertThat(hibana.range(0, 9, 3)
                        .mapToPair(n -> Pair.of(Cell.of(n % 3), n))
                        .reduceByKey(Long::sum)
                        .sortByKey()
                        .values()
                        .collect())
                .containsExactly(15L, 12L, 9L);

        MapWritable map = new MapWritable();
        map.put(new Text("key"), NullWritable.get());
        ArrayWritable array = new ArrayWritable(Text.class, new Text[] {new Text("x")});
        List<Writable> back = hibana.<Writable>parallelize(List.of(map, NullWritable.get(), array), 1)
                .sortBy(value -> 0)
                .collect();
        assertThat(back.get(0)).isEqualTo(map).isNotSameAs(map);
        assertThat(back.get(1)).isSameAs(NullWritable.get());
        assertThat(((ArrayWritable) back.get(2)).toStrings()).containsExactly("x");
    }

    @Test
    void outputFormatsOfBothApisAreCommittedByTheEngine() throws IOException {
        Hadoop.saveAsNewAPIHadoopFile(
                pairs("a", "b"),
                at("new"),
                Text.class,
                Text.class,
                TextOutputFormat.class,
                none,
                NEW.withCompression(Compression.GZIP));
        assertThat(folder.resolve("new").toFile().list())
                .containsExactlyInAnyOrder("_SUCCESS", "part-r-00000.gz", "part-r-00001.gz");
        assertThat(hibana.textFile(at("new")).collect()).containsExactly("a\tof a", "b\tof b");

        Hadoop.saveAsNewAPIHadoopFile(
                pairs("a", "b"), at("map"), Text.class, Text.class, MapFileOutputFormat.class, none, NEW);
        try (MapFile.Reader reader =
                new MapFile.Reader(new org.apache.hadoop.fs.Path(at("map/part-r-00001")), new Configuration())) {
            assertThat(reader.get(new Text("b"), new Text())).isEqualTo(new Text("of b"));
        }

        Hadoop.saveAsHadoopFile(pairs("x/1", "y"), at("old"), Text.class, Text.class, FilePerKey.class, none, NEW);
        assertThat(folder.resolve("old/x/1")).hasContent("x/1\tof x/1");
    }

    @Test
    void aFormatCannotLoseAFileOrLeaveItsFolder() {
        assertThatThrownBy(() -> Hadoop.saveAsHadoopFile(
                        pairs("x", "x"), at("out"), Text.class, Text.class, FilePerKey.class, none, NEW))
                .hasMessageContaining("two partitions wrote a file named x");
        for (String key : List.of("../x", "../../../../../x", at("x"))) {
            assertThatThrownBy(() -> Hadoop.saveAsHadoopFile(
                            pairs(key), at("out"), Text.class, Text.class, FilePerKey.class, none, NEW))
                    .hasMessageContaining("outside its output folder")
                    .hasMessageContaining("FormatsTest.java");
        }
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void aDatasetIsSavedWithTheFormatsOwnCommitter() throws IOException {
        Job job = Job.getInstance(none);
        job.setOutputFormatClass(TextOutputFormat.class);
        job.getConfiguration()
                .set(FileOutputFormat.OUTDIR, folder.resolve("new").toUri().toString());
        Hadoop.saveAsNewAPIHadoopDataset(pairs("a", "b"), job.getConfiguration());
        assertThat(hibana.textFile(at("new")).collect()).containsExactly("a\tof a", "b\tof b");
        assertThatThrownBy(() -> Hadoop.saveAsNewAPIHadoopDataset(pairs("a"), job.getConfiguration()))
                .hasMessageContaining("already exists");

        JobConf old = new JobConf(false);
        old.set(FileOutputFormat.OUTDIR, folder.resolve("old").toUri().toString());
        Hadoop.saveAsHadoopDataset(pairs("a", "b"), old);
        assertThat(folder.resolve("old/part-00001")).hasContent("b\tof b");
        assertThat(folder.resolve("old/_SUCCESS")).exists();

        old.set(FileOutputFormat.OUTDIR, folder.resolve("failed").toUri().toString());
        PairRdd<Text, Integer> failing = pairs("a").mapValues(value -> Integer.parseInt(value.toString()));
        assertThatThrownBy(() -> Hadoop.saveAsHadoopDataset(failing, old))
                .hasMessageContaining("NumberFormatException");
        assertThat(folder.resolve("failed").toFile().list()).isEmpty();
    }

    /** Under algorithm 2, a task's files show as soon as it is committed. */
    @Test
    void noTaskOfADatasetIsCommittedUnlessTheDriverHasAcceptedAll() {
        JobConf job = new JobConf(false);
        job.set(FileOutputFormat.OUTDIR, folder.resolve("out").toUri().toString());
        job.setInt("mapreduce.fileoutputcommitter.algorithm.version", 2);
        PairRdd<Text, Integer> secondFails = pairs("1", "b")
                .mapToPair(
                        pair -> Pair.of(pair.key(), Integer.parseInt(pair.key().toString())));

        assertThatThrownBy(() -> Hadoop.saveAsHadoopDataset(secondFails, job))
                .hasMessageContaining("NumberFormatException");
        assertThat(folder.resolve("out").toFile().list()).isEmpty();
    }
}
