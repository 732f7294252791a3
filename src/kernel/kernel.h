// A kernel: a nest of loops with constant extents around a list of scalar operations.
//
// Memory is flat, so an access is an offset and a stride for each loop, and any reshape, slice,
// transpose or broadcast of an operand is already inside those numbers.
#ifndef PLEAT_KERNEL_KERNEL_H
#define PLEAT_KERNEL_KERNEL_H

#include "dialect/ops.h"
#include "eval/heap.h"

enum { MAX_KERNEL_LOOPS = 16, MAX_NODE_OPERANDS = 3 };

typedef enum {
    STORAGE_TEMPORARY, // Nothing reads it after the plan, which finds it a place.
    STORAGE_CONSTANT,  // Its bytes are known, and never change.
    STORAGE_GIVEN,     // Has its bytes before the plan runs, such as an argument.
    STORAGE_KEPT,      // The plan writes it for what comes after, such as a result.
} StorageKind;

typedef struct Storage {
    StorageKind kind;
    Buffer *buffer; // That it stands for, or NULL.
    size_t element_size;
    int64_t count;
    const struct Plan *plan; // The last one to list it.

    // What planning finds out. Steps count from 1, and 0 is none.
    struct Storage *merged; // The storage that replaces it, or NULL.
    uint32_t first_use, last_read, last_write;
    uint32_t loads, stores;
    bool is_needed, is_placed;
    bool is_invariant; // It holds the same in every run of the plan.
    int64_t slices;    // Unless 0, a band keeps just one of so many parts of it for each thread.
    size_t place;      // Of a temporary, in the plan's workspace.
    uint32_t base;     // In a standalone file, its number among the bases; 0 is the workspace.
} Storage;

// offset + the sum of strides[l] * loop l, in elements.
typedef struct {
    int64_t offset;
    int64_t strides[MAX_KERNEL_LOOPS];
} Linear;

typedef uint32_t NodeId;

typedef enum {
    NODE_CONSTANT,  // `bits`.
    NODE_INDEX,     // The value of `linear`.
    NODE_OPERATION, // The scalar op `op` with its `mode`.
    NODE_COPY,      // (value)
    NODE_LOAD,      // ([shift]): the element of `storage` at `linear` + shift.
    NODE_STORE,     // (value, [shift, [condition]])
    NODE_CHECK,     // (condition, value): the value. The kernel fails if the condition does.
    NODE_CARRY,     // (initial value): a variable.
    NODE_REDUCED,   // (carry, next value): the carry, once the reduced loops have updated it.
    NODE_PARTIALS,  // The `storage` in which tiles keep their results from block to block.
    // Only a kernel without loops has these. It runs its nodes strictly in order.
    NODE_FOR,    // (lower, upper, step): the index of a loop that lasts to the matching end.
    NODE_ASSIGN, // (carry, value)
    NODE_END,
} NodeKind;

// The `mode` of a check.
typedef enum { CHECK_INDEX, CHECK_DIVISION, CHECK_STEP, CHECK_ASSERTION } CheckKind;

// The `mode` of a math.fma that stands for a product and a sum, and may round once or twice.
enum { FMA_CONTRACTED = 1 };

// The `mode` of an arith.muli that multiplies the signed halves of two i32, and adds the products.
enum { MULTIPLY_PAIRS = 1 };

typedef struct {
    NodeKind kind;
    OpKind op;
    uint32_t mode;
    uint32_t operand_count;
    NodeId operands[MAX_NODE_OPERANDS]; // Earlier nodes.
    const Type *type;                   // Of its value; for a store, of what it stores.
    DimSet loops;                       // That it varies with.
    uint64_t bits;                      // For the check of an index, the size of its dim.
    uint32_t dim;                       // And that dim.
    const Op *origin;                   // Of a check.
    Storage *storage;
    Linear linear;
    int64_t panel_stride; // Replaces the vector loop's stride from one tile to the next, unless 0.
    bool is_in_band;      // It loads what an earlier kernel of its band has just stored.
} Node;

// The first `parallel_count` loops may run in any order. The others reduce, in their order.
typedef struct {
    Arena *arena;
    const Op *origin;
    uint32_t loop_count, parallel_count;
    uint32_t
        slice_count; // So many of the first number the slices of its band, and stay as they are.
    int64_t extents[MAX_KERNEL_LOOPS]; // Each is at least 2.
    ARRAY(Node) nodes;
    bool runs_once; // All that it reads is invariant.
} Kernel;

Kernel *kernel_new(Arena *arena, const Op *origin);
Kernel *kernel_clone(Arena *arena, const Kernel *kernel);

// Appends a node. Pointers to others become invalid.
NodeId kernel_add(Kernel *kernel, Node node);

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

static inline bool linear_equal(const Linear *a, const Linear *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

// A hash of all but where its memory lies.
uint64_t kernel_fingerprint(const Kernel *kernel);

// Whether the node is there for more than its value.
bool node_has_effect(const Node *node);

uint32_t kernel_count(const Kernel *kernel, NodeKind kind);

static inline bool kernel_has(const Kernel *kernel, NodeKind kind) {
    return kernel_count(kernel, kind) > 0;
}

// Whether it has a load, or a store, of the storage.
bool kernel_accesses(const Kernel *kernel, NodeKind kind, const Storage *storage);

// The number of points in some of the loops.
int64_t kernel_points(const Kernel *kernel, DimSet loops);

typedef struct {
    int64_t lowest, highest;
} Bounds;

// Of the position of an access while some loops run, and the others are at 0.
Bounds linear_bounds(const Kernel *kernel, const Linear *linear, DimSet loops);

// Gives some loops dense strides in their order, around `inner` elements. Returns the size of all.
int64_t kernel_lay_out(const Kernel *kernel, DimSet loops, int64_t inner, Linear *layout);

void kernel_add_store(Kernel *kernel, NodeId value, Storage *to, const Linear *at);

// Adds a load and a store of one element.
void kernel_add_copy(Kernel *kernel, const Type *type, Storage *to, const Linear *to_at,
                     Storage *from, const Linear *from_at);

// Whether the kernel is one plain load and a plain store of it, as nodes 0 and 1.
bool kernel_is_copy(const Kernel *kernel);

// Whether a plain store writes all of its storage.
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

// Replaces loop i by i * inner + j, where j is a new loop right after it. There is room for one.
void kernel_split(Kernel *kernel, uint32_t loop, int64_t inner);

// Splits a loop, if it is longer, so that its inner part has this extent. Returns false if it
// cannot.
bool kernel_limit_extent(Kernel *kernel, uint32_t loop, int64_t extent);

// Merges neighbouring loops wherever every node allows, and drops those of extent 1.
void kernel_coalesce(Kernel *kernel);

// Drops the nodes that no effect needs, and makes each copy of a node the node itself.
void kernel_prune(Kernel *kernel);

// Prunes, orders the parallel loops as the last store lies in memory, and coalesces.
void kernel_normalise(Kernel *kernel);

#endif
