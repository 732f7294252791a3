// Slices, pads and concats as loop nests. All their operands share the same axes; a dim that they
// take whole is a parallel loop, and any other is ragged.
//
// A ragged loop's extent is the largest number that divides every size and offset along its dim.
// So a cut passes through the dim exactly when it divides that extent: rows 8 to 24 of 32 are rows
// 1 to 3 of 4, each of 8 rows.
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "pass/fusion/lift.h"

// One dim of a copy op.
typedef struct {
    Placement placement; // In elements.
    Size *extents;       // For each access.
} CopyOpDim;

static Size divided(Size size, int64_t factor) {
    return (Size){size.factor / factor, size.symbols};
}

static bool is_whole(const GraphNode *node, const CopyOpDim *dim) {
    for (uint32_t i = 1; i < access_count(node); i++)
        if (!size_same(dim->extents[i], dim->extents[0]))
            return false;
    return size_is(dim->placement.before, 0) && size_is(dim->placement.after, 0) &&
           size_is(dim->placement.step, 1);
}

static bool is_usable(const Graph *graph, const GraphNode *node, Size size) {
    return size.factor >= 0 &&
           (size_is_static(size) || sizes_available(graph->planner->sizes, size, node->op));
}

static bool add_ragged_loop(Graph *graph, GraphNode *node, const CopyOpDim *dim) {
    Placement placement = dim->placement;
    bool is_strided = !size_is(placement.step, 1);
    if (!is_usable(graph, node, placement.before) || !is_usable(graph, node, placement.after) ||
        !is_usable(graph, node, placement.step))
        return false;
    int64_t granule = is_strided ? 1 : size_gcd(placement.before.factor, placement.after.factor);
    for (uint32_t i = 0; i < access_count(node); i++)
        granule = size_gcd(granule, dim->extents[i].factor);

    // The large operand must not end up with a unit dim, which would pass for a whole one.
    if (size_is(dim->extents[node->kind == NODE_EXTRACT ? 0 : access_count(node) - 1], granule))
        return false;

    uint32_t id =
        nest_add_loop(&node->nest, (Loop){size_constant(granule), LOOP_RAGGED, is_strided});
    node->placements[id] = (Placement){divided(placement.before, granule),
                                       divided(placement.after, granule), placement.step};
    for (uint32_t i = 0; i < access_count(node); i++)
        ((Size *)access_at(node, i)->axes.multiples)[id] = divided(dim->extents[i], granule);
    return true;
}

// The size of a pad's or a concat's result is a sum, which stays a symbol even if its terms are
// later found to be constants. A new op could not state such a result.
static bool is_stale_sum(const GraphNode *node, const CopyOpDim *dim) {
    uint32_t result = access_count(node) - 1;
    bool terms_are_static =
        size_is_static(dim->placement.before) && size_is_static(dim->placement.after);
    for (uint32_t i = 0; i < result; i++)
        terms_are_static &= size_is_static(dim->extents[i]);
    return node->kind >= NODE_PAD && terms_are_static && !size_is_static(dim->extents[result]);
}

static bool add_dim(Graph *graph, GraphNode *node, CopyOpDim dim) {
    for (uint32_t i = 0; i < access_count(node); i++) {
        // A pad or a concat works out the size of its result by itself.
        bool is_given = node->kind < NODE_PAD || access_at(node, i)->role != ROLE_OUTPUT;
        if (dim.extents[i].factor <= 0 || (is_given && !is_usable(graph, node, dim.extents[i])))
            return false;
    }
    if (!is_whole(node, &dim))
        return !nest_is_full(&node->nest) && !is_stale_sum(node, &dim) &&
               add_ragged_loop(graph, node, &dim);
    if (size_is(dim.extents[0], 1))
        return true;
    if (nest_is_full(&node->nest))
        return false;
    nest_add_loop(&node->nest, (Loop){dim.extents[0], LOOP_PARALLEL, false});
    return true;
}

bool add_copy_op_accesses(Graph *graph, GraphNode *node, uint32_t count, bool has_destination,
                          uint32_t loop_count) {
    Op *op = node->op;
    bool has_init = has_destination && !tensor_is_scratch(op_operand(op, count));
    for (uint32_t i = 0; i <= count + has_init; i++) {
        Role role = i < count ? ROLE_INPUT : i < count + has_init ? ROLE_INIT : ROLE_OUTPUT;
        Value *value = role == ROLE_OUTPUT ? op_result(op, 0) : op_operand(op, i);
        if (!value_is_reshapable(graph, value))
            return false;
        Access *access = node_add_access(graph, node, role, value);
        if (role != ROLE_OUTPUT)
            access->use = &op_uses(op)[i];
        else if (has_init)
            access->init = access_at(node, count);
        access->axes.multiples = ARENA_NEW(graph->arena, Size, loop_count);
    }
    return true;
}

static bool add_accesses(Graph *graph, GraphNode *node, GraphNodeKind kind, uint32_t count,
                         uint32_t rank) {
    node->kind = kind;
    node->placements = ARENA_NEW(graph->arena, Placement, rank);
    return add_copy_op_accesses(graph, node, count, node->op->kind == OP_LINALG_SOFTMAX, rank);
}

// Whether a slice's small operand has the sizes of its box, unit dims aside.
static bool fills_box(const Graph *graph, Value *small, const Size *box, uint32_t rank) {
    Size storage[MAX_RANK];
    SizeShape shape = shape_of_value(graph, small, storage);
    uint32_t at = 0;
    for (uint32_t d = 0; d < rank; d++) {
        if (at < shape.rank && size_same(shape.sizes[at], box[d]))
            at++;
        else if (!size_is(box[d], 1))
            return false;
    }
    return at == shape.rank;
}

// A slice may be out of bounds where it never runs, and is valid as long as its types hide that.
// A new op would state the sizes that are known.
static bool is_known_to_overrun(Size whole, Size size, Placement placement) {
    if (!size_is_static(whole) || !size_is_static(placement.before))
        return false;
    int64_t reach = 0;
    if (size_is_static(size) && size_is_static(placement.step) && size.factor > 0 &&
        __builtin_mul_overflow(size.factor - 1, placement.step.factor, &reach))
        return true;
    return __builtin_add_overflow(reach, placement.before.factor, &reach) || reach >= whole.factor;
}

static bool lift_slice(Graph *graph, GraphNode *node, GraphNodeKind kind) {
    Sizes *sizes = graph->planner->sizes;
    Slice slice;
    slice_read(node->op, &slice);
    bool extracts = kind == NODE_EXTRACT;
    if (!add_accesses(graph, node, kind, extracts ? 1 : 2, slice.rank))
        return false;
    Value *large = op_operand(node->op, extracts ? 0 : 1);
    Size box[MAX_RANK];
    for (uint32_t d = 0; d < slice.rank; d++) {
        Size whole = sizes_of_dim(sizes, large, d);
        box[d] = sizes_of_index(sizes, slice.sizes[d]);
        Size step = size_is(box[d], 1) ? box[d] : sizes_of_index(sizes, slice.strides[d]);
        Size extents[] = {extracts ? whole : box[d], extracts ? box[d] : whole, whole};
        Placement placement = {sizes_of_index(sizes, slice.offsets[d]), size_constant(0), step};
        if (is_known_to_overrun(whole, box[d], placement) ||
            !add_dim(graph, node, (CopyOpDim){placement, extents}))
            return false;
    }
    return fills_box(graph, access_at(node, extracts ? 1 : 0)->value, box, slice.rank);
}

static bool lift_pad(Graph *graph, GraphNode *node) {
    Sizes *sizes = graph->planner->sizes;
    Op *op = node->op;
    uint32_t rank = op_result(op, 0)->type->rank;
    const Value *padding = pad_uniform_value(op);
    if (!padding || value_block(padding) == op_body(op) || pad_is_nofold(op) ||
        !add_accesses(graph, node, NODE_PAD, 1, rank))
        return false;
    Mixed low[MAX_RANK];
    Mixed high[MAX_RANK];
    pad_amounts(op, low, high);
    for (uint32_t d = 0; d < rank; d++) {
        Size extents[] = {sizes_of_dim(sizes, op_operand(op, 0), d),
                          sizes_of_dim(sizes, op_result(op, 0), d)};
        Placement placement = {sizes_of_index(sizes, low[d]), sizes_of_index(sizes, high[d]),
                               size_constant(1)};
        if (!add_dim(graph, node, (CopyOpDim){placement, extents}))
            return false;
    }
    return true;
}

static bool lift_concat(Graph *graph, GraphNode *node) {
    Op *op = node->op;
    uint32_t rank = op_result(op, 0)->type->rank;
    if (!add_accesses(graph, node, NODE_CONCAT, op->operand_count, rank))
        return false;
    CopyOpDim dim = {{.step = size_constant(1)}, ARENA_NEW(graph->arena, Size, access_count(node))};
    for (uint32_t d = 0; d < rank; d++) {
        for (uint32_t i = 0; i < access_count(node); i++)
            dim.extents[i] = sizes_of_dim(graph->planner->sizes, access_at(node, i)->value, d);
        if (is_whole(node, &dim) == (d == concat_dim(op)) || !add_dim(graph, node, dim))
            return false;
    }
    return true;
}

// The dim that a softmax runs along is a rigid loop. A bitcast has none such.
static bool lift_named(Graph *graph, GraphNode *node, int64_t axis) {
    Value *result = op_result(node->op, 0);
    if (!graph->planner->strategy.moves_named_ops || !type_is_plain_tensor(result->type) ||
        !add_accesses(graph, node, NODE_NAMED, 1, result->type->rank))
        return false;
    for (uint32_t d = 0; d < result->type->rank; d++) {
        Size extent = sizes_of_dim(graph->planner->sizes, result, d);
        FOR_ACCESSES (access, node)
            if (!size_same(sizes_of_dim(graph->planner->sizes, access->value, d), extent))
                return false;
        Size extents[] = {extent, extent, extent};
        uint32_t id = node->nest.order.count;
        if (!add_dim(graph, node, (CopyOpDim){{.step = size_constant(1)}, extents}) ||
            (d == axis && id == node->nest.order.count))
            return false;
        if (d == axis)
            *nest_loop(&node->nest, id) = (Loop){extent, LOOP_REDUCTION, true};
    }
    return true;
}

static bool lift_extract(Graph *graph, GraphNode *node) {
    return lift_slice(graph, node, NODE_EXTRACT);
}

static bool lift_insert(Graph *graph, GraphNode *node) {
    return lift_slice(graph, node, NODE_INSERT);
}

static bool lift_softmax(Graph *graph, GraphNode *node) {
    return lift_named(graph, node, op_props(node->op)[SOFTMAX_DIM]->integer);
}

static bool lift_bitcast(Graph *graph, GraphNode *node) {
    return lift_named(graph, node, -1);
}

static bool (*const lifters[OP_KIND_COUNT])(Graph *, GraphNode *) = {
    [OP_TENSOR_EXTRACT_SLICE] = lift_extract,
    [OP_TENSOR_INSERT_SLICE] = lift_insert,
    [OP_TENSOR_PAD] = lift_pad,
    [OP_TENSOR_CONCAT] = lift_concat,
    [OP_TENSOR_BITCAST] = lift_bitcast,
    [OP_LINALG_SOFTMAX] = lift_softmax,
    [OP_LINALG_PACK] = lift_packing,
    [OP_LINALG_UNPACK] = lift_packing,
};

bool can_lift_copy_op(unsigned kind) {
    return lifters[kind];
}

bool lift_copy_op(Graph *graph, GraphNode *node) {
    unsigned kind = node->op->kind;
    if (lifters[kind] == lift_packing)
        return graph->planner->strategy.moves_named_ops && lift_packing(graph, node);
    if (!lifters[kind] || !lifters[kind](graph, node))
        return false;
    FOR_ACCESSES (access, node) {
        const Size *multiples = access->axes.multiples;
        access->axes = node->nest.order;
        access->axes.multiples = multiples;
    }
    nest_coalesce(&node->nest);
    return true;
}
