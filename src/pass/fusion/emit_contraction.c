#include "ir/affine.h"
#include "pass/fusion/emit.h"
#include "pass/fusion/units.h"

enum { LEFT, RIGHT, RESULT, OPERAND_COUNT };

// The loops of extent 1 that the operands' unit dims take, in turn. Those of the input that has
// fewer are shared with the other input, whose remaining ones are shared with the result.
typedef struct {
    uint32_t first[OPERAND_COUNT];
    uint32_t count;
} UnitLoops;

static UnitLoops share_unit_loops(const uint32_t units[OPERAND_COUNT]) {
    uint32_t most = units[LEFT] > units[RIGHT] ? units[LEFT] : units[RIGHT];
    UnitLoops loops = {.count = most > units[RESULT] ? most : units[RESULT]};
    loops.first[LEFT] = loops.count - units[LEFT];
    loops.first[RIGHT] = loops.count - units[RIGHT];

    return loops;
}

static const Attr *operand_map(Context *ctx, const Access *access, SizeShape shape,
                               const UnitLoops *units, uint32_t next_unit) {
    const Axes *order = &access->node->nest.order;
    uint8_t positions[MAX_LOOPS];
    for (uint32_t i = 0; i < order->count; i++)
        positions[order->loops[i]] = (uint8_t)(units->count + i);
    const AffineExpr *results[MAX_RANK];
    uint32_t axis = 0;
    for (uint32_t d = 0; d < shape.rank; d++)
        results[d] = affine_dim(
            ctx, size_is(shape.sizes[d], 1) ? next_unit++ : positions[access->axes.loops[axis++]]);
    return attr_map(ctx, units->count + order->count, 0, results, shape.rank);
}

// An input with at most this many unit dims.
static Value *supply_with_units(PlanEmitter *emitter, const Access *input, uint32_t most) {
    Size storage[MAX_RANK];
    if (!input->tensor->is_free) {
        Value *value = supply_any(emitter, input);
        if (count_units(shape_of_value(emitter->graph, value, storage)) <= most)
            return value;
    }
    return supply_shaped(emitter, input, shape_of_axes(input, storage));
}

void emit_contraction(PlanEmitter *emitter, GraphNode *node) {
    const Access *output = last_access(node);
    Value *operands[OPERAND_COUNT + 1] = {supply_any(emitter, access_at(node, LEFT)),
                                          supply_any(emitter, access_at(node, RIGHT)),
                                          supply_shaped(emitter, output->init, output->shape)};
    if (keep_original_op(emitter, node, operands))
        return;

    Size storage[OPERAND_COUNT][MAX_RANK];
    SizeShape shapes[OPERAND_COUNT];
    uint32_t units[OPERAND_COUNT];
    for (uint32_t i = 0; i < OPERAND_COUNT; i++)
        units[i] = count_units(shape_of_value(emitter->graph, operands[i], storage[i]));
    if (!contraction_takes_units(units[LEFT], units[RIGHT], units[RESULT]) ||
        units[LEFT] + units[RIGHT] + units[RESULT] + MAX_LOOPS > MAX_RANK)
        for (uint32_t i = LEFT; i <= RIGHT; i++)
            operands[i] = supply_with_units(emitter, access_at(node, i), units[RESULT]);
    for (uint32_t i = 0; i < OPERAND_COUNT; i++) {
        shapes[i] = shape_of_value(emitter->graph, operands[i], storage[i]);
        units[i] = count_units(shapes[i]);
    }

    UnitLoops loops = share_unit_loops(units);
    const Attr *maps[OPERAND_COUNT];
    for (uint32_t i = 0; i < OPERAND_COUNT; i++)
        maps[i] = operand_map(emitter->ctx, access_at(node, i), shapes[i], &loops, loops.first[i]);
    finish_node(emitter, node, build_contraction(&emitter->builder, operands, maps, node->cast));
}
