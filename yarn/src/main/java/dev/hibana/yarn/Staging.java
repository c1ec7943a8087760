package dev.hibana.yarn;

import dev.hibana.HibanaException;
import dev.hibana.yarn.Briefing.Staged;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/** The private folder, in the cluster's file system, from which nodes fetch an application's {@link Bundle}. */
final class Staging {
    private static final FsPermission PRIVATE = new FsPermission("700");

    private Staging() {}

    static Staged upload(YarnSite site, ApplicationId application) {
        Configuration configuration = site.impatient();
        String chosen = site.stagingFolder();
        URI where = chosen == null ? FileSystem.getDefaultUri(configuration) : new Path(chosen).toUri();
        try (FileSystem files = FileSystem.newInstance(where, configuration)) {
            Path parent = chosen == null ? new Path(files.getHomeDirectory(), ".hibana-staging") : new Path(chosen);
            Path folder = files.makeQualified(new Path(parent, application.toString()));
            Path file = new Path(folder, "hibana.zip");
            FileSystem.mkdirs(files, folder, PRIVATE);
            try {
                Bundle.write(site.configuration(), files.create(file, false));
            } catch (IOException | RuntimeException e) {
                files.delete(folder, true);
                throw e;
            }
            FileStatus status = files.getFileStatus(file);
            String user = UserGroupInformation.getCurrentUser().getUserName();
            return new Staged(
                    file.toUri().toString(), status.getLen(), status.getModificationTime(), user, site.javaHome());
        } catch (IOException e) {
            throw new HibanaException(
                    "Cannot put Hibana's jars in " + (chosen == null ? "your home folder on " : "") + where + ": "
                            + Explanations.firstLine(e) + ". Set " + YarnSite.STAGING
                            + " to a folder that you can write and every node can read.",
                    e);
        }
    }

    static void remove(Staged staged, Configuration configuration) {
        Path folder = new Path(URI.create(staged.uri())).getParent();
        try (FileSystem files = FileSystem.newInstance(folder.toUri(), configuration, staged.user())) {
            files.delete(folder, true);
        } catch (IOException e) {
            System.getLogger(Staging.class.getName()).log(Level.WARNING, "Cannot remove " + folder + ": " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
