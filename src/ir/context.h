// The owner of all IR, of the interned things that it refers to, and of its errors.
//
// A context serves one thread at a time. Interned things last as long as it does.
#ifndef PLEAT_IR_CONTEXT_H
#define PLEAT_IR_CONTEXT_H

#include "support/array.h"
#include "support/intern.h"
#include "support/str.h"

typedef struct AffineExpr AffineExpr;
typedef struct Attr Attr;
typedef struct Block Block;
typedef struct GraphLog GraphLog;
typedef struct Op Op;
typedef struct OpInfo OpInfo;
typedef struct OpTable OpTable;
typedef struct Region Region;
typedef struct Type Type;
typedef struct Value Value;

// Where an op or a block argument came from. A zeroed Loc is unknown.
typedef struct {
    const char *at;   // Its first byte in a Source, or else a builder's origin, or NULL.
    const Attr *attr; // The `loc(...)` that it was given, or NULL to stand for `at`.
} Loc;

// A text that was read. Constants and locations point into it.
typedef struct {
    const char *name;
    Str text;
    size_t lines_before; // In the named file, if the text is only a part of it.
    void *copy;          // The text, if the context has to free it.
    uint32_t users;      // The modules whose locations point into it.
    bool holds_constants;
} Source;

// Gives the OpTraits of the ops of another dialect that have this name.
typedef struct {
    unsigned (*choose)(void *data, const char *name);
    void *data;
} TraitHook;

// Asked before `op` is fused into `into`, and with a NULL `into` before it is rewritten at all.
typedef struct {
    bool (*allows)(void *data, const Op *op, const Op *into);
    void *data;
} FusionHook;

// Asked before `op` is unrolled over `shape`. It may change `tile`, or refuse.
typedef struct {
    bool (*choose)(void *data, const Op *op, const int64_t *shape, uint32_t rank, int64_t *tile);
    void *data;
} TileHook;

// Something that a pass tells the user without failing. See op_remark().
typedef struct {
    const char *at; // As in a Loc.
    const char *message;
} Remark;

typedef ARRAY(Remark) Remarks;

typedef struct Context {
    Arena arena;     // Interned records.
    Arena *op_arena; // Ops and blocks: that of the module at hand, or else `arena`.
    Arena scratch;   // Working memory, released after each phase and each pass on a function.
    Failure failure;
    Interner types, attrs, affine_exprs, blobs;
    OpTable *ops;
    // Spells `type`, or if that is NULL `attr`, for ir/describe.h. It comes with the dialects.
    const char *(*describe)(struct Context *ctx, const Type *type, const Attr *attr);
    HashSet linalg_nests; // A cache of what the names of linalg ops imply.
    FusionHook fusion_hook;
    GraphLog *graph_log; // Where the planner writes its graphs, or NULL. With one, no threads run.
    TileHook tile_hook;
    TraitHook trait_hook;
    Remarks remarks; // Of the pass that is running, in the order of its functions.
    ARRAY(Source) sources;
    uint32_t value_count, op_count, block_count; // The next ids; see ir_number().
    uint32_t thread_limit;                       // See ir/parallel.h; 0 for one a processor.
    bool allow_reshape_copies; // A memref.collapse_shape that is no view passes the verifier.
    bool is_part;              // The module at hand may lack symbols that it refers to.
    const Type *index_type, *bool_type, *i64_type;
} Context;

// Prepares a context in place, where it must stay. Allocates nothing.
void context_init(Context *ctx);

void context_free(Context *ctx);

// Raises an error about the source text at `at`, which may be NULL. See support/failure.h.
_Noreturn void fail_at(Context *ctx, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
