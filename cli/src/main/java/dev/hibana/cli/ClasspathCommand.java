package dev.hibana.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "classpath", description = "Print the library's jars, for javac -cp and java -cp.")
final class ClasspathCommand implements Callable<Integer> {
    @Mixin
    private WithOption with = new WithOption();

    @Override
    public Integer call() throws IOException {
        System.out.println(Extension.addTo(Launcher.library(), with.extensions()));
        return 0;
    }
}
