package dev.hibana.hadoop.jobs;

import dev.hibana.HibanaException;
import java.nio.file.AccessDeniedException;
import org.apache.hadoop.mapred.FileAlreadyExistsException;
import org.apache.hadoop.mapred.InvalidInputException;

/** Adds the cause and the fix to the failures that Hadoop's users meet most. */
final class Explanations {
    private Explanations() {}

    /** Of what a program's main method threw. A mistake in its paths or keys needs no stack trace. */
    static Throwable ofProgram(Throwable thrown) {
        if (thrown instanceof FileAlreadyExistsException) {
            return new HibanaException(thrown.getMessage() + ". Remove it, or name a new folder.", thrown);
        }
        if (thrown instanceof InvalidInputException
                || thrown instanceof org.apache.hadoop.mapreduce.lib.input.InvalidInputException) {
            return new HibanaException(String.valueOf(thrown.getMessage()), thrown);
        }
        if (thrown instanceof AccessDeniedException refusal
                && String.valueOf(refusal.getFile()).startsWith("s3a://")) {
            return new HibanaException(
                    "S3 refused " + refusal.getFile() + ". Check fs.s3a.access.key and fs.s3a.secret.key, or"
                            + " AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and the bucket's policy. The client said: "
                            + refusal.getReason(),
                    thrown);
        }
        return thrown;
    }

    /** Of a job's failure. Hadoop reports whatever a {@code configure} method throws as "Error in configuring object". */
    static String ofJob(Throwable failure) {
        StringBuilder reason = new StringBuilder(
                failure instanceof HibanaException ? String.valueOf(failure.getMessage()) : failure.toString());
        for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
            if (cause.getMessage() != null && reason.indexOf(cause.getMessage()) < 0) {
                reason.append("\nCaused by ").append(cause);
            }
        }
        if (reason.indexOf("Cannot run program") >= 0) {
            reason.append("\nSend a script with -files, and give it a #! line; any other command must be on the PATH.");
        } else if (reason.indexOf("subprocess failed with code") >= 0) {
            reason.append("\nThe streaming command exited with that status. If it is no failure, as when grep finds"
                    + " nothing, add -D stream.non.zero.exit.is.failure=false.");
        }
        return reason.toString();
    }
}
