// A command's words, read against its table of flags; and its help, written from that table.
#include "command.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FLAG_HELP, FLAG_SHORT_HELP, FLAG_VERSION, COMMON_FLAG_COUNT };

static const Flag common_flags[COMMON_FLAG_COUNT] = {
    [FLAG_HELP] = {"help", NULL, "Print this help"},
    [FLAG_SHORT_HELP] = {"h", NULL, "The same"},
    [FLAG_VERSION] = {"version", NULL, "Print the version"},
};

enum { HELP_COLUMN = 36 };

static const char *dashes(const char *name) {
    return name[1] ? "--" : "-";
}

static bool is_switch(const Flag *flag) {
    return !flag->value || strncmp(flag->value, "[=", 2) == 0;
}

// Ends a line of help on which `written` bytes stand.
static void print_meaning(int written, const char *help) {
    if (written >= HELP_COLUMN - 1) {
        putchar('\n');
        written = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - written, "", help);
}

static void print_flags(const Flag *flags, size_t count) {
    for (const Flag *flag = flags; flag < flags + count; flag++) {
        int written = printf("  %s%s", dashes(flag->name), flag->name);
        if (!is_switch(flag))
            written += printf("%c%s", flag->name[1] ? '=' : ' ', flag->value);
        else if (flag->value)
            written += printf("%s", flag->value);
        print_meaning(written, flag->help);
    }
}

static void print_passes(void) {
    puts("\nPasses, which run in the order given. Write options as --pass='a=1 b=2'.");
    for (size_t i = 0; i < pleat_pass_count(); i++) {
        PleatPass pass = pleat_pass(i);
        print_meaning(printf("  %s%s", dashes(pass.name), pass.name), pass.help);
        PleatPassOption option;
        for (size_t position = 0; pleat_pass_option(i, position, &option); position++) {
            const char *value = option.choices ? option.choices : "VALUE";
            print_meaning(printf("      %s=%s", option.name, value), option.help);
        }
    }
}

static void print_help(const Command *command) {
    printf("usage: pleat %s %s\n\n%s.\n\nFlags, with one dash or two:\n", command->name,
           command->usage, command->summary);
    print_flags(command->flags, command->flag_count);
    print_flags(common_flags, COMMON_FLAG_COUNT);
    if (command->takes_passes)
        print_passes();
}

void print_version(void) {
    printf("pleat %s\n", pleat_version());
}

// The options are the common flags, then the command's, then the passes.
typedef struct {
    const Command *command;
    const char **names;
    bool *needs_value;
    size_t option_count;
    Argument *arguments;
    size_t argument_count, operand_count;
    bool wants_help, wants_version;
} CommandLine;

static void add_option(CommandLine *line, const char *name, bool needs_value) {
    line->names[line->option_count] = name;
    line->needs_value[line->option_count++] = needs_value;
}

static bool list_options(CommandLine *line, int argc) {
    const Command *command = line->command;
    size_t pass_count = command->takes_passes ? pleat_pass_count() : 0;
    size_t count = COMMON_FLAG_COUNT + command->flag_count + pass_count;
    line->needs_value = calloc(count, sizeof *line->needs_value);
    line->names = calloc(count, sizeof *line->names);
    line->arguments = calloc((size_t)argc, sizeof *line->arguments);
    if (!line->needs_value || !line->names || !line->arguments)
        return report("out of memory");
    for (size_t i = 0; i < COMMON_FLAG_COUNT; i++)
        add_option(line, common_flags[i].name, false);
    for (size_t i = 0; i < command->flag_count; i++)
        add_option(line, command->flags[i].name, !is_switch(&command->flags[i]));
    for (size_t i = 0; i < pass_count; i++)
        add_option(line, pleat_pass(i).name, false);
    return true;
}

static bool add_operand(CommandLine *line, const char *word) {
    const Command *command = line->command;
    if (++line->operand_count > command->most_operands)
        return report("'%s' is one argument too many; usage: pleat %s %s", word, command->name,
                      command->usage);
    line->arguments[line->argument_count++] = (Argument){.flag = ARGUMENT_OPERAND, .value = word};
    return true;
}

static bool read_switch(Argument *argument, const Flag *flag) {
    const char *value = argument->value;
    argument->on = !value || strcmp(value, "true") == 0 || strcmp(value, "1") == 0;
    if (argument->on || strcmp(value, "false") == 0 || strcmp(value, "0") == 0)
        return true;
    if (!flag->value)
        return report("--%s is true or false, not '%s'", argument->name, value);
    const char *word = flag->value + strlen("[=");
    size_t length = strcspn(word, "]");
    argument->on = strlen(value) == length && strncmp(value, word, length) == 0;
    return argument->on || report("--%s is true, false or %.*s, not '%s'", argument->name,
                                  (int)length, word, value);
}

static bool add_flag(CommandLine *line, size_t option, const char *value) {
    if (option < COMMON_FLAG_COUNT) {
        *(option == FLAG_VERSION ? &line->wants_version : &line->wants_help) = true;
        return true;
    }
    size_t flag = option - COMMON_FLAG_COUNT;
    bool is_pass = flag >= line->command->flag_count;
    Argument *argument = &line->arguments[line->argument_count++];
    *argument = (Argument){is_pass ? ARGUMENT_PASS : (int)flag, line->names[option], value, true};
    return is_pass || !is_switch(&line->command->flags[flag]) ||
           read_switch(argument, &line->command->flags[flag]);
}

static bool report_unknown(const CommandLine *line, const char *word, const char *name) {
    const char *nearest = pleat_nearest_name(name, line->names, line->option_count);
    return report("unknown %s '%s'; the nearest is '%s%s'. See 'pleat %s --help'",
                  line->command->takes_passes ? "pass or flag" : "flag", word, dashes(nearest),
                  nearest, line->command->name);
}

// Reads "--name", "--name=value" or "--name value", with one dash or two, and moves `*at` to the
// last word of it. The word is split at its '='.
static bool read_flag(CommandLine *line, char **argv, int *at) {
    char *word = argv[*at];
    char *value = strchr(word, '=');
    if (value)
        *value++ = '\0';
    const char *name = word + (word[1] == '-' ? 2 : 1);
    size_t option = 0;
    while (option < line->option_count && strcmp(name, line->names[option]) != 0)
        option++;
    if (option == line->option_count)
        return report_unknown(line, word, name);
    if (!value && line->needs_value[option]) {
        value = argv[++*at];
        if (!value)
            return report("'%s' needs a value. See 'pleat %s --help'", word, line->command->name);
    }
    return add_flag(line, option, value);
}

// getopt_long_only() would take any prefix of a name, and musl's stops at the operand "-".
static bool read_words(CommandLine *line, int argc, char **argv) {
    bool takes_flags = true;
    for (int at = 1; at < argc; at++) {
        const char *word = argv[at];
        bool is_flag = takes_flags && word[0] == '-' && word[1];
        if (is_flag && strcmp(word, "--") == 0)
            takes_flags = false;
        else if (is_flag ? !read_flag(line, argv, &at) : !add_operand(line, word))
            return false;
    }
    return true;
}

static int dispatch(const CommandLine *line) {
    const Command *command = line->command;
    if (line->wants_help) {
        print_help(command);
        return EXIT_SUCCESS;
    }
    if (line->wants_version) {
        print_version();
        return EXIT_SUCCESS;
    }
    if (line->operand_count < command->least_operands) {
        report("an argument is missing; usage: pleat %s %s", command->name, command->usage);
        return command->usage_status;
    }
    return command->run(line->arguments, line->argument_count);
}

int command_main(const Command *command, int argc, char **argv) {
    CommandLine line = {.command = command};
    bool understood = list_options(&line, argc) && read_words(&line, argc, argv);
    int status = understood ? dispatch(&line) : command->usage_status;
    free(line.needs_value);
    free(line.names);
    free(line.arguments);
    return status;
}

bool argument_number(const Argument *argument, size_t *number) {
    const char *text = argument->value;
    errno = 0;
    *number = strtoull(text, NULL, 10);
    if (text[0] && !text[strspn(text, "0123456789")] && errno == 0)
        return true;
    return report("--%s takes a whole number below 2^64, not '%s'", argument->name, text);
}
