// The ops of the scf dialect. A parallel loop runs its rounds in row-major order.
#include "eval/scf.h"

#include "eval/access.h"

// The difference of the bounds always fits in 64 unsigned bits.
static uint64_t trip_count(Machine *m, int64_t lower, int64_t upper, int64_t step, bool is_empty) {
    REQUIRE(m, AT_MOST, 1, step, "has the step %" PRId64 ", which is not positive", step);
    uint64_t trips = is_empty ? 0 : ((uint64_t)upper - (uint64_t)lower - 1) / (uint64_t)step + 1;
    foresee(m, trips);
    return trips;
}

static void repeat_body(Machine *m, const Op *op, uint64_t lower, uint64_t step, uint64_t trips) {
    const Block *body = op_body(op);
    push_operands(m, op, op->operand_count - op->result_count, op->result_count);
    for (uint64_t trip = 0; trip < trips; trip++) {
        pop_carried(m, body->args + 1, op->result_count);
        bind_integer(m, &body->args[0], (int64_t)(lower + trip * step));
        run_region(m, op_region(op, 0));
    }
    pop_carried(m, op->results, op->result_count);
}

void run_counted_loop(Machine *m, const Op *op, int64_t lower, int64_t upper, int64_t step) {
    repeat_body(m, op, lower, step, trip_count(m, lower, upper, step, lower >= upper));
}

static void run_for(Machine *m, const Op *op) {
    int64_t bounds[3];
    integer_operands(m, op, 0, LENGTH_OF(bounds), bounds);
    if (!op_attr(op, STR("unsignedCmp"))) {
        run_counted_loop(m, op, bounds[0], bounds[1], bounds[2]);
        return;
    }
    uint32_t width = op_operand(op, 0)->type->width;
    if (width > WORD_BITS)
        UNSUPPORTED(m, "it counts in more than 64 unsigned bits");
    uint64_t lower = wrap_to_width(bounds[0], width);
    uint64_t upper = wrap_to_width(bounds[1], width);
    int64_t step = (int64_t)wrap_to_width(bounds[2], width);
    repeat_body(m, op, lower, step,
                trip_count(m, (int64_t)lower, (int64_t)upper, step, lower >= upper));
}

void run_branch(Machine *m, const Op *op, uint32_t region) {
    if (op_region(op, region)->first) {
        run_region(m, op_region(op, region));
        pop_results(m, op);
    }
}

static void run_if(Machine *m, const Op *op) {
    run_branch(m, op, !integer_operand(m, op, 0));
}

void run_inline(Machine *m, const Op *op) {
    run_branch(m, op, 0);
}

// The default region is the first.
static void run_index_switch(Machine *m, const Op *op) {
    const Attr *cases = op_attr(op, STR("cases"));
    int64_t value = integer_operand(m, op, 0);
    uint32_t region = 0;
    for (uint32_t i = 0; i < cases->count; i++)
        if (cases->integers[i] == value)
            region = i + 1;
    run_branch(m, op, region);
}

static void run_while(Machine *m, const Op *op) {
    const Block *before = op_region(op, 0)->first;
    const Block *after = op_region(op, 1)->first;
    push_operands(m, op, 0, op->operand_count);
    for (;;) {
        pop_carried(m, before->args, before->arg_count);
        const Op *condition = run_region(m, op_region(op, 0));
        bool goes_on = integer_operand(m, condition, 0);
        pop_values(m, goes_on ? after->args : op->results, op->result_count);
        pop_element(m);
        if (!goes_on)
            return;
        run_region(m, op_region(op, 1));
    }
}

void grid_count_trips(Machine *m, Grid *grid) {
    for (uint32_t d = 0; d < grid->rank; d++) {
        uint64_t trips = trip_count(m, grid->lower[d], grid->upper[d], grid->steps[d],
                                    grid->lower[d] >= grid->upper[d]);
        grid->trips[d] = trips > INT64_MAX ? INT64_MAX : (int64_t)trips;
    }
    foresee(m, count_elements(grid->trips, grid->rank));
}

const Op *grid_run_round(Machine *m, const Op *op, const Grid *grid, const int64_t *round) {
    for (uint32_t d = 0; d < grid->rank; d++) {
        uint64_t index = grid->lower[d] + (uint64_t)round[d] * grid->steps[d];
        bind_integer(m, &op_body(op)->args[d], (int64_t)index);
    }
    return run_region(m, op_region(op, 0));
}

// The results hold what has been reduced so far.
static void run_parallel(Machine *m, const Op *op) {
    Grid grid = {.rank = op_body(op)->arg_count};
    integer_operands(m, op, 0, grid.rank, grid.lower);
    integer_operands(m, op, grid.rank, grid.rank, grid.upper);
    integer_operands(m, op, 2 * grid.rank, grid.rank, grid.steps);
    grid_count_trips(m, &grid);
    push_operands(m, op, 3 * grid.rank, op->result_count);
    pop_results(m, op);
    FOR_INDICES (round, grid.trips, grid.rank) {
        const Op *reduce = grid_run_round(m, op, &grid, round.indices);
        for (uint32_t i = op->result_count; i-- > 0;) {
            const Region *combiner = op_region(reduce, i);
            pop_values(m, &combiner->first->args[1], 1);
            push_value(m, op_result(op, i));
            pop_values(m, &combiner->first->args[0], 1);
            run_region(m, combiner);
            pop_values(m, op_result(op, i), 1);
        }
    }
}

static void insert_in_parallel(Machine *m, const Op *forall, const Op *insert, uint32_t rank) {
    m->frame->op = insert;
    if (insert->kind != OP_TENSOR_PARALLEL_INSERT_SLICE)
        UNSUPPORTED(m, "only tensor.parallel_insert_slice can update a shared output");
    const Value *result = op_result(forall, op_operand(insert, 1)->position - rank);
    View box = slice_box(m, insert, datum_of(m, result)->view, 2, op_operand(insert, 0)->type);
    copy_checked(m, &box, view_operand(m, insert, 0));
}

// Every round reads the shared outputs as they were before the loop.
static void run_forall(Machine *m, const Op *op) {
    const Block *body = op_body(op);
    Grid grid = {.rank = body->arg_count - op->result_count};
    uint32_t next = mixed_operands(m, op, op_attr(op, STR("staticLowerBound")), 0, grid.lower);
    next = mixed_operands(m, op, op_attr(op, STR("staticUpperBound")), next, grid.upper);
    next = mixed_operands(m, op, op_attr(op, STR("staticStep")), next, grid.steps);
    grid_count_trips(m, &grid);
    for (uint32_t i = 0; i < op->result_count; i++) {
        View copy = copy_of(m, view_operand(m, op, next + i));
        bind_view(m, op_result(op, i), &copy);
    }
    FOR_INDICES (round, grid.trips, grid.rank) {
        for (uint32_t i = 0; i < op->result_count; i++)
            bind_view(m, &body->args[grid.rank + i], view_operand(m, op, next + i));
        const Op *updates = grid_run_round(m, op, &grid, round.indices);
        FOR_OPS (insert, op_body(updates))
            insert_in_parallel(m, op, insert, grid.rank);
    }
}

const OpRunner scf_runners[] = {
    {OP_SCF_EXECUTE_REGION, run_inline},
    {OP_SCF_FOR, run_for},
    {OP_SCF_FORALL, run_forall},
    {OP_SCF_IF, run_if},
    {OP_SCF_INDEX_SWITCH, run_index_switch},
    {OP_SCF_PARALLEL, run_parallel},
    {OP_SCF_WHILE, run_while},
    {0},
};
