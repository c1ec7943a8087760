package dev.hibana.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hibana.cli.Checkout.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterCommandTest {
    private static final String DIR = " --dir \"Ann's cluster\"";

    private Checkout checkout;

    @BeforeEach
    void checkOut(@TempDir Path folder) throws IOException {
        checkout = new Checkout(folder).withQuickJvms();
    }

    @AfterEach
    void stopWhatIsLeft() throws Exception {
        checkout.run("hibana cluster down" + DIR);
    }

    private static List<Long> pids(Result status) {
        return Pattern.compile("pid (\\d+)")
                .matcher(status.out())
                .results()
                .map(pid -> Long.valueOf(pid.group(1)))
                .toList();
    }

    @Test
    void aClusterComesUpIsListedIsMendedAndGoesDown() throws Exception {
        Result up = checkout.run("hibana cluster up --nodes 2 --cores 3 --memory 1g" + DIR);
        assertThat(up.out()).as(up.err()).matches("hibana://127.0.0.1:\\d+\n");

        String advice = up.err()
                .lines()
                .filter(line -> line.contains("export"))
                .findFirst()
                .orElseThrow();
        Result status = checkout.run(advice + "; hibana cluster status");
        assertThat(status.out())
                .matches("master +pid \\d+ +" + up.out()
                        + "node-1 +pid \\d+ +127.0.0.1:\\d+  rack-1  3 cores, 1024 MiB\n"
                        + "node-2 +pid \\d+ +127.0.0.1:\\d+  rack-2  3 cores, 1024 MiB\n");
        List<Long> before = pids(status);

        Result broken =
                checkout.run("kill -9 " + before.get(0) + " " + before.get(1) + "; hibana cluster status" + DIR);
        assertThat(broken.status()).isEqualTo(1);
        assertThat(broken.out()).matches("master +stopped.*\nnode-1 +stopped.*\nnode-2 +pid \\d+ +out of touch.*\n");

        assertThat(checkout.run("hibana cluster up --nodes 2" + DIR).out()).isEqualTo(up.out());
        List<Long> after = pids(checkout.run("hibana cluster status" + DIR));
        assertThat(after).hasSize(3).contains(before.get(2)).doesNotContain(before.get(0), before.get(1));

        assertThat(checkout.run("kill -STOP " + after.get(1) + "; hibana cluster down" + DIR)
                        .status())
                .isZero();
        assertThat(after)
                .noneMatch(pid -> ProcessHandle.of(pid)
                        .flatMap(process -> process.info().command())
                        .isPresent());
    }

    @Test
    void downLeavesAloneAnotherProgramThatHasADaemonsOldPid() throws Exception {
        checkout.write(
                "Ann's cluster/master/process", "v1 " + ProcessHandle.current().pid() + " stale\n");
        assertThat(checkout.run("hibana cluster down" + DIR).err()).endsWith("The cluster was not running.\n");
    }

    @Test
    void initMakesCredentialsOnceAndNeverShowsThem() throws Exception {
        Result made = checkout.run("HIBANA_CREDENTIALS=keys hibana cluster init");
        String secret =
                Files.readAllLines(checkout.work.resolve("keys/cluster.pem")).get(1);
        assertThat(made.out() + made.err()).contains("keys/cluster.pem").doesNotContain(secret);
        assertThat(checkout.run("hibana cluster init --credentials keys"))
                .isEqualTo(new Result(1, "", "hibana: keys already holds credentials\n"));
    }

    @Test
    void mistakesAreNamedWithTheirFix() throws Exception {
        assertFails("hibana master --credentials nowhere", 1, "hibana cluster init");
        assertFails("hibana master --bind 0.0.0.0 --credentials nowhere", 2, "advertise");
        assertFails("hibana node --dir disk --cluster hibana://far.invalid", 2, "--bind");
        assertFails("hibana cluster status --dir nowhere", 2, "There is no cluster in");
        assertFails("hibana cluster up --nodes 1 --cores 5000" + DIR, 1, "from 1 to 4096 cores");
    }

    private void assertFails(String line, int status, String message) throws Exception {
        Result result = checkout.run(line);
        assertThat(result.err()).contains(message).doesNotContain("\tat ");
        assertThat(result.status()).isEqualTo(status);
    }
}
