// What a command of `pleat` is made of. main.c has the table of commands.
#ifndef PLEAT_CLI_COMMAND_H
#define PLEAT_CLI_COMMAND_H

#include <pleat/pleat.h>
#include <stdio.h>

#define LENGTH_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

// Written with one dash or two. A value follows `=` or is the next word.
typedef struct {
    const char *name;
    // What the help calls its value, such as "FILE". A switch has NULL, or "[=word]" if it takes
    // that word besides true and false.
    const char *value;
    const char *help;
} Flag;

enum { ARGUMENT_OPERAND = -1, ARGUMENT_PASS = -2 };

typedef struct {
    int flag;          // Its position in the command's flags, or one of the two above.
    const char *name;  // Of the flag or the pass.
    const char *value; // The operand, the flag's value, or the pass's options (NULL if none).
    bool on;           // False for a switch given as `--name=false`.
} Argument;

typedef struct {
    const char *name;
    const char *usage; // What follows the name, such as "[flags] FILE".
    const char *summary;
    const Flag *flags;
    size_t flag_count;
    size_t least_operands, most_operands;
    bool takes_passes; // Every pass is a flag too.
    int usage_status;  // The exit status for a wrong command line.
    // Gets the arguments in the order given, and returns the exit status.
    int (*run)(const Argument *arguments, size_t count);
} Command;

extern const Command check_command, emit_command, explain_command, opt_command, run_command;

// Handles --help, --version and mistakes in the words after the command's name, which is argv[0].
// Otherwise runs the command. Returns the exit status.
int command_main(const Command *command, int argc, char **argv);

void print_version(void);

// Reads the argument's value as a whole number, or reports that it is none and returns false.
bool argument_number(const Argument *argument, size_t *number);

// Prints "pleat: error: ..." as a line. Returns false, for the caller to return.
bool report(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The same for a system call's failure: "cannot read 'a.mlir': No such file or directory".
bool report_errno(const char *what, const char *path, int error);

// Whether `status` is PLEAT_OK. If not, prints the context's error, unless that is a failed write,
// which output_close() explains better.
bool succeeded(const PleatContext *context, PleatStatus status);

// Prints a name or a message, with each byte that is not printable as MLIR writes it: \FF.
void print_text(FILE *stream, const char *text);

// Prints a word so that a shell reads it back.
void print_word(FILE *stream, const char *word);

// A new context, or NULL after a report.
PleatContext *new_context(void);

#endif
