// What the files that lift ops share.
//
// The code for an op reads its operands, makes views and kernels, and binds its results. It counts
// no references: a storage lives as long as a value that is still to be used views it.
#ifndef PLEAT_KERNEL_LIFT_LIFTER_H
#define PLEAT_KERNEL_LIFT_LIFTER_H

#include "analysis/effects/readers.h"
#include "dialect/ops.h"
#include "ir/builder.h"
#include "ir/symbols.h"
#include "kernel/lift.h"

#include <inttypes.h>

// Of a storage whose elements are followed one by one, since they may be sizes.
enum { MAX_KNOWN_ELEMENTS = MAX_RANK };

// A scalar, as far as host code knows it. As a formula an i1 is 0 or 1, and any other is signed.
typedef struct {
    enum { KNOWN_NOTHING, KNOWN_BITS, KNOWN_FORMULA } kind;
    uint64_t bits;
    Size formula; // No constant.
} Known;

typedef struct Holding {
    uint32_t viewers;   // The values that view it and may still be read.
    Register owner;     // Holds its block while that is the storage's to free; else ZERO_REGISTER.
    Known *elements;    // NULL unless some are known.
    Size loaded;        // What host code has read of a scalar,
    uint32_t loaded_in; // and the scope in which it did.

    // Of memory; see memory.h.
    Size base;           // The position that the offset in a memref's type counts from.
    Size role;           // A MemoryRole.
    Size is_constant;    // It is a constant global.
    Size is_blank;       // It is that of a tensor without contents,
    uint32_t written_in; // until an update in this scope.
    uint32_t freed_in;
    bool has_escaped; // It is an alias, or one may be it.
    bool is_watched;  // It is among Lifter.watched.
    Register freed;   // Not 0 once a dealloc has freed what escaped. It may be ZERO_REGISTER.
} Holding;

// A value of a shaped type, or with rank 0 a scalar that only kernels know.
typedef struct {
    Storage *storage;
    Size offset;
    uint32_t rank;
    bool may_repeat; // Two of its elements may be one.
    Size sizes[MAX_RANK], strides[MAX_RANK];
} Strided;

// Any value, in little room. One that is held counts among the viewers of its storage.
typedef struct {
    Known known;
    Op *function;     // Of a func.constant.
    Storage *storage; // Unless it is NULL, the rest is as in Strided.
    Size offset;
    uint32_t rank;
    bool may_repeat;
    const Size *dims; // The sizes, then the strides.
} Lifted;

typedef struct LiftFrame LiftFrame;

// What lifting has taken for granted and then found to be wrong, so that it has started over.
typedef struct {
    ARRAY(const Op *) mixed_joins;       // The ops at whose joins tensors differ in their role.
    ARRAY(const Op *) resizable_globals; // The definitions of those whose sizes may change.
} Findings;

typedef struct {
    Context *ctx;
    Arena *arena;
    const LiftRequest *request;
    HostCode *host;
    Formulas *f; // The host's. Its `op` is the one that is being lifted.
    Segment *segment;
    ARRAY(Storage *) unviewed; // To be freed once the segment has run.
    LiftFrame *frame;
    struct {
        const Readers *readers;  // Of the present function; NULL if no tensor can be memory.
        struct LiveTensor *live; // The youngest.
        const struct Update *update;
    } tensors;
    Findings *findings;
    ARRAY(struct ResizableGlobal *) resizable;
    ARRAY(Storage *) watched; // Escaped memory that is viewed, and that a dealloc may free.
    Symbols symbols;
    HashSet supplies; // Storages, by the op that defines their data.
    uint32_t depth;
    uint64_t op_count;
    bool only_checks;    // Of kernels, only the checks of sizes are kept.
    bool needs_data;     // So it could not go on.
    bool starts_over;    // It has a new finding.
    bool is_unreachable; // The failure that is being raised only ends the block.
} Lifter;

typedef void LiftOp(Lifter *l, const Op *op);

// Each file of ops has a list of these that ends with a zeroed one.
typedef struct {
    OpKind kind;
    LiftOp *lift;
} OpLifter;

extern const OpLifter buffer_lifters[], global_lifters[], layout_lifters[];
extern const OpLifter call_lifters[], linalg_lifters[], loop_lifters[], memory_lifters[],
    parallel_lifters[], gather_lifters[], tensor_lifters[], vector_lifters[],
    vector_memory_lifters[], vector_reduce_lifters[];

// --- checks.c ---

#define CANNOT_COMPILE(l, format, ...)                                                             \
    op_fail((l)->ctx, (l)->f->op, "cannot be compiled: " format "; --engine=reference can run it", \
            __VA_ARGS__)

// Has the host code stop at the present op unless the comparison holds, which is known from then
// on. If it can never hold, the rest of the block is not lifted. The text takes numbers from
// NUMBER().
#define REQUIRE_SIZE(l, obligation, have, want, ...)                                               \
    REQUIRE_UNLESS(l, size_constant(0), obligation, have, want, __VA_ARGS__)

#define REQUIRE_UNLESS(l, excuse, obligation, have, want, ...)                                     \
    do {                                                                                           \
        Size holds_ = obligation_holds(l, obligation, have, want);                                 \
        if (!size_is(holds_, 1))                                                                   \
            require_host(l, holds_, excuse,                                                        \
                         new_requirement(l, obligation, have, want, __VA_ARGS__));                 \
    } while (0)

#define NUMBER(l, size) host_number_text((l)->host, size)

// MUST_HOLD asks whether `have` is true.
Size obligation_holds(Lifter *l, Obligation obligation, Size have, Size want);
uint32_t new_requirement(Lifter *l, Obligation obligation, Size have, Size want, const char *format,
                         ...) PRINTF_LIKE(5, 6);
void require_host(Lifter *l, Size holds, Size excuse, uint32_t requirement);

// The op fails whenever it is reached.
#define ALWAYS_FAIL(l, ...)                                                                        \
    end_block(l, new_requirement(l, MUST_HOLD, size_constant(0), size_constant(0), __VA_ARGS__))
_Noreturn void end_block(Lifter *l, uint32_t requirement);

// As in "2x3", for the text of a requirement.
const char *sizes_text(Lifter *l, const Size *sizes, uint32_t rank);

void require_sizes_fit(Lifter *l, Size *sizes, uint32_t rank);
void require_like(Lifter *l, const Strided *view, const Strided *other, const char *what);
void require_within(Lifter *l, Size excuse, Size index, const Strided *view, uint32_t dim);

// Gives up on checks alone, where host code needs the results or the memory of kernels.
void require_kernels(Lifter *l);

// Gives up this attempt, which has added to the findings.
_Noreturn void start_over(Lifter *l);

// Runs `body` in a scope of its own, up to its end or to an op that always fails. Returns whether
// it reached its end.
bool lift_in_scope(Lifter *l, void (*body)(void *), void *data);

// The same, for code that runs only if a condition holds.
void lift_if_holds(Lifter *l, Size condition, void (*body)(void *), void *data);

// --- values.c ---

// Until frame_leave(), values are those of this function.
void frame_enter(Lifter *l, Op *function);
void frame_leave(Lifter *l);

const Lifted *lifted_value(const Lifter *l, const Value *value);

// NULL unless the value is a tensor in memory that some op reads.
struct LiveTensor *live_tensor_of(const Lifter *l, const Value *value);

// An operand to pass on. It is held, and if this is its last use, the value no longer is.
Lifted take_operand(Lifter *l, const Op *op, uint32_t position);
Lifted *take_operands(Lifter *l, const Op *op, uint32_t first, uint32_t count);

Lifted hold(Lifted lifted);
void release(Lifter *l, const Lifted *lifted);

// Binds values to what is held, which they then hold instead.
void give_values(Lifter *l, const Value *values, const Lifted *held, uint32_t count);

// Releases the values whose last use is this op or inside it.
void release_dying(Lifter *l, const Op *op);

// Releases the values of a region's blocks that other blocks use.
void release_shared(Lifter *l, const Region *region);

Lifted lifted_of_view(Lifter *l, const Strided *view);

// A scalar too has a view, of rank 0.
Strided view_of_lifted(Lifter *l, const Lifted *lifted, const Type *type);
Strided strided_operand(Lifter *l, const Op *op, uint32_t position);

// Requires the view to have the sizes and the layout that the type of the value states.
void bind_strided(Lifter *l, const Value *value, const Strided *view);
void bind_known(Lifter *l, const Value *value, Known known);

// An integer as a formula. If it is computed from data, the segment ends, and host code reads it.
Size size_of_lifted(Lifter *l, const Lifted *lifted, const Type *type);
Size size_operand(Lifter *l, const Op *op, uint32_t position);
Size size_of_mixed(Lifter *l, Mixed mixed);

// The sizes of a type, with the operands from `first` on for the dynamic ones.
void sizes_of_type(Lifter *l, const Type *type, const Op *op, uint32_t first, Size *sizes);

// A view with the elements of a tensor or vector, that the op may change. It is dense unless
// writes_directly().
Strided changeable_operand(Lifter *l, const Op *op, uint32_t position);

// The same for a value that is held, and whose holder is done with its elements.
Strided changeable_held(Lifter *l, const Lifted *held, const Type *type);

// --- folds.c ---

Known known_formula(const Type *type, Size formula);

// Returns false if it is unknown, or no integer that a Size can be.
bool known_as_size(Known known, const Type *type, Size *size);

// What an operation gives, which may be nothing. A divisor is not 0.
Known fold_operation(Lifter *l, const Node *node, const Type *const *types, const Known *operands);

// Updates what is known of the elements that the kernel writes.
void learn_elements(Lifter *l, const Kernel *kernel);

// --- segments.c ---

// A temporary of the present segment.
Storage *new_storage(Lifter *l, const Type *element, Size count);

// One that exists apart from any segment. The caller gives it an address.
Storage *new_lasting_storage(Lifter *l, StorageKind kind, const Type *element, Size count);

// One whose address the caller of the function gives.
Storage *new_supplied_storage(Lifter *l, Supplied supplied, Size count);

// The same for the data that `supplied.op` defines, made only once. `constant` is that data if it
// never changes; else NULL.
Storage *supplied_data(Lifter *l, Supplied supplied, Size count, const Attr *constant);

void list_storage(Lifter *l, Storage *storage);
void record_kernel(Lifter *l, Kernel *kernel);

// Has the kernels so far run. The storages that are still viewed get memory of their own.
void end_segment(Lifter *l);

// For a callout. The view is dense, and its storage has an address.
HostArray host_array(Lifter *l, const Type *type, const Strided *view);
void add_callout(Lifter *l, Callout callout);

// --- size_checks.c ---

// A kernel that makes only those checks of this one that need no data; NULL if there are none.
Kernel *size_checks_of(Lifter *l, const Kernel *kernel);

// --- views.c ---

Strided strided_dense(Lifter *l, Storage *storage, const Size *sizes, uint32_t rank);

// A dense view of a new temporary.
Strided strided_new(Lifter *l, const Type *element, const Size *sizes, uint32_t rank);

// A view whose elements are all this scalar.
Strided strided_splat(Lifter *l, const Lifted *scalar, const Type *element, const Size *sizes,
                      uint32_t rank);
Strided strided_zeros(Lifter *l, const Type *element, const Size *sizes, uint32_t rank);

// A dense view of rank 1 with these scalars.
Strided strided_of_scalars(Lifter *l, const Type *element, const Lifted *scalars, uint32_t count);

Size strided_count(Lifter *l, const Strided *view);

// Whether it is known to be all of its storage, in row-major order.
bool strided_is_whole(Lifter *l, const Strided *view);

// Whether it is known that no two elements share an address.
bool strided_has_distinct_elements(Lifter *l, const Strided *view);

// Keeps `size` indices of a dim, from `first` on and `step` apart. It checks nothing.
void strided_narrow(Lifter *l, Strided *view, uint32_t dim, Size first, Size size, Size step);
void strided_drop(Strided *view, DimSet dims);

// The box that a slice op names in `whole`, which must lie within it.
Strided strided_slice(Lifter *l, const Op *op, const Strided *whole);

// The sizes that a collapse, an expansion or a reshape gives to its first operand.
uint32_t reshaped_sizes(Lifter *l, const Op *op, Size *sizes);

// The same elements under other sizes. Returns false if no strides are known to express that.
bool strided_regroup(Lifter *l, const Strided *view, const Size *sizes, uint32_t rank,
                     Strided *result);

// The same, through a copy if need be.
Strided strided_reshaped(Lifter *l, const Strided *view, const Size *sizes, uint32_t rank);

// The two have the same sizes and do not overlap.
void strided_copy(Lifter *l, const Strided *to, const Strided *from);
Strided strided_clone(Lifter *l, const Strided *view);

// A copy between any two views of the same sizes. It reads all before it writes, in row-major
// order.
void strided_write(Lifter *l, const Strided *to, const Strided *from);

// --- lift.c ---

void lift_op(Lifter *l, const Op *op);

// Lifts all but the terminator, and returns that.
const Op *lift_block(Lifter *l, const Block *block);

// Whether lifting knows ops of this kind.
bool can_lift_kind(OpKind kind);

// --- Single ops ---

void lift_structured(Lifter *l, const Op *op);
void lift_elementwise(Lifter *l, const Op *op);
void lift_constant(Lifter *l, const Op *op);

// Passes each operand on as the result at its position.
void lift_identity(Lifter *l, const Op *op);

// An op that lower.h takes, such as a loop over scalars: as formulas, or else as one kernel.
void lift_in_order(Lifter *l, const Op *op);

// The op that the symbol in the first property of `op` names.
Op *referenced_op(Lifter *l, const Op *op);

#endif
