package dev.hibana.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class ContainerOptionsTest {
    private static List<String> variables(String... words) {
        return CommandLine.populateCommand(new ContainerOptions(), words).variables();
    }

    @Test
    void onlyWhatIsGivenIsPassedOn() {
        assertThat(variables()).isEmpty();
        assertThat(variables(
                        "--executors", "3", "--executor-cores", "4", "--executor-memory", "1.5g", "--queue", "a b"))
                .containsExactly(
                        "HIBANA_EXECUTORS=3",
                        "HIBANA_EXECUTOR_CORES=4",
                        "HIBANA_EXECUTOR_MIB=1536",
                        "HIBANA_QUEUE=a b");
    }

    @Test
    void aCountMustBePositive() {
        assertThatThrownBy(() -> variables("--executors", "0")).hasMessageContaining("not a positive whole number");
    }
}
