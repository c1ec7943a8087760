package dev.hibana.net;

import io.netty.handler.ssl.SslHandler;
import java.security.GeneralSecurityException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;

/** The one TLS configuration: version 1.3, and both ends prove that they hold the cluster's key. */
final class Tls {
    // The JDK has machine code for AES-GCM on both x86 and ARM; JDK 17 has none for ChaCha20.
    private static final String CIPHER_SUITE = "TLS_AES_128_GCM_SHA256";
    private static final String VERSION = "TLSv1.3";

    private final SSLContext context;

    Tls(Credentials credentials) {
        try {
            context = SSLContext.getInstance(VERSION);
            context.init(
                    new KeyManager[] {credentials.keyManager()}, new TrustManager[] {credentials.trustManager()}, null);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK has no " + VERSION, e);
        }
        // No session is ever resumed, but the JDK would keep 20,000 of them for a day. A size of zero means no limit.
        context.getClientSessionContext().setSessionCacheSize(1);
        context.getServerSessionContext().setSessionCacheSize(1);
    }

    SSLEngine newEngine(boolean dialling) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(dialling);
        engine.setNeedClientAuth(true);
        engine.setEnabledProtocols(new String[] {VERSION});
        engine.setEnabledCipherSuites(new String[] {CIPHER_SUITE});
        return engine;
    }

    SslHandler newHandler(boolean dialling) {
        SslHandler handler = new SslHandler(newEngine(dialling));
        // Link's watch for silence covers the handshake too, and does not count this JVM's own pauses.
        handler.setHandshakeTimeoutMillis(0);
        return handler;
    }
}
