// The bytes of an input file.
#ifndef PLEAT_CLI_INPUT_H
#define PLEAT_CLI_INPUT_H

#include <pleat/pleat.h>

// A zeroed Input is closed.
typedef struct {
    const char *name; // For messages.
    char *bytes;
    size_t size;
    bool mapped;
} Input;

// `path` is "-" for standard input. Reports a failure and returns false.
bool input_open(Input *input, const char *path);

// Opens `path` and reads it as a module, or reports why not and returns NULL. The module borrows
// the text, so close the input after the context is destroyed. `pipeline` is as in
// PleatReadOptions.
PleatModule *input_read_module(Input *input, const char *path, PleatContext *context,
                               const PleatPipeline *pipeline);

void input_close(Input *input);

#endif
