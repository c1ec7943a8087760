package dev.hibana.cli;

import java.util.EnumSet;
import java.util.Set;
import picocli.CommandLine.Option;

/** The optional modules that a user asks for by name. */
final class WithOption {
    @Option(
            names = "--with",
            paramLabel = "MODULE",
            split = ",",
            defaultValue = "${env:HIBANA_WITH}",
            description = "Adds optional modules: ${COMPLETION-CANDIDATES}. Default: $HIBANA_WITH.")
    private Set<Extension> named = EnumSet.noneOf(Extension.class);

    Set<Extension> extensions() {
        return named;
    }
}
