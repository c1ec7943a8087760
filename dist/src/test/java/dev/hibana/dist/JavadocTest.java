package dev.hibana.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

class JavadocTest {
    private final List<String> documented = new ArrayList<>();
    private final List<String> bare = new ArrayList<>();

    @Test
    void everyPublicTypeOfCoreHasJavadoc() throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (Stream<Path> tree = Files.walk(Path.of("../core/src/main/java"));
                StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            List<Path> sources =
                    tree.filter(file -> file.toString().endsWith(".java")).toList();
            JavacTask task = (JavacTask)
                    compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
            for (CompilationUnitTree unit : task.parse()) {
                visit(Trees.instance(task), new TreePath(unit), unit.getTypeDecls(), unit.getPackageName() + ".");
            }
        }

        assertThat(documented).contains("dev.hibana.Hibana", "dev.hibana.Hibana.Builder");
        assertThat(bare).isEmpty();
    }

    private void visit(Trees trees, TreePath parent, List<? extends Tree> members, String prefix) {
        boolean inInterface = parent.getLeaf().getKind() == Tree.Kind.INTERFACE;
        for (Tree member : members) {
            if (member instanceof ClassTree type
                    && (inInterface || type.getModifiers().getFlags().contains(Modifier.PUBLIC))) {
                TreePath path = new TreePath(parent, type);
                String comment = trees.getDocComment(path);
                (comment == null || comment.isBlank() ? bare : documented).add(prefix + type.getSimpleName());
                visit(trees, path, type.getMembers(), prefix + type.getSimpleName() + ".");
            }
        }
    }
}
