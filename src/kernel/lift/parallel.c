// The parallel loops of scf and affine. Their iterations run one after another, in row-major order.
#include "dialect/affine/affine.h"
#include "dialect/common/mixed.h"
#include "dialect/scf/scf.h"
#include "kernel/lift/joins.h"
#include "kernel/lift/memory.h"
#include "kernel/lift/tensor.h"

typedef struct Grid {
    const Op *op;
    uint32_t rank, depth;
    Size bounds[LOOP_INITS][MAX_RANK];
    Lifted indices[MAX_RANK];
    // Lifts the body, whose indices are bound. What it takes and returns is held.
    Lifted *(*lift_point)(Lifter *l, const struct Grid *grid, Lifted *carried);
} Grid;

static Grid *grid_new(Lifter *l, const Op *op, uint32_t rank) {
    if (rank > MAX_RANK)
        CANNOT_COMPILE(l, "it has more than %d loops", MAX_RANK);
    Grid *grid = ARENA_NEW(l->arena, Grid, 1);
    grid->op = op;
    grid->rank = rank;
    return grid;
}

static Lifted *lift_inner_loops(Lifter *l, Grid *grid, Lifted *carried);

static Lifted *iteration_of_grid(Lifter *l, void *data, Size index, Lifted *carried) {
    Grid *grid = data;
    grid->indices[grid->depth++].known = known_formula(type_index(l->ctx), index);
    return lift_inner_loops(l, grid, carried);
}

static Lifted *lift_inner_loops(Lifter *l, Grid *grid, Lifted *carried) {
    const Op *op = grid->op;
    uint32_t d = grid->depth;
    if (d == grid->rank) {
        give_values(l, op_body(op)->args, grid->indices, grid->rank);
        return grid->lift_point(l, grid, carried);
    }
    bool *keeps_sizes = ARENA_NEW(l->arena, bool, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++)
        keeps_sizes[i] = op->kind == OP_SCF_FORALL;
    CountedLoop loop = {grid->bounds[LOOP_LOWER][d],
                        grid->bounds[LOOP_UPPER][d],
                        formula_normal(l->f, grid->bounds[LOOP_STEP][d]),
                        op->results,
                        op->result_count,
                        keeps_sizes,
                        iteration_of_grid,
                        grid};
    return lift_counted_loop(l, &loop, carried);
}

static void lift_grid(Lifter *l, Grid *grid, Lifted *initial) {
    for (uint32_t d = 0; d < grid->rank; d++)
        require_step(l, grid->bounds[LOOP_STEP][d]);
    give_values(l, grid->op->results, lift_inner_loops(l, grid, initial), grid->op->result_count);
}

static Lifted *take_inits(Lifter *l, const Op *op) {
    return take_operands(l, op, op->operand_count - op->result_count, op->result_count);
}

// scf.forall

// Each thread writes its parts into what the one before has left.
static Lifted *lift_thread(Lifter *l, const Grid *grid, Lifted *shared) {
    const Op *op = grid->op;
    const Block *body = op_body(op);
    for (uint32_t i = 0; i < op->result_count; i++) {
        Lifted held = hold(shared[i]);
        give_values(l, &body->args[grid->rank + i], &held, 1);
    }
    const Op *end = lift_block(l, body);
    ARRAY(Lifted) parts = {0};
    FOR_OPS (insert, op_body(end)) {
        l->f->op = insert;
        if (insert->kind != OP_TENSOR_PARALLEL_INSERT_SLICE)
            CANNOT_COMPILE(l, "%s", "it is no tensor.parallel_insert_slice");
        Strided part = strided_operand(l, insert, 0);
        if (part.storage == lifted_value(l, op_operand(insert, 1))->storage)
            part = strided_clone(l, &part);
        ARRAY_PUSH(l->arena, parts, hold(lifted_of_view(l, &part)));
        for (uint32_t i = 2; i < insert->operand_count; i++)
            size_operand(l, insert, i); // Host code reads it, if it has to, while it is alive.
    }
    release_dying(l, end);
    uint32_t next = 0;
    FOR_OPS (insert, op_body(end)) {
        l->f->op = insert;
        Lifted *whole = &shared[op_operand(insert, 1)->position - grid->rank];
        Strided updated = changeable_held(l, whole, op_operand_type(insert, 1));
        Strided part = view_of_lifted(l, &parts.items[next], op_operand_type(insert, 0));
        write_slice(l, insert, &updated, &part);
        release(l, &parts.items[next++]);
        Lifted old = *whole;
        *whole = hold(lifted_of_view(l, &updated));
        release(l, &old);
    }
    return shared;
}

static void lift_forall(Lifter *l, const Op *op) {
    Grid *grid = grid_new(l, op, op_props(op)[FORALL_LOWER]->count);
    grid->lift_point = lift_thread;
    for (uint32_t part = LOOP_LOWER, next = 0; part <= LOOP_STEP; part++) {
        Mixed bounds[MAX_RANK];
        next = mixed_read(op, op_props(op)[part], next, bounds);
        for (uint32_t d = 0; d < grid->rank; d++)
            grid->bounds[part][d] = size_of_mixed(l, bounds[d]);
    }
    Lifted *shared = take_inits(l, op);
    for (uint32_t i = 0; i < op->result_count; i++)
        shared[i] = as_value(l, &shared[i], op_result_type(op, i));
    lift_grid(l, grid, shared);
}

// scf.parallel and affine.parallel

// Both of the pair are held, and so is the result.
static Lifted combine_pair(Lifter *l, const Op *op, uint32_t position, const Lifted *pair) {
    const Value *result = op_result(op, position);
    if (op->kind == OP_SCF_PARALLEL)
        return *lift_region(l, op_region(op_body(op)->last, position), pair, result, 1);
    Body body = body_start(l, NULL, 0, 0);
    NodeId sum = body_scalar(&body, result->type, &pair[0]);
    NodeId term = body_scalar(&body, result->type, &pair[1]);
    Lifted combined = hold(
        finish_scalar(&body, body_binary(&body, parallel_combiner(l, op, position), sum, term)));
    release(l, &pair[0]);
    release(l, &pair[1]);
    return combined;
}

static Lifted *lift_reducing_point(Lifter *l, const Grid *grid, Lifted *sums) {
    const Op *op = grid->op;
    const Op *end = lift_block(l, op_body(op));
    const Lifted *terms = take_operands(l, end, 0, op->result_count);
    for (uint32_t i = op->result_count; i-- > 0;)
        sums[i] = combine_pair(l, op, i, (Lifted[]){sums[i], terms[i]});
    release_dying(l, end);
    l->f->op = op;
    return sums;
}

static Lifted *identities(Lifter *l, const Op *op) {
    Lifted *initial = ARENA_NEW(l->arena, Lifted, op->result_count);
    for (uint32_t i = 0; i < op->result_count; i++) {
        Body body = body_start(l, NULL, 0, 0);
        initial[i] = finish_scalar(
            &body, body_identity(&body, parallel_combiner(l, op, i), op_result_type(op, i)));
    }
    return initial;
}

static void lift_parallel(Lifter *l, const Op *op) {
    if (!find_unlowerable(op)) {
        lift_in_order(l, op);
        return;
    }
    Grid *grid = grid_new(l, op, op_body(op)->arg_count);
    grid->lift_point = lift_reducing_point;
    for (uint32_t d = 0; d < grid->rank; d++) {
        for (uint32_t part = LOOP_LOWER; part <= LOOP_STEP; part++) {
            Body body = body_start(l, NULL, 0, 0);
            grid->bounds[part][d] =
                op->kind == OP_SCF_PARALLEL
                    ? size_operand(l, op, part * grid->rank + d)
                    : finish_size(&body, affine_parallel_bound(&body, op, d, part));
        }
    }
    lift_grid(l, grid, op->kind == OP_SCF_PARALLEL ? take_inits(l, op) : identities(l, op));
}

const OpLifter parallel_lifters[] = {
    {OP_AFFINE_PARALLEL, lift_parallel},
    {OP_SCF_FORALL, lift_forall},
    {OP_SCF_PARALLEL, lift_parallel},
    {0},
};
