package example.jobs;

import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** Mappers as users write them, in a package that is not Hibana's. */
public final class Mappers {
    private static final IntWritable ONE = new IntWritable(1);

    private Mappers() {}

    public static final class StaticWord extends Mapper<LongWritable, Text, Text, IntWritable> {
        private static final Text WORD = new Text();

        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            WORD.set(line);
            Thread.sleep(2); // Time for another task to change it.
            context.write(WORD, ONE);
        }
    }

    public static final class Numbering extends Mapper<LongWritable, Text, Text, IntWritable> {
        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            context.write(line, new IntWritable(Sequence.next()));
        }
    }

    public static final class Constants extends Mapper<LongWritable, Text, Text, IntWritable> {
        private static final Pattern SPACE = Pattern.compile(" ");

        @Override
        protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
            for (String word : SPACE.split(line.toString(), -1)) {
                context.getCounter(Seen.WORDS).increment(1);
                context.write(new Text(word), ONE);
            }
        }
    }

    private enum Seen {
        WORDS
    }

    private static final class Sequence {
        private static int last;

        static int next() {
            return ++last;
        }
    }
}
