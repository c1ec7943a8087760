package dev.hibana.hadoop.jobs;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Looks through a job's own code for a static field that its tasks may change. Hadoop gives each task a JVM, so many
 * jobs keep a {@code Text} or a date format in one, and threads that shared it would mix up one another's rows.
 */
final class SharedStatics {
    private static final Pattern CLASS_NAME = Pattern.compile("([\\w$]+\\.)*[A-Z][\\w$]*");

    /** A company's packages start with the same two names. */
    private static final Pattern FIRST_PACKAGES = Pattern.compile("([^/]+/){0,2}");

    private static final Pattern THREAD_SAFE = Pattern.compile(
            "java/lang/(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Class|ThreadLocal)"
                    + "|java/(math|time|nio/charset)/.*|java/util/(Locale|regex/Pattern)|.*[/$]Log(ger)?"
                    + "|org/apache/hadoop/(fs/Path|io/NullWritable)");

    private final ClassLoader loader;
    private final Set<String> ownPackages = new HashSet<>();
    private final Set<String> seen = new HashSet<>();
    private final Deque<String> unread = new ArrayDeque<>();

    private SharedStatics(ClassLoader loader) {
        this.loader = loader;
    }

    /** Returns the job's own packages if it has such a field, and otherwise none. It errs towards finding one. */
    static Set<String> packagesToCopy(JobConf job) throws IOException {
        SharedStatics search = new SharedStatics(job.getClassLoader());
        for (Map.Entry<String, String> setting : job) {
            // Inputs with a mapper each, and chains of mappers, have settings of their own.
            if (setting.getKey().startsWith("mapred") && !setting.getKey().equals(MRJobConfig.JOB_NAME)) {
                Stream.of(setting.getValue().split("[,;]", -1))
                        .filter(CLASS_NAME.asMatchPredicate())
                        .forEach(name -> search.startFrom(name.replace('.', '/')));
            }
        }
        return search.findsAField() ? Set.copyOf(search.ownPackages) : Set.of();
    }

    /** Apache's formats and mappers are also used by engines whose tasks are threads. */
    private void startFrom(String type) {
        if (!type.startsWith("org/apache/")
                && !type.startsWith("java/")
                && !type.startsWith("dev/hibana/")
                && loader.getResource(type + ".class") != null) {
            ownPackages.add(firstPackagesOf(type));
            follow(type);
        }
    }

    private void follow(String type) {
        if (isOwn(type) && seen.add(type)) {
            unread.add(type);
        }
    }

    private boolean findsAField() throws IOException {
        while (!unread.isEmpty()) {
            ClassNode type = read(unread.remove());
            if (type.superName != null) {
                follow(type.superName);
            }
            for (MethodNode method : type.methods) {
                if (!mayRunInTasks(method)) {
                    continue;
                }
                for (AbstractInsnNode instruction : method.instructions) {
                    if (instruction instanceof FieldInsnNode field && mayChange(field)) {
                        return true;
                    }
                    followCalls(instruction);
                }
            }
        }
        return false;
    }

    private void followCalls(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) {
            follow(call.owner);
        } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
            for (Object argument : lambda.bsmArgs) {
                if (argument instanceof Handle target) {
                    follow(target.getOwner());
                }
            }
        }
    }

    private boolean mayChange(FieldInsnNode field) throws IOException {
        // Those with a dollar are the compiler's.
        if (!isOwn(field.owner) || field.name.contains("$")) {
            return false;
        }
        if (field.getOpcode() != Opcodes.GETSTATIC) {
            return field.getOpcode() == Opcodes.PUTSTATIC;
        }
        Type type = Type.getType(field.desc);
        return switch (type.getSort()) {
            case Type.ARRAY -> true;
            case Type.OBJECT -> !isOnlyEmitted(field) && !isThreadSafe(type.getInternalName());
            default -> false;
        };
    }

    private boolean isThreadSafe(String type) throws IOException {
        return THREAD_SAFE.matcher(type).matches() || (isOwn(type) && (read(type).access & Opcodes.ACC_ENUM) != 0);
    }

    private boolean isOwn(String type) {
        return ownPackages.contains(firstPackagesOf(type));
    }

    /** A class that is missing has no code. */
    private ClassNode read(String type) throws IOException {
        ClassNode node = new ClassNode();
        try (InputStream in = loader.getResourceAsStream(type + ".class")) {
            if (in != null) {
                new ClassReader(in).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            }
        }
        return node;
    }

    /** As in {@code context.write(word, ONE)}. */
    private static boolean isOnlyEmitted(FieldInsnNode field) {
        return field.getNext() instanceof MethodInsnNode call
                && (call.name.equals("write") || call.name.equals("collect"))
                && call.desc.equals("(Ljava/lang/Object;Ljava/lang/Object;)V");
    }

    /** A class is set up once, and {@code main} and a tool's {@code run} belong to the driver. */
    private static boolean mayRunInTasks(MethodNode method) {
        boolean isEntry = method.name.equals("main") || method.name.equals("run");
        return !method.name.equals("<clinit>") && !(isEntry && method.desc.startsWith("([Ljava/lang/String;)"));
    }

    static String firstPackagesOf(String type) {
        return FIRST_PACKAGES.matcher(type).results().findFirst().orElseThrow().group();
    }
}
