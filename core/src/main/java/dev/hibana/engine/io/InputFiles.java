package dev.hibana.engine.io;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.PatternSyntaxException;

/** Finds the files that a path means: a file, a folder with all below it, or a glob. */
final class InputFiles {
    private static final String ANY_DEPTH = "**";

    private final FileStore store;
    private final Map<String, FileStatus> files = new LinkedHashMap<>();
    private boolean sawFinishedOutput;

    private InputFiles(FileStore store) {
        this.store = store;
    }

    /** Returns the files in name order. Only the output of a job that had no rows may have none. */
    static List<FileStatus> find(FileStore store, String path) throws IOException {
        InputFiles finder = new InputFiles(store);
        FileStatus literal = store.status(path);
        if (literal != null) {
            finder.add(literal);
        } else if (isGlob(path)) {
            int root = PathNames.rootLength(path);
            finder.match(path.substring(0, root), List.of(path.substring(root).split("/", -1)));
        } else {
            throw new InputException(path + " does not exist" + Staging.adviceOnMissing(store, path));
        }
        if (finder.files.isEmpty() && !finder.sawFinishedOutput) {
            throw new InputException(
                    literal == null ? "No file matches " + path : "The folder " + path + " has no files to read");
        }
        return List.copyOf(finder.files.values());
    }

    private void add(FileStatus entry) throws IOException {
        switch (entry.kind()) {
            case FILE -> files.put(entry.path(), entry);
            case FOLDER -> {
                for (FileStatus child : entries(entry.path())) {
                    sawFinishedOutput |= child.name().equals(Staging.SUCCESS);
                    if (!isHidden(child) && !isMarker(child)) {
                        add(child);
                    }
                }
            }
            case OTHER ->
                throw new InputException(
                        "Cannot read " + entry.path() + ": it is a pipe, a device, or a link that is broken or loops");
        }
    }

    private void match(String folder, List<String> names) throws IOException {
        String name = names.get(0);
        List<String> rest = names.subList(1, names.size());
        FileStatus literal = store.status(PathNames.child(folder, name));
        if (literal != null) {
            descend(literal, rest);
        } else if (name.equals(ANY_DEPTH) && !rest.isEmpty()) {
            match(folder, rest);
            for (FileStatus entry : entries(folder)) {
                if (entry.isFolder() && !isHidden(entry) && !isMarker(entry)) {
                    match(entry.path(), names);
                }
            }
        } else if (isGlob(name)) {
            PathMatcher matcher = matcher(name);
            for (FileStatus entry : entries(folder)) {
                boolean wanted = !isMarker(entry) && (!isHidden(entry) || name.startsWith("."));
                if (wanted && matcher.matches(Path.of(entry.name()))) {
                    descend(entry, rest);
                }
            }
        }
    }

    private void descend(FileStatus entry, List<String> rest) throws IOException {
        if (rest.isEmpty()) {
            add(entry);
        } else if (entry.isFolder()) {
            match(entry.path(), rest);
        }
    }

    private List<FileStatus> entries(String folder) throws IOException {
        TreeMap<String, FileStatus> byName = new TreeMap<>();
        for (FileStatus entry : store.list(folder, "")) {
            byName.put(entry.name(), entry);
        }
        if (byName.containsKey(MarkedSwap.MARKER)) {
            throw MarkedSwap.halfPublished(folder);
        }
        return List.copyOf(byName.values());
    }

    private static PathMatcher matcher(String glob) {
        try {
            return FileSystems.getDefault().getPathMatcher("glob:" + glob);
        } catch (PatternSyntaxException e) {
            throw new InputException("Nothing is named " + glob + ", and it is not a glob: " + e.getDescription(), e);
        }
    }

    private static boolean isGlob(String text) {
        return text.chars().anyMatch(c -> "*?[{".indexOf(c) >= 0);
    }

    private static boolean isHidden(FileStatus entry) {
        return entry.name().startsWith(".");
    }

    private static boolean isMarker(FileStatus entry) {
        return entry.name().equals(Staging.SUCCESS) || entry.name().equals("_temporary");
    }
}
