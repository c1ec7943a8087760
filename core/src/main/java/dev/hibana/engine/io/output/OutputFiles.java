package dev.hibana.engine.io.output;

import dev.hibana.SaveOptions;
import dev.hibana.engine.io.FileStore;
import dev.hibana.engine.io.PathNames;
import dev.hibana.engine.io.SaveFormat;
import dev.hibana.engine.io.StagedPart;
import dev.hibana.engine.io.cell.Table;
import dev.hibana.engine.io.spreadsheet.Spreadsheet;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Makes the files of an output from the staged parts, and gives them their names. */
final class OutputFiles {
    private static final int COPY_BYTES = 128 << 10;

    private final FileStore store;
    private final Destination destination;
    private final SaveOptions options;
    private final byte[] buffer = new byte[COPY_BYTES];

    /** The staged files by their paths below the target. */
    private final Map<String, String> files = new LinkedHashMap<>();

    private OutputFiles(FileStore store, Destination destination) {
        this.store = store;
        this.destination = destination;
        this.options = destination.options();
    }

    static Map<String, String> assemble(FileStore store, Destination destination, List<StagedPart> parts)
            throws IOException {
        OutputFiles output = new OutputFiles(store, destination);
        if (destination.options().singleFile()) {
            output.addJoined(parts);
        } else {
            output.addEach(parts);
        }
        return output.files;
    }

    private void addEach(List<StagedPart> parts) {
        for (int partition = 0; partition < parts.size(); partition++) {
            for (StagedPart.Piece piece : parts.get(partition).pieces()) {
                files.put(destination.nameOf(piece.folder(), partition, parts.size()), destination.path(piece.name()));
            }
        }
    }

    private void addJoined(List<StagedPart> parts) throws IOException {
        List<StagedPart.Piece> pieces =
                parts.stream().flatMap(part -> part.pieces().stream()).toList();
        if (!options.folderPerKey()) {
            files.put("", join(pieces, destination.target()));
            return;
        }
        Map<String, List<StagedPart.Piece>> byFolder = pieces.stream()
                .collect(Collectors.groupingBy(StagedPart.Piece::folder, TreeMap::new, Collectors.toList()));
        for (Map.Entry<String, List<StagedPart.Piece>> folder : byFolder.entrySet()) {
            String name = destination.nameOf(folder.getKey(), 0, 1);
            files.put(name, join(folder.getValue(), PathNames.child(destination.target(), name)));
        }
    }

    private String join(List<StagedPart.Piece> pieces, String finalPath) throws IOException {
        List<String> columns = sharedColumns(pieces);
        String joined = destination.path("joined-" + files.size());
        try (OutputStream file = new BufferedOutputStream(store.stage(joined, finalPath), COPY_BYTES)) {
            if (destination.format() == SaveFormat.SPREADSHEET) {
                try (Spreadsheet sheet = new Spreadsheet(file, columns)) {
                    drain(pieces, sheet::addRows);
                }
            } else {
                try (OutputStream out =
                        new FileFrame(file, destination.format(), options.compression(), () -> columns)) {
                    drain(pieces, in -> copy(in, out));
                }
            }
        }
        return joined;
    }

    private interface PieceReader {
        void read(InputStream piece) throws IOException;
    }

    /** Removes each piece once it is read, so that joining takes little more room than the output. */
    private void drain(List<StagedPart.Piece> pieces, PieceReader reader) throws IOException {
        for (StagedPart.Piece piece : pieces) {
            try (InputStream in = store.open(destination.path(piece.name()), 0)) {
                reader.read(in);
            }
            store.delete(destination.path(piece.name()));
        }
    }

    private void copy(InputStream in, OutputStream out) throws IOException {
        for (int count; (count = in.readNBytes(buffer, 0, buffer.length)) > 0; ) {
            out.write(buffer, 0, count);
        }
    }

    private static List<String> sharedColumns(List<StagedPart.Piece> pieces) {
        List<List<String>> kinds = pieces.stream()
                .map(StagedPart.Piece::columns)
                .filter(names -> !names.isEmpty())
                .distinct()
                .toList();
        if (kinds.size() > 1) {
            throw Table.mixed(kinds.get(0), kinds.get(1));
        }
        return kinds.isEmpty() ? List.of() : kinds.get(0);
    }
}
