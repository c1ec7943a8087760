package dev.hibana.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import dev.hibana.HibanaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles a job's source to class files, which executors in other processes can be sent. */
final class SourceFile {
    private SourceFile() {}

    /** Also compiles the sources beside it that it uses. The compiler's messages go to standard error. */
    static Program compile(Path file, String library, Path classes) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new HibanaException("Compiling " + file + " needs a JDK, and " + System.getProperty("java.home")
                    + " has no compiler. Set JAVA_HOME to a JDK.");
        }
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            List<JavaFileObject> source = List.of(
                    new AnyName(files.getJavaFileObjects(file).iterator().next()));
            // Syntax errors are left to the second pass to report.
            JavacTask parser = (JavacTask) compiler.getTask(null, files, ignored -> {}, null, null, source);
            CompilationUnitTree unit = parser.parse().iterator().next();
            String packageName = Objects.toString(unit.getPackageName(), "");

            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(sourceRoot(file, packageName)));
            files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(Files.createDirectories(classes)));
            List<String> options = List.of("-cp", library, "-g", "-proc:none", "-XDstringConcat=inline");
            if (!compiler.getTask(null, files, null, options, null, source).call()) {
                throw new HibanaException(file + " does not compile.");
            }
            return new Program(classes, (packageName.isEmpty() ? "" : packageName + ".") + mainClass(unit, file));
        }
    }

    /** The ASCII in a source or a script. Whoever runs it reports one that is missing, and a pipe is left unread. */
    static String textOf(Path file) throws IOException {
        return Files.isRegularFile(file) ? Files.readString(file, ISO_8859_1) : "";
    }

    /** The folder above the package's folders or, if the file is not in such folders, its own. */
    private static Path sourceRoot(Path file, String packageName) {
        Path folder = file.toAbsolutePath().normalize().resolveSibling("");
        Path packageFolders = Path.of(packageName.replace('.', '/'));
        return folder.endsWith(packageFolders)
                ? folder.resolve("../".repeat(packageFolders.getNameCount())).normalize()
                : folder;
    }

    private static String mainClass(CompilationUnitTree unit, Path file) {
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type
                    && type.getMembers().stream().anyMatch(SourceFile::isMain)) {
                return type.getSimpleName().toString();
            }
        }
        throw new IllegalArgumentException(file + " has no top-level class with a method static void main(String[])");
    }

    private static boolean isMain(Tree member) {
        return member instanceof MethodTree method && method.getName().contentEquals("main");
    }

    /** Lets a public class have another name than its file, as {@code java Job.java} does. */
    private static final class AnyName extends ForwardingJavaFileObject<JavaFileObject> {
        AnyName(JavaFileObject file) {
            super(file);
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.endsWith("-info");
        }

        /** Some editors begin a file with a byte-order mark, which the compiler would refuse. */
        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            return super.getCharContent(ignoreEncodingErrors).toString().replaceFirst("^\uFEFF", "");
        }
    }
}
