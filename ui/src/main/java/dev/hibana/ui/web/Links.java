package dev.hibana.ui.web;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The links to a user's running pages. A link holds a token, so it is never logged: each process leaves its own in a
 * temporary file that only its user can read.
 */
public record Links(Path folder) {
    private static final String PREFIX = "hibana-page-";
    private static final String SUFFIX = ".link";
    private static final Pattern CONTENT = Pattern.compile("v1 (\\d{1,18}) (\\d{1,18}) (\\S+) (.*)", Pattern.DOTALL);
    private static final long RENEWAL_MILLIS = TimeUnit.HOURS.toMillis(1);

    /** The page of one running process. */
    public record Link(long process, String name, String address) {}

    public static Links ofThisMachine() {
        return new Links(Path.of(System.getProperty("java.io.tmpdir")));
    }

    /** Lists an address until the result is closed or this process ends. */
    public Closeable publish(String name, String address) throws IOException {
        ProcessHandle self = ProcessHandle.current();
        Path file = Files.createTempFile(folder, PREFIX, SUFFIX);
        Files.write(
                file,
                ("v1 " + self.pid() + " " + birthOf(self) + " " + address + " " + name)
                        .getBytes(StandardCharsets.UTF_8));
        // Systems clear out temporary files that look abandoned, and a daemon runs for months.
        Timer renewal = new Timer("hibana-link", true);
        renewal.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        file.toFile().setLastModified(System.currentTimeMillis());
                    }
                },
                RENEWAL_MILLIS,
                RENEWAL_MILLIS);
        return () -> {
            renewal.cancel();
            Files.deleteIfExists(file);
        };
    }

    /** Also removes the files of processes that were killed. Other users' files are not believed. */
    public List<Link> list() throws IOException {
        Path probe = Files.createTempFile(folder, PREFIX, ".owner");
        UserPrincipal user = Files.getOwner(probe);
        Files.delete(probe);
        List<Link> links = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, PREFIX + "*" + SUFFIX)) {
            for (Path file : files) {
                read(file, user).ifPresent(links::add);
            }
        }
        links.sort(Comparator.comparing(Link::name).thenComparingLong(Link::process));
        return links;
    }

    private static Optional<Link> read(Path file, UserPrincipal user) throws IOException {
        try {
            if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                    || !Files.getOwner(file).equals(user)) {
                return Optional.empty();
            }
            Matcher content = CONTENT.matcher(new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
            if (!content.matches()) {
                return Optional.empty();
            }
            long process = Long.parseLong(content.group(1));
            if (ProcessHandle.of(process)
                    .filter(living -> isSame(birthOf(living), Long.parseLong(content.group(2))))
                    .isEmpty()) {
                Files.delete(file);
                return Optional.empty();
            }
            return Optional.of(new Link(process, content.group(4), content.group(3)));
        } catch (NoSuchFileException justEnded) {
            return Optional.empty();
        }
    }

    /** Tells a process from a later one with the same id. */
    private static long birthOf(ProcessHandle process) {
        return process.info().startInstant().orElse(Instant.EPOCH).getEpochSecond();
    }

    /** Linux works a start out from the time of booting, which moves when the clock is corrected. */
    private static boolean isSame(long birth, long recorded) {
        return Math.abs(birth - recorded) < 60;
    }
}
