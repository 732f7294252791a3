// The hooks that memref.def names and that live outside ops.c. See ir/op_table.h.
#ifndef PLEAT_DIALECT_MEMREF_HOOKS_H
#define PLEAT_DIALECT_MEMREF_HOOKS_H

#include "dialect/memref/memref.h"

// syntax.c
extern const Directive memref_directives[];
void parse_alloca_scope(Parser *parser, OpState *state);
void print_alloca_scope(Printer *printer, const Op *op);
void parse_memref_global(Parser *parser, OpState *state);
void print_memref_global(Printer *printer, const Op *op);
void parse_dma_start(Parser *parser, OpState *state);
void print_dma_start(Printer *printer, const Op *op);
void infer_distinct_objects(Parser *parser, OpState *state);

// reshape.c
void verify_memref_reshape(Context *ctx, Op *op);
void respell_memref_reshape(Builder *builder, Op *op);

// fold.c
bool fold_memref_operand_casts(Builder *builder, Op *op);
bool fold_memref_alloc(Builder *builder, Op *op);
bool fold_memref_store(Builder *builder, Op *op);
bool fold_memref_copy(Builder *builder, Op *op);
bool fold_memref_dim(Builder *builder, Op *op);
bool fold_memref_rank(Builder *builder, Op *op);
bool fold_extract_strided_metadata(Builder *builder, Op *op);
bool fold_memref_cast(Builder *builder, Op *op);
bool fold_memory_space_cast(Builder *builder, Op *op);
bool fold_reinterpret_cast(Builder *builder, Op *op);
bool fold_subview(Builder *builder, Op *op);
bool fold_memref_transpose(Builder *builder, Op *op);
bool fold_memref_view(Builder *builder, Op *op);
bool fold_assume_alignment(Builder *builder, Op *op);

// Checks that two memrefs have the same elements and memory space.
void verify_same_memory(Context *ctx, const Op *op, const Type *a, const Type *b);

// Checks that strides describe a ranked memref, and reads them.
void verify_strided(Context *ctx, const Op *op, const Type *type, Layout *layout);

#endif
