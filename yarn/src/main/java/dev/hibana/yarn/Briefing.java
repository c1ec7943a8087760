package dev.hibana.yarn;

import static java.util.Objects.requireNonNull;

import dev.hibana.cluster.launch.ContainerSize;
import dev.hibana.net.Address;
import dev.hibana.net.Binding;
import dev.hibana.net.Credentials;
import dev.hibana.net.wire.WireFormat;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.jspecify.annotations.Nullable;

/**
 * All that a container is told. It travels among YARN's tokens, and so is in no command, variable or shared file.
 *
 * @param key the application's credentials
 * @param bindHost what the site's node managers listen on, or empty for their own host
 * @param master where a keeper reports; null in the master's own
 */
record Briefing(
        String key,
        ContainerSize size,
        String bindHost,
        Staged staged,
        @Nullable Address master) {
    private static final Text NAME = new Text("hibana.briefing");
    private static final WireFormat<Briefing> FORMAT = WireFormat.of(Briefing.class);

    /** The uploaded {@link Bundle}, the user who owns it, and the JDK to run it with, or empty for each node's own. */
    record Staged(String uri, long bytes, long modified, String user, String javaHome) {}

    static Briefing ofThisContainer() throws IOException {
        org.apache.hadoop.security.Credentials tokens = new org.apache.hadoop.security.Credentials();
        Path file = Path.of(variable(ApplicationConstants.CONTAINER_TOKEN_FILE_ENV_NAME));
        try (DataInputStream in = new DataInputStream(Files.newInputStream(file))) {
            tokens.readTokenStorageStream(in);
        }
        return FORMAT.decode(ByteBuffer.wrap(tokens.getSecretKey(NAME)));
    }

    /** One that YARN sets in every container. */
    static String variable(String name) {
        return requireNonNull(System.getenv(name), name);
    }

    ByteBuffer toTokens() throws IOException {
        org.apache.hadoop.security.Credentials tokens = new org.apache.hadoop.security.Credentials();
        tokens.addSecretKey(NAME, FORMAT.encode(this));
        DataOutputBuffer out = new DataOutputBuffer();
        tokens.writeTokenStorageToStream(out);
        return ByteBuffer.wrap(out.getData(), 0, out.getLength());
    }

    Briefing reportingTo(Address address) {
        return new Briefing(key, size, bindHost, staged, address);
    }

    Credentials credentials() {
        return Credentials.fromPem(key);
    }

    /** Any free port, at the address where this container's node manager listens. */
    Binding binding() {
        String host = variable(Environment.NM_HOST.name());
        return new Binding(bindHost.isEmpty() ? host : bindHost, 0, host);
    }

    @Override
    public String toString() {
        return "a container's briefing";
    }
}
