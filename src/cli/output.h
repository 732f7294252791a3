// Output that replaces a file whole or leaves it untouched.
//
// A regular file is written beside its place, and renamed at the end. A symbolic link is followed.
// A pipe, a device and standard output are written as the bytes come.
#ifndef PLEAT_CLI_OUTPUT_H
#define PLEAT_CLI_OUTPUT_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    int file;
    int error;                // The errno of the first write that failed, or 0.
    char target[PATH_MAX];    // The file to replace.
    char temporary[PATH_MAX]; // What replaces it; empty if the bytes go straight out.
} Output;

// `path` is "-" for standard output. Reports a failure and returns false. One output is open at a
// time, and it stays in place until it is closed.
bool output_open(Output *output, const char *path);

// A PleatWrite on an Output. It does not buffer.
bool output_write(void *output, const char *bytes, size_t size);

// Puts the file in place if `keep` is set and all writes worked, and returns whether that was so.
// Reports a failed write.
bool output_close(Output *output, bool keep);

#endif
