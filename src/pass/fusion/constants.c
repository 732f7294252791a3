// Running small kernels at compile time, such as the sqrt(variance + epsilon) of a batch norm.
#include "pass/fusion/constants.h"

#include "dialect/arith/arith.h"
#include "dialect/scalar/scalar.h"
#include "ir/dense.h"
#include "pass/fusion/body.h"
#include "pass/reshape.h"

// A result may be as large as an input, up to the first limit, or else as large as the second. So
// neither compile time nor the output grows by more than a factor.
enum { MAX_FOLDED_ELEMENTS = 1 << 14, MAX_GENERATED_ELEMENTS = 1 << 10, MAX_FOLDED_OPS = 64 };

typedef struct {
    ScalarOp meaning;
    uint32_t operands[MAX_SCALAR_OPERANDS];
    uint32_t operand_count;
    uint32_t result;
} Step;

// A kernel's body over numbered slots, of which the first are for its accesses.
typedef struct {
    ARRAY(Scalar) slots;
    ARRAY(Step) steps;
    ARRAY(const Value *) values; // By slot.
    uint32_t result;
} Program;

static bool is_number(const Type *type) {
    return type->kind != TYPE_COMPLEX && scalar_type_fits(type);
}

static const Attr *readable_elements(const Tensor *tensor) {
    const Attr *elements =
        tensor->is_free && tensor->keeps_root ? value_constant(tensor->root) : NULL;
    return elements && is_number(tensor->element) && dense_is_readable(elements) ? elements : NULL;
}

static int64_t element_count(const Access *access) {
    int64_t count = 1;
    for (uint32_t i = 0; i < access->axes.count; i++) {
        Size extent = nest_axis_extent(&access->node->nest, &access->axes, i);
        count = size_is_static(extent) && count != INT64_MAX ? count * extent.factor : INT64_MAX;
    }
    return count;
}

// A constant is read-only, so it cannot stand for a tensor that becomes a buffer.
static bool may_be_constant(const Access *output) {
    return !(output->tensor->storage & STORAGE_FIXED);
}

static bool is_foldable(const GraphNode *node, const Access *output) {
    int64_t limit = MAX_GENERATED_ELEMENTS;
    FOR_ACCESSES (access, node) {
        if (access->role == ROLE_INPUT && !readable_elements(access->tensor))
            return false;
        if (access->role == ROLE_INPUT && element_count(access) > limit)
            limit = element_count(access);
    }
    return may_be_constant(output) && !node->pins.count && !output->init &&
           is_number(output->tensor->element) &&
           (output->tensor->element->kind != TYPE_INTEGER ||
            output->tensor->element->signedness == SIGNLESS) &&
           element_count(output) <= limit && element_count(output) <= MAX_FOLDED_ELEMENTS;
}

static uint32_t add_slot(Arena *arena, Program *program, const Value *value, Scalar scalar) {
    ARRAY_PUSH(arena, program->slots, scalar);
    ARRAY_PUSH(arena, program->values, value);
    return program->slots.count - 1;
}

// Returns false for a value from outside that is not a constant.
static bool find_slot(Arena *arena, Program *program, const Value *value, uint32_t *slot) {
    for (*slot = 0; *slot < program->values.count; ++*slot)
        if (program->values.items[*slot] == value)
            return true;
    Scalar scalar;
    if (!value_constant(value) || !scalar_from_attr(value_constant(value), &scalar))
        return false;
    add_slot(arena, program, value, scalar);
    return true;
}

static bool compile(Arena *arena, const Block *body, const Value *result, Program *program) {
    for (uint32_t i = 0; i < body->arg_count; i++)
        add_slot(arena, program, &body->args[i], (Scalar){0});
    FOR_OPS (op, body) {
        if (op_has(op, TRAIT_CONSTANT))
            continue;
        Step step = {.operand_count = op->operand_count};
        if (program->steps.count == MAX_FOLDED_OPS || op->result_count != 1 ||
            type_is_shaped(op_result(op, 0)->type) || !scalar_resolve(op, &step.meaning))
            return false;
        for (uint32_t i = 0; i < op->operand_count; i++)
            if (!find_slot(arena, program, op_operand(op, i), &step.operands[i]))
                return false;
        step.result = add_slot(arena, program, op_result(op, 0), (Scalar){0});
        ARRAY_PUSH(arena, program->steps, step);
    }
    return find_slot(arena, program, result, &program->result);
}

// The members are written into a block of their own, to have them as one list of ops.
static bool compile_kernel(Graph *graph, const GraphNode *node, const Access *output,
                           Program *program) {
    Context *ctx = graph->planner->ctx;
    Block *body = block_new(ctx, access_count(node), node->op->loc);
    for (uint32_t i = 0; i < access_count(node); i++) {
        const Access *access = access_at(node, i);
        body->args[i].type = access->tensor ? access->tensor->element : type_index(ctx);
        if (access != output && access->term)
            access->term->value = &body->args[i];
    }
    Builder builder = builder_at_end(ctx, body, node->op->loc);
    emit_members(graph->planner, &builder, node);
    bool compiles = compile(graph->arena, body, build_term(&builder, output->term), program);
    FOR_OPS_REVERSED (op, body)
        op_erase(op);
    return compiles;
}

// Returns false if a result is left for run time: poison, or one on which targets differ.
static bool run(const Program *program) {
    Scalar *slots = program->slots.items;
    FOR_EACH (step, program->steps) {
        Scalar operands[MAX_SCALAR_OPERANDS];
        for (uint32_t i = 0; i < step->operand_count; i++)
            operands[i] = slots[step->operands[i]];
        if (!scalar_fold(&step->meaning, operands, &slots[step->result]))
            return false;
    }
    return true;
}

static void load_operands(const GraphNode *node, const int64_t *point, Scalar *slots) {
    for (uint32_t i = 0; i < access_count(node); i++) {
        const Access *access = access_at(node, i);
        uint64_t flat = 0;
        for (uint32_t k = 0; k < access->axes.count; k++) {
            uint32_t loop = access->axes.loops[k];
            flat = flat * (uint64_t)nest_loop(&node->nest, loop)->extent.factor +
                   (uint64_t)point[loop];
        }
        slots[i].bits = access->role == ROLE_INDEX ? flat : 0;
        if (access->role == ROLE_INPUT) {
            dense_read(value_constant(access->tensor->root), flat, 1, &slots[i].bits);
            slots[i].bits = wrap_to_width(slots[i].bits, access->tensor->element->width);
        }
    }
}

static void advance(const Access *output, int64_t *point) {
    for (uint32_t i = output->axes.count; i-- > 0;) {
        uint32_t loop = output->axes.loops[i];
        if (++point[loop] < nest_loop(&output->node->nest, loop)->extent.factor)
            return;
        point[loop] = 0;
    }
}

static const Type *access_type(Context *ctx, const Access *access) {
    Size storage[MAX_LOOPS];
    SizeShape shape = shape_of_axes(access, storage);
    return stated_type(ctx, shape.sizes, shape.rank, access->tensor->element);
}

static void replace_by_constant(Graph *graph, const Access *output, const Attr *elements) {
    Tensor *tensor = output->tensor;
    Builder builder = builder_before(graph->planner->ctx, output->node->op);
    graph_remove(graph, output->node);
    tensor_set_root(graph, tensor, build_constant(&builder, elements));
    graph->is_fused = true;
}

bool fold_constant_kernel(Graph *graph, GraphNode *node, Access *output) {
    Program program = {0};
    if (!is_foldable(node, output) || !compile_kernel(graph, node, output, &program))
        return false;
    const Tensor *tensor = output->tensor;
    size_t count = (size_t)element_count(output);
    size_t size = dense_element_size(tensor->element);
    char *bytes = arena_alloc(graph->arena, count * size);
    int64_t point[MAX_LOOPS] = {0};
    for (size_t i = 0; i < count; i++, advance(output, point)) {
        load_operands(node, point, program.slots.items);
        if (!run(&program))
            return false;
        memcpy(bytes + i * size, &program.slots.items[program.result].bits, size);
    }

    Context *ctx = graph->planner->ctx;
    replace_by_constant(graph, output,
                        attr_dense(ctx, access_type(ctx, output), bytes, count * size));
    return true;
}

bool permute_constant(Graph *graph, const Access *source, Access *output) {
    const Attr *elements = readable_elements(source->tensor);
    if (!elements || !may_be_constant(output))
        return false;
    int64_t from[MAX_LOOPS];
    for (uint32_t d = 0; d < output->axes.count; d++)
        for (uint32_t k = 0; k < source->axes.count; k++)
            if (source->axes.loops[k] == output->axes.loops[d])
                from[d] = k;
    Context *ctx = graph->planner->ctx;
    elements = dense_reshaped(ctx, elements, access_type(ctx, source));
    replace_by_constant(graph, output, dense_permuted(ctx, elements, from));
    return true;
}
