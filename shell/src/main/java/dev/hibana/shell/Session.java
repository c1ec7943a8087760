package dev.hibana.shell;

import static java.util.Objects.requireNonNull;

import dev.hibana.Hibana;
import dev.hibana.shell.display.Display;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.ExpressionSnippet;
import jdk.jshell.Snippet;
import jdk.jshell.UnresolvedReferenceException;
import jdk.jshell.VarSnippet;
import org.jspecify.annotations.Nullable;

/** One shell's state: an open {@link Hibana}, and all that has been declared. For one thread, apart from cancelling. */
public final class Session implements AutoCloseable {
    /** The name that typed lines go by in messages, as in the prompt. */
    static final String TYPED = "hibana";

    static final List<String> IMPORTS = List.of(
            "java.io",
            "java.math",
            "java.nio.file",
            "java.time",
            "java.util",
            "java.util.concurrent",
            "java.util.function",
            "java.util.regex",
            "java.util.stream",
            "dev.hibana",
            "dev.hibana.mapreduce");

    private static final Pattern METHOD_CALL = Pattern.compile("\\s*\\.(?!\\d)");

    final Evaluator evaluator = new Evaluator();
    final Splitter splitter = new Splitter(evaluator.jshell.sourceCodeAnalysis());

    private final Screen screen;
    private final Commands commands;
    private final List<String> typed = new ArrayList<>();
    private final Map<Snippet, String> toldMissing = new HashMap<>();
    private @Nullable Hibana hibana;
    private @Nullable Throwable lastFailure;
    private String lastResult = "";

    private Session(Screen screen) {
        this.screen = screen;
        commands = new Commands(this, screen);
    }

    /** Opens Hibana with these settings, and declares it as {@code hibana} and the arguments as {@code args}. */
    public static Session open(Hibana.Builder settings, List<String> arguments, Screen screen) {
        Session session = new Session(screen);
        try {
            session.start(settings, arguments);
            return session;
        } catch (RuntimeException | Error e) {
            session.close();
            throw e;
        }
    }

    /** Runs what was typed or pasted, and shows its results. Returns false if it stopped at an error. */
    public boolean enter(String text) {
        evaluator.thread.resume();
        Place start = new Place(TYPED, nextLine());
        String whole = withReceiver(text);
        typed.addAll(whole.lines().toList());
        return run(whole, start, true);
    }

    /** Runs a script, which shows only what it prints itself. Returns false if it stopped at an error. */
    boolean runScript(String name, String text) {
        // The first line may name the interpreter.
        return run(text.startsWith("#!") ? "//" + text : text, new Place(name, 1), false);
    }

    /** Stops what was last entered, with any job that it waits for. Called again, it leaves that running and returns. */
    public void cancel() {
        evaluator.thread.cancel();
    }

    /** The status that {@code /exit} asked for, once it has. */
    OptionalInt exitStatus() {
        return commands.exitStatus();
    }

    @Override
    public void close() {
        try (evaluator) {
            if (hibana != null) {
                hibana.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int nextLine() {
        return typed.size() + 1;
    }

    List<String> typedLines() {
        return typed;
    }

    @Nullable
    Throwable lastFailure() {
        return lastFailure;
    }

    /** Input that starts with a dot carries on from the last result. */
    String withReceiver(String text) {
        return METHOD_CALL.matcher(text).lookingAt() ? lastResult + text : text;
    }

    private void start(Hibana.Builder settings, List<String> arguments) {
        // The engine finds classes through the loader of the thread that opens it.
        SnippetThread.Result opened = evaluator.thread.call(settings::open);
        if (opened.thrown() != null) {
            throw opened.thrown() instanceof RuntimeException refused
                    ? refused
                    : new IllegalStateException(opened.thrown());
        }
        hibana = (Hibana) requireNonNull(opened.value());
        IMPORTS.forEach(name -> evaluator.jshell.eval("import " + name + ".*;"));
        evaluator.jshell.eval("import static " + Prelude.class.getName() + ".*;");
        evaluator.define("Hibana", "hibana", hibana);
        evaluator.define("String[]", "args", arguments.toArray(String[]::new));
    }

    private boolean run(String text, Place start, boolean echo) {
        for (Splitter.Piece piece : splitter.split(text, start)) {
            boolean succeeded = switch (piece.kind()) {
                case COMMAND -> commands.run(piece.text(), piece.place());
                case SNIPPET -> evaluate(piece, echo);
                case UNFINISHED -> fail(piece.place() + ": the input ends before what starts here is complete");
            };
            evaluator.versions.takeNotes().forEach(screen::note);
            if (echo) {
                noteUnusableDeclarations();
            }
            if (!succeeded || exitStatus().isPresent()) {
                return succeeded;
            }
        }
        return true;
    }

    private boolean evaluate(Splitter.Piece piece, boolean echo) {
        boolean succeeded = true;
        String resultName = "";
        for (Evaluator.Outcome outcome : evaluator.evaluate(piece.text(), piece.place())) {
            Snippet snippet = outcome.event().snippet();
            SnippetThread.Result result = outcome.result();
            if (snippet instanceof VarSnippet unnamed
                    && snippet.subKind() == Snippet.SubKind.TEMP_VAR_EXPRESSION_SUBKIND) {
                resultName = unnamed.name();
            }
            if (outcome.event().status() == Snippet.Status.REJECTED) {
                evaluator.versions.noteRejected(piece.text());
                succeeded = fail(Problems.rejected(snippet, evaluator.jshell.diagnostics(snippet), piece.place()));
            } else if (result != null && result.thrown() != null) {
                succeeded = outcome.event().exception() instanceof UnresolvedReferenceException unresolved
                        ? fail(piece.place() + ": " + unusable(unresolved.getSnippet()))
                        : fail(result.thrown());
                // JShell would leave it as zero or null, which could pass for an answer.
                if (snippet instanceof VarSnippet) {
                    evaluator.drop(snippet);
                }
            } else if (echo) {
                succeeded &= echo(outcome);
            }
        }
        if (succeeded) {
            commands.rememberSnippet(piece.text(), resultName);
        }
        return succeeded;
    }

    private boolean echo(Evaluator.Outcome outcome) {
        Snippet snippet = outcome.event().snippet();
        SnippetThread.Result result = outcome.result();
        if (result != null && snippet instanceof VarSnippet variable) {
            return echo(variable.name(), variable.typeName(), result.value());
        }
        if (result != null && snippet instanceof ExpressionSnippet expression) {
            return echo(expression.name(), expression.typeName(), result.value());
        }
        if (snippet instanceof DeclarationSnippet declaration) {
            boolean again = outcome.event().previousStatus() != Snippet.Status.NONEXISTENT;
            screen.print((again ? "redefined " : "defined ") + Commands.describe(declaration));
        }
        return true;
    }

    /** Showing a value runs its {@code toString}, which is the user's code like any other. */
    private boolean echo(String name, String type, @Nullable Object value) {
        lastResult = name;
        SnippetThread.Result shown = evaluator.thread.call(() -> Display.result(name, type, value, screen.width()));
        if (shown.thrown() != null) {
            return fail(shown.thrown());
        }
        screen.print(String.valueOf(shown.value()));
        return true;
    }

    private void noteUnusableDeclarations() {
        commands.declarations().forEach(declaration -> {
            String missing = Problems.missingFrom(declaration, evaluator.jshell);
            boolean explained = !evaluator.versions.stateOf(declaration).isEmpty();
            if (!explained && !missing.equals(toldMissing.put(declaration, missing)) && !missing.isEmpty()) {
                screen.note(unusable(declaration));
            }
        });
    }

    private String unusable(DeclarationSnippet declaration) {
        return "'" + declaration.name() + "' " + Problems.missingFrom(declaration, evaluator.jshell) + ".";
    }

    private boolean fail(Throwable thrown) {
        if (thrown instanceof SnippetThread.Abandoned) {
            return fail("It has not stopped, and is left running in the background.");
        }
        if (evaluator.thread.isCancelled()) {
            return fail("Cancelled.");
        }
        lastFailure = thrown;
        if (System.getenv("HIBANA_TRACE") != null) {
            return fail(Commands.traceOf(thrown));
        }
        return fail(Problems.thrown(thrown));
    }

    private boolean fail(String message) {
        screen.error(message);
        return false;
    }
}
