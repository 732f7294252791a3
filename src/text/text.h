// Reading and writing MLIR text.
#ifndef PLEAT_TEXT_TEXT_H
#define PLEAT_TEXT_TEXT_H

#include "ir/op.h"

// How deep regions, types, attributes, locations and expressions may nest, all counted together.
enum { MAX_NESTING = 1000 };

// The widest integer type, and the widest that a constant may have, in bits.
enum { MAX_INTEGER_WIDTH = (1 << 24) - 1, MAX_CONSTANT_WIDTH = 1 << 14 };

// The dims and symbols of one affine map or set.
enum { MAX_AFFINE_VARIABLES = 1024 };

// The uses of aliases may stand for this many bytes, and so many more for each byte of the input.
enum { MAX_EXPANSION = 256 << 20, MAX_EXPANSION_PER_BYTE = 16 };

// What a text holds.
typedef struct {
    Op *op;                // A builtin.module, not yet verified.
    const Attr *resources; // Its `{-# ... #-}` entries other than builtin blobs; may be NULL.
} Module;

// Reads `text`, a slice of one of ctx->sources, which needs no terminator. Ops of unknown dialects
// are read in generic form.
Module read_module(Context *ctx, Str text);

// These read all of `text`, which outlives the context.
const Type *read_type(Context *ctx, Str text);
const Attr *read_attr(Context *ctx, Str text);

// Takes the output in pieces, which do not outlast the call. It may raise a failure.
typedef struct {
    void (*write)(void *data, const char *bytes, size_t size);
    void *data;
} Sink;

// Writes one piece, which it formats in the scratch arena.
void sink_printf(Context *ctx, Sink sink, const char *format, ...) PRINTF_LIKE(3, 4);

// A zeroed PrintOptions gives the custom form, without locations.
typedef struct {
    bool generic;
    bool debug_info;
    bool local_scope; // No aliases and no resources.
    bool elide_elements;
    int64_t element_limit; // With `elide_elements`, larger constants are left out.
} PrintOptions;

// Writes a verified module as mlir-opt does, with the empty line at its end. Renumbers the IR.
void write_module(Context *ctx, Module module, const PrintOptions *options, Sink sink);

// Renumbers the values of a verified module, and returns by id the names that they have in the
// custom form, such as "%0#1". All is in the scratch arena.
const char **printed_value_names(Context *ctx, Op *module);

// Writes `type`, or if that is NULL, `attr`: whole, and with no aliases.
void write_alone(Context *ctx, const Type *type, const Attr *attr, Sink sink);

// The same in the scratch arena, and truncated with "..." if it would be long.
const char *excerpt_of(Context *ctx, const Type *type, const Attr *attr);

#endif
