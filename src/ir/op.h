// Ops, their values, blocks and regions, and the edits that keep them consistent.
#ifndef PLEAT_IR_OP_H
#define PLEAT_IR_OP_H

#include "ir/op_table.h"

// One operand of an op, and a link in its value's list of uses.
typedef struct Use {
    Value *value; // NULL only while the op is being built.
    Op *user;
    struct Use *next, **link;
} Use;

// What analysis/effects/storage.h has found out about the memory that will hold a tensor.
typedef enum {
    STORAGE_SHARED = 1 << 0,  // It is a buffer that changes, or whose changes show.
    STORAGE_EXPOSED = 1 << 1, // A memref would show any update of it.
    STORAGE_CARRIED = 1 << 2, // A loop carries it, and needs each update to be in place.
    STORAGE_FIXED = 1 << 3,   // It is or becomes a buffer, so no equal tensor may share its memory.
    STORAGE_SEALED = 1 << 4,  // Its op reads memory that a later op may find changed.
    STORAGE_PLACED = 1 << 5,  // It lies in a memory space that the program chose for it.
    STORAGE_OVERWRITABLE = STORAGE_SHARED | STORAGE_EXPOSED | STORAGE_CARRIED,
} StorageMarks;

// Of the results of an op, or the arguments of a block.
enum { POSITION_BITS = 25, MAX_VALUES_IN_LIST = 1 << POSITION_BITS };

struct Value {
    const Type *type;
    Use *uses;
    union {
        Op *op;       // Of a result.
        Block *block; // Of an argument.
    };
    uint32_t id;
    uint32_t position : POSITION_BITS; // Among its op's results or its block's arguments.
    uint32_t is_argument : 1;
    uint32_t storage : 6; // StorageMarks.
};

struct Region {
    Block *first, *last;
    Op *owner;
};

struct Block {
    Op *first, *last;
    Block *next;
    Region *region;
    Value *args;
    Loc *arg_locs;
    uint32_t arg_count : 31;
    uint32_t is_implied : 1; // By the name of its linalg op.
    uint32_t id;
};

// An op's arrays follow it in memory: results, operands, properties, regions, successors. Their
// lengths are fixed, so an op with other operands is a new op.
struct Op {
    const OpInfo *info;
    Op *previous, *next;
    Block *block;      // NULL while the op is in no block, and once it is erased.
    const Attr *attrs; // The discardable attributes: a dictionary that is not empty, or NULL.
    Loc loc;
    uint32_t id;
    uint32_t operand_count, result_count;
    uint32_t region_count, successor_count;
    uint16_t kind; // An OpKind of dialect/ops.h.
    uint8_t prop_count;
    bool has_prefix; // See OpCounts.
    Value results[];
};

typedef ARRAY(Op *) OpList;

static inline Use *op_uses(const Op *op) {
    return (Use *)(op->results + op->result_count);
}

// The inherent attributes, in the order of the op's row. One that is absent is NULL.
static inline const Attr **op_props(const Op *op) {
    return (const Attr **)(op_uses(op) + op->operand_count);
}

static inline Region *op_region(const Op *op, uint32_t position) {
    return (Region *)(op_props(op) + op->prop_count) + position;
}

static inline Block **op_successors(const Op *op) {
    return (Block **)op_region(op, op->region_count);
}

static inline Value *op_operand(const Op *op, uint32_t position) {
    return op_uses(op)[position].value;
}

static inline Value *op_result(const Op *op, uint32_t position) {
    return (Value *)&op->results[position];
}

static inline const Type *op_operand_type(const Op *op, uint32_t position) {
    return op_operand(op, position)->type;
}

static inline const Type *op_result_type(const Op *op, uint32_t position) {
    return op->results[position].type;
}

// The entry block of the first region.
static inline Block *op_body(const Op *op) {
    return op_region(op, 0)->first;
}

// The op whose region holds `op`, or NULL.
static inline Op *op_parent(const Op *op) {
    return op->block && op->block->region ? op->block->region->owner : NULL;
}

// Whether the op has any of these traits.
static inline bool op_has(const Op *op, OpTraits traits) {
    return (op->info->traits & traits) != 0;
}

static inline bool op_is_of_dialect(const Op *op, const Dialect *dialect) {
    return (uint32_t)(op->kind - dialect->ops[0].kind) < dialect->op_count;
}

static inline uint32_t use_position(const Use *use) {
    return (uint32_t)(use - op_uses(use->user));
}

// The op that defines `value`, or NULL for a block argument.
static inline Op *value_op(const Value *value) {
    return value->is_argument ? NULL : value->op;
}

// The op that defines `value` if it is of this kind, else NULL.
static inline Op *value_op_of_kind(const Value *value, unsigned kind) {
    return !value->is_argument && value->op->kind == kind ? value->op : NULL;
}

static inline Block *value_block(const Value *value) {
    return value->is_argument ? value->block : value->op->block;
}

static inline bool value_has_one_use(const Value *value) {
    return value->uses && !value->uses->next;
}

// The next op. Ops lie in memory roughly in the order of the text, but each after its regions, and
// that is too irregular for the processor to foresee. So this asks for as much memory as it steps
// over, some way ahead.
static inline Op *op_advance(const Op *op) {
    enum { CACHE_LINE = 64, AHEAD = 4096, LONGEST_STEP = 8192 };
    uintptr_t step = (uintptr_t)op->next - (uintptr_t)op;
    for (uintptr_t offset = 0; step <= LONGEST_STEP && offset < step; offset += CACHE_LINE)
        __builtin_prefetch((const char *)op + AHEAD + offset);
    return op->next;
}

// These visit a list while the loop's body may erase or move the current element.
#define FOR_OPS(op, block)                                                                         \
    for (Op *op = (block)->first, *op##_next; op && (op##_next = op_advance(op), true);            \
         op = op##_next)
#define FOR_OPS_REVERSED(op, block)                                                                \
    for (Op *op = (block)->last, *op##_next; op && (op##_next = op->previous, true); op = op##_next)
#define FOR_USES(use, value)                                                                       \
    for (Use *use = (value)->uses, *use##_next; use && (use##_next = use->next, true);             \
         use = use##_next)
#define FOR_BLOCKS(block, region) for (Block *block = (region)->first; block; block = block->next)

typedef struct {
    uint32_t operands, results, regions, successors;
    uint32_t prefix; // Pointers that lie just before the op, for whoever makes it.
} OpCounts;

// A new op in no block, with no operands, result types or properties set, and empty regions.
Op *op_new(Context *ctx, const OpInfo *info, Loc loc, OpCounts counts);

// `value` may be NULL, to drop the use.
void use_set(Use *use, Value *value);

static inline void op_set_operand(Op *op, uint32_t position, Value *value) {
    use_set(&op_uses(op)[position], value);
}

// Makes every use of `old` a use of `replacement`.
void value_replace(Value *old, Value *replacement);

bool op_is_unused(const Op *op);

// Puts an op that is in no block before `before`, or at the end of `block` if that is NULL.
void op_insert(Block *block, Op *before, Op *op);

// Takes the op out of its block, leaving its operands in place.
void op_detach(Op *op);

// Detaches an op whose results are unused, and drops every use by it and by the ops inside it.
void op_erase(Op *op);

// Replaces the only result of `op` and erases it.
void op_replace(Op *op, Value *replacement);

// Whether `op` is `ancestor` or lies inside it.
bool op_is_within(const Op *op, const Op *ancestor);

// A new block in no region, whose arguments have this location and no types yet.
Block *block_new(Context *ctx, uint32_t arg_count, Loc loc);

void region_append(Region *region, Block *block);

// Moves all the blocks of `from` to the end of `into`.
void region_take(Region *into, Region *from);

// Gives the values, ops and blocks in and of `root` the ids from 0 on, in the order of the text.
// Those made later continue the count. So ids index side tables for this root, until the next call.
void ir_number(Context *ctx, Op *root);

// Raises an error at the op: "'tensor.dim' op " and then the message.
_Noreturn void op_fail(Context *ctx, const Op *op, const char *format, ...) PRINTF_LIKE(3, 4);

// Adds a message of the same form to ctx->remarks.
void op_remark(Context *ctx, const Op *op, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
