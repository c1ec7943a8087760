package dev.hibana.net;

import dev.hibana.fuzz.Target;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** What a listener makes of the bytes inside TLS. It refuses by closing the connection, of which its handler hears once. */
public final class FramesTarget implements Target {
    private record Note(String text, List<Long> numbers) {}

    private static final Protocol<Note> PROTOCOL = Protocol.of("notes", Note.class);
    private static final int PIECE_BYTES = 50;

    private static final class Echo implements Handler<Note> {
        int open;

        @Override
        public void onOpen(Connection<Note> connection) {
            open++;
        }

        @Override
        public void onMessage(Connection<Note> connection, Note note) {
            connection.send(note);
        }

        @Override
        public CompletionStage<Note> onCall(Connection<Note> connection, Note note) {
            return CompletableFuture.completedFuture(note);
        }

        @Override
        public void onClose(Connection<Note> connection, NetworkException cause) {
            open--;
        }
    }

    @Override
    public List<byte[]> seeds() {
        byte[] note = PROTOCOL.format().encode(new Note("text", List.of(1L)));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Stream.of(
                        Frame.HELLO.with(PROTOCOL.format().fingerprint(), PROTOCOL.name()),
                        Frame.HEARTBEAT.empty(0),
                        Frame.MESSAGE.with(0, note),
                        Frame.CALL.with(1, note),
                        Frame.REPLY.with(2, note),
                        Frame.STREAM_OPEN.with(3, note),
                        Frame.STREAM_DATA.with(3, note),
                        Frame.STREAM_CREDIT.with(3, new byte[] {0, 0, 0, 1}),
                        Frame.STREAM_END.empty(3),
                        Frame.STREAM_CLOSE.with(3, "done"))
                .forEach(frame -> bytes.write(frame.array(), frame.arrayOffset(), frame.remaining()));
        return List.of(bytes.toByteArray());
    }

    @Override
    public boolean decodes(byte[] input) {
        Echo echo = new Echo();
        EmbeddedChannel channel = new EmbeddedChannel();
        channel.config().setAllocator(new UnpooledByteBufAllocator(false));
        Link link = new Link(channel, "the fuzzer", Duration.ofSeconds(10));
        // Streams get no thread, so they stay open for the frames that follow.
        Greeter.accept(link, List.of(PROTOCOL.servedBy(echo)), unserved -> {});
        channel.pipeline().addLast(link);
        for (int at = 0; at < input.length && channel.isOpen(); at += PIECE_BYTES) {
            channel.writeInbound(
                    channel.alloc().heapBuffer().writeBytes(input, at, Math.min(PIECE_BYTES, input.length - at)));
        }
        boolean accepted = echo.open == 1;
        channel.finishAndReleaseAll();
        if (echo.open != 0) {
            throw new AssertionError("The handler did not hear once of the end");
        }
        return accepted;
    }
}
