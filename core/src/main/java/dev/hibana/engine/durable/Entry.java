package dev.hibana.engine.durable;

import dev.hibana.engine.stored.StoredParts;
import dev.hibana.engine.variables.AccumulatorUpdate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a run has got done, as its journal keeps it. */
@SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
sealed interface Entry {
    /** The start of an attempt. */
    record Began(long epochMillis) implements Entry {}

    /** A job's encoded rows, for each partition. */
    record Result(String fingerprint, String site, List<byte[]> partitions) implements Entry {}

    /**
     * A save or a publication.
     *
     * @param stamp tells whether the target has been changed since
     */
    record Finished(String fingerprint, String target, String stamp) implements Entry {}

    /** A save that is about to be published, and the stamp that its target will then have. */
    record Publishing(String target, String stamp) implements Entry {}

    /** A finished shuffle, with the folder of its durable copy if it has one. */
    record Shuffled(
            String fingerprint, long[] checksums, @Nullable String copy) implements Entry {}

    /** Jobs may use a dataset from here on whose checkpoint is yet to be written. The id is this attempt's. */
    record Pending(int dataset) implements Entry {}

    /** That checkpoint has been written, or the program has let go of the dataset. */
    record Settled(int dataset) implements Entry {}

    /** A requested checkpoint. Its checksums outlast its files. */
    record Checkpointed(String fingerprint, StoredParts stored) implements Entry {}

    /** What one partition of the operator with this fingerprint added to a counter or an accumulator. */
    record Tallied(String fingerprint, AccumulatorUpdate update) implements Entry {}

    /** A class or an input that went into some fingerprint. */
    record Ingredient(String name, String digest) implements Entry {}

    /** A class that some value had, with the digest of its code and of all that it names. */
    record RowClass(String name, String digest) implements Entry {}
}
