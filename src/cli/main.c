// The `pleat` program: the table of commands.
#include "command.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Command *const commands[] = {
    &opt_command, &explain_command, &check_command, &run_command, &emit_command,
};

static void print_commands(FILE *stream) {
    fputs("usage: pleat COMMAND [flags] ...\n\nExact reshapes for MLIR.\n\nCommands:\n", stream);
    for (size_t i = 0; i < LENGTH_OF(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nSee 'pleat COMMAND --help' for its flags, and 'pleat --version'.\n", stream);
}

static bool is_flag(const char *word, const char *name) {
    return word[0] == '-' && strcmp(word + (word[1] == '-' ? 2 : 1), name) == 0;
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_commands(stderr);
        return EXIT_FAILURE;
    }
    const char *word = argv[1];
    if (is_flag(word, "help") || is_flag(word, "h")) {
        print_commands(stdout);
        return EXIT_SUCCESS;
    }
    if (is_flag(word, "version")) {
        print_version();
        return EXIT_SUCCESS;
    }
    const char *names[LENGTH_OF(commands)];
    for (size_t i = 0; i < LENGTH_OF(commands); i++) {
        names[i] = commands[i]->name;
        if (strcmp(word, names[i]) == 0)
            return command_main(commands[i], argc - 1, argv + 1);
    }
    if (word[0] == '-' || strchr(word, '.'))
        report("a command comes first, as in 'pleat opt %s'. See 'pleat --help'", word);
    else
        report("unknown command '%s'; the nearest is '%s'. See 'pleat --help'", word,
               pleat_nearest_name(word, names, LENGTH_OF(names)));
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    // A closed pipe and a limit on file size then fail a write, like a full disk.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    int status = dispatch(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_SUCCESS) {
        report("cannot write to standard output");
        return EXIT_FAILURE;
    }
    return status;
}
