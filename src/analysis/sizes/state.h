// The records behind analysis/sizes/sizes.h, shared by the files that implement it.
//
// Shapes are worked out as ops are visited, and integers when they are first asked for. Each record
// names the scope that made it, and counts only while that scope is open.
#ifndef PLEAT_ANALYSIS_SIZES_STATE_H
#define PLEAT_ANALYSIS_SIZES_STATE_H

#include "analysis/sizes/sizes.h"
#include "ir/keep.h"

typedef enum { NO_SCOPE, LAST_SCOPE = INT32_MAX } ScopeId;

typedef struct {
    ScopeId id;
    SizeMark start;
} SizeScope;

typedef struct {
    Size size;
    Size unwrapped; // What it would be had its last step not wrapped; `size` if that cannot have.
    Range range;    // See sizes_range(). The algebra may know a narrower one for `size`.
} Integer;

typedef struct {
    union {
        const Size *shape;
        const Integer *integer;
    };
    union {
        DimSet origins;      // Of a shaped value.
        const Range *tested; // What a guard has shown of an integer. True is 1.
    };
    ScopeId scope, tested_in;
    ScopeId defined_in;     // Where an integer was found not to be poison.
    Monomial own_symbol;    // Of an integer that nothing explains; the same in every scope.
    bool reads_derived_dim; // The integer is computed from a dim that is no origin.
    bool was_multi_dynamic;
} ValueSizes;

typedef struct {
    uint32_t stamp; // Orders the ops of a block; see build.c.
    ScopeId stamped_in, learnt_in;
} OpSizes;

// A way to get a size at run time: an integer, a dim of a shaped value, or with no `value`, by
// adding up the terms of the sum that `size` is.
typedef struct {
    Size size;
    Value *value;
    uint32_t dim;
    uint32_t since; // The stamp of the op that shows an integer not to be poison.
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
    ScopeId contradicted_in;
    uint32_t clock;       // The last stamp.
    uint32_t depth, fuel; // Of the walk up from the value that was asked about.
    uint32_t lookahead;   // How many regions deep the analysis is ahead of the visits.
    bool spells_afresh;
    bool read_derived_dim; // That walk has met a dim that is no origin.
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

static inline bool has_sizes(const Value *value) {
    return value->type->kind == TYPE_TENSOR || value->type->kind == TYPE_MEMREF;
}

// Stands for a dim that no rule gives. As it is negative, nothing is learnt from it.
static const Size UNKNOWN_SIZE = {-1, NO_SYMBOLS};

// Brackets a step up a def-use chain. Returns false, and needs no end, once the walk is too long.
bool begin_step(Sizes *sizes);
void end_step(Sizes *sizes);

void learn_contradiction(Sizes *sizes);
void learn_equal(Sizes *sizes, Size a, Size b);

// The value of an integer that the visited op takes as an offset or the like, so that it is not
// poison; and of one that it takes as a size, which is not negative either.
Size use_as_index(Sizes *sizes, Mixed index);
Size use_as_size(Sizes *sizes, Mixed index);

// Gives a shaped result or argument its sizes, some of which may be unknown; all are if `shape` is
// NULL. A static dim teaches that its size is that number.
void define_shape(Sizes *sizes, Value *shaped, const Size *shape);

// Defines the arguments of a block whose scope was just opened, if they have no sizes yet.
void define_args(Sizes *sizes, Block *block);

// shapes.c

// Learns what an op requires, and defines the results that a rule covers.
void infer_shapes(Sizes *sizes, Op *op);

bool has_shape_rule(const Op *op);

// regions.c

void infer_loop(Sizes *sizes, Op *loop);
void infer_branches(Sizes *sizes, Op *branches);

// Defines the arguments that carry a loop's results.
void define_carried_args(Sizes *sizes, Block *body);

// arithmetic.c

// These become symbols where they do not simplify. DIVIDE rounds toward 0.
typedef enum {
    NO_FUNCTION,
    ADD,
    SUBTRACT,
    MULTIPLY,
    MINIMUM,
    MAXIMUM,
    DIVIDE,
    DIVIDE_DOWN,
    DIVIDE_UP,
    REMAINDER,
    MODULO,
    WRAP,
} SizeFunction;

static inline Integer integer_exactly(Size size, Range range) {
    return (Integer){size, size, range};
}

// As size_add(), and makes the sum available wherever its terms are.
bool add_sizes(Sizes *sizes, Size a, Size b, int64_t scale, Size *sum);

// The results in mathematics.
Size apply_to_sizes(Sizes *sizes, SizeFunction function, Size a, Size b);
Integer apply_to_integers(Sizes *sizes, SizeFunction function, Integer a, Integer b);

// What an integer type of this width holds of such a result.
Integer fit_to_width(Sizes *sizes, Integer exact, uint32_t width, bool cannot_wrap);

// Learns that an integer has not wrapped, if that follows from its lying in `range`.
void learn_unwrapped(Sizes *sizes, Integer integer, Range range, uint32_t width);

// integers.c

// Of a value whose type is countable.
Integer integer_of(Sizes *sizes, Value *value);

bool are_nonnegative(Sizes *sizes, Integer a, Integer b);
bool op_is_remainder(const Op *op);
bool has_integer_rule(const Op *op);

// Learns that a division or a remainder leaves nothing over: n = c * (n / c).
void learn_exact_division(Sizes *sizes, const Op *op);

// Learns that a value is not poison, and so may stand for its size from here on.
void learn_defined(Sizes *sizes, Value *value);

// conditions.c

typedef struct {
    Integer left, right;
    Order true_for;
    bool is_unsigned;
} IntegerComparison;

bool op_compares_integers(const Op *op);
bool read_comparison(Sizes *sizes, const Value *condition, IntegerComparison *comparison);

// Learns from the value of an i1.
void learn_condition(Sizes *sizes, const Value *condition, bool holds);

// Past an scf.if with a side that always aborts, the other side was taken.
void learn_from_aborting_branch(Sizes *sizes, const Op *branches);

// build.c

void stamp_op(Sizes *sizes, const Op *op);

// Keeps a source unless its size is available without it. Returns whether it was kept.
bool add_source(Sizes *sizes, SizeSource source);

// Files the sources of a replaced symbol under what replaced it.
void move_sources(Sizes *sizes, Monomial symbol);

// Offers an integer for reuse wherever its size is needed, if it is an index.
void offer_value(Sizes *sizes, SizeSource source);

// verify.c

// Asserts the invariants of the scopes, and of the records of a visited op and of its operands and
// results, in time linear in those. With NDEBUG it does nothing.
void verify_visit(const Sizes *sizes, const Op *op);

#endif
