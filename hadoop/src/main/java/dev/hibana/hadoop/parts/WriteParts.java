package dev.hibana.hadoop.parts;

import dev.hibana.HibanaException;
import dev.hibana.Rdd;
import dev.hibana.SaveOptions;
import dev.hibana.engine.driver.Extensions;
import dev.hibana.engine.io.InputException;
import dev.hibana.engine.io.Messages;
import dev.hibana.engine.io.PendingFiles;
import dev.hibana.engine.lineage.Operator;
import dev.hibana.engine.lineage.Step;
import dev.hibana.engine.pipeline.Cursor;
import dev.hibana.engine.pipeline.Sink;
import dev.hibana.engine.pipeline.Site;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a partition to staged files, and gives one row: the staged path of each, by its path below the target. */
public record WriteParts(String target, String folder, int partitions, PartFormat format)
        implements Operator<Map<String, String>> {
    /** Saves a dataset with the guarantees of the engine's own savers. The format sees to compression. */
    public static void save(Rdd<?> rows, String path, PartFormat format, SaveOptions options) {
        if (options.singleFile() || options.folderPerKey()) {
            throw new IllegalArgumentException("This format is saved as a folder of parts, not as a single file or a"
                    + " folder per key. For one part, call coalesce(1) first");
        }
        Extensions.save(
                rows,
                path,
                format.identity(),
                options,
                (settled, witness) -> save(rows, path, format, settled, witness));
    }

    private static void save(
            Rdd<?> rows, String path, PartFormat format, SaveOptions options, PendingFiles.Witness witness) {
        try (PendingFiles output = PendingFiles.begin(Extensions.io(rows), path, options.overwrite())) {
            output.announceTo(witness);
            WriteParts write = new WriteParts(output.target(), output.folder(), rows.getNumPartitions(), format);
            Map<String, String> files = new LinkedHashMap<>();
            for (Map<String, String> part : Extensions.collect(rows, write)) {
                part.forEach((name, staged) -> {
                    if (files.put(name, staged) != null) {
                        throw new HibanaException("Cannot save to " + path + ": two partitions wrote a file named "
                                + name + ". Put the partition's name in each file's, or partition by what names them");
                    }
                });
            }
            output.publish(files);
        }
    }

    @Override
    public Cursor open(Step step, Sink<Map<String, String>> out) {
        return () -> {
            try (PartFiles files =
                    new PartFiles(step.io().stores().of(folder), this, step.partition(), step.attempt())) {
                try (PartFormat.Writer writer = format.open(files)) {
                    step.drain(0, (@Nullable Object row) -> write(row, writer, step.site()));
                }
                out.accept(files.keep());
                return false;
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot write to " + target + ": " + Messages.reason(e), e);
            }
        };
    }

    /** Parquet holds a group of rows until it is full. */
    @Override
    public long workingSet() {
        return 48 << 20;
    }

    private static void write(@Nullable Object row, PartFormat.Writer writer, Site site) {
        try {
            if (row == null) {
                throw new InputException("Cannot save a row that is null. Filter those out first");
            }
            writer.write(row);
        } catch (Throwable thrown) {
            throw site.blame(thrown);
        }
    }
}
