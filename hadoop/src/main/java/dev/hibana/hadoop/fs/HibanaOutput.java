package dev.hibana.hadoop.fs;

import dev.hibana.fs.client.FileOutput;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.Syncable;
import org.apache.hadoop.fs.impl.StoreImplementationUtils;

/** A file being written. Readers see only what is on disk, so Hadoop's two ways to flush are one. */
final class HibanaOutput extends OutputStream implements Syncable, StreamCapabilities {
    private final FileOutput file;

    HibanaOutput(FileOutput file) {
        this.file = file;
    }

    @Override
    public void write(int value) throws IOException {
        file.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        file.write(bytes, offset, length);
    }

    @Override
    public void hflush() throws IOException {
        file.sync();
    }

    @Override
    public void hsync() throws IOException {
        file.sync();
    }

    @Override
    public boolean hasCapability(String capability) {
        return StoreImplementationUtils.isProbeForSyncable(capability);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
