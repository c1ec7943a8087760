package dev.hibana.engine.io.output;

import dev.hibana.Compression;
import dev.hibana.SaveOptions;
import dev.hibana.engine.io.IoContext;
import dev.hibana.engine.io.PendingFiles;
import dev.hibana.engine.io.SaveFormat;
import dev.hibana.engine.io.StagedPart;
import java.util.List;

/** {@link PendingFiles} in one of the engine's own formats. */
public final class PendingOutput implements AutoCloseable {
    private final PendingFiles files;
    private final Destination destination;

    private PendingOutput(PendingFiles files, Destination destination) {
        this.files = files;
        this.destination = destination;
    }

    /** As {@link PendingFiles#begin}. */
    public static PendingOutput begin(IoContext context, String path, SaveFormat format, SaveOptions options) {
        SaveOptions settled = settle(path, format, options);
        PendingFiles files = PendingFiles.begin(context, path, options.overwrite());
        return new PendingOutput(files, new Destination(files.target(), files.folder(), format, settled));
    }

    /** Returns where tasks write. */
    public Destination destination() {
        return destination;
    }

    public void announceTo(PendingFiles.Witness witness) {
        files.announceTo(witness);
    }

    /** Makes the target of one attempt for each partition, in partition order, and closes this output. */
    public void publish(List<StagedPart> parts) {
        files.publish(store -> OutputFiles.assemble(store, destination, parts));
    }

    @Override
    public void close() {
        files.close();
    }

    /** A single file is read by its extension, so that decides its compression. */
    private static SaveOptions settle(String target, SaveFormat format, SaveOptions options) {
        if (format == SaveFormat.SPREADSHEET) {
            if (options.folderPerKey() || options.compression() != Compression.NONE) {
                throw new IllegalArgumentException(
                        "A spreadsheet is one file, and takes no compression or folder per key");
            }
            return options.withSingleFile();
        }
        if (!options.singleFile() || options.folderPerKey()) {
            return options;
        }
        Compression named = Compression.ofFile(target);
        if (options.compression() != Compression.NONE && options.compression() != named) {
            throw new IllegalArgumentException("The name of a single file with " + options.compression()
                    + " compression must end with " + options.compression().extension() + ": " + target);
        }
        return options.withCompression(named);
    }
}
