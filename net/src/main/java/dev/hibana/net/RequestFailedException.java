package dev.hibana.net;

/** The peer is alive, but turned down a connection, a call or a stream, or failed while serving it. */
public final class RequestFailedException extends NetworkException {
    private static final long serialVersionUID = 1;

    private final String peer;
    private final String reason;

    RequestFailedException(String peer, String reason) {
        super(peer + " reports: " + reason);
        this.peer = peer;
        this.reason = reason;
    }

    @Override
    NetworkException again() {
        return new RequestFailedException(peer, reason);
    }
}
