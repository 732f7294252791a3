// The reference engine's interpreter, as the code that runs each op sees it.
//
// That code reads its operands and sets its results, and counts no references: a buffer that it
// makes lives to the end of the op, and longer if a result holds it.
#ifndef PLEAT_EVAL_MACHINE_H
#define PLEAT_EVAL_MACHINE_H

#include "array/number.h"
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "eval/engine.h"
#include "eval/outside.h"
#include "eval/routine.h"
#include "ir/symbols.h"

#include <inttypes.h>

typedef struct Shadow Shadow;

typedef void RunOp(Machine *m, const Op *op);

// Each dialect's file has a list of these that ends with a zeroed one.
typedef struct {
    OpKind kind;
    RunOp *run;
} OpRunner;

extern const OpRunner affine_runners[], bufferization_runners[], control_runners[],
    global_runners[], linalg_runners[], memref_runners[], scf_runners[], tensor_runners[],
    vector_runners[], vector_memory_runners[], vector_reduce_runners[];

// What lasts from one call to the next.
typedef struct {
    Engine engine;
    Context *ctx;
    Arena *arena;
    Symbols symbols;
    HashSet routines;
    HashSet global_ranks; // The place of each global in its module, for the modules met so far.
    RunOp *runners[OP_KIND_COUNT];
} Interpreter;

// The value of an SSA value. A view belongs to its Datum, and holds a reference to its buffer.
typedef struct {
    union {
        Element element;
        Op *function; // Of a func.constant.
    };
    View *view;          // NULL for a scalar.
    bool is_live_tensor; // It counts among the live tensors of its buffer.
} Datum;

typedef struct Frame {
    struct Frame *caller;
    const Routine *routine;
    Datum *slots; // By the id of a value.
    const Op *op; // The innermost that is running.
} Frame;

struct Machine {
    Interpreter *interpreter;
    Context *ctx;
    Heap *heap;
    Call *call;
    Frame *frame;
    ARRAY(Datum) stack; // Values on their way to block arguments or results.
    ARRAY(Output) printed;
    HashSet globals, elided;
    ARRAY(struct Global *) variables; // The globals that it has used and that can change.
    bool has_memory_tensors;          // See aliases.h.
    uint64_t stack_bytes;             // That allocas hold.
    Shadow *shadows;
    uint32_t depth;              // Of the blocks that are running.
    uintptr_t stack_start;       // Where the C stack stood at the outermost of them.
    uint32_t demands;            // How many the running op has made.
    uint64_t next_pause;         // The step at which to look at the limit and to report progress.
    const int64_t *loop_indices; // Of the innermost structured op.
    const View *mask;            // Of the vector.mask around the running op, or NULL.
};

// Stopping. Each error stands at the running op.

_Noreturn void stop_run(Machine *m, StopKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

#define TRAP(m, ...) stop_run(m, STOP_TRAP, __VA_ARGS__)
#define UNSUPPORTED(m, ...) stop_run(m, STOP_UNSUPPORTED, "cannot be evaluated: " __VA_ARGS__)

// Whether the relation holds. If not, it is kept as the reason for the trap that must follow.
bool demand(Machine *m, Relation relation, int64_t have, int64_t want);

#define REQUIRE(m, relation, have, want, ...)                                                      \
    (demand(m, RELATION_##relation, have, want) ? (void)0 : TRAP(m, __VA_ARGS__))

// Stops at once if so many more steps would pass the limit.
void foresee(Machine *m, uint64_t steps);

// Does that, reports progress, and sets the next pause past these steps.
void pause_run(Machine *m, uint64_t steps);

// Counts work before it is done.
static inline void charge(Machine *m, uint64_t steps) {
    if (steps > m->next_pause - m->call->steps)
        pause_run(m, steps);
    m->call->steps += steps;
}

static inline void charge_elements(Machine *m, int64_t count) {
    charge(m, (uint64_t)count / STEP_ELEMENTS);
}

// Whether a dry run leaves work on this many elements undone.
static inline bool may_skip(const Machine *m, int64_t count) {
    bool skips = m->call->dry_run && count > DRY_RUN_ELEMENTS;
    m->call->skipped_steps += skips ? (double)count / STEP_ELEMENTS : 0;
    return skips;
}

// Operands

static inline Datum *datum_of(const Machine *m, const Value *value) {
    return &m->frame->slots[value->id];
}

static inline const ValueFacts *value_facts(const Machine *m, const Value *value) {
    return &m->frame->routine->values[value->id];
}

static inline Element element_operand(const Machine *m, const Op *op, uint32_t position) {
    return datum_of(m, op_operand(op, position))->element;
}

static inline const View *view_operand(const Machine *m, const Op *op, uint32_t position) {
    return datum_of(m, op_operand(op, position))->view;
}

// An integer that decides an address, a size or a branch. Traps if it is undefined.
int64_t decisive_integer(Machine *m, const Type *type, Element element);

static inline int64_t integer_value(Machine *m, const Value *value) {
    return decisive_integer(m, value->type, datum_of(m, value)->element);
}

static inline int64_t integer_operand(Machine *m, const Op *op, uint32_t position) {
    return integer_value(m, op_operand(op, position));
}

void integer_operands(Machine *m, const Op *op, uint32_t first, uint32_t count, int64_t *integers);

// Reads a dense array whose DYNAMIC items stand for the operands from `first` on, and returns the
// position after those.
uint32_t mixed_operands(Machine *m, const Op *op, const Attr *constants, uint32_t first,
                        int64_t *integers);

// Any value as a view; a scalar has rank 0.
View boxed_value(Machine *m, const Value *value);

// A view with the elements of a tensor or vector, that the op may change. It is the operand's own
// memory if nothing will read that again.
View writable_operand(Machine *m, const Op *op, uint32_t position);

// Results

void bind_element(Machine *m, const Value *value, Element element);

// Traps unless the view has the sizes and the layout that the value's type states. A value of a
// scalar type takes the one element of a view of rank 0.
void bind_view(Machine *m, const Value *value, const View *view);

static inline void bind_integer(Machine *m, const Value *value, int64_t integer) {
    bind_element(m, value, (Element){scalar_of_integer(value->type, integer), 0});
}

static inline void set_result(Machine *m, const Op *op, const View *view) {
    bind_view(m, op_result(op, 0), view);
}

// Moving values between blocks

void push_view(Machine *m, const View *view);
void push_value(Machine *m, const Value *value);
void push_operands(Machine *m, const Op *op, uint32_t first, uint32_t count);
Element pop_element(Machine *m);

// Gives the top `count` values of the stack to consecutive results or block arguments.
void pop_values(Machine *m, const Value *values, uint32_t count);

// The same for what a loop carries. A tensor that is memory becomes a copy, unless the loop may
// write to it.
void pop_carried(Machine *m, const Value *values, uint32_t count);

static inline void pop_results(Machine *m, const Op *op) {
    pop_values(m, op->results, op->result_count);
}

// Runs a region whose entry block's arguments are bound, following branches. Pushes the operands of
// the terminator that leaves it, and returns that.
const Op *run_region(Machine *m, const Region *region);

// Pops the arguments of a function with a body, runs it, and pushes its results.
void run_function(Machine *m, Op *function);

// Runs the function of the machine's call on its arguments, and collects the outputs.
void run_whole_call(Machine *m);

// How the reference engine runs ops of this kind.
RunOp *find_runner(const Op *op);

// Room for what an op works out once and keeps, NULL at first. It belongs in interpreter->arena.
static inline void **op_memo(const Machine *m, const Op *op) {
    return &m->frame->routine->ops[op->id].memo;
}

// What the dialects give to the interpreter

// Pushes the arguments of the block that a cf branch chooses, and returns the block.
const Block *take_branch(Machine *m, const Op *op);

// Any op that scalar_resolve() knows, on scalars, vectors or tensors. Refuses every other op.
void run_scalar_op(Machine *m, const Op *op);

void run_constant(Machine *m, const Op *op);
void run_structured_op(Machine *m, const Op *op);

const LinalgView *structured_view(Machine *m, const Op *op);

// The extents of a structured op's loops. Traps unless its operands agree on them.
void find_extents(Machine *m, const LinalgView *linalg, const View *operands, int64_t *extents);

// The elements of a constant of this type, which `holder` defines.
View constant_view(Machine *m, const Op *holder, const Attr *value, const Type *type);

// An expression of a map or set, whose dims and then symbols are `inputs`.
int64_t evaluate_affine(Machine *m, const Attr *map, const AffineExpr *expr, const int64_t *inputs);

// The op that the symbol in the first property of `op` names.
Op *named_symbol(Machine *m, const Op *op);

// Adds a copy of the value to what the call has printed.
void record_printed(Machine *m, const Value *value);
void add_printed(Machine *m, const Type *type, const View *view);

// Adds the globals that were written to the call's outputs.
void output_globals(Machine *m, const Op *module);

#endif
