// Output that replaces a file whole or leaves it untouched.
//
// A regular file is written beside its place, and renamed at the end. A symbolic link is followed.
// A pipe, a device and standard output are written as the bytes come.
#ifndef PLEAT_CLI_OUTPUT_H
#define PLEAT_CLI_OUTPUT_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct OutputFile {
    const char *name;
    int file;
    int error;                // The errno of the first write that failed, or 0.
    char target[PATH_MAX];    // The file to replace.
    char temporary[PATH_MAX]; // What replaces it; empty if the bytes go straight out.
    struct OutputFile *older; // Among those with a temporary file.
} OutputFile;

// `path` is "-" for standard output. Reports a failure and returns false. The output stays in place
// until it is closed, and outputs close in the reverse of the order in which they opened.
bool output_open(OutputFile *output, const char *path);

// A PleatWrite on an OutputFile. It does not buffer.
bool output_write(void *output, const char *bytes, size_t size);

// Ends the writing early, which gives back a file descriptor. Returns whether all writes worked.
bool output_end(OutputFile *output);

// Puts the file in place if `keep` is set and all writes worked, and returns whether that was so.
// Reports a failed write.
bool output_close(OutputFile *output, bool keep);

// The same for several, in the order in which they opened. If a write to any failed, none is put in
// place.
bool outputs_close(OutputFile *outputs, size_t count, bool keep);

#endif
