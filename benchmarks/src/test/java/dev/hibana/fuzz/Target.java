package dev.hibana.fuzz;

import java.io.IOException;
import java.util.List;

/** A decoder to fuzz. Each lives in its decoder's package, to reach it. */
public interface Target {
    /** Inputs that decode. */
    List<byte[]> seeds() throws IOException;

    /** Returns false if the decoder refuses the input in its documented way. Anything that this throws is a finding. */
    boolean decodes(byte[] input) throws IOException;
}
