package dev.hibana.hadoop.format;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/**
 * Lends an object to the file systems of a scheme. Hadoop makes those from a class name and hands them only a
 * configuration, so the configuration holds a number under which they find it.
 */
final class Loan implements AutoCloseable {
    private static final String NUMBER = "hibana.loan.";
    private static final AtomicLong NEXT = new AtomicLong();
    private static final Map<Long, Object> LENT = new ConcurrentHashMap<>();

    private final long number = NEXT.incrementAndGet();
    private final Configuration job;
    private final Class<?> borrower;

    Loan(Configuration job, Object lent, Class<? extends FileSystem> borrower, String... schemes) {
        this.job = job;
        this.borrower = borrower;
        LENT.put(number, lent);
        job.setLong(NUMBER + borrower.getSimpleName(), number);
        for (String scheme : schemes) {
            job.setClass("fs." + scheme + ".impl", borrower, FileSystem.class);
            job.setBoolean("fs." + scheme + ".impl.disable.cache", true);
        }
    }

    static <T> T to(FileSystem borrower, Class<T> type) throws IOException {
        Object lent =
                LENT.get(borrower.getConf().getLong(NUMBER + borrower.getClass().getSimpleName(), 0));
        if (lent == null) {
            throw new IOException(borrower.getUri() + " was used outside the task that it was made for");
        }
        return type.cast(lent);
    }

    /** As {@link #close}, early. */
    void end() {
        LENT.remove(number);
        job.unset(NUMBER + borrower.getSimpleName());
    }

    @Override
    public void close() {
        end();
    }
}
