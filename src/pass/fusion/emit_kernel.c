#include "dialect/arith/arith.h"
#include "dialect/ops.h"
#include "ir/affine.h"
#include "pass/fusion/body.h"
#include "pass/fusion/emit.h"
#include "pass/fusion/units.h"

// Stands for the end of a shape, where a loop's id stands for the place before that loop's dim.
enum { AT_END = MAX_LOOPS };

// The loops of the linalg.generic: those of the nest, and one of extent 1 for each unit dim of an
// output, so that output maps are permutations. Outputs and inputs share the unit loops of a place.
typedef struct {
    uint8_t positions[MAX_LOOPS];
    uint8_t first_unit[MAX_LOOPS + 1], unit_count[MAX_LOOPS + 1]; // By place.
    uint32_t count;
    DimSet reductions;
} Loops;

// A kernel's operands, by access.
typedef struct {
    Value *values[MAX_ACCESSES];
    const Attr *maps[MAX_ACCESSES];
} Operands;

static uint32_t place_of(const Access *access, uint32_t axis) {
    return axis < access->axes.count ? access->axes.loops[axis] : AT_END;
}

static void count_unit_loops(Loops *loops, const Access *output, uint32_t *total) {
    uint32_t axis = 0;
    uint32_t run = 0;
    for (uint32_t d = 0; d < output->shape.rank; d++) {
        if (!size_is(output->shape.sizes[d], 1)) {
            axis++;
            run = 0;
        } else if (++run > loops->unit_count[place_of(output, axis)] && *total < MAX_RANK) {
            loops->unit_count[place_of(output, axis)]++;
            ++*total;
        }
    }
}

static Loops number_loops(const GraphNode *node) {
    Loops loops = {0};
    // A parallel kernel may run in any order, and that of its first output makes the plainest maps.
    const Axes *order = &node->nest.order;
    bool is_free = !node->windows && !nest_loops_of_kind(&node->nest, LOOP_REDUCTION);
    uint32_t total = order->count;
    FOR_ACCESSES (access, node) {
        if (access->role != ROLE_OUTPUT)
            continue;
        if (is_free && order == &node->nest.order)
            order = &access->axes;
        count_unit_loops(&loops, access, &total);
    }
    for (uint32_t i = 0; i <= order->count; i++) {
        uint32_t place = i < order->count ? order->loops[i] : AT_END;
        loops.first_unit[place] = (uint8_t)loops.count;
        loops.count += loops.unit_count[place];
        if (place == AT_END)
            break;
        if (nest_loop(&node->nest, place)->kind == LOOP_REDUCTION)
            loops.reductions |= dim_bit(loops.count);
        loops.positions[place] = (uint8_t)loops.count++;
    }
    return loops;
}

static const AffineExpr *axis_index(Context *ctx, const GraphNode *node, const Loops *loops,
                                    uint32_t loop) {
    if (nest_loop(&node->nest, loop)->kind != LOOP_WINDOW)
        return affine_dim(ctx, loops->positions[loop]);
    const AffineExpr *dims[MAX_LOOPS];
    for (uint32_t id = 0; id < MAX_LOOPS; id++)
        dims[id] = affine_dim(ctx, loops->positions[id]);
    return affine_substitute(ctx, node->windows[loop], dims, NULL);
}

// `shape` is that of the access's axes, with any unit dims.
static const Attr *plain_map(Context *ctx, const Loops *loops, const Access *access,
                             SizeShape shape) {
    const AffineExpr *results[MAX_RANK];
    uint32_t axis = 0;
    uint32_t run = 0;
    for (uint32_t d = 0; d < shape.rank; d++) {
        uint32_t place = place_of(access, axis);
        if (!size_is(shape.sizes[d], 1)) {
            results[d] = axis_index(ctx, access->node, loops, place);
            axis++;
            run = 0;
        } else if (run < loops->unit_count[place]) {
            results[d] = affine_dim(ctx, loops->first_unit[place] + run++);
        } else {
            results[d] = affine_constant(ctx, 0);
        }
    }
    return attr_map(ctx, loops->count, 0, results, shape.rank);
}

static Value *build_index_op(PlanEmitter *emitter, Builder *body, unsigned kind, Value *left,
                             Size right) {
    Value *operand =
        build_mixed(&emitter->builder, build_size(emitter->sizes, &emitter->builder, right));
    return build_binary(body, kind, left, operand);
}

// Rebuilds the index of an original loop from the loops that now stand for it.
static Value *build_index(PlanEmitter *emitter, Builder *body, const Loops *loops,
                          const Access *index) {
    const Nest *nest = &index->node->nest;
    Digit digit = {index->axes, size_constant(1), size_constant(0)};
    if (index->digit)
        digit = nest_digit(nest, &index->axes, index->digit[0], index->digit[1]);
    Value *value = NULL;
    for (uint32_t i = 0; i < digit.axes.count; i++) {
        Value *part = build_linalg_index(body, loops->positions[digit.axes.loops[i]]);
        if (value) {
            Size extent = nest_axis_extent(nest, &digit.axes, i);
            part = build_binary(body, OP_ARITH_ADDI,
                                build_index_op(emitter, body, OP_ARITH_MULI, value, extent), part);
        }
        value = part;
    }
    if (!size_is(digit.divisor, 1))
        value = build_index_op(emitter, body, OP_ARITH_DIVUI, value, digit.divisor);
    if (!size_is(digit.modulus, 0))
        value = build_index_op(emitter, body, OP_ARITH_REMUI, value, digit.modulus);
    return value;
}

static Op *build_kernel(PlanEmitter *emitter, const GraphNode *node, const Loops *loops,
                        const Operands *operands) {
    Access *ordered[MAX_ACCESSES];
    Value *values[MAX_ACCESSES];
    const Attr *maps[MAX_ACCESSES];
    LinalgView view = {.loop_count = loops->count, .reductions = loops->reductions, .maps = maps};
    uint32_t count = 0;
    for (uint32_t side = 0; side < 2; side++) {
        view.input_count = count;
        for (uint32_t i = 0; i < access_count(node); i++) {
            if (access_at(node, i)->role != (side ? ROLE_OUTPUT : ROLE_INPUT))
                continue;
            ordered[count] = access_at(node, i);
            values[count] = operands->values[i];
            maps[count++] = operands->maps[i];
        }
    }
    view.init_count = count - view.input_count;
    view.body = block_new(emitter->ctx, count, emitter->builder.loc);
    for (uint32_t i = 0; i < count; i++) {
        view.body->args[i].type = values[i]->type->element;
        const Access *reader = i < view.input_count ? ordered[i] : ordered[i]->init;
        if (reader && reader->term)
            reader->term->value = &view.body->args[i];
    }

    Builder body = builder_at_end(emitter->ctx, view.body, emitter->builder.loc);
    FOR_ACCESSES (access, node)
        if (access->role == ROLE_INDEX)
            access->term->value = build_index(emitter, &body, loops, access);
    emit_members(emitter->graph->planner, &body, node);
    Value *results[MAX_ACCESSES];
    for (uint32_t i = 0; i < view.init_count; i++)
        results[i] = build_term(&body, ordered[view.input_count + i]->term);
    build_linalg_yield(&body, results, view.init_count);
    return build_generic(&emitter->builder, &view, values);
}

// Returns NULL unless the kernel only permutes the dims of one operand. A plain copy is no such
// kernel: it may have to stay a copy, and MLIR folds a transpose that moves nothing.
static Op *build_as_transpose(PlanEmitter *emitter, const GraphNode *node,
                              const Operands *operands) {
    if (access_count(node) != 2 || last_access(node)->role != ROLE_OUTPUT ||
        !kernel_source(node, last_access(node)))
        return NULL;
    const Attr *source = operands->maps[0];
    if (!map_is_identity(operands->maps[1]) || source->count != source->dim_count ||
        map_is_identity(source))
        return NULL;
    int64_t permutation[MAX_RANK];
    DimSet seen = 0;
    for (uint32_t d = 0; d < source->count; d++) {
        if (source->results[d]->kind != AFFINE_DIM)
            return NULL;
        permutation[source->results[d]->value] = d;
        seen |= dim_bit((uint32_t)source->results[d]->value);
    }
    const Type *type = operands->values[0]->type;
    const Type *result = operands->values[1]->type;
    for (uint32_t d = 0; d < source->count; d++)
        if (seen != all_dims(source->count) || result->shape[d] != type->shape[permutation[d]])
            return NULL;
    return build_transpose(&emitter->builder, operands->values[0], operands->values[1], permutation)
        ->op;
}

// The shape that a linearized access would use: the one that its tensor has or is wanted in.
static SizeShape shape_elsewhere(PlanEmitter *emitter, const Access *access, Size *storage) {
    const Access *reader = access->tensor->readers;
    Value *value = NULL;
    if (access->role == ROLE_INPUT)
        value = supply_original(emitter, access->tensor);
    else if (!access->init && reader && reader->role == ROLE_PINNED)
        value = reader->value;
    return value ? shape_of_value(emitter->graph, value, storage) : (SizeShape){0};
}

// Gives arithmetic maps to the operands that would need a reshape, while the rest bound the loops.
static void linearize(PlanEmitter *emitter, const GraphNode *node, const Loops *loops,
                      Operands *operands) {
    for (uint32_t i = 0; i < access_count(node); i++) {
        Access *access = access_at(node, i);
        if (access->role != ROLE_INPUT && access->role != ROLE_OUTPUT)
            continue;
        DimSet bounded = 0;
        for (uint32_t k = 0; k < access_count(node); k++)
            if (k != i && !operands->maps[k] && access_at(node, k)->tensor)
                bounded |= axes_set(&access_at(node, k)->axes);
        Size own[MAX_LOOPS];
        Size storage[MAX_RANK];
        SizeShape shape = shape_elsewhere(emitter, access, storage);
        if (!shape.sizes || (axes_set(&access->axes) & ~bounded) ||
            (access->role == ROLE_OUTPUT && count_units(access->shape)) ||
            shapes_match_but_for_units(shape, shape_of_axes(access, own)))
            continue;
        operands->maps[i] = linearized_map(emitter, access, shape, loops->positions, loops->count);
        if (operands->maps[i] && access->role == ROLE_INPUT)
            operands->values[i] = supply_original(emitter, access->tensor);
        else if (operands->maps[i])
            access->shape =
                (SizeShape){ARENA_COPY(emitter->graph->arena, storage, shape.rank), shape.rank};
    }
}

void emit_kernel(PlanEmitter *emitter, GraphNode *node) {
    Loops loops = number_loops(node);
    Operands operands;
    uint32_t count = access_count(node);
    for (uint32_t i = 0; i < count; i++) {
        operands.values[i] = NULL;
        operands.maps[i] = NULL;
    }
    if (emitter->graph->planner->strategy.linearizes)
        linearize(emitter, node, &loops, &operands);
    for (uint32_t i = 0; i < count; i++) {
        const Access *access = access_at(node, i);
        node->is_changed |= operands.maps[i] != NULL;
        if (access->role == ROLE_INIT)
            operands.values[i] = supply_shaped(emitter, access, access->shape);
        else if (access->role == ROLE_INPUT && !operands.values[i])
            operands.values[i] = supply_any(emitter, access);
    }
    if (keep_original_op(emitter, node, operands.values))
        return;

    for (uint32_t i = 0; i < count; i++) {
        const Access *access = access_at(node, i);
        if (access->role == ROLE_OUTPUT)
            operands.values[i] =
                access->init ? supply_shaped(emitter, access->init, access->shape)
                             : supply_empty(emitter, access->shape, access->tensor->element);
        else if (access->role != ROLE_INPUT)
            continue;
        Size storage[MAX_RANK];
        if (!operands.maps[i])
            operands.maps[i] =
                plain_map(emitter->ctx, &loops, access,
                          access->role == ROLE_OUTPUT
                              ? access->shape
                              : shape_of_value(emitter->graph, operands.values[i], storage));
    }
    Op *op = build_as_transpose(emitter, node, &operands);
    node->emitted = op ? op : build_kernel(emitter, node, &loops, &operands);
    finish_node(emitter, node, node->emitted);
}
