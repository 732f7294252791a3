#include "dialect/tensor/tensor.h"
#include "pass/fusion/emit.h"
#include "pass/fusion/packing.h"
#include "pass/fusion/units.h"
#include "pass/reshape.h"

// A copy op along each dim of its large operand.
typedef struct {
    uint32_t rank;
    uint32_t ragged_dim; // The last, if there are several.
    Size small[MAX_RANK];
    Placement placements[MAX_RANK];
} Box;

// `shape` is that of `large`, with any unit dims.
static void measure_box(const Access *large, const Access *small, SizeShape shape, Box *box) {
    const GraphNode *node = large->node;
    const Nest *nest = &node->nest;
    box->rank = shape.rank;
    uint32_t axis = 0;
    for (uint32_t d = 0; d < shape.rank; d++) {
        box->small[d] = size_constant(1);
        box->placements[d] = (Placement){.step = size_constant(1)};
        if (size_is(shape.sizes[d], 1))
            continue;
        uint32_t id = large->axes.loops[axis];
        box->small[d] = nest_axis_extent(nest, &small->axes, axis++);
        const Loop *loop = nest_loop(nest, id);
        if (loop->kind != LOOP_RAGGED)
            continue;
        box->ragged_dim = d;
        box->placements[d] = node->placements[id];
        size_multiply(nest->algebra, node->placements[id].before, loop->extent,
                      &box->placements[d].before);
        size_multiply(nest->algebra, node->placements[id].after, loop->extent,
                      &box->placements[d].after);
    }
}

static Mixed supply_size(PlanEmitter *emitter, Size size) {
    return build_size(emitter->sizes, &emitter->builder, size);
}

static void supply_slice(PlanEmitter *emitter, const Box *box, Slice *slice) {
    slice->rank = box->rank;
    for (uint32_t d = 0; d < box->rank; d++) {
        slice->offsets[d] = supply_size(emitter, box->placements[d].before);
        slice->sizes[d] = supply_size(emitter, box->small[d]);
        slice->strides[d] = supply_size(emitter, box->placements[d].step);
    }
}

// Leaves out of the box the unit dims that `wanted` lacks, and returns them. A box with a stride
// drops all or none; see slice_is_ambiguous().
static DimSet drop_units(SizeAlgebra *algebra, const Box *box, SizeShape wanted, Size *storage,
                         SizeShape *kept) {
    DimSet dropped = 0, units = 0;
    bool has_stride = false;
    Size below = size_constant(1);
    uint32_t run = 0;
    for (uint32_t d = box->rank; d-- > 0;) {
        has_stride |= !size_is(box->placements[d].step, 1);
        units |= size_is(box->small[d], 1) ? dim_bit(d) : 0;
        if (!has_dim(units, d)) {
            size_multiply(algebra, below, box->small[d], &below);
            run = 0;
        } else if (run++ >= count_units_at(algebra, wanted, below)) {
            dropped |= dim_bit(d);
        }
    }
    dropped = dropped && has_stride ? units : dropped;
    *kept = (SizeShape){storage, 0};
    for (uint32_t d = 0; d < box->rank; d++)
        if (!has_dim(dropped, d))
            storage[kept->rank++] = box->small[d];
    return dropped;
}

static void emit_extract(PlanEmitter *emitter, GraphNode *node) {
    const Access *source = access_at(node, 0);
    Access *output = last_access(node);
    Value *operands[2] = {supply_any(emitter, source)};
    Size storage[MAX_RANK];
    Box box;
    measure_box(source, output, shape_of_value(emitter->graph, operands[0], storage), &box);
    Size *sizes = ARENA_NEW(emitter->graph->arena, Size, box.rank);
    DimSet dropped = drop_units(node->nest.algebra, &box, output->shape, sizes, &output->shape);
    if (keep_original_op(emitter, node, operands))
        return;
    Slice slice;
    supply_slice(emitter, &box, &slice);
    finish_node(emitter, node,
                build_extract_slice(&emitter->builder, operands[0], &slice, dropped)->op);
}

static void emit_insert(PlanEmitter *emitter, GraphNode *node) {
    const Access *source = access_at(node, 0);
    const Access *destination = access_at(node, 1);
    Box box;
    measure_box(destination, source, destination->shape, &box);
    // The source may lack unit dims of the box, but not have others.
    Size offered[MAX_RANK];
    Size storage[MAX_RANK];
    Value *original = supply_original(emitter, source->tensor);
    bool keeps_units = original && emitter->graph->planner->strategy.units != UNITS_FORBIDDEN;
    SizeShape like =
        keeps_units ? shape_of_value(emitter->graph, original, offered) : (SizeShape){0};
    SizeShape shape;
    drop_units(node->nest.algebra, &box, like, storage, &shape);
    Value *operands[3] = {supply_shaped(emitter, source, shape),
                          supply_shaped(emitter, destination, destination->shape)};
    if (keep_original_op(emitter, node, operands))
        return;
    Slice slice;
    supply_slice(emitter, &box, &slice);
    finish_node(emitter, node,
                build_insert_slice(&emitter->builder, operands[0], operands[1], &slice)->op);
}

static Value *build_planned_pad(PlanEmitter *emitter, const GraphNode *node, const Box *box,
                                Value *source, const Type *type) {
    Mixed low[MAX_RANK];
    Mixed high[MAX_RANK];
    for (uint32_t d = 0; d < box->rank; d++) {
        low[d] = supply_size(emitter, box->placements[d].before);
        high[d] = supply_size(emitter, box->placements[d].after);
    }
    return build_pad(&emitter->builder, source, low, high, pad_uniform_value(node->op), type);
}

static void emit_pad_or_concat(PlanEmitter *emitter, GraphNode *node) {
    const Access *output = last_access(node);
    uint32_t count = access_count(node) - 1;
    Value **operands = ARENA_NEW(emitter->graph->arena, Value *, count + 1);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = supply_shaped(emitter, access_at(node, i), access_at(node, i)->shape);
    if (keep_original_op(emitter, node, operands))
        return;
    Box box;
    measure_box(output, access_at(node, 0), output->shape, &box);
    const Type *type =
        stated_type(emitter->ctx, output->shape.sizes, output->shape.rank, output->tensor->element);
    Value *result = node->kind == NODE_PAD
                        ? build_planned_pad(emitter, node, &box, operands[0], type)
                        : build_concat(&emitter->builder, operands, count, box.ragged_dim, type);
    finish_node(emitter, node, result->op);
}

// Supplies the source and any init, and returns false if the original op would do with them.
static bool supply_operands(PlanEmitter *emitter, GraphNode *node, Value **operands) {
    for (uint32_t i = 0; i + 1 < access_count(node); i++)
        operands[i] = supply_shaped(emitter, access_at(node, i), access_at(node, i)->shape);
    return !keep_original_op(emitter, node, operands);
}

static Value *destination_for(PlanEmitter *emitter, const Access *output, Value *init) {
    return init ? init : supply_empty(emitter, output->shape, output->tensor->element);
}

// The dim of the output that the one reduced loop runs along.
static uint32_t reduced_dim(const Access *output) {
    for (uint32_t d = 0, axis = 0;; d++)
        if (!size_is(output->shape.sizes[d], 1) &&
            nest_loop(&output->node->nest, output->axes.loops[axis++])->kind == LOOP_REDUCTION)
            return d;
}

static void emit_named(PlanEmitter *emitter, GraphNode *node) {
    const Access *output = last_access(node);
    Value *operands[3] = {0};
    if (!supply_operands(emitter, node, operands))
        return;
    bool is_softmax = node->op->kind == OP_LINALG_SOFTMAX;
    if (is_softmax)
        operands[1] = destination_for(emitter, output, operands[1]);
    const Type *type =
        stated_type(emitter->ctx, output->shape.sizes, output->shape.rank, output->tensor->element);
    Op *op = build_value(&emitter->builder, node->op->kind, type, operands, 1 + is_softmax)->op;
    if (is_softmax)
        op_props(op)[SOFTMAX_DIM] =
            attr_integer(emitter->ctx, op_props(node->op)[SOFTMAX_DIM]->type, reduced_dim(output));
    finish_node(emitter, node, op);
}

static void emit_packing(PlanEmitter *emitter, GraphNode *node) {
    Value *operands[3] = {0};
    if (!supply_operands(emitter, node, operands))
        return;
    PackLayout layout = planned_layout(node);
    for (uint32_t d = 0; d < layout.rank; d++)
        if (layout.inner[d])
            layout.tiles[d] =
                supply_size(emitter, packed_access(node)->shape.sizes[layout.inner[d]]);
    Value *destination = destination_for(emitter, last_access(node), operands[1]);
    finish_node(
        emitter, node,
        build_packing(&emitter->builder, node->op->kind, operands[0], destination, &layout)->op);
}

void emit_copy_op(PlanEmitter *emitter, GraphNode *node) {
    if (node->kind == NODE_NAMED)
        emit_named(emitter, node);
    else if (node->kind == NODE_PACKING)
        emit_packing(emitter, node);
    else if (node->kind == NODE_EXTRACT)
        emit_extract(emitter, node);
    else if (node->kind == NODE_INSERT)
        emit_insert(emitter, node);
    else
        emit_pad_or_concat(emitter, node);
}
