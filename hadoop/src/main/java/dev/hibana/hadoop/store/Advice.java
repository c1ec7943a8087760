package dev.hibana.hadoop.store;

import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.util.Objects;
import org.apache.hadoop.net.ConnectTimeoutException;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** Adds the likely fix to what a file system has thrown. */
final class Advice {
    private static final String WHERE = "core-site.xml in $HADOOP_CONF_DIR";
    private static final String S3_KEYS =
            "fs.s3a.access.key and fs.s3a.secret.key in " + WHERE + ", or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY";

    private Advice() {}

    static IOException on(Throwable thrown, URI root) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            String advice = forCause(cause, root);
            if (advice != null) {
                String message = advice + ". The client said: " + firstLine(cause);
                boolean refused = cause instanceof AccessDeniedException || cause instanceof AccessControlException;
                IOException advised = refused ? new AccessDeniedException(message) : new IOException(message);
                advised.initCause(thrown);
                return advised;
            }
        }
        return thrown instanceof IOException failure ? failure : new IOException(firstLine(thrown), thrown);
    }

    private static @Nullable String forCause(Throwable cause, URI root) {
        boolean s3 = "s3a".equals(root.getScheme());
        String said = firstLine(cause);
        if (s3 && cause instanceof AccessDeniedException) {
            return said.contains("NoAuthWithAWSException") || said.contains("NoAwsCredentialsException")
                    ? "no S3 credentials were found. Set " + S3_KEYS
                    : "S3 refused the credentials, or they do not allow this. Check " + S3_KEYS
                            + ", and the bucket's policy";
        }
        // By name, as a program that has no use for S3 may leave its classes out.
        if (cause.getClass().getSimpleName().equals("UnknownStoreException")) {
            return "there is no bucket " + root.getAuthority() + ". Check its name, and fs.s3a.endpoint in " + WHERE;
        }
        if (cause instanceof AccessControlException) {
            return said.startsWith("Permission denied")
                    ? "have the path's owner allow it, or run as another Hadoop user"
                            + " (HADOOP_USER_NAME, or kinit where the cluster uses Kerberos)"
                    : "the cluster did not accept this user. Point HADOOP_CONF_DIR at its settings, and run kinit";
        }
        if (cause instanceof UnknownHostException
                || cause instanceof ConnectException
                || cause instanceof ConnectTimeoutException) {
            return root + " cannot be reached. "
                    + (s3
                            ? "Check fs.s3a.endpoint in " + WHERE
                            : "Check the address; the name of a name service needs hdfs-site.xml in $HADOOP_CONF_DIR");
        }
        if (cause instanceof ClassNotFoundException || cause instanceof NoClassDefFoundError) {
            return "a class that " + root + " needs is missing. Add the jars of that file system to the class path";
        }
        return said.startsWith("Incomplete HDFS URI")
                ? "the path names no name node. Write hdfs://host:port/path, or set fs.defaultFS in " + WHERE
                : null;
    }

    /** A remote failure has its stack trace in its message. */
    private static String firstLine(Throwable thrown) {
        return Objects.requireNonNullElse(thrown.getMessage(), thrown.toString())
                .lines()
                .findFirst()
                .orElse("");
    }
}
