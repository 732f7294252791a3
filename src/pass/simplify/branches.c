#include "pass/simplify/branches.h"

#include "dialect/common/flow.h"
#include "dialect/ops.h"
#include "ir/dominance.h"
#include "ir/keep.h"

// Gives the region's blocks the ids from 0 on, so that tables are as small as the region.
static uint32_t number_blocks(const Region *region) {
    uint32_t count = 0;
    FOR_BLOCKS (block, region)
        block->id = count++;
    return count;
}

// Makes the ids distinct from all others again.
static void restore_ids(Context *ctx, const Region *region) {
    FOR_BLOCKS (block, region)
        block->id = ctx->block_count++;
}

static Dominance *dominance_of(Context *ctx, const Region *region, uint32_t count) {
    Dominance *by_block = ARENA_NEW(&ctx->scratch, Dominance, count);
    find_dominators(ctx, region, by_block);
    return by_block;
}

DominatorOrder order_by_dominance(Context *ctx, const Region *region) {
    const Dominance *by_block = dominance_of(ctx, region, number_blocks(region));
    DominatorOrder order = {0};
    ARRAY_EXTEND(&ctx->scratch, order, by_block[0].count);
    FOR_BLOCKS (block, region) {
        Dominance place = by_block[block->id];
        if (place.count)
            order.items[place.first] = (DominatingBlock){block, place.first + place.count};
    }
    restore_ids(ctx, region);
    return order;
}

static void erase_ops(Block *block) {
    FOR_OPS (op, block)
        op_erase(op);
}

// Unlinks the blocks that hold no ops.
static void drop_empty_blocks(Region *region) {
    Block *block = region->first;
    *region = (Region){.owner = region->owner};
    for (Block *next; block; block = next) {
        next = block->next;
        if (block->first)
            region_append(region, block);
    }
}

bool tidy_branches(Context *ctx, Region *region) {
    uint32_t count = number_blocks(region);
    const Dominance *by_block = dominance_of(ctx, region, count);
    uint32_t *ways_in = ARENA_NEW(&ctx->scratch, uint32_t, count);
    FOR_BLOCKS (block, region) {
        if (!by_block[block->id].count)
            erase_ops(block);
        for (uint32_t i = 0; block->last && i < block->last->successor_count; i++)
            ways_in[op_successors(block->last)[i]->id]++;
    }
    // Starting from the heads of chains moves each op once.
    bool *follows = ARENA_NEW(&ctx->scratch, bool, count);
    FOR_BLOCKS (block, region)
        if (block->last && block->last->kind == OP_CF_BR && !op_is_kept(block->last))
            follows[op_successors(block->last)[0]->id] =
                ways_in[op_successors(block->last)[0]->id] == 1;
    bool joined = false;
    FOR_BLOCKS (block, region) {
        while (!follows[block->id] && block->last && block->last->kind == OP_CF_BR &&
               follows[op_successors(block->last)[0]->id]) {
            Op *branch = block->last;
            Block *next = op_successors(branch)[0];
            for (uint32_t i = 0; i < next->arg_count; i++)
                value_replace(&next->args[i], op_operand(branch, i));
            move_ops_before(next, branch);
            op_erase(branch);
            joined = true;
        }
    }
    drop_empty_blocks(region);
    restore_ids(ctx, region);
    return joined;
}
