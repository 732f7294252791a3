// What the files that lower a run share.
//
// The function is one block. All its scalars are computed first, and a view is built as soon as its
// source has a place, so only kernels, inserts and concats are scheduled. Each wants its result
// where that saves a copy: in its init, or where a later op will need it. Such a wish is only a
// guess. What makes the result right is that every write asks may_write() first.
#ifndef PLEAT_PASS_BUFFERS_LOWERING_H
#define PLEAT_PASS_BUFFERS_LOWERING_H

#include "dialect/common/mixed.h"
#include "pass/buffers/run.h"

typedef struct Contents Contents;
typedef struct Memory Memory;
typedef struct Part Part;

// All of a memory, or a box of another part. Its elements have an order, but any shape.
struct Part {
    Memory *memory;
    Value *memref;
    Part *parent, *first_child, *sibling;
    const Contents *whole; // The box is of the parent in the shape of this tensor.
    Mixed *box;            // Its offsets, then its sizes, then its strides.
    const Op *concat;      // The parts of one concat do not overlap.
    uint32_t operand;      // Which of those it is.
};

// The tensors that lie in the memories of one alias class. Some may no longer be needed.
typedef struct {
    Contents *first;
    bool awaits_result; // A copy at the end of the run will write one of the memories.
} Tenants;

// A buffer of the run, or a new one.
struct Memory {
    Part all;
    Tenants *tenants;
    const Mixed *shape; // Of one that may be used again once it is free; else NULL.
    bool is_writable, is_listed;
    uint32_t busy_until; // The last use of any tensor that was put in it.
    Op *last_op;         // The last that uses it.
    Memory *next_free;
};

typedef struct {
    Part *part;    // NULL for no place.
    Value *memref; // The part, with the shape in the type of a tensor.
} BufferPlace;

// What is known of one tensor.
struct Contents {
    Value *value;
    Mixed *shape;  // A constant where the type has one, and else a value.
    bool is_lazy;  // It is undefined or uniform, and is stored only where it is needed.
    Value *scalar; // Of a uniform one.
    BufferPlace place;
    Contents *next_tenant;
    // The times of the last two ops that need its elements, not counting those of its views.
    uint32_t last_use, previous_use;
    const Op *last_user;  // NULL if that is a load in a body.
    const Use *heir;      // The use that would like it in a certain place, if any.
    Contents *dest;       // Of the result of an insert: what it is inserted into.
    Mixed *starts;        // Of the result of a concat: the offset of each operand,
    BufferPlace reserved; // and where the first of them went.
};

typedef struct Release {
    Memory *memory;
    struct Release *next;
} Release;

typedef struct {
    Context *ctx;
    const Run *run;
    Builder builder;
    ValueMap scalars;           // As the new ops have them.
    ARRAY(Contents *) contents; // By value id.
    uint32_t time;              // Of the op being lowered.
    Memory **results;
    ARRAY(Memory *) new_memories;
    ARRAY(Release *) releases; // By time: the memories that may be free after it.
    HashSet free_lists;        // By type.
    const Attr *alignment;     // Of new memories, or NULL.
    bool has_failed, lacks_view;
} Lowering;

static inline Contents *contents_of(const Lowering *lowering, const Value *tensor) {
    return lowering->contents.items[tensor->id];
}

// Time counts ops along the block, and is never 0.
static inline uint32_t time_of(const Op *op) {
    return op->id;
}

// survey.c

// Builds the scalars, and finds all that Contents holds but places. Returns false if the function
// has an op that cannot be lowered.
bool survey_function(Lowering *lowering);

// A slice op's box, by the new scalars.
void read_lowered_slice(const Lowering *lowering, const Op *op, Slice *slice);

// places.c

// Makes the memory of an argument, and gives its place.
BufferPlace place_of_buffer(Lowering *lowering, const RunBuffer *buffer, Tenants *tenants,
                            const Contents *contents);

// Memory that holds nothing that is needed, in the shape of `contents`.
BufferPlace free_place(Lowering *lowering, const Contents *contents);

// Moves on to a later op, for which the memories that the last one left are free.
void advance_time(Lowering *lowering, uint32_t time);

// Records that the tensor lies there from now on.
void occupy(Lowering *lowering, Contents *contents, BufferPlace place);

// The same elements as `contents`, which is the result or the source of `reshape`. There is no
// place if no view has them.
BufferPlace reshaped_place(Lowering *lowering, BufferPlace place, const Op *reshape,
                           const Contents *contents);

// The box of a place that holds `whole`, with the type of `part`. There is no place if MLIR would
// refuse the subview.
BufferPlace boxed_place(Lowering *lowering, BufferPlace place, const Contents *whole,
                        const Slice *slice, const Contents *part);

// The box of a concat's place that one operand goes to.
BufferPlace concat_place(Lowering *lowering, BufferPlace place, const Op *concat, uint32_t operand);

// An op that is about to write.
typedef struct {
    const Op
        *kernel; // NULL for a copy or a fill, which comes before all that the present op reads.
    uint32_t position; // Of the kernel's init.
} PendingWrite;

// Whether writing all of a place now destroys nothing that is needed.
bool may_write(Lowering *lowering, BufferPlace place, PendingWrite writer);

// Frees each new memory after its last use, if the run asks for that.
void build_deallocs(Lowering *lowering);

#endif
