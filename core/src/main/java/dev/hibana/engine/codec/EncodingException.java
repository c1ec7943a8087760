package dev.hibana.engine.codec;

import dev.hibana.HibanaException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A value, key or capture that cannot be encoded, copied or matched. Says what, where in the value, and the fix. */
public final class EncodingException extends HibanaException {
    private static final long serialVersionUID = 1;
    private static final int STEPS_AT_EACH_END = 8;
    private static final String DAMAGE = "The data is damaged, or was written by other classes.";

    private final String problem;
    private final String fix;
    private final ArrayList<String> stepsOutwards = new ArrayList<>();

    EncodingException(String problem, String fix) {
        super(problem);
        this.problem = problem;
        this.fix = fix;
    }

    EncodingException(String problem, String fix, Throwable cause) {
        super(problem, cause);
        this.problem = problem;
        this.fix = fix;
    }

    static EncodingException damaged(String found) {
        return new EncodingException("Cannot decode a value: found " + found, DAMAGE);
    }

    /** For whatever stopped a decoder. The exceptions of the engine and of the user's classes pass through. */
    static RuntimeException undecodable(Throwable failure) {
        if (failure instanceof RuntimeException own
                && (!Codecs.isJdk(own.getClass()) || own instanceof UncheckedIOException)) {
            return own;
        }
        return new EncodingException("Cannot decode a value: " + failure, DAMAGE, failure);
    }

    /** For a constructor or hook that failed. The JVM's own errors, such as a full heap, pass through. */
    static EncodingException cannotRebuild(Class<?> type, Throwable failure) {
        Throwable cause = failure instanceof InvocationTargetException && failure.getCause() != null
                ? failure.getCause()
                : failure;
        if (cause instanceof VirtualMachineError error) {
            throw error;
        }
        if (cause instanceof EncodingException inner) {
            return inner;
        }
        return new EncodingException(
                "Cannot rebuild a " + type.getName() + " from its parts: " + cause,
                "Make sure that the class accepts the values its own fields hold.",
                cause);
    }

    /** Adds the step that led to the steps known so far. */
    EncodingException within(String step) {
        stepsOutwards.add(step);
        return this;
    }

    @Override
    public String getMessage() {
        if (stepsOutwards.isEmpty()) {
            return problem + ". " + fix;
        }
        List<String> steps = new ArrayList<>(stepsOutwards);
        Collections.reverse(steps);
        if (steps.size() > 2 * STEPS_AT_EACH_END) {
            steps.subList(STEPS_AT_EACH_END, steps.size() - STEPS_AT_EACH_END).clear();
            steps.add(STEPS_AT_EACH_END, "...");
        }
        return problem + ". " + fix + "\n  Reached through: " + String.join(" > ", steps);
    }

    /** A class's name without its package, which anonymous classes have too. */
    static String shortName(Class<?> type) {
        if (LambdaCodec.isLambda(type)) {
            return "lambda in " + shortName(type.getNestHost());
        }
        String name = type.getSimpleName();
        return name.isEmpty() ? type.getName().substring(type.getName().lastIndexOf('.') + 1) : name;
    }
}
