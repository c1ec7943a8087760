package dev.hibana.cli;

import picocli.CommandLine.Command;

@Command(
        name = "fs",
        description = "Work with the files in a cluster's file system.",
        footer = "%nA PATH is from the root, as /logs/a.txt, or in full, as hibana://host:port/logs/a.txt.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            FsReadCommands.Ls.class,
            FsCopyCommands.Put.class,
            FsCopyCommands.Get.class,
            FsCopyCommands.Append.class,
            FsReadCommands.Cat.class,
            FsChangeCommands.Mv.class,
            FsChangeCommands.Rm.class,
            FsChangeCommands.Mkdir.class,
            FsReadCommands.Du.class,
            FsReadCommands.Stat.class,
            FsChangeCommands.Trash.class,
            FsChangeCommands.Restore.class,
            FsChangeCommands.Snapshot.class,
            FsHealthCommands.Fsck.class,
            FsHealthCommands.Nodes.class,
            FsHealthCommands.Retire.class,
            FsHealthCommands.DiscardUnknown.class
        })
final class FsCommand {}
