package dev.hibana.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExtensionTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "hdfs:///logs",
                "--out=S3A://bucket/out",
                "hibana.textFile(\"webhdfs://host/logs\")",
                "package a;\nimport org.apache.hadoop.io.Text;",
                "import dev.hibana.hadoop.*;"
            })
    void aPathOrAnImportImpliesHadoop(String word) {
        assertThat(Extension.impliedBy("local", List.of("--top", word))).containsExactly(Extension.HADOOP);
    }

    @ParameterizedTest
    @ValueSource(strings = {"yarn", "hibana://host/logs", "logs://", "https://example.org", "org.apache.hadoop.ipc"})
    void otherWordsImplyNothing(String word) {
        assertThat(Extension.impliedBy("hibana://yarn:7077", List.of(word))).isEmpty();
    }

    @Test
    void aClusterImpliesItsModule() {
        assertThat(Extension.impliedBy("yarn", List.of())).containsExactly(Extension.YARN);
        assertThat(Extension.impliedBy("yarn://?queue=night", List.of())).containsExactly(Extension.YARN);
        assertThat(Extension.impliedBy("k8s://", List.of())).containsExactly(Extension.KUBERNETES);
    }
}
