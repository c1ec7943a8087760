package dev.hibana.engine.io;

/** Takes a store's paths apart and puts them together. */
public final class PathNames {
    private static final int LEAST_DIGITS = 5;

    private PathNames() {}

    public static String child(String folder, String name) {
        return folder.endsWith("/") ? folder + name : folder + "/" + name;
    }

    /** All names of one output are equally long, so that they sort in partition order. */
    public static String partName(int partition, int partitions) {
        int digits = Math.max(LEAST_DIGITS, Integer.toString(partitions - 1).length());
        String number = Integer.toString(partition);
        return "part-" + "0".repeat(digits - number.length()) + number;
    }

    public static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** Returns the folder that holds the path; a root is its own. */
    public static String parent(String path) {
        int root = rootLength(path);
        return path.substring(0, Math.max(root, path.lastIndexOf('/')));
    }

    /** Returns the length of the leading {@code /} or {@code scheme://authority/}. */
    static int rootLength(String path) {
        int schemeEnd = path.indexOf("://");
        int slash = path.indexOf('/', schemeEnd < 0 ? 0 : schemeEnd + 3);
        return slash < 0 ? path.length() : slash + 1;
    }
}
