package dev.hibana.benchmarks.soak;

/** Work for one thread, which knows what each of its steps must give. */
interface Traffic {
    /** Does one random thing, checks the result, and returns the name under which it is counted. */
    String step() throws Exception;

    /** Checks all that it has stored. */
    void audit() throws Exception;
}
