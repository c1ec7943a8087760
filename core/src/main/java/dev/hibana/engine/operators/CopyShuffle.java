package dev.hibana.engine.operators;

import dev.hibana.engine.lineage.Step;
import dev.hibana.engine.shuffle.StoredBuckets;
import dev.hibana.engine.stored.Part;
import dev.hibana.engine.stored.PartWriter;
import dev.hibana.engine.stored.Shapes;
import dev.hibana.engine.stored.WrittenPart;
import java.io.IOException;
import java.util.List;

/** Stores one partition of a shuffle as the bytes that it is. No row is decoded, and no function of the user's runs. */
public record CopyShuffle(String folder) implements Write<WrittenPart> {
    @Override
    public WrittenPart write(Step step) throws IOException {
        long began = System.nanoTime();
        try (PartWriter file = new PartWriter(step.io(), folder, step.partition(), step.attempt())) {
            Part part = StoredBuckets.write(step.bucket(0, new Repartition(1)), file, step.workspace());
            return new WrittenPart(part, Shapes.NONE, List.of(), System.nanoTime() - began);
        }
    }
}
