// A kernel: a nest of loops around a list of scalar operations.
//
// Memory is flat, so an access is an offset and a stride for each loop, and any reshape, slice,
// transpose or broadcast of an operand is already inside those numbers. Each is a Size; see
// formula.h.
#ifndef PLEAT_KERNEL_KERNEL_H
#define PLEAT_KERNEL_KERNEL_H

#include "dialect/ops.h"
#include "kernel/host.h"

enum { MAX_KERNEL_LOOPS = 16, MAX_NODE_OPERANDS = 3 };

// A segment is a run of kernels with no host code between them. It is planned as a whole.
typedef enum {
    STORAGE_TEMPORARY, // Nothing reads it after the segment, whose plan finds it a place.
    STORAGE_CONSTANT,  // Its bytes never change.
    STORAGE_GIVEN,     // Has its bytes before the segment runs, such as an argument.
    STORAGE_KEPT,      // The segment writes it for what comes after, such as a result.
} StorageKind;

typedef struct Storage {
    StorageKind kind;
    const Type *element;
    size_t element_size;
    Size count;
    Size address;            // Unless it is temporary.
    Supplied *supplied;      // NULL if it is the function's own.
    bool is_memory;          // Of a memref, so that it changes.
    bool is_alias;           // It may be any storage that is memory.
    const void *segment;     // The last one to list it.
    struct Holding *holding; // What lifting knows of it.

    // What planning finds out. Steps count from 1, and 0 is none.
    struct Storage *merged; // The storage that replaces it, or NULL.
    uint32_t first_use, last_read, last_write;
    uint32_t loads, stores;
    bool is_needed, is_placed;
    bool is_invariant; // It holds the same in every call.
    Size slices;       // Unless 0, a band keeps just one of so many parts of it for each thread.
    Size place;        // Of a temporary: the bytes from `address` to it.
} Storage;

static inline bool storages_may_overlap(const Storage *a, const Storage *b) {
    return a == b || (a->is_memory && b->is_memory && (a->is_alias || b->is_alias));
}

// offset + the sum of strides[l] * loop l, in elements.
typedef struct {
    Size offset;
    Size strides[MAX_KERNEL_LOOPS];
} Linear;

typedef uint32_t NodeId;

typedef enum {
    NODE_CONSTANT,  // `bits`.
    NODE_INDEX,     // The value of `linear`. Without strides, it may have any integer type.
    NODE_OPERATION, // The scalar op `op` with its `mode`.
    NODE_COPY,      // (value)
    NODE_LOAD,      // ([shift, [condition]]): the element of `storage` at `linear` + shift, or 0.
    NODE_STORE,     // (value, [shift, [condition]])
    NODE_CHECK,     // (condition, value): the value, or else requirement `bits` fails.
    NODE_GUARD,     // (condition): without it, the kernel does nothing. It varies with no loop.
    NODE_CARRY,     // (initial value): a variable.
    NODE_REDUCED,   // (carry, next value): the carry, once the reduced loops have updated it.
    NODE_PARTIALS,  // The `storage` in which tiles keep their results from block to block.
    // Only a kernel without loops has these. It runs its nodes strictly in order.
    NODE_FOR,    // (lower, upper, step): the index of a loop that lasts to the matching end.
    NODE_ASSIGN, // (carry, value)
    NODE_END,
} NodeKind;

// The `mode` of a math.fma that stands for a product and a sum, and may round once or twice.
// With FMA_PAIRS, each factor holds two bf16 in its bits, and both products are added.
enum { FMA_CONTRACTED = 1, FMA_PAIRS = 2 };

// The `mode` of an arith.muli that multiplies the signed halves of two i32, and adds the products.
// The second does so with their four bytes, of which those of the first operand are unsigned.
// Neither is a set of overflow flags.
enum { MULTIPLY_PAIRS = 16, MULTIPLY_BYTES = 32 };

typedef struct {
    NodeKind kind;
    OpKind op;
    uint32_t mode;
    uint32_t operand_count;
    NodeId operands[MAX_NODE_OPERANDS]; // Earlier nodes.
    const Type *type;                   // Of its value; for a store, of what it stores.
    DimSet loops;                       // That it varies with.
    uint64_t bits;
    const Op *origin; // Of an operation.
    Storage *storage;
    Linear linear;
    Size panel_stride; // Replaces the vector loop's stride from one tile to the next, unless 0.
    bool is_in_band;   // It loads what an earlier kernel of its band has just stored.
} Node;

// The first `parallel_count` loops may run in any order. The others reduce, in their order.
typedef struct {
    Arena *arena;
    Formulas *formulas;
    const Op *origin;
    uint32_t loop_count, parallel_count;
    uint32_t
        slice_count; // So many of the first number the slices of its band, and stay as they are.
    // None is the constant 1. The kernel does not run if a parallel one is 0.
    Size extents[MAX_KERNEL_LOOPS];
    ARRAY(Node) nodes;
    bool runs_once; // All that it reads is invariant.
    bool is_rare;   // Its guard almost never lets it run, so nothing is prepared for it.
} Kernel;

Kernel *kernel_new(Arena *arena, Formulas *formulas, const Op *origin);
Kernel *kernel_clone(Arena *arena, const Kernel *kernel);

// A kernel without nodes that has the loops of another. Those not in `loops` have one round.
Kernel *kernel_new_over(Arena *arena, const Kernel *other, DimSet loops);

// Appends a node. Pointers to others become invalid.
NodeId kernel_add(Kernel *kernel, Node node);

// Works out anew which loops each node varies with.
void kernel_update_loops(Kernel *kernel);

// Makes a node without operands node 0. The id of every other grows by one.
void kernel_prepend(Kernel *kernel, Node node);

static inline Node *kernel_node(const Kernel *kernel, NodeId id) {
    return &kernel->nodes.items[id];
}

static inline Node *node_operand(const Kernel *kernel, const Node *node, uint32_t position) {
    return kernel_node(kernel, node->operands[position]);
}

static inline DimSet reduced_loops(const Kernel *kernel) {
    return all_dims(kernel->loop_count) & ~all_dims(kernel->parallel_count);
}

// A load or store whose address is all in `linear`.
static inline bool is_plain_access(const Node *node, NodeKind kind) {
    return node->kind == kind && node->operand_count == (kind == NODE_STORE);
}

// The bytes of one element of an access. A store may write the bytes of a storage of words.
size_t access_size(const Node *access);

bool linear_equal(const Linear *a, const Linear *b);

// Replaces the index i of a loop by first + step * i.
void linear_step(Formulas *f, Linear *linear, uint32_t loop, Size first, int64_t step);

static inline bool moves_with(const Linear *linear, uint32_t loop) {
    return linear->strides[loop].factor != 0;
}

// Typical values, for estimates. A loop has at least one round.
static inline int64_t typical_extent(const Kernel *kernel, uint32_t loop) {
    Size extent = kernel->extents[loop];
    if (size_is_static(extent))
        return extent.factor ? extent.factor : 1;
    int64_t typical = formula_typical(kernel->formulas, extent);
    return typical > 2 ? typical : 2;
}

static inline int64_t typical_stride(const Kernel *kernel, const Node *node, uint32_t loop) {
    return formula_typical(kernel->formulas, node->linear.strides[loop]);
}

static inline int64_t typical_count(Formulas *formulas, const Storage *storage) {
    int64_t count = formula_typical(formulas, storage->count);
    return count > 0 ? count : 1;
}

// Of the number of points in some of the loops.
int64_t typical_points(const Kernel *kernel, DimSet loops);

// Whether a number is a multiple of this one, whatever its symbols are.
static inline bool is_multiple_of(Size size, int64_t divisor) {
    return size.factor % divisor == 0;
}

// Whether all its numbers are constants.
bool kernel_is_static(const Kernel *kernel);

// Puts all its numbers in normal form.
void kernel_substitute(Kernel *kernel);

// Whether it has a parallel loop that is known to be empty.
bool kernel_is_empty(const Kernel *kernel);

// A hash of all but where its memory lies.
uint64_t kernel_fingerprint(const Kernel *kernel);

// Whether the node is there for more than its value.
bool node_has_effect(const Node *node);

uint32_t kernel_count(const Kernel *kernel, NodeKind kind);

static inline bool kernel_has(const Kernel *kernel, NodeKind kind) {
    return kernel_count(kernel, kind) > 0;
}

// Whether it has a load, or a store, that may touch the storage.
bool kernel_accesses(const Kernel *kernel, NodeKind kind, const Storage *storage);

// The number of points in some of the loops.
Size kernel_points(const Kernel *kernel, DimSet loops);

// The lowest and the highest position of an access while some loops run, and the others are at 0.
// They hold if none of those loops is empty.
void linear_bounds(const Kernel *kernel, const Linear *linear, DimSet loops, Size *lowest,
                   Size *highest);

// Gives some loops dense strides in their order, around `inner` elements. Returns the size of all.
Size kernel_lay_out(const Kernel *kernel, DimSet loops, Size inner, Linear *layout);

NodeId kernel_add_unary(Kernel *kernel, OpKind op, NodeId operand, const Type *type);
NodeId kernel_add_binary(Kernel *kernel, OpKind op, NodeId a, NodeId b);
NodeId kernel_add_constant(Kernel *kernel, const Type *type, uint64_t bits);

// Combines the values of a node over the reduced loops, starting from 0.
NodeId kernel_add_reduction(Kernel *kernel, OpKind op, NodeId term);

// Adds a node of another kernel, with all that it is computed from.
NodeId kernel_add_tree(Kernel *kernel, const Kernel *from, const Node *node);

void kernel_add_store(Kernel *kernel, NodeId value, Storage *to, const Linear *at);

// Adds a load and a store of one element.
void kernel_add_copy(Kernel *kernel, const Type *type, Storage *to, const Linear *to_at,
                     Storage *from, const Linear *from_at);

// Whether the kernel is one plain load and a plain store of it, as nodes 0 and 1.
bool kernel_is_copy(const Kernel *kernel);

// The only store to this storage, if it is plain; else NULL.
const Node *only_store(const Kernel *kernel, const Storage *storage);

// Whether a plain store writes all of its storage. The kernel has no NODE_FOR.
bool store_is_whole(const Kernel *kernel, const Node *store);

// Whether the operation that updates a carry adds to it.
static inline bool is_sum(const Node *combiner) {
    return combiner->op == OP_MATH_FMA || combiner->op == OP_ARITH_ADDF ||
           combiner->op == OP_ARITH_ADDI;
}

// Whether each carry is only combined with new values, by an operation that may take them in any
// order. That includes sums of f32 and f64.
bool kernel_may_reorder(const Kernel *kernel);

// Lists the loops of each set in turn, each in their own order, and none twice.
void order_by_sets(const DimSet *sets, size_t count, uint32_t *order);

// Loop `l` becomes what loop order[l] was. No loop changes between parallel and reduced.
void kernel_permute(Kernel *kernel, const uint32_t *order);

// Orders them as an access lies in memory.
void kernel_sort_parallel_loops(Kernel *kernel, const Node *by);

// Replaces loop i by i * inner + j, where j is a new loop right after it. There is room for one,
// and `inner` divides the extent.
void kernel_split(Kernel *kernel, uint32_t loop, Size inner);

// Splits a loop, if it is longer, so that its inner part has this extent. Returns false if it
// cannot.
bool kernel_limit_extent(Kernel *kernel, uint32_t loop, Size extent);

// Merges neighbouring loops wherever every node allows, and drops those of extent 1.
void kernel_coalesce(Kernel *kernel);

// Drops the nodes that no effect needs, and makes each copy of a node the node itself.
void kernel_prune(Kernel *kernel);

// Prunes, orders the parallel loops as the last store lies in memory, and coalesces.
void kernel_normalise(Kernel *kernel);

// The op that a node has for a scalar op: arith.addi for index.add.
OpKind meaning_of(OpKind op);

// Whether kernels can hold and store values of this type.
bool kernel_holds_type(const Type *type);

#endif
