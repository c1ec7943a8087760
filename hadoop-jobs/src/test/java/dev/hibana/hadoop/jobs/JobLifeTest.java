package dev.hibana.hadoop.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.StreamSupport;
import javax.tools.ToolProvider;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Retries, failures, killing, refusals and cached files. */
@Timeout(240)
@SuppressWarnings("SameNameButDifferent") // Mappers and reducers each inherit a Context.
class JobLifeTest {
    private static final Set<String> TRIED = ConcurrentHashMap.newKeySet();
    private static final List<String> COMMITTER_CALLS = new CopyOnWriteArrayList<>();
    private static final CountDownLatch STUCK = new CountDownLatch(1);

    @TempDir
    Path folder;

    @BeforeEach
    void writeInput() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("in")).resolve("one"), "b\na\nb\n");
        Files.writeString(folder.resolve("in/two"), "c\na\n");
        COMMITTER_CALLS.clear();
    }

    @Test
    void countsAndWritesOnceWhenEveryTaskFailsOnce() throws Exception {
        Job job = job();
        job.setMapperClass(FlakyMapper.class);
        job.setReducerClass(FlakyReducer.class);

        assertThat(job.waitForCompletion(false)).isTrue();
        assertThat(output())
                .isEqualTo(Map.of(
                        "_SUCCESS",
                        "",
                        "part-r-00000",
                        "a\t2\nb\t2\nc\t1\n",
                        "seen-m-00000",
                        "b\na\nb\n",
                        "seen-m-00001",
                        "c\na\n"));
        assertThat(job.getCounters().findCounter("Test", "Lines").getValue()).isEqualTo(5);
        assertThat(job.getCounters()
                        .findCounter(TaskCounter.REDUCE_INPUT_GROUPS)
                        .getValue())
                .isEqualTo(3);
        assertThat(COMMITTER_CALLS).startsWith("setupJob").endsWith("commitJob").containsOnlyOnce("commitJob");
        assertThat(Collections.frequency(COMMITTER_CALLS, "abortTask")).isEqualTo(3);
        assertThat(Collections.frequency(COMMITTER_CALLS, "commitTask")).isEqualTo(3);
    }

    @Test
    void commitsNoAttemptButThoseThatTheDriverAccepted() throws Exception {
        Job job = job();
        job.setOutputFormatClass(TextOutputFormat.class);
        job.setMapperClass(FlakyMapper.class);
        job.setReducerClass(ListsCommittedTasks.class);

        assertThat(job.waitForCompletion(false)).isTrue();
        assertThat(output())
                .isEqualTo(Map.of(
                        "_SUCCESS",
                        "",
                        "part-r-00000",
                        "_temporary\n",
                        "seen-m-00000",
                        "b\na\nb\n",
                        "seen-m-00001",
                        "c\na\n"));
    }

    @Test
    void abortsAJobThatFailsAndSaysWhy() throws Exception {
        Job job = job();
        job.setMapOutputKeyClass(IntWritable.class);

        assertThat(job.waitForCompletion(false)).isFalse();
        assertThat(job.getStatus().getFailureInfo())
                .contains("Type mismatch in key from map", "IntWritable", "in map of test");
        assertThat(COMMITTER_CALLS).endsWith("abortJob FAILED");
        assertThat(output()).isEmpty();
    }

    @Test
    void leavesNoPartOfAJobWhoseLastTaskFails() throws Exception {
        Job job = job();
        job.setNumReduceTasks(2);
        job.setReducerClass(SecondFails.class);

        assertThat(job.waitForCompletion(false)).isFalse();
        assertThat(COMMITTER_CALLS).endsWith("abortJob FAILED");
        assertThat(output()).isEmpty();
    }

    @Test
    void killsAJob() throws Exception {
        Job job = job();
        job.setMapperClass(StuckMapper.class);
        job.submit();
        STUCK.await();
        job.killJob();

        assertThat(job.waitForCompletion(false)).isFalse();
        assertThat(job.getJobState()).isEqualTo(JobStatus.State.KILLED);
        assertThat(COMMITTER_CALLS).endsWith("abortJob KILLED").doesNotContain("commitTask");
        assertThat(output()).isEmpty();
    }

    @Test
    void reducesNoInputToEmptyParts() throws Exception {
        Job job = job();
        FileInputFormat.setInputPaths(job, Runner.path(Files.createDirectory(folder.resolve("empty"))));
        job.setNumReduceTasks(2);

        assertThat(job.waitForCompletion(false)).isTrue();
        assertThat(output()).isEqualTo(Map.of("_SUCCESS", "", "part-r-00000", "", "part-r-00001", ""));
    }

    @Test
    void refusesAnUnsupportedSettingByName() throws Exception {
        Job job = job("-Dmapreduce.map.skip.maxrecords=5");

        assertThatThrownBy(job::submit)
                .hasMessageContainingAll("Skipping bad records", "mapreduce.map.skip.maxrecords=5");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void refusesVariablesThatTasksWouldNotGet() throws Exception {
        assertThatThrownBy(job("-Dmapreduce.map.env=TZ=UTC")::submit)
                .hasMessageContainingAll("mapreduce.map.env is not supported", "-cmdenv");
    }

    @Test
    void namesAStreamingCommandThatCannotStart() throws Exception {
        JobConf job = Runner.HIBANA.configuration(folder);
        job.set("mapred.mapper.class", "org.apache.hadoop.streaming.PipeMapper");
        job.set("stream.map.streamprocessor", folder.resolve("absent.py").toString());
        job.set(FileInputFormat.INPUT_DIR, folder.resolve("in").toString());
        job.set(FileOutputFormat.OUTDIR, folder.resolve("out").toString());
        Job submitted = Job.getInstance(job);

        assertThat(submitted.waitForCompletion(false)).isFalse();
        assertThat(submitted.getStatus().getFailureInfo()).contains("Cannot run program", "absent.py", "-files");
    }

    @Test
    void givesTasksTheFilesArchivesAndJarsOfTheCommandLine() throws Exception {
        Path file = Files.writeString(folder.resolve("hello.txt"), "hello");
        Path archive = zip("words.zip", "deep/word", "world".getBytes(StandardCharsets.UTF_8));
        Path source = Files.writeString(folder.resolve("Extra.java"), "public class Extra {}");
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        Path library = zip("extra.jar", "Extra.class", Files.readAllBytes(folder.resolve("Extra.class")));
        Job job = job(
                "-files", file.toUri() + "#greeting", "-archives", archive + "#words", "-libjars", library.toString());
        job.setMapperClass(CacheReader.class);

        assertThat(job.waitForCompletion(false)).isTrue();
        assertThat(output()).containsEntry("part-r-00000", "0\thello hello world Extra\n".repeat(2));
        assertThat(Files.isSymbolicLink(Path.of("greeting"))).isFalse();
    }

    @Test
    void neverLetsAnotherFileStandInForACachedOne() throws Exception {
        Job job = job(
                "-files",
                Files.writeString(folder.resolve("pom.xml"), "not the module's").toString());

        assertThat(job.waitForCompletion(false)).isFalse();
        assertThat(job.getStatus().getFailureInfo()).contains("pom.xml, but a different file has that name");
        assertThat(Path.of("pom.xml")).content().contains("hibana-hadoop-jobs");
    }

    private Job job(String... options) throws IOException {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        Job job = Job.getInstance(
                new GenericOptionsParser(Runner.HIBANA.configuration(folder), options).getConfiguration(), "test");
        Thread.currentThread().setContextClassLoader(before); // The parser has put -libjars there.
        FileInputFormat.setInputPaths(job, Runner.path(folder.resolve("in")));
        FileOutputFormat.setOutputPath(job, Runner.path(folder.resolve("out")));
        job.setOutputFormatClass(WatchedFormat.class);
        return job;
    }

    private Map<String, String> output() throws IOException {
        Map<String, String> files = Runner.filesOf(folder.resolve("out"));
        files.keySet().removeIf(name -> name.endsWith(".crc"));
        return files;
    }

    private Path zip(String name, String entry, byte[] content) throws IOException {
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(folder.resolve(name)))) {
            out.putNextEntry(new JarEntry(entry));
            out.write(content);
        }
        return folder.resolve(name);
    }

    private static void failOnce(TaskAttemptContext context) throws IOException {
        if (TRIED.add(context.getTaskAttemptID().getTaskID().toString())) {
            throw new IOException("The first attempt fails");
        }
    }

    static final class FlakyMapper extends Mapper<LongWritable, Text, LongWritable, Text> {
        @Override
        public void run(Context context) throws IOException, InterruptedException {
            MultipleOutputs<LongWritable, Text> sideFiles = new MultipleOutputs<>(context);
            while (context.nextKeyValue()) {
                context.getCounter("Test", "Lines").increment(1);
                context.write(new LongWritable(context.getCurrentValue().charAt(0)), context.getCurrentValue());
                sideFiles.write((LongWritable) null, context.getCurrentValue(), "seen");
            }
            sideFiles.close();
            failOnce(context);
        }
    }

    static final class FlakyReducer extends Reducer<LongWritable, Text, String, Long> {
        @Override
        protected void reduce(LongWritable key, Iterable<Text> values, Context context)
                throws IOException, InterruptedException {
            context.write(
                    Character.toString((int) key.get()),
                    StreamSupport.stream(values.spliterator(), false).count());
            failOnce(context);
        }
    }

    /** The maps have finished. Had they committed themselves, each would have a folder beside that of the attempts. */
    static final class ListsCommittedTasks extends Reducer<LongWritable, Text, String, Long> {
        @Override
        public void run(Context context) throws IOException, InterruptedException {
            org.apache.hadoop.fs.Path tasks =
                    FileOutputCommitter.getJobAttemptPath(context, FileOutputFormat.getOutputPath(context));
            for (FileStatus entry :
                    tasks.getFileSystem(context.getConfiguration()).listStatus(tasks)) {
                context.write(entry.getPath().getName(), null);
            }
        }
    }

    /** The first partition's task starts first, and has been committed by the second's last attempt. */
    static final class SecondFails extends Reducer<LongWritable, Text, LongWritable, Text> {
        @Override
        protected void setup(Context context) throws IOException {
            if (context.getTaskAttemptID().getTaskID().getId() == 1) {
                throw new IOException("The second task fails");
            }
        }
    }

    /** It swallows the interrupt, which must not make it look as if it had finished. */
    static final class StuckMapper extends Mapper<LongWritable, Text, LongWritable, Text> {
        @Override
        public void run(Context context) {
            STUCK.countDown();
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException swallowed) {
                context.setStatus("interrupted");
            }
        }
    }

    static final class CacheReader extends Mapper<LongWritable, Text, LongWritable, Text> {
        @Override
        @SuppressWarnings("deprecation")
        public void run(Context context) throws IOException, InterruptedException {
            String found = String.join(
                    " ",
                    Files.readString(Path.of("greeting")),
                    Files.readString(Path.of(context.getLocalCacheFiles()[0].toString())),
                    Files.readString(Path.of("words/deep/word")),
                    context.getConfiguration().getClassByNameOrNull("Extra").getName());
            context.write(new LongWritable(0), new Text(found));
        }
    }

    static final class WatchedFormat extends TextOutputFormat<Object, Object> {
        @Override
        public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext task) throws IOException {
            return new FileOutputCommitter(getOutputPath(task), task) {
                @Override
                public void setupJob(JobContext context) throws IOException {
                    COMMITTER_CALLS.add("setupJob");
                    super.setupJob(context);
                }

                @Override
                public void commitTask(TaskAttemptContext context) throws IOException {
                    COMMITTER_CALLS.add("commitTask");
                    super.commitTask(context);
                }

                @Override
                public void abortTask(TaskAttemptContext context) throws IOException {
                    COMMITTER_CALLS.add("abortTask");
                    super.abortTask(context);
                }

                @Override
                public void commitJob(JobContext context) throws IOException {
                    COMMITTER_CALLS.add("commitJob");
                    super.commitJob(context);
                }

                @Override
                public void abortJob(JobContext context, JobStatus.State state) throws IOException {
                    COMMITTER_CALLS.add("abortJob " + state);
                    super.abortJob(context, state);
                }
            };
        }
    }
}
