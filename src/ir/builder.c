#include "ir/builder.h"

Op *build_op(Builder *builder, unsigned kind, OpCounts counts) {
    Op *op = op_new(builder->ctx, op_info(builder->ctx, kind), builder->loc, counts);
    op_insert(builder->block, builder->before, op);
    return op;
}

Value *build_value(Builder *builder, unsigned kind, const Type *type, Value *const *operands,
                   uint32_t count) {
    Op *op = build_op(builder, kind, (OpCounts){.operands = count, .results = 1});
    for (uint32_t i = 0; i < count; i++)
        op_set_operand(op, i, operands[i]);
    op->results[0].type = type;
    return op_result(op, 0);
}

Op *build_like(Builder *builder, Op *op, uint32_t operand_count, uint32_t result_count) {
    Op *copy = build_op(builder, op->kind,
                        (OpCounts){operand_count, result_count, .regions = op->region_count});
    copy->attrs = op->attrs;
    for (uint32_t i = 0; i < op->prop_count; i++)
        op_props(copy)[i] = op_props(op)[i];
    for (uint32_t i = 0; i < op->region_count; i++)
        region_take(op_region(copy, i), op_region(op, i));
    return copy;
}

Op *build_spliced(Builder *builder, Op *op, uint32_t group, Value *const *operands,
                  uint32_t count) {
    Span old = op_operand_group(op, group);
    Op *copy = build_like(builder, op, op->operand_count - old.count + count, op->result_count);
    for (uint32_t i = 0; i < copy->operand_count; i++) {
        bool is_new = i >= old.first && i < old.first + count;
        uint32_t before = i < old.first ? i : i - count + old.count;
        op_set_operand(copy, i, is_new ? operands[i - old.first] : op_operand(op, before));
    }
    uint32_t segments[MAX_GROUPS] = {0};
    for (uint32_t i = 0, left = op->operand_count; left > 0; left -= segments[i++])
        segments[i] = op_operand_group(op, i).count;
    segments[group] = count;
    op_set_segments(builder->ctx, copy, segments);
    for (uint32_t i = 0; i < op->result_count; i++)
        copy->results[i].type = op->results[i].type;
    return copy;
}

void value_map_set(Context *ctx, ValueMap *map, const Value *from, Value *to) {
    *TABLE_AT(&ctx->scratch, *map, from->id) = to;
}

static Op *copy_definitions(Context *ctx, const Op *op, ValueMap *map);

static void copy_region_definitions(Context *ctx, const Region *region, Region *into,
                                    ValueMap *map) {
    FOR_BLOCKS (block, region) {
        Block *copy = block_new(ctx, block->arg_count, (Loc){0});
        copy->is_implied = block->is_implied;
        region_append(into, copy);
        for (uint32_t i = 0; i < block->arg_count; i++) {
            copy->args[i].type = block->args[i].type;
            copy->arg_locs[i] = block->arg_locs[i];
            value_map_set(ctx, map, &block->args[i], &copy->args[i]);
        }
        FOR_OPS (inner, block)
            op_insert(copy, NULL, copy_definitions(ctx, inner, map));
    }
}

// Copies all but operands and successors, which may refer to what comes later in the text.
static Op *copy_definitions(Context *ctx, const Op *op, ValueMap *map) {
    OpCounts counts = {op->operand_count, op->result_count, op->region_count,
                       .successors = op->successor_count};
    Op *copy = op_new(ctx, op->info, op->loc, counts);
    copy->attrs = op->attrs;
    for (uint32_t i = 0; i < op->prop_count; i++)
        op_props(copy)[i] = op_props(op)[i];
    for (uint32_t i = 0; i < op->result_count; i++) {
        copy->results[i].type = op->results[i].type;
        value_map_set(ctx, map, op_result(op, i), op_result(copy, i));
    }
    for (uint32_t i = 0; i < op->region_count; i++)
        copy_region_definitions(ctx, op_region(op, i), op_region(copy, i), map);
    return copy;
}

typedef struct {
    const Block *original;
    Block *copy;
} BlockPair;

static bool is_pair_of(const void *pair, const void *block) {
    return ((const BlockPair *)pair)->original == block;
}

// The block of `copy` that stands where `block` does in its own region. The first question about a
// region adds all its blocks to `pairs`.
static Block *same_place(Context *ctx, HashSet *pairs, const Block *block, const Region *copy) {
    const BlockPair *known = hash_set_find(pairs, hash_pointer(0, block), is_pair_of, block);
    if (known)
        return known->copy;
    Block *found = NULL;
    Block *twin = copy->first;
    for (const Block *at = block->region->first; at && twin; at = at->next, twin = twin->next) {
        BlockPair pair = {at, twin};
        hash_set_add(&ctx->scratch, pairs, hash_pointer(0, at),
                     ARENA_COPY(&ctx->scratch, &pair, 1));
        found = at == block ? twin : found;
    }
    return found;
}

static void copy_references(Context *ctx, const Op *op, Op *copy, const ValueMap *map,
                            HashSet *pairs) {
    for (uint32_t i = 0; i < op->operand_count; i++)
        op_set_operand(copy, i, value_map_get(map, op_operand(op, i)));
    for (uint32_t i = 0; i < op->successor_count; i++)
        op_successors(copy)[i] = same_place(ctx, pairs, op_successors(op)[i], copy->block->region);
    for (uint32_t i = 0; i < op->region_count; i++) {
        Block *block_copy = op_region(copy, i)->first;
        FOR_BLOCKS (block, op_region(op, i)) {
            Op *inner_copy = block_copy->first;
            FOR_OPS (inner, block) {
                copy_references(ctx, inner, inner_copy, map, pairs);
                inner_copy = inner_copy->next;
            }
            block_copy = block_copy->next;
        }
    }
}

Op *build_clone(Builder *builder, const Op *op, ValueMap *map) {
    Op *copy = copy_definitions(builder->ctx, op, map);
    op_insert(builder->block, builder->before, copy);
    copy_references(builder->ctx, op, copy, map, &(HashSet){0});
    return copy;
}
