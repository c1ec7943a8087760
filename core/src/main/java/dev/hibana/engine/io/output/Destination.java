package dev.hibana.engine.io.output;

import dev.hibana.SaveOptions;
import dev.hibana.engine.io.IoContext;
import dev.hibana.engine.io.PathNames;
import dev.hibana.engine.io.RowEncoder;
import dev.hibana.engine.io.RowWriter;
import dev.hibana.engine.io.SaveFormat;
import dev.hibana.engine.io.csv.CsvEncoder;
import dev.hibana.engine.io.json.JsonEncoder;
import dev.hibana.engine.io.objects.ObjectEncoder;
import dev.hibana.engine.io.spreadsheet.SheetEncoder;
import dev.hibana.engine.io.text.TextEncoder;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Where tasks write: a plain record that can be shipped to another JVM.
 *
 * @param target what the output will be called
 * @param folder where its files are staged
 */
public record Destination(String target, String folder, SaveFormat format, SaveOptions options) {
    /** Starts an attempt at a partition. No two attempts at one partition may have the same number. */
    public RowWriter open(int partition, int partitions, long attempt, IoContext context) throws IOException {
        StagedFiles files = new StagedFiles(context.stores().of(folder), this, partition, partitions, attempt);
        return options.folderPerKey() ? new KeyedWriter(files, this, context) : new PartWriter(files, this, context);
    }

    RowEncoder encoder(OutputStream out, IoContext context) {
        return switch (format) {
            case TEXT -> new TextEncoder(out);
            case CSV -> new CsvEncoder(out);
            case JSON -> new JsonEncoder(out);
            case OBJECTS -> new ObjectEncoder(out, context.types());
            case SPREADSHEET -> new SheetEncoder(out);
        };
    }

    /** Returns the path below the target of a partition's file in a key's folder, which may be empty. */
    String nameOf(String keyFolder, int partition, int partitions) {
        return (keyFolder.isEmpty() ? "" : keyFolder + "/")
                + PathNames.partName(partition, partitions)
                + options.compression().extension();
    }

    String path(String stagedName) {
        return PathNames.child(folder, stagedName);
    }
}
