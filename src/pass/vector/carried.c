// An scf.for or scf.if that passes a large vector on passes its tiles instead, so that an
// accumulator is not joined and split again in each iteration.
#include "pass/vector/choice.h"

typedef struct {
    const Op *op;
    const TileGrid **tilings; // By result; NULL for one that stays as it is.
    uint32_t count;           // Of the values that they all become.
} Carried;

static uint32_t value_count(const Carried *carried, uint32_t result) {
    return carried->tilings[result] ? (uint32_t)tiling_count(carried->tilings[result]) : 1;
}

static Carried choose_carried(Unroller *unroller, const Op *op) {
    Arena *scratch = &unroller->ctx->scratch;
    Carried carried = {op, ARENA_NEW(scratch, const TileGrid *, op->result_count), 0};
    for (uint32_t i = 0; i < op->result_count; i++) {
        const Type *type = op_result_type(op, i);
        TileGrid tiling;
        if (type->kind == TYPE_VECTOR && needs_tiles(unroller, op, type, &tiling)) {
            check_op_limit(unroller, tiling_count(&tiling));
            carried.tilings[i] = ARENA_COPY(scratch, &tiling, 1);
        }
        carried.count += value_count(&carried, i);
        check_op_limit(unroller, carried.count - i - 1);
    }
    return carried;
}

// A copy of `op` whose last operands, one for each carried value, are split into tiles.
static Op *build_with_tiles(Unroller *unroller, const Carried *carried, Op *op,
                            uint32_t result_count) {
    uint32_t first = op->operand_count - carried->op->result_count;
    Op *copy = build_like(&unroller->builder, op, first + carried->count, result_count);
    unroller->builder.before = copy;
    uint32_t next = 0;
    for (; next < first; next++)
        op_set_operand(copy, next, op_operand(op, next));
    for (uint32_t i = 0; i < carried->op->result_count; i++) {
        for (uint32_t index = 0; index < value_count(carried, i); index++) {
            Value *value = op_operand(op, first + i);
            if (carried->tilings[i]) {
                Box box;
                tiling_box(carried->tilings[i], index, &box);
                value = take_box(unroller, value, &box, box.rank);
            }
            op_set_operand(copy, next++, value);
        }
    }
    return copy;
}

// Gives the new results or arguments their types, and makes them the tiles of the old ones.
static void receive_tiles(Unroller *unroller, const Carried *carried, Value *old, Value *fresh) {
    for (uint32_t i = 0; i < carried->op->result_count; i++, old++) {
        if (!carried->tilings[i]) {
            fresh->type = old->type;
            value_replace(old, fresh++);
            continue;
        }
        Tiled *tiled = add_tiled(unroller, old, carried->tilings[i]);
        for (uint32_t index = 0; index < value_count(carried, i); index++) {
            Box box;
            tiling_box(carried->tilings[i], index, &box);
            fresh->type = vector_part_type(unroller->ctx, old->type, &box, box.rank);
            tiled->tiles[index] = fresh++;
        }
    }
}

// Tiles belong to the results of an op, before which they can be joined. So an op stands in for the
// old arguments until the end.
static void split_arguments(Unroller *unroller, const Carried *carried, Op *loop) {
    Context *ctx = unroller->ctx;
    Block *old = op_body(loop);
    Builder builder = builder_at_end(ctx, block_new(ctx, 1 + carried->count, loop->loc), loop->loc);
    Block *body = builder.block;
    *op_region(loop, 0) = (Region){.owner = loop};
    region_append(op_region(loop, 0), body);
    body->args[0].type = old->args[0].type;
    value_replace(&old->args[0], &body->args[0]);

    Op *stand_in = build_op(&builder, OP_BUILTIN_UNREALIZED_CONVERSION_CAST,
                            (OpCounts){.results = old->arg_count - 1});
    for (uint32_t i = 0; i < stand_in->result_count; i++) {
        stand_in->results[i].type = old->args[1 + i].type;
        value_replace(&old->args[1 + i], op_result(stand_in, i));
    }
    receive_tiles(unroller, carried, stand_in->results, body->args + 1);
    mark_rewritten(unroller, stand_in);
    FOR_OPS (op, old) {
        op_detach(op);
        op_insert(body, NULL, op);
    }
}

void unroll_carried_vectors(Unroller *unroller, Op *op) {
    Carried carried = choose_carried(unroller, op);
    if (carried.count == op->result_count)
        return;
    Op *copy;
    if (op->kind == OP_SCF_FOR) {
        copy = build_with_tiles(unroller, &carried, op, carried.count);
        split_arguments(unroller, &carried, copy);
    } else {
        copy = build_like(&unroller->builder, op, 1, carried.count);
        op_set_operand(copy, 0, op_operand(op, 0));
    }
    sweep_inside(unroller, copy);
    for (uint32_t i = 0; i < copy->region_count; i++) {
        Op *yield = op_region(copy, i)->first->last;
        unroller->builder = builder_before(unroller->ctx, yield);
        build_with_tiles(unroller, &carried, yield, 0);
        op_erase(yield);
    }
    receive_tiles(unroller, &carried, op->results, copy->results);
    mark_rewritten(unroller, op);
}
