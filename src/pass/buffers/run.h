// A run: kernels and copies on memrefs, in one block, that can be told as a function on tensors.
//
//     %t = memref.alloc()                    func.func @run(%x: tensor, %r: tensor) {
//     linalg.exp ins(%x) outs(%t)              %t = linalg.exp ins(%x)
//     %k = memref.collapse_shape %t            %k = tensor.collapse_shape %t
//     memref.copy %k, %r                       return %k   // What %r holds in the end.
//
// The planner works on that function, and knows nothing of memory. cost.c weighs the result.
//
// | Step  | File    | What it does                                                     |
// | Find  | find.c  | Splits each block into runs within which no alias can tell       |
// | Raise | raise.c | Writes the function, beside the program                          |
// | Lower | lower.c | Gives each tensor of the planned function a place in some buffer |
// | Swap  | fuse.c  | Puts the result where the run ends, if it costs less             |
#ifndef PLEAT_PASS_BUFFERS_RUN_H
#define PLEAT_PASS_BUFFERS_RUN_H

#include "analysis/effects/aliases.h"
#include "ir/builder.h"

// A memref that the run uses, itself or through views.
typedef struct {
    Value *memref;
    const Lifetime *lifetime; // Of its root.
    const Attr *uniform;      // The value of every element, if it is such a constant.
    uint32_t alias_class;     // Buffers of different classes share no memory. Dense in the run.
    bool is_written;
    bool is_overwritten;   // Some op writes all of it.
    bool starts_defined;   // What it holds before the run may be read.
    bool is_result;        // What the run leaves in it may be read.
    bool is_scratch;       // It is no result, and the run may put anything in it.
    bool is_private;       // Nothing but the run uses it, so it need not exist.
    Value *tensor, *given; // While raising: what it holds now, and its argument if it has one.
} RunBuffer;

// What running some ops takes.
typedef struct {
    uint32_t passes; // Kernels, fills and copies.
    uint32_t reshapes;
    uint32_t heap_buffers, stack_buffers;
    double stored, stack_bytes; // `stored` counts the elements of static shapes.
    bool has_strided_copy;      // A memref.copy that is no memcpy.
} Cost;

// What an argument of the function stands for.
typedef struct {
    Value *value;
    RunBuffer *buffer; // NULL for a scalar.
} RunArgument;

typedef struct {
    OpList members;  // In order. Every other op among them may run before them all,
    OpList deallocs; // or after them all.
    ARRAY(RunBuffer *) buffers;
    uint32_t class_count;
    const Attr *space; // Of all its buffers.
    Cost cost;         // Of the members, and of the views and buffers that would go with them.
    bool frees;        // New buffers get a dealloc.
    Op *function;      // In no module. It returns the tensors of the results, in order.
    ARRAY(RunArgument) arguments;
} Run;

typedef ARRAY(Run *) RunList;

// Finds and raises the runs of a freshly numbered function, in the scratch arena. It changes the
// function only by ops that nothing uses.
RunList find_runs(Context *ctx, Op *function);

// Adds what one op on memrefs takes.
void cost_add(Cost *cost, const Op *op);

// Whether `after` saves something and needs no more of anything else that counts.
bool cost_is_lower(const Cost *after, const Cost *before);

// Makes each scalar op on whole tensors, in a function of one block, a linalg.generic.
void make_elementwise_ops_kernels(Context *ctx, Op *function);

typedef struct {
    bool is_whole;   // Every op had a form on memrefs.
    bool lacks_view; // The strides of some memref did not allow a reshape.
} Lowered;

// Writes the run's freshly numbered function as ops on memrefs, into an empty block. The caller
// moves or erases those, since they use values of the program.
Lowered lower_run(Context *ctx, const Run *run, Block *block);

#endif
