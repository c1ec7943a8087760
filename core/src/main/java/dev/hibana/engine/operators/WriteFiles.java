package dev.hibana.engine.operators;

import static dev.hibana.engine.pipeline.Casts.unchecked;

import dev.hibana.engine.io.RowWriter;
import dev.hibana.engine.io.StagedPart;
import dev.hibana.engine.io.output.Destination;
import dev.hibana.engine.lineage.Step;
import dev.hibana.engine.pipeline.Sink;
import dev.hibana.engine.pipeline.Site;
import java.io.IOException;

/** Writes a partition to a staged file, and gives one row that names it. */
public record WriteFiles(Destination destination, int partitions) implements Write<StagedPart> {
    @Override
    public StagedPart write(Step step) throws IOException {
        try (RowWriter writer = destination.open(step.partition(), partitions, step.attempt(), step.io())) {
            step.drain(0, unchecked(step.specialize(Writing.class, writer, step.site())));
            return writer.finish();
        }
    }

    static final class Writing implements Sink<Object> {
        private final RowWriter writer;
        private final Site site;

        Writing(RowWriter writer, Site site) {
            this.writer = writer;
            this.site = site;
        }

        @Override
        public void accept(Object row) {
            try {
                writer.write(row);
            } catch (Throwable thrown) {
                throw site.blame(thrown);
            }
        }
    }
}
