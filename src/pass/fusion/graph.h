// The planner's picture of a block, or of a segment of one: flat tensors, and the loop nests that
// read and write them.
//
// Values that differ only by reshapes are one Tensor, so the graph has no reshapes. The phases edit
// the graph and leave the block as it is, until emit_plan() writes the result beside the old ops.
#ifndef PLEAT_PASS_FUSION_GRAPH_H
#define PLEAT_PASS_FUSION_GRAPH_H

#include "analysis/sizes/sizes.h"
#include "dialect/linalg/linalg.h"
#include "shape/nest.h"
#include "shape/reshape_plan.h"

typedef struct Access Access;
typedef struct Choice Choice;
typedef struct GraphNode GraphNode;
typedef struct Packing Packing;
typedef struct TensorCut TensorCut;
typedef struct Version Version;

// A kernel has at most this many operands, indices and gathered tensors. More would only spill
// registers, and the bound is what makes each step on a kernel take constant time.
enum { MAX_KERNEL_OPERANDS = 64 };

// Between the positions of nodes as they are lifted, which leaves room for some to move between.
enum { POSITION_STEP = 8 };

// An output can bring an init and an input with it.
enum { MAX_ACCESSES = 3 * MAX_KERNEL_OPERANDS + MAX_LOOPS };

// A scalar in the body of a kernel.
typedef struct Term {
    struct Term *same;    // The term that took its place, if any.
    const Attr *constant; // Its value, if it is the element of a splat.
    Value *value;         // From outside the kernel, or set while the body is emitted.
} Term;

// One of the original ops whose bodies make up a kernel's.
typedef struct Member {
    Op *op;         // A structured op, or a scalar op on tensors.
    Term **args;    // For each operand; NULL where the body ignores it.
    Term **indices; // For each loop that the body asks the index of.
    Term *results;
    struct Member *next;
} Member;

typedef struct Tensor {
    Value *root; // The original value that its other values are reshapes of; NULL if it is new.
    const Type *element;
    Access *writer;    // NULL unless a node that the planner may rewrite makes it.
    Access *readers;   // Newest first.
    Term *uniform;     // The scalar that every element equals, if there is one.
    bool is_free;      // It can be made anew in any shape: a constant, a fill or an empty.
    bool is_constant;  // Constants alone decide its elements. See costs.h.
    uint8_t storage;   // The StorageMarks of its values.
    bool keeps_root;   // The root, and so its original reshapes, are part of the result.
    bool is_private;   // It is the result of a copy of a kernel, made for its one reader.
    bool is_reshaped;  // Shapes chosen so far disagree on it.
    TensorCut *cuts;   // Those that were weighed.
    Version *versions; // The values that hold it, as emitted so far.
    const Op *reshape; // One of its original reshapes, for the location.
    const struct Graph *graph;
    uint32_t number; // Its name in print, from 1; 0 until it is printed.
    uint32_t epoch;  // Of a buffer's tensor. Reads in different epochs are of different tensors.
    // Of a carried tensor: the one that it is an update of, and the one that it lies in at all.
    const struct Tensor *place, *base;
} Tensor;

typedef enum {
    ROLE_INPUT,
    ROLE_INIT, // What an output starts as. The two have the same axes and shape.
    ROLE_OUTPUT,
    ROLE_INDEX,  // No tensor: the index of an original loop, which the body reads.
    ROLE_PINNED, // No axes: a use that needs the type that it has.
} Role;

struct Access {
    Axes axes; // First, since a node's accesses are the operands of its nest.
    Role role;
    GraphNode *node;
    Tensor *tensor;
    Value *value; // The original operand or result, if any.
    Term *term;   // In a kernel: the element that is read, or the one to store.
    union {
        Access *init;      // Output: NULL if it starts undefined.
        Use *use;          // Input, init and pinned: the original use, while the node is unchanged.
        const Size *digit; // Index: the stride and extent of its dim, if it is not all of `axes`.
    };
    Access *newer, *older; // Among the tensor's readers.
    SizeShape shape;       // Once unit dims are placed; with NULL sizes if any unit dims will do.
};

typedef enum {
    NODE_PINNED,      // An op that stays as it is. It has only pinned accesses.
    NODE_KERNEL,      // Scalar bodies in one loop nest.
    NODE_CONTRACTION, // Accesses: the two inputs, the init, the output.
    NODE_EXTRACT,     // Accesses: the source, the output.
    NODE_INSERT,      // Accesses: the source, the destination, the output.
    NODE_PAD,         // Accesses: the source, the output.
    NODE_CONCAT,      // Accesses: the inputs, the output.
    NODE_NAMED,       // A softmax or a bitcast. Accesses: the source, any init, the output.
    NODE_PACKING,     // A pack or an unpack, with the same accesses. See packing.h.
} GraphNodeKind;

// Where the small operand of a slice or pad lies along a ragged loop, in multiples of its extent.
typedef struct {
    Size before;
    Size after; // Pad.
    Size step;  // Slice: in elements. The loop is rigid unless it is 1.
} Placement;

struct GraphNode {
    GraphNodeKind kind;
    Op *op;      // The node is emitted before this op.
    Op *emitted; // The new op of a kernel, if it has one.
    GraphNode *previous, *next;
    uint32_t position;               // Grows along the block.
    uint32_t epoch;                  // How many ops that may write memory come before.
    bool is_changed;                 // It is no longer just `op` with its operands.
    bool has_asserts;                // So it must run, and at its own place.
    bool is_constant, is_in_softmax; // See costs.h.
    Nest nest;
    ARRAY(Access *) pins; // Of a kernel: the tensors that its bodies gather from.
    Member *first_member, *last_member;
    uint32_t op_count; // In the members' bodies.
    union {
        const AffineExpr **windows; // Kernel: the index of each window, by loop id.
        Placement *placements;      // Slice and pad: by loop id.
        Packing *packing;           // Pack and unpack.
        LinalgCast cast;            // Contraction.
    };
    Choice **choices; // For each loop, the cuts in it that were weighed.
};

// What becomes of a cut that a loop may have or not.
typedef enum {
    CUTS_CHEAPEST, // Whatever needs the fewest reshapes.
    CUTS_KEPT,     // As in the original.
    CUTS_ADDED,    // Every op takes it, if any neighbour has it.
    CUTS_REMOVED,  // No op keeps it, if any neighbour lacks it.
} CutPolicy;

// What becomes of unit dims that no pinned op asks for.
typedef enum {
    UNITS_KEPT,
    UNITS_DROPPED,
    UNITS_FORBIDDEN, // They go even where that takes a reshape.
} UnitPolicy;

// Who runs the result.
typedef enum {
    // Another compiler, which matches contractions by their names and loops, tiles reductions, and
    // fuses on its own.
    AIM_NEXT_COMPILER,
    // A back end that runs each kernel as it stands, and takes any strides at no cost.
    AIM_FEWEST_RESHAPES,
} Aim;

typedef struct {
    Aim aim;
    bool fuses;
    bool moves_named_ops; // Whether named ops, slices, pads and concats may change shape.
    bool rewrites_idioms;
    bool folds_constants;
    bool linearizes; // Whether kernels read other shapes through arithmetic in their maps.
    CutPolicy cuts;
    UnitPolicy units;
} Strategy;

// What lasts while a function is planned.
typedef struct {
    Context *ctx;
    Strategy strategy;
    Sizes *sizes;
    SizeAlgebra *algebra;
    ARRAY(Tensor *) tensors; // By value id.
    ValueMap clones;
    ARRAY(const struct Graph *)
    graph_of;       // By op id, where a block has several or others follow it.
    bool has_marks; // See analysis/effects/storage.h.
    bool has_changes;
} Planner;

typedef struct Graph {
    Planner *planner;
    Arena *arena;
    Block *block;
    GraphNode *first, *last;
    uint32_t epoch;         // That of the op that is being lifted.
    uint32_t reshape_count; // In the original, by reshape_cost().
    uint32_t kernel_count;  // In the original.
    bool is_fused;          // The plan saves a kernel, an operand or some work.
} Graph;

// Visits a node's accesses but for the pinned ones, first to last. The loop may not add or remove.
#define FOR_ACCESSES(access, node)                                                                 \
    for (Access * access, *access##_once = (Access *)(node); access##_once; access##_once = NULL)  \
        for (uint32_t access##_position = 0; access##_position < access_count(node) &&             \
                                             (access = access_at(node, access##_position), true);  \
             access##_position++)

// These may remove the current element.
#define FOR_READERS(reader, tensor)                                                                \
    for (Access *reader = (tensor)->readers, *reader##_next;                                       \
         reader && (reader##_next = reader->older, true); reader = reader##_next)
#define FOR_NODES(node, graph)                                                                     \
    for (GraphNode *node = (graph)->first, *node##_next; node && (node##_next = node->next, true); \
         node = node##_next)
#define FOR_NODES_REVERSED(node, graph)                                                            \
    for (GraphNode *node = (graph)->last, *node##_next;                                            \
         node && (node##_next = node->previous, true); node = node##_next)

static inline uint32_t access_count(const GraphNode *node) {
    return node->nest.operands.count;
}

static inline Access *access_at(const GraphNode *node, uint32_t position) {
    return (Access *)node->nest.operands.items[position];
}

// The output of a node that is neither pinned nor a kernel.
static inline Access *last_access(const GraphNode *node) {
    return access_at(node, access_count(node) - 1);
}

// Whether the node is a copy op: a slice, pad, concat, bitcast or pack. It has no indexing maps, so
// it cannot take a view in. A softmax has none either, and counts as one.
static inline bool node_is_copy_op(const GraphNode *node) {
    return node->kind >= NODE_EXTRACT;
}

static inline bool node_is_reduction(const GraphNode *node) {
    return nest_loops_of_kind(&node->nest, LOOP_REDUCTION) != 0;
}

static inline bool access_has_all_loops(const Access *access) {
    return axes_set(&access->axes) == axes_set(&access->node->nest.order);
}

// Whether the reader can take a view into its own map.
static inline bool can_absorb(const Access *reader) {
    return reader->role == ROLE_INPUT && !node_is_copy_op(reader->node);
}

bool all_can_absorb(const Tensor *tensor);

// Whether any node but this one reads the tensor.
bool is_read_outside(const Tensor *tensor, const GraphNode *node);

// The term that stands for `term` now.
Term *term_resolve(Term *term);

// The sizes of a ranked value, in `storage`, which has room for MAX_RANK.
SizeShape shape_of_value(const Graph *graph, Value *value, Size *storage);

// The sizes of an access's axes, in `storage`, which has room for MAX_LOOPS.
SizeShape shape_of_axes(const Access *access, Size *storage);

// Whether the op fills an empty tensor with a scalar of its element type.
bool op_is_plain_fill(const Op *op);

// What a reshape counts for: a cast nothing, and a tensor.reshape, which may have to copy, double.
uint32_t reshape_cost(const Op *op);

// The tensor that `value` holds, if graph_tensor() has seen it; else NULL.
Tensor *graph_find_tensor(const Graph *graph, const Value *value);

// The tensor that a value holds. One that is not yet known is a new tensor with no writer.
Tensor *graph_tensor(Graph *graph, Value *value);

// A tensor that no value holds yet, with no writer.
Tensor *tensor_new(Graph *graph, const Type *element);

// Makes a value the root of a tensor that has no writer.
void tensor_set_root(Graph *graph, Tensor *tensor, Value *root);

// Records that `value` is a reshape of `tensor`.
void graph_add_alias(Graph *graph, const Value *value, Tensor *tensor);

// A pinned node with no accesses, in no list.
GraphNode *node_new(Graph *graph, Op *op);

// A kernel with the loops and the place of `node`, and no accesses or members, just after it.
GraphNode *node_new_beside(Graph *graph, GraphNode *node);

// Puts the node after `previous`, or first if that is NULL.
void graph_insert(Graph *graph, GraphNode *previous, GraphNode *node);

// Takes the node out of the list, and leaves its accesses alone.
void graph_detach(Graph *graph, GraphNode *node);

// Takes the node out of the list, and off all tensors.
void graph_remove(Graph *graph, GraphNode *node);

uint32_t count_kernels(const Graph *graph);

// Appends an access with no axes and no tensor yet.
Access *node_add_access(Graph *graph, GraphNode *node, Role role, Value *value);

// Takes the access off its node and its tensor, with its init if it has one.
void node_remove_access(GraphNode *node, Access *access);

// Makes the access a reader or the writer of `tensor`, in place of any that it had.
void access_attach(Access *access, Tensor *tensor);

// The loops that some tensor other than that of `ignored` gives the extent of. A linalg op can have
// no other loops.
DimSet node_bounded_loops(const GraphNode *node, const Access *ignored);

// Whether `node` may do its work where `later` is, and with it: nothing that it does or reads
// depends on the place, and the user allows it.
bool node_can_join(const Graph *graph, const GraphNode *node, const GraphNode *later);

#endif
