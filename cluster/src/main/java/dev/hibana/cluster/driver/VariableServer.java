package dev.hibana.cluster.driver;

import static java.util.Objects.requireNonNull;

import dev.hibana.cluster.protocol.Message;
import dev.hibana.cluster.protocol.Order;
import dev.hibana.cluster.protocol.Peer;
import dev.hibana.cluster.protocol.Transfers;
import dev.hibana.cluster.protocol.VariableCode;
import dev.hibana.engine.cache.Rows;
import dev.hibana.engine.memory.DataLostException;
import dev.hibana.engine.variables.Variable;
import dev.hibana.engine.variables.Variables;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives executors the variables that their functions capture, and has them dropped once the program cannot reach them.
 *
 * <p>A large broadcast spreads down a binary tree, in the order in which executors ask for it, so the driver sends it
 * once however many there are.
 */
final class VariableServer {
    private static final Cleaner CLEANER = Cleaner.create();

    private final Variables variables;
    private final Transfers transfers;
    private final Map<Long, Shared> shared = new ConcurrentHashMap<>();

    VariableServer(Variables variables, Transfers transfers) {
        this.variables = variables;
        this.transfers = transfers;
    }

    void serve(RemoteExecutor asker, Message.FetchVariable request, OutputStream out) throws IOException {
        Variable variable = variables.find(request.id());
        if (variable == null) {
            transfers.answer(() -> variables.get(request.id()), out);
            return;
        }
        Shared entry = shared.computeIfAbsent(request.id(), id -> {
            CLEANER.register(variable, () -> requireNonNull(shared.remove(id)).drop(id));
            return new Shared();
        });
        try {
            Rows code = entry.encode(variable);
            Peer above = entry.join(asker);
            Peer referral = request.direct() || code.bytes() <= Message.INLINE_BYTES ? null : above;
            transfers.sendValue(referral, out);
            if (referral == null) {
                transfers.sendRows(code, out);
            }
        } catch (DataLostException e) {
            entry.discardCode();
            throw e;
        } finally {
            Reference.reachabilityFence(variable);
        }
    }

    private final class Shared {
        private final List<RemoteExecutor> holders = new ArrayList<>();
        private @Nullable Rows code;

        synchronized Rows encode(Variable variable) {
            if (code == null) {
                code = transfers.rowsOf(List.of(VariableCode.of(variable)));
            }
            return code;
        }

        /** Returns the executor above this one in the tree, or null at its root. */
        synchronized @Nullable Peer join(RemoteExecutor asker) {
            holders.removeIf(RemoteExecutor::isGone);
            if (!holders.contains(asker)) {
                holders.add(asker);
            }
            int place = holders.indexOf(asker);
            return place == 0 ? null : holders.get((place - 1) / 2).peer();
        }

        synchronized void discardCode() {
            if (code != null) {
                code.close();
                code = null;
            }
        }

        synchronized void drop(long id) {
            discardCode();
            holders.forEach(holder -> holder.send(new Order.DropVariable(id)));
        }
    }
}
