package dev.hibana.hadoop.jobs;

import dev.hibana.HibanaException;
import java.io.File;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;

/**
 * The links by which a task finds its job's cached files in the working directory. A JVM has only one of those, and on
 * the driver it is the user's, so nothing there is ever replaced but a link that was made like these.
 */
final class CacheLinks implements AutoCloseable {
    private static final Logger LOG = System.getLogger(CacheLinks.class.getName());

    private final Map<Path, Path> targets = new LinkedHashMap<>();
    private final boolean onDriver;

    /** @throws HibanaException if tasks would find something else under one of the names */
    CacheLinks(CachedFiles cache, Path folder, boolean onDriver) throws IOException {
        this.onDriver = onDriver;
        Path here = Path.of("").toAbsolutePath();
        for (CachedFiles.Entry entry : cache.entries()) {
            if (entry.link() != null) {
                Path link = here.resolve(entry.link()).normalize();
                if (!here.equals(link.getParent())) {
                    throw new HibanaException("A cached file's name must be a plain one, not " + entry.link());
                }
                targets.putIfAbsent(link, folder.resolve(entry.path()));
            }
        }
        for (Map.Entry<Path, Path> each : targets.entrySet()) {
            if (!isFree(each.getKey()) && !hasSameContent(each.getKey(), each.getValue())) {
                throw new HibanaException("The job's tasks look for a cached file as " + each.getKey()
                        + ", but a different file has that name. Move it, or run the job from another folder.");
            }
        }
        if (!targets.isEmpty() && !Files.isWritable(here)) {
            LOG.log(Level.WARNING, "Cached files get no links in " + here + ", because it cannot be written");
            targets.clear();
        }
    }

    /** Called for each task, since another job that had the same file may have ended and taken its link away. */
    synchronized void ensure() throws IOException {
        for (Map.Entry<Path, Path> each : targets.entrySet()) {
            Path link = each.getKey();
            if (!each.getValue().equals(targetOf(link)) && isFree(link)) {
                Path draft = link.resolveSibling("." + CachedFiles.FOLDER_PREFIX + UUID.randomUUID());
                Files.move(Files.createSymbolicLink(draft, each.getValue()), link, StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        for (Map.Entry<Path, Path> each : targets.entrySet()) {
            if (each.getValue().equals(targetOf(each.getKey()))) {
                Files.deleteIfExists(each.getKey());
            }
        }
        targets.clear();
    }

    /** An executor does not hear of a job's end, so it takes another job's link for a leftover. The driver has checked. */
    private boolean isFree(Path link) throws IOException {
        Path target = targetOf(link);
        if (target == null) {
            return !Files.exists(link, LinkOption.NOFOLLOW_LINKS);
        }
        return target.toString().contains(File.separator + CachedFiles.FOLDER_PREFIX)
                && (!onDriver || !Files.exists(link));
    }

    private static @Nullable Path targetOf(Path link) throws IOException {
        return Files.isSymbolicLink(link) ? Files.readSymbolicLink(link) : null;
    }

    private static boolean hasSameContent(Path found, Path cached) throws IOException {
        if (!Files.isDirectory(cached)) {
            return Files.isRegularFile(found) && Files.mismatch(found, cached) < 0;
        }
        String[] names = found.toFile().list();
        if (names == null || !Set.of(names).equals(Set.of(FileUtil.list(cached.toFile())))) {
            return false;
        }
        for (String name : names) {
            if (!hasSameContent(found.resolve(name), cached.resolve(name))) {
                return false;
            }
        }
        return true;
    }
}
