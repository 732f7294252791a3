// The records behind analysis/sizes/sizes.h, shared by the files that implement it.
//
// Sizes of tensors are worked out as ops are visited, and integers when they are first asked for.
// Each record names the scope that made it, and counts only while that scope is open.
#ifndef PLEAT_ANALYSIS_SIZES_STATE_H
#define PLEAT_ANALYSIS_SIZES_STATE_H

#include "analysis/sizes/sizes.h"

typedef enum { NO_SCOPE, LAST_SCOPE = INT32_MAX } ScopeId;

typedef struct {
    ScopeId id;
    SizeMark start;
} SizeScope;

typedef struct {
    const Size *sizes; // One for each dim of a shaped value, or the value of an integer.
    DimSet origins;
    ScopeId scope;
    Monomial own_symbol; // Of an integer that nothing explains; the same in every scope.
    bool holds_tensor;   // The integer is computed from a dim that is no origin.
    bool was_wide;
} ValueSizes;

typedef struct {
    uint32_t stamp; // Orders the ops of a block; see build.c.
    ScopeId stamped_in, learnt_in;
} OpSizes;

// A way to get a size at run time: an integer, a dim of a tensor, or with no `value`, by adding up
// the terms of the sum that `size` is.
typedef struct {
    Size size;
    Value *value;
    uint32_t dim;
} SizeSource;

typedef struct SourceLink SourceLink;

struct Sizes {
    Context *ctx;
    SizeAlgebra *algebra;
    ARRAY(SizeScope) scopes;
    ARRAY(bool) is_open;         // By ScopeId.
    ARRAY(ValueSizes) values;    // By id.
    ARRAY(OpSizes) ops;          // By id.
    ARRAY(SourceLink *) sources; // By symbol.
    HashSet computed;            // The values that hold whole sizes, for reuse.
    uint32_t clock;              // The last stamp.
    uint32_t depth, fuel;        // Of the walk up from the value that was asked about.
    uint32_t lookahead;          // How many regions deep the analysis is ahead of the visits.
    bool read_tensor;            // That walk has met a dim that is no origin.
};

// sizes.c

static inline ScopeId current_scope(const Sizes *sizes) {
    return ARRAY_LAST(sizes->scopes).id;
}

static inline bool scope_is_open(const Sizes *sizes, ScopeId scope) {
    return sizes->is_open.items[scope];
}

// These two pointers last until the next question to the analysis.
static inline ValueSizes *value_sizes(Sizes *sizes, const Value *value) {
    return TABLE_AT(&sizes->ctx->scratch, sizes->values, value->id);
}

static inline OpSizes *op_sizes(Sizes *sizes, const Op *op) {
    return TABLE_AT(&sizes->ctx->scratch, sizes->ops, op->id);
}

// Stands for a dim that no rule gives. As it is negative, nothing is learnt from it.
static const Size UNKNOWN_SIZE = {-1, NO_SYMBOLS};

// Brackets a step up a def-use chain. Returns false, and needs no end, once the walk is too long.
bool begin_step(Sizes *sizes);
void end_step(Sizes *sizes);

void learn_equal(Sizes *sizes, Size a, Size b);

// Gives a shaped result or argument its sizes, some of which may be unknown; all are if `shape` is
// NULL. A static dim teaches that its size is that number.
void define_shape(Sizes *sizes, Value *shaped, const Size *shape);

// Opens a scope for a block, some of whose arguments the caller may define before define_args().
void open_scope(Sizes *sizes);
void define_args(Sizes *sizes, Block *block);

// shapes.c

// Learns what an op requires, and defines the results that a rule covers.
void infer_shapes(Sizes *sizes, Op *op);

// regions.c

void infer_loop(Sizes *sizes, Op *loop);
void infer_branches(Sizes *sizes, Op *branches);

// Defines the arguments that carry a loop's results.
void define_carried_args(Sizes *sizes, Block *body);

// integers.c

Size integer_size(Sizes *sizes, Value *integer);

// As size_add(), and makes the sum available wherever its terms are.
bool add_sizes(Sizes *sizes, Size a, Size b, int64_t scale, Size *sum);

// Learns from an i1 that is true.
void learn_condition(Sizes *sizes, const Value *condition);

// build.c

void stamp_op(Sizes *sizes, const Op *op);

// Keeps a source unless its size is available without it. Returns whether it was kept.
bool add_source(Sizes *sizes, SizeSource source);

// Files the sources of a replaced symbol under what replaced it.
void move_sources(Sizes *sizes, Monomial symbol);

// Offers an index value for reuse wherever its size is needed.
void offer_value(Sizes *sizes, Size size, Value *index);

#endif
