package dev.hibana.benchmarks.soak;

import dev.hibana.fs.client.FileOutput;
import dev.hibana.fs.client.FileSystemClient;
import dev.hibana.fs.protocol.FileInfo;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/** Changes the files of one folder, and remembers what each must hold. */
final class FileTraffic implements Traffic {
    private static final int NAMES = 8;
    private static final int PIECE_BYTES = 512 << 10;
    private static final long LONGEST_APPENDED_BYTES = 8 << 20;

    private record Content(long seed, long length) {}

    private final FileSystemClient files;
    private final String folder;
    private final SplittableRandom random;
    private final Map<String, Content> model = new TreeMap<>();

    FileTraffic(FileSystemClient files, String folder, SplittableRandom random) throws IOException {
        this.files = files;
        this.folder = folder;
        this.random = random;
        files.makeFolder(folder, true);
    }

    @Override
    public String step() throws IOException, InterruptedException {
        String path = anyPath();
        Content content = model.get(path);
        int choice = random.nextInt(10);
        if (content == null || choice == 0) {
            extend(path, new Content(random.nextLong(), 0), files.create(path, 3, true));
            return "files written";
        } else if (choice <= 3 && content.length() < LONGEST_APPENDED_BYTES) {
            extend(path, content, files.append(path));
            return "appends";
        } else if (choice <= 6) {
            readBack(path, content);
            return "files read back";
        } else if (choice <= 8) {
            String target = anyPath();
            files.rename(path, target, true);
            model.remove(path);
            model.put(target, content);
            return "renames";
        }
        if (random.nextBoolean()) {
            files.delete(path, false);
        } else {
            files.deleteForGood(path, false);
        }
        model.remove(path);
        return "deletions";
    }

    @Override
    public void audit() throws IOException {
        List<String> listed = files.list(folder, "").stream()
                .map(FileInfo::name)
                .map(name -> folder + "/" + name)
                .toList();
        Check.same(listed, List.copyOf(model.keySet()), "The files in " + folder);
        for (Map.Entry<String, Content> file : model.entrySet()) {
            readBack(file.getKey(), file.getValue());
        }
    }

    /** Slowly, so that kills find bytes that are sent and not yet synced. */
    private void extend(String path, Content old, FileOutput opened) throws IOException, InterruptedException {
        long length = old.length();
        try (FileOutput out = opened) {
            for (int pieces = random.nextInt(random.nextInt(8) == 0 ? 40 : 8); pieces > 0; pieces--) {
                int count = random.nextInt(PIECE_BYTES);
                out.write(Noise.bytes(old.seed(), length, count));
                length += count;
                Thread.sleep(random.nextInt(300));
                if (random.nextInt(6) == 0) {
                    out.sync();
                    Check.same(files.stat(path).length(), length, "The length of " + path + " after a sync");
                }
            }
        }
        model.put(path, new Content(old.seed(), length));
    }

    private void readBack(String path, Content content) throws IOException {
        try (InputStream in = files.open(path)) {
            for (long at = 0; at <= content.length(); at += PIECE_BYTES) {
                byte[] expected = Noise.bytes(content.seed(), at, (int) Math.min(PIECE_BYTES, content.length() - at));
                Check.same(
                        Arrays.mismatch(in.readNBytes(PIECE_BYTES), expected),
                        -1,
                        "The first wrong byte of " + path + " after " + at);
            }
        }
    }

    private String anyPath() {
        return folder + "/file-" + random.nextInt(NAMES);
    }
}
