package dev.hibana.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hibana.Hibana;
import dev.hibana.hadoop.HadoopSettings;
import dev.hibana.yarn.YarnMessage.Ended;
import dev.hibana.yarn.YarnMessage.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.junit.jupiter.api.Test;

/** What is decided without a cluster. */
class SettingsTest {
    private static final Map<String, String> CONFIGURED = Map.of("YARN_CONF_DIR", "/etc/hadoop");

    private static YarnSite site(String name, String value) {
        return YarnSite.of(new HadoopSettings(Map.of(name, value)), CONFIGURED);
    }

    @Test
    void kerberosIsRefusedByName() {
        assertThatThrownBy(() -> site("hadoop.security.authentication", "kerberos"))
                .hasMessageContaining("Kerberos");
    }

    @Test
    void noClusterIsGuessed() {
        assertThatThrownBy(() -> YarnSite.of(new HadoopSettings(Map.of()), Map.of()))
                .hasMessageContainingAll("HADOOP_CONF_DIR", "YARN_CONF_DIR");
        assertThatThrownBy(() -> Hibana.connect("yarn://localhost:1")).hasMessageContaining("should be just yarn");
    }

    @Test
    void aPathThatAShellWouldActOnIsRefused() {
        for (String path :
                List.of("/opt/$(id)", "/opt/a b", "/opt/`id`", "/opt/\"", "/a;b", "/{{HOME}}", "-jdk", "/a\nb")) {
            assertThatThrownBy(() -> site(YarnSite.JAVA_HOME, path)).hasMessageContaining("through a shell");
        }
        assertThat(site(YarnSite.JAVA_HOME, "/opt/jdk-17.0.9+9/").javaHome()).isEqualTo("/opt/jdk-17.0.9+9/");
    }

    @Test
    void aWaitNeedsToBeATime() {
        assertThat(site(YarnSite.QUEUE_WAIT, "2h").queueWait()).hasHours(2);
        assertThatThrownBy(() -> site(YarnSite.QUEUE_WAIT, "soon")).hasMessageContaining("not a time");
    }

    @Test
    void noPasswordIsUploaded() {
        Map<String, String> entries = Map.of(
                "dfs.nameservices", "main",
                "fs.s3a.access.key", "id",
                "hadoop.security.group.mapping.ldap.bind.password", "secret");
        assertThat(Bundle.settingsOf(new HadoopSettings(entries).toConfiguration()))
                .containsOnlyKeys("dfs.nameservices");
    }

    @Test
    void containersAreSpreadAsTheInputIs() {
        List<Place> places = List.of(new Place("a", "r", 61), new Place("b", "r", 30), new Place("c", "r", 1));
        List<String> taken = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            taken.add(Placement.next(places, taken).host());
        }
        assertThat(taken).containsExactly("a", "a", "b", "a", "a", "b");
        assertThat(Placement.next(List.of(), taken)).isNull();
    }

    @Test
    void anEndForLackOfMemoryNamesTheOption() {
        assertThat(Explanations.of(new Ended("c1", "a", ContainerExitStatus.KILLED_EXCEEDED_PMEM, "2 GB used\nDump")))
                .endsWith("raise --executor-memory. 2 GB used");
    }
}
