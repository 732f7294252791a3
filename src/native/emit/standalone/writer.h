// What the writers of the parts of a standalone file share. Of the module's text, only that of
// failed requirements gets into the files, as escaped strings.
#ifndef PLEAT_NATIVE_EMIT_STANDALONE_WRITER_H
#define PLEAT_NATIVE_EMIT_STANDALONE_WRITER_H

#include "native/emit/standalone/standalone.h"

typedef struct {
    const StandaloneRequest *request;
    const char *name;
    const HostCode *host;
    Arena *arena; // For what is not part of the files.
    Code source, header;
    Str weights; // Empty if the source holds them.
    uint64_t weights_hash;
    size_t workspace_size; // Unless the sizing is open.
} StandaloneWriter;

static inline size_t in_cache_lines(size_t size) {
    return (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

// Adds the constants and globals, and supply(). Unless the weights stay out, `weights` is their
// array. If they do, they are in the source's arena.
void write_data(StandaloneWriter *writer);

// Adds `standalone`, the Standalone of runtime/standalone.h, and `sizing_code` if that is open.
void write_tables(StandaloneWriter *writer);

// Adds the public functions, and writes the header.
void write_interface(StandaloneWriter *writer);

#endif
