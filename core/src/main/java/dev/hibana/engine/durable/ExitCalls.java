package dev.hibana.engine.durable;

import java.io.IOException;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.CodeSizeEvaluator;

/** Reads the status of a call such as {@code System.exit(1)} from its class file, as Java has no way to ask for it. */
final class ExitCalls extends CodeSizeEvaluator {
    private final int line;
    private final Set<Shutdown> found;
    private boolean onTheLine;
    private Shutdown lastConstant = Shutdown.EXIT_WITH_UNKNOWN_STATUS;

    /** Where in the method the last constant ended. It is a call's argument if the call comes next. */
    private int afterConstant = -1;

    private ExitCalls(int line, Set<Shutdown> found) {
        super(Opcodes.ASM9, null);
        this.line = line;
        this.found = found;
        onTheLine = line < 0;
    }

    static Shutdown at(StackTraceElement caller, ClassLoader loader) {
        Set<Shutdown> found = EnumSet.noneOf(Shutdown.class);
        ClassVisitor methods = new ClassVisitor(Opcodes.ASM9) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] exceptions) {
                return name.equals(caller.getMethodName()) ? new ExitCalls(caller.getLineNumber(), found) : null;
            }
        };
        try (InputStream file = loader.getResourceAsStream(caller.getClassName().replace('.', '/') + ".class")) {
            new ClassReader(file).accept(methods, 0);
        } catch (IOException | IllegalArgumentException unreadable) {
            return Shutdown.EXIT_WITH_UNKNOWN_STATUS;
        }
        return found.size() == 1 ? found.iterator().next() : Shutdown.EXIT_WITH_UNKNOWN_STATUS;
    }

    @Override
    public void visitLineNumber(int number, Label start) {
        onTheLine = number == line;
    }

    /** Another path joins here, with a value of its own. */
    @Override
    public void visitFrame(int type, int locals, Object[] local, int depth, Object[] stack) {
        afterConstant = -1;
    }

    @Override
    public void visitInsn(int opcode) {
        super.visitInsn(opcode);
        if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5) {
            constant(opcode - Opcodes.ICONST_0);
        }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        super.visitIntInsn(opcode, operand);
        constant(operand);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        if (onTheLine
                && name.equals("exit")
                && (owner.equals("java/lang/System") || owner.equals("java/lang/Runtime"))) {
            found.add(afterConstant == getMinSize() ? lastConstant : Shutdown.EXIT_WITH_UNKNOWN_STATUS);
        }
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }

    private void constant(int value) {
        lastConstant = value == 0 ? Shutdown.EXIT_WITH_ZERO : Shutdown.EXIT_WITH_FAILURE;
        afterConstant = getMinSize();
    }
}
