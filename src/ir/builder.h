// Making and copying ops at a point in a block. Each dialect's header builds its own ops on this.
#ifndef PLEAT_IR_BUILDER_H
#define PLEAT_IR_BUILDER_H

#include "ir/op.h"

struct Builder {
    Context *ctx;
    Block *block;
    Op *before; // NULL for the end of the block.
    Loc loc;    // Given to each new op.
};

// Stands before `op`, with its location.
static inline Builder builder_before(Context *ctx, Op *op) {
    return (Builder){ctx, op->block, op, op->loc};
}

static inline Builder builder_at_end(Context *ctx, Block *block, Loc loc) {
    return (Builder){ctx, block, NULL, loc};
}

// An index that is a constant or a value, as in `[4, %n]`.
typedef struct {
    int64_t constant; // DYNAMIC exactly when there is a `value`.
    Value *value;
} Mixed;

static inline Mixed mixed_constant(int64_t constant) {
    return (Mixed){constant, NULL};
}

static inline Mixed mixed_value(Value *value) {
    return (Mixed){DYNAMIC, value};
}

// Inserts an op whose operands, result types and properties the caller then sets.
Op *build_op(Builder *builder, unsigned kind, OpCounts counts);

// Inserts an op with these operands and one result.
Value *build_value(Builder *builder, unsigned kind, const Type *type, Value *const *operands,
                   uint32_t count);

// An op like `op`, whose regions it takes, with other counts of operands and results, all unset.
Op *build_like(Builder *builder, Op *op, uint32_t operand_count, uint32_t result_count);

// The same, with the results of `op`, and its operands but for those in one group of its row.
Op *build_spliced(Builder *builder, Op *op, uint32_t group, Value *const *operands, uint32_t count);

// What each value stands for in a copy, by id. A zeroed map sends each value to itself.
typedef ARRAY(Value *) ValueMap;

// The map grows in the scratch arena.
void value_map_set(Context *ctx, ValueMap *map, const Value *from, Value *to);

static inline Value *value_map_get(const ValueMap *map, Value *from) {
    return from->id < map->count && map->items[from->id] ? map->items[from->id] : from;
}

// Inserts a deep copy of `op` that keeps its location and uses mapped operands, and maps the values
// that `op` defines to their copies. The ids of all these values must be distinct: see ir_number().
Op *build_clone(Builder *builder, const Op *op, ValueMap *map);

#endif
