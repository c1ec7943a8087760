package dev.hibana.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * The key and self-signed certificate that every member of one cluster holds. A peer is trusted if it proves that it
 * has the same key, so host names and clocks play no part.
 */
public final class Credentials {
    /** The one file in a credentials folder. */
    public static final String FILE_NAME = "cluster.pem";

    private static final String KEY_LABEL = "PRIVATE KEY";
    private static final String CERTIFICATE_LABEL = "CERTIFICATE";
    private static final int MAX_FILE_BYTES = 64 * 1024;

    private final PrivateKey key;
    private final X509Certificate certificate;

    private Credentials(PrivateKey key, byte[] certificate) throws GeneralSecurityException {
        this.key = key;
        this.certificate = (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(certificate));
    }

    /** Makes the credentials of a new cluster. */
    public static Credentials generate() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            KeyPair pair = generator.generateKeyPair();
            return new Credentials(pair.getPrivate(), SelfSignedCertificate.of(pair));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK cannot make a P-256 key", e);
        }
    }

    /** Where credentials are looked for unless a folder is given: {@code $HIBANA_CREDENTIALS}, or else in the home folder. */
    public static Path defaultFolder() {
        String named = System.getenv("HIBANA_CREDENTIALS");
        return named == null || named.isEmpty()
                ? Path.of(System.getProperty("user.home"), ".hibana", "credentials")
                : Path.of(named);
    }

    public static boolean existIn(Path folder) {
        return Files.exists(folder.resolve(FILE_NAME));
    }

    /** Reads what {@link #saveTo} wrote, and refuses it if other users could have read it too. */
    public static Credentials load(Path folder) throws IOException {
        Path file = folder.resolve(FILE_NAME);
        if (!Files.isRegularFile(file)) {
            throw new IOException("There are no credentials in " + folder
                    + ": set HIBANA_CREDENTIALS to the folder that has the cluster's " + FILE_NAME
                    + ", or make a new set with 'hibana cluster init'");
        }
        PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
        if (view != null && !PrivateFiles.isPrivate(view.readAttributes().permissions())) {
            throw new IOException(file + " is open to other users; restrict it with 'chmod 600'");
        }
        if (Files.size(file) > MAX_FILE_BYTES) {
            throw new IOException(file + " is too large to be Hibana's credentials");
        }
        try {
            return fromPem(Files.readString(file, ISO_8859_1));
        } catch (IllegalArgumentException e) {
            throw new IOException(file + " is damaged (" + e.getMessage() + "); copy it again", e);
        }
    }

    /** Writes a file that only its owner can read, making the folder if need be. Never overwrites credentials. */
    public void saveTo(Path folder) throws IOException {
        if (existIn(folder)) {
            throw new IOException(folder + " already holds credentials");
        }
        PrivateFiles.createFolder(folder);
        Files.writeString(PrivateFiles.createFile(folder.resolve(FILE_NAME)), toPem(), ISO_8859_1);
    }

    /** The secret itself, to hand to another process through a pipe. */
    public String toPem() {
        try {
            return pem(KEY_LABEL, key.getEncoded()) + pem(CERTIFICATE_LABEL, certificate.getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("A certificate that was read cannot be written", e);
        }
    }

    public static Credentials fromPem(String text) {
        try {
            PrivateKey key =
                    KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(block(text, KEY_LABEL)));
            return new Credentials(key, block(text, CERTIFICATE_LABEL));
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("its key or certificate cannot be read", e);
        }
    }

    /** Presents these credentials, for a library that makes its own TLS connections. */
    X509ExtendedKeyManager keyManager() {
        return new SingleKeyManager(key, certificate);
    }

    /** Trusts holders of these credentials and no one else. */
    X509ExtendedTrustManager trustManager() {
        return new PinnedTrustManager(certificate);
    }

    private static String pem(String label, byte[] content) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    private static byte[] block(String text, String label) {
        Matcher block =
                Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END").matcher(text);
        if (!block.find()) {
            throw new IllegalArgumentException("it has no whole " + label + " block in plain ASCII");
        }
        return Base64.getMimeDecoder().decode(block.group(1));
    }
}
