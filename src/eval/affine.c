// The ops of the affine dialect.
#include "ir/affine.h"
#include "dialect/affine/affine.h"
#include "eval/access.h"
#include "eval/operation.h"
#include "eval/scf.h"
#include "ir/dense.h"

static uint32_t input_count(const Attr *map) {
    return map->dim_count + map->symbol_count;
}

int64_t evaluate_affine(Machine *m, const Attr *map, const AffineExpr *expr,
                        const int64_t *inputs) {
    int64_t value;
    if (!affine_evaluate(expr, inputs, inputs + map->dim_count, &value)) {
        TRAP(m, "overflows, or divides by a number that is not positive, for (%s)",
             numbers_text(&m->ctx->scratch, inputs, input_count(map), ", "));
    }
    return value;
}

// The least or the greatest of some results.
static int64_t extreme(Machine *m, const Attr *map, Span results, const int64_t *inputs,
                       bool is_least) {
    int64_t best = is_least ? INT64_MAX : INT64_MIN;
    for (uint32_t i = results.first; i < results.first + results.count; i++) {
        int64_t value = evaluate_affine(m, map, map->results[i], inputs);
        if (is_least ? value < best : value > best)
            best = value;
    }
    return best;
}

static int64_t bound(Machine *m, const Op *op, const Attr *map, uint32_t first, bool is_least) {
    int64_t inputs[MAX_RANK];
    integer_operands(m, op, first, input_count(map), inputs);
    return extreme(m, map, (Span){0, map->count}, inputs, is_least);
}

// Arithmetic on an undefined index is harmless. Makes the results undefined too, if there is one.
static bool passes_on_undefined(Machine *m, const Op *op) {
    Taint taint = 0;
    for (uint32_t i = 0; i < op->operand_count; i++)
        taint |= element_operand(m, op, i).taint & TAINT_UNDEFINED;
    for (uint32_t i = 0; i < op->result_count && taint; i++)
        bind_element(m, op_result(op, i), (Element){.taint = taint});
    return taint != 0;
}

// affine.apply has one result, which is both the least and the greatest.
static void run_extreme(Machine *m, const Op *op) {
    if (passes_on_undefined(m, op))
        return;
    int64_t value = bound(m, op, op_attr(op, STR("map")), 0, op->kind == OP_AFFINE_MIN);
    bind_integer(m, op_result(op, 0), value);
}

static void require_basis(Machine *m, int64_t size) {
    REQUIRE(m, AT_MOST, 1, size, "has %" PRId64 " in its basis, which is not positive", size);
}

// A basis may leave out its first size, which bounds nothing.
static void run_delinearize(Machine *m, const Op *op) {
    if (passes_on_undefined(m, op))
        return;
    const Attr *static_basis = op_attr(op, STR("static_basis"));
    int64_t basis[MAX_RANK];
    mixed_operands(m, op, static_basis, 1, basis);
    int64_t rest = integer_operand(m, op, 0);
    const int64_t *size = basis + static_basis->count;
    for (uint32_t i = op->result_count; i-- > 1;) {
        require_basis(m, *--size);
        bool is_below = rest % *size < 0;
        bind_integer(m, op_result(op, i), rest % *size + (is_below ? *size : 0));
        rest = rest / *size - is_below;
    }
    if (op->result_count)
        bind_integer(m, op_result(op, 0), rest);
}

static void run_linearize(Machine *m, const Op *op) {
    if (passes_on_undefined(m, op))
        return;
    const Attr *static_basis = op_attr(op, STR("static_basis"));
    uint32_t count = op_operand_group(op, 0).count;
    int64_t basis[MAX_RANK];
    mixed_operands(m, op, static_basis, count, basis);
    bool is_disjoint = op_props(op)[AFFINE_DISJOINT]->kind == ATTR_UNIT;
    int64_t linear = 0;
    bool overflows = false;
    for (uint32_t i = 0; i < count; i++) {
        int64_t size = i ? basis[static_basis->count - count + i] : 0;
        int64_t index = integer_operand(m, op, i);
        if (i && is_disjoint) {
            REQUIRE(m, WITHIN, index, size,
                    "is disjoint, but its index %" PRId64 " is not within the size %" PRId64, index,
                    size);
        }
        overflows |= __builtin_mul_overflow(linear, size, &linear);
        overflows |= __builtin_add_overflow(linear, index, &linear);
    }
    bind_element(m, op_result(op, 0), (Element){{linear, 0}, overflows ? TAINT_POISON : 0});
}

// The indices of an access whose memref is operand `memref`.
static void access_indices(Machine *m, const Op *op, uint32_t memref, int64_t *indices) {
    const Attr *map = op_attr(op, STR("map"));
    int64_t inputs[MAX_RANK];
    integer_operands(m, op, memref + 1, input_count(map), inputs);
    for (uint32_t d = 0; d < map->count; d++)
        indices[d] = evaluate_affine(m, map, map->results[d], inputs);
}

static void run_affine_load(Machine *m, const Op *op) {
    int64_t indices[MAX_RANK] = {0};
    access_indices(m, op, 0, indices);
    load_result(m, op, view_operand(m, op, 0), indices);
}

static void run_affine_store(Machine *m, const Op *op) {
    int64_t indices[MAX_RANK] = {0};
    access_indices(m, op, 1, indices);
    store_value(m, op_operand(op, 0), view_operand(m, op, 1), indices);
}

static void run_for(Machine *m, const Op *op) {
    const Attr *lower = op_attr(op, STR("lowerBoundMap"));
    const Attr *upper = op_attr(op, STR("upperBoundMap"));
    int64_t first = bound(m, op, lower, 0, false);
    int64_t end = bound(m, op, upper, input_count(lower), true);
    run_counted_loop(m, op, first, end, op_attr(op, STR("step"))->integer);
}

static void run_if(Machine *m, const Op *op) {
    const Attr *set = op_attr(op, STR("condition"));
    int64_t inputs[MAX_RANK];
    integer_operands(m, op, 0, input_count(set), inputs);
    bool holds = true;
    for (uint32_t i = 0; i < set->count; i++) {
        int64_t value = evaluate_affine(m, set, set->results[i]->left, inputs);
        holds &= set->results[i]->kind == AFFINE_IS_ZERO ? value == 0 : value >= 0;
    }
    run_branch(m, op, !holds);
}

// Each loop's bound is the extreme of a group of consecutive results.
static void parallel_bounds(Machine *m, const Op *op, bool is_upper, Grid *grid) {
    const Attr *lower = op_attr(op, STR("lowerBoundsMap"));
    const Attr *map = is_upper ? op_attr(op, STR("upperBoundsMap")) : lower;
    const Attr *groups =
        op_attr(op, is_upper ? STR("upperBoundsGroups") : STR("lowerBoundsGroups"));
    int64_t inputs[MAX_RANK];
    integer_operands(m, op, is_upper ? input_count(lower) : 0, input_count(map), inputs);
    Span group = {0};
    for (uint32_t d = 0; d < grid->rank; d++) {
        group = (Span){group.first + group.count, dense_element(m->ctx, groups, d)->integer};
        (is_upper ? grid->upper : grid->lower)[d] = extreme(m, map, group, inputs, is_upper);
    }
}

static void run_parallel(Machine *m, const Op *op) {
    Grid grid = {.rank = op_body(op)->arg_count};
    if (grid.rank > MAX_RANK)
        UNSUPPORTED(m, "it has %u loops, and the limit is %d", grid.rank, MAX_RANK);
    parallel_bounds(m, op, false, &grid);
    parallel_bounds(m, op, true, &grid);
    for (uint32_t d = 0; d < grid.rank; d++)
        grid.steps[d] = op_attr(op, STR("steps"))->items[d]->integer;
    grid_count_trips(m, &grid);
    const Attr *const *kinds = op_attr(op, STR("reductions"))->items;
    for (uint32_t i = 0; i < op->result_count; i++) {
        const Value *result = op_result(op, i);
        Operation combiner = atomic_operation(m, kinds[i], result->type);
        if (type_is_shaped(result->type) || combiner.kind == OP_UNREGISTERED)
            UNSUPPORTED(m, "only arithmetic on scalars can reduce");
        bind_element(m, result, operation_identity(&combiner));
    }
    FOR_INDICES (round, grid.trips, grid.rank) {
        grid_run_round(m, op, &grid, round.indices);
        for (uint32_t i = op->result_count; i-- > 0;) {
            const Value *result = op_result(op, i);
            Element *sum = &datum_of(m, result)->element;
            Operation combiner = atomic_operation(m, kinds[i], result->type);
            *sum = operate_on(m, &combiner, *sum, pop_element(m));
        }
    }
}

const OpRunner affine_runners[] = {
    {OP_AFFINE_APPLY, run_extreme},
    {OP_AFFINE_DELINEARIZE_INDEX, run_delinearize},
    {OP_AFFINE_FOR, run_for},
    {OP_AFFINE_IF, run_if},
    {OP_AFFINE_LINEARIZE_INDEX, run_linearize},
    {OP_AFFINE_LOAD, run_affine_load},
    {OP_AFFINE_MAX, run_extreme},
    {OP_AFFINE_MIN, run_extreme},
    {OP_AFFINE_PARALLEL, run_parallel},
    {OP_AFFINE_PREFETCH, run_nothing},
    {OP_AFFINE_STORE, run_affine_store},
    {OP_AFFINE_VECTOR_LOAD, run_affine_load},
    {OP_AFFINE_VECTOR_STORE, run_affine_store},
    {0},
};
