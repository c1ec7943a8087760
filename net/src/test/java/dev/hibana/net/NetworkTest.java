package dev.hibana.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.util.concurrent.GlobalEventExecutor;
import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Who gets in, and what happens when a peer is not what it should be. */
@Timeout(60)
class NetworkTest {
    private static final Credentials CREDENTIALS = Credentials.generate();

    private final Network network = new Network(CREDENTIALS);
    private final Peer server = new Peer();
    private Address address;

    @BeforeEach
    void listen() throws IOException {
        address = network.listen(Binding.loopback(), Talk.PROTOCOL.servedBy(server))
                .address();
    }

    @AfterEach
    void close() {
        network.close();
    }

    @Test
    void closingLeavesNoThreadWaitingThatKeepsTheJvmAlive() {
        for (int round = 0; round < 20; round++) {
            new Network(CREDENTIALS).close();
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                while (thread.getName().startsWith("globalEventExecutor") && thread.isAlive()) {
                    assertThat(thread.isInterrupted() || thread.getState() != Thread.State.TIMED_WAITING)
                            .isTrue();
                    Thread.onSpinWait();
                }
            }
        }
    }

    @Test
    void closingDoesNotInterruptAProgramsOwnWorkOnNettysThread() throws Exception {
        Loops loops = new Loops(1);
        CountDownLatch closed = new CountDownLatch(1);
        CompletableFuture<Future<Boolean>> work = new CompletableFuture<>();
        loops.group
                .terminationFuture()
                .addListener(ended ->
                        work.complete(GlobalEventExecutor.INSTANCE.submit(() -> closed.await(30, TimeUnit.SECONDS))));
        loops.end(1_000);
        closed.countDown();

        assertThat(work.get().get()).isTrue();
    }

    @Test
    void anotherClustersCredentialsAreNamedAsTheCause() {
        try (Network stranger = new Network(Credentials.generate())) {
            assertThatThrownBy(() -> stranger.connect(address, Talk.PROTOCOL, new Peer()))
                    .hasMessageStartingWith("Cannot connect to " + address)
                    .hasMessageEndingWith("it has the credentials of another cluster");
        }
        assertThat(server.opened).isNotDone();
    }

    @Test
    void aClientWithNoKeyOrTheWrongOneGetsNoFurtherThanTheHandshake() throws Exception {
        for (KeyManager[] keys : new KeyManager[][] {{}, {Credentials.generate().keyManager()}}) {
            try (SSLSocket socket = tlsSocket(address, keys)) {
                assertThatThrownBy(() -> greet(socket)).isInstanceOf(IOException.class);
            }
        }
        assertThat(server.opened).isNotDone();
    }

    @Test
    void olderTlsIsRefused() throws Exception {
        try (SSLSocket socket = tlsSocket(address, CREDENTIALS.keyManager())) {
            socket.setEnabledProtocols(new String[] {"TLSv1.2"});
            assertThatThrownBy(socket::startHandshake).isInstanceOf(IOException.class);
        }
    }

    @Test
    void plainTextIsHungUpOn() throws Exception {
        try (Socket socket = new Socket(address.host(), address.port())) {
            socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(US_ASCII));
            assertThat(socket.getInputStream().readAllBytes()).hasSizeLessThan(10);
        }
        assertThat(server.opened).isNotDone();
    }

    @Test
    void aFrameOverTheLimitEndsTheConnectionAtItsHeader() throws Exception {
        try (SSLSocket socket = tlsSocket(address, CREDENTIALS.keyManager())) {
            greet(socket);
            socket.getOutputStream().write(Frame.MESSAGE.empty(0).putInt(0, -1).array());
            assertThat(server.closed.get()).hasMessageContaining("4294967295 bytes, over the limit");
        }
    }

    @Test
    void aPeerThatFallsSilentIsLostButAnIdleOneIsNot() throws Exception {
        try (Network impatient = new Network(CREDENTIALS, Duration.ofSeconds(2))) {
            Peer watcher = new Peer();
            Address watched = impatient
                    .listen(Binding.loopback(), Talk.PROTOCOL.servedBy(watcher))
                    .address();
            Connection<Talk> idle = impatient.connect(watched, Talk.PROTOCOL, new Peer());
            try (SSLSocket frozen = tlsSocket(watched, CREDENTIALS.keyManager())) {
                greet(frozen);
                assertThat(watcher.closed.get())
                        .hasMessageEndingWith(frozen.getLocalPort() + ": it has been silent for 2.0 s");
            }
            assertThat(idle.isOpen()).isTrue();
        }
    }

    @Test
    void aPortThatNeverAnswersOrIsClosedFailsTheDial() throws Exception {
        try (Network impatient = new Network(CREDENTIALS, Duration.ofMillis(300))) {
            Address mute;
            try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                mute = new Address(Binding.LOOPBACK, socket.getLocalPort());
                assertThatThrownBy(() -> impatient.connect(mute, Talk.PROTOCOL, new Peer()))
                        .hasMessage("Cannot connect to " + mute + ": it has been silent for 0.3 s");
            }
            assertThatThrownBy(() -> impatient.connect(mute, Talk.PROTOCOL, new Peer()))
                    .hasMessageStartingWith("Cannot connect to " + mute + ": Connection refused");
        }
    }

    @Test
    void anotherProtocolOrVersionIsRefusedByName() {
        assertThatThrownBy(() -> network.connect(address, Protocol.of("files", Talk.class), new Peer()))
                .hasMessage(address + " reports: this port serves talk, not files");
        assertThatThrownBy(() -> network.connect(address, Protocol.of("talk", Talk.Say.class), new Handler<>() {}))
                .hasMessageContaining("different versions");
    }

    @Test
    void aServerAdvertisesWhatItIsToldAndATakenPortIsNamed() throws Exception {
        Server behindNat = network.listen(new Binding(Binding.LOOPBACK, 0, "outside.invalid"));
        assertThat(behindNat.address().host()).isEqualTo("outside.invalid");
        assertThatThrownBy(() -> network.listen(Binding.loopback().withPort(address.port())))
                .hasMessageStartingWith("Cannot listen on " + address + ": Address already in use");
        assertThatThrownBy(() -> new Binding("0.0.0.0", 0, "0.0.0.0")).hasMessageContaining("advertise");
    }

    @Test
    void addressesReadAsTheyAreWritten() {
        for (String text : new String[] {"a.example:7", "10.0.0.1:65535", "[::1]:80", "my_host:1"}) {
            assertThat(Address.parse(text)).hasToString(text);
        }
        for (String text : new String[] {"", "host", "host:", ":1", "host:0", "host:x", "a b:1", "h:1/p", "u@h:1"}) {
            assertThatThrownBy(() -> Address.parse(text)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void aFreshJvmPrintsNothingOfItsOwn() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Once.class.getName())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(process.getInputStream().readAllBytes(), US_ASCII))
                .isEqualTo("100000 false null");
    }

    static final class Once {
        private Once() {}

        public static void main(String[] args) throws IOException {
            try (Network network = new Network(Credentials.generate())) {
                Server server = network.listen(Binding.loopback(), Talk.PROTOCOL.servedBy(new Peer()));
                ByteStream stream = network.connect(server.address(), Talk.PROTOCOL, new Peer())
                        .open(new Talk.Download(100_000, false));
                System.out.print(stream.in().readAllBytes().length + " " + PlatformDependent.hasUnsafe() + " "
                        + System.getProperty("io.netty.noUnsafe"));
            }
        }
    }

    private static SSLSocket tlsSocket(Address to, KeyManager... keys) throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys, new TrustManager[] {CREDENTIALS.trustManager()}, null);
        return (SSLSocket) context.getSocketFactory().createSocket(to.host(), to.port());
    }

    private static void greet(SSLSocket socket) throws IOException {
        ByteBuffer hello = Frame.HELLO.with(Talk.PROTOCOL.format().fingerprint(), "talk");
        socket.getOutputStream().write(hello.array(), hello.arrayOffset(), hello.remaining());
        if (socket.getInputStream().read() < 0) {
            throw new IOException("The server hung up");
        }
    }
}
