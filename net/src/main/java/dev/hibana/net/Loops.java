package dev.hibana.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;

/** A network's event loops, which end without leaving a thread that holds up the JVM's exit. */
final class Loops {
    private static final int DISMISSALS = 100;

    final EventLoopGroup group;

    private final List<Thread> threads = new CopyOnWriteArrayList<>();

    /** Netty 4.2 deprecates this kind of group, but a program may bring 4.1, which has no other. */
    @SuppressWarnings("deprecation")
    Loops(int count) {
        ThreadFactory daemons = new DefaultThreadFactory("hibana-net", true) {
            @Override
            public Thread newThread(Runnable work) {
                Thread thread = super.newThread(work);
                threads.add(thread);
                return thread;
            }
        };
        group = new io.netty.channel.nio.NioEventLoopGroup(count, daemons);
    }

    /**
     * Each loop's last act starts or wakes a thread of Netty's own. That one is no daemon, and waits a second for more
     * work unless it is interrupted.
     */
    void end(long patienceMillis) {
        if (!group.shutdownGracefully(0, patienceMillis, MILLISECONDS).awaitUninterruptibly(patienceMillis)) {
            return;
        }
        try {
            for (Thread thread : threads) {
                thread.join(patienceMillis);
            }
            // Asking can itself start the thread anew, and it stays if the program's own Netty code has work for it.
            for (int asked = 0;
                    asked < DISMISSALS && !GlobalEventExecutor.INSTANCE.awaitInactivity(2, MILLISECONDS);
                    asked++) {
                GlobalEventExecutor.INSTANCE.execute(Loops::cutNextWaitShort);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The whole JVM shares that thread, so it interrupts itself, between tasks and only if none is next. */
    private static void cutNextWaitShort() {
        if (GlobalEventExecutor.INSTANCE.pendingTasks() == 0) {
            Thread.currentThread().interrupt();
        }
    }
}
