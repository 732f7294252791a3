// Placing unit dims. A kernel reads any unit dims for free, so each tensor is simply written with
// those that its pinned users want. Slices, pads and concats have the same unit dims on both sides,
// so they pass on what their sources offer (forwards) and what their users want (backwards).
#include "pass/fusion/units.h"

#include "pass/fusion/packing.h"
#include "pass/fusion/phases.h"

// Past this, a shape's unit dims are not worth copying, and could not all fit beside the loops.
enum { MAX_UNITS = 16 };

// How many unit dims stand before each axis, and after the last.
typedef struct {
    uint8_t before[MAX_LOOPS + 1];
} Units;

uint32_t count_units(SizeShape shape) {
    uint32_t count = 0;
    for (uint32_t d = 0; d < shape.rank; d++)
        count += size_is(shape.sizes[d], 1);
    return count;
}

uint32_t count_units_at(SizeAlgebra *algebra, SizeShape shape, Size below) {
    uint32_t count = 0;
    Size product = size_constant(1);
    for (uint32_t d = shape.rank; d-- > 0;) {
        if (size_is(shape.sizes[d], 1))
            count += size_same(product, below);
        else if (count || !size_multiply(algebra, product, shape.sizes[d], &product))
            break;
    }
    return count;
}

bool shapes_match_but_for_units(SizeShape a, SizeShape b) {
    for (uint32_t i = 0, j = 0;; i++, j++) {
        while (i < a.rank && size_is(a.sizes[i], 1))
            i++;
        while (j < b.rank && size_is(b.sizes[j], 1))
            j++;
        if (i == a.rank || j == b.rank)
            return i == a.rank && j == b.rank;
        if (!size_same(a.sizes[i], b.sizes[j]))
            return false;
    }
}

static Units units_like(const Graph *graph, const Access *access, SizeShape like) {
    Units units = {0};
    uint32_t count = count_units(like);
    if (count == 0 || count > MAX_UNITS)
        return units;
    SizeAlgebra *algebra = graph->planner->algebra;
    Size below = size_constant(1);
    uint32_t own = 0; // Ragged axes of extent 1, which already are unit dims at this place.
    for (uint32_t gap = access->axes.count + 1U; gap-- > 0;) {
        Size extent = gap ? nest_axis_extent(&access->node->nest, &access->axes, gap - 1) : below;
        if (gap && size_is(extent, 1)) {
            own++;
            continue;
        }
        uint32_t wanted = count_units_at(algebra, like, below);
        units.before[gap] = (uint8_t)(wanted > own ? wanted - own : 0);
        own = 0;
        if (gap && !size_multiply(algebra, below, extent, &below))
            break;
    }
    return units;
}

static SizeShape shape_with(const Access *access, const Units *units, Size *storage) {
    uint32_t rank = 0;
    for (uint32_t i = 0; i <= access->axes.count; i++) {
        for (uint32_t k = 0; k < units->before[i]; k++)
            storage[rank++] = size_constant(1);
        if (i < access->axes.count)
            storage[rank++] = nest_axis_extent(&access->node->nest, &access->axes, i);
    }
    return (SizeShape){storage, rank};
}

SizeShape shape_like(const Graph *graph, const Access *access, SizeShape like, Size *storage) {
    Units units = units_like(graph, access, like);
    return shape_with(access, &units, storage);
}

SizeShape shape_near(const Graph *graph, const Access *access, SizeShape source, Size *storage) {
    // A collapse can take the unit dims along, but an expansion has to keep them.
    bool collapses = access->axes.count < source.rank - count_units(source);
    bool drops = collapses || graph->planner->strategy.units == UNITS_FORBIDDEN;
    return shape_like(graph, access, drops ? (SizeShape){0} : source, storage);
}

static SizeShape kept(const Graph *graph, SizeShape shape) {
    return (SizeShape){ARENA_COPY(graph->arena, shape.sizes, shape.rank), shape.rank};
}

static void set_shape(const Graph *graph, Access *access, const Units *units) {
    Size storage[MAX_RANK];
    access->shape = kept(graph, shape_with(access, units, storage));
    if (access->role == ROLE_OUTPUT && access->init)
        access->init->shape = access->shape;
}

// The shape that the tensor has whatever its readers want, if any.
static SizeShape offered_shape(const Graph *graph, const Tensor *tensor, Size *storage) {
    if (tensor->writer)
        return tensor->writer->shape;
    return tensor->is_free ? (SizeShape){0} : shape_of_value(graph, tensor->root, storage);
}

// What a reader of the output insists on, by preference one that needs no other reshape.
static SizeShape wanted_shape(const Graph *graph, const Access *output, Size *storage) {
    Size own_storage[MAX_LOOPS];
    SizeShape own = shape_of_axes(output, own_storage);
    const Access *best = NULL;
    bool best_matches = false;
    FOR_READERS (reader, output->tensor) {
        if (reader->role != ROLE_PINNED && !reader->shape.sizes)
            continue;
        SizeShape shape = reader->role == ROLE_PINNED
                              ? shape_of_value(graph, reader->value, storage)
                              : reader->shape;
        bool matches = shapes_match_but_for_units(shape, own);
        if (matches || !best_matches) {
            best = reader;
            best_matches = matches;
        }
    }
    if (!best)
        return (SizeShape){0};
    return best->role == ROLE_PINNED ? shape_of_value(graph, best->value, storage) : best->shape;
}

static uint32_t offered_units(const Graph *graph, const Access *input) {
    Size offered[MAX_RANK];
    Size near[MAX_RANK];
    if (input->shape.sizes && input->tensor->is_free)
        return count_units(input->shape);
    return count_units(
        shape_near(graph, input, offered_shape(graph, input->tensor, offered), near));
}

// How many unit dims a contraction's result needs for those that its inputs offer.
static uint32_t needed_units(const Graph *graph, const GraphNode *node) {
    uint32_t left = offered_units(graph, access_at(node, 0));
    uint32_t right = offered_units(graph, access_at(node, 1));
    return left > right ? left - right : right - left;
}

// Gives the output the unit dims of the first of its node's operands that comes with a shape.
static void offer_like(const Graph *graph, Access *output, const Access *source) {
    Size storage[MAX_RANK];
    SizeShape offered = offered_shape(graph, source->tensor, storage);
    if (!offered.sizes || output->shape.sizes)
        return;
    Units units = units_like(graph, source, offered);
    set_shape(graph, output, &units);
}

static void make_offers(const Graph *graph, GraphNode *node) {
    if (node->kind == NODE_PACKING)
        return;
    FOR_ACCESSES (access, node) {
        if (access->role == ROLE_OUTPUT && access->init)
            offer_like(graph, access, access->init);
        // An extract_slice can drop unit dims, and an insert_slice can add them to its source.
        bool passes_units =
            node->kind == NODE_INSERT ? access == access_at(node, 1) : node->kind > NODE_INSERT;
        if (passes_units && access->role == ROLE_INPUT)
            offer_like(graph, last_access(node), access);
    }
    if (node->kind == NODE_CONTRACTION && !last_access(node)->shape.sizes) {
        Units units = {{(uint8_t)needed_units(graph, node)}};
        if (units.before[0] && units.before[0] <= MAX_UNITS)
            set_shape(graph, last_access(node), &units);
    }
}

// Returns whether anything speaks for these unit dims rather than others.
static bool choose_units(const Graph *graph, const Access *output, Units *units) {
    UnitPolicy policy = graph->planner->strategy.units;
    *units = (Units){0};
    if (policy == UNITS_FORBIDDEN)
        return true;
    Size storage[MAX_RANK];
    SizeShape like = wanted_shape(graph, output, storage);
    // One reshape after a concat is better than one before each input.
    if (output->shape.sizes && (!like.sizes || output->node->kind == NODE_CONCAT))
        like = output->shape;
    bool has_reason = like.sizes != NULL;
    if (!has_reason && policy == UNITS_KEPT && output->value)
        like = shape_of_value(graph, output->value, storage);
    *units = units_like(graph, output, like);
    return has_reason;
}

static void settle_copy_op(const Graph *graph, GraphNode *node) {
    Access *output = last_access(node);
    Units units;
    bool has_reason = choose_units(graph, output, &units);
    if (node->kind == NODE_EXTRACT) {
        // The result's shape is only a wish, so it keeps no ragged unit dim that nobody wants.
        Size storage[MAX_RANK];
        SizeShape wanted = wanted_shape(graph, output, storage);
        if (!wanted.sizes && graph->planner->strategy.units == UNITS_KEPT)
            wanted = shape_of_value(graph, output->value, storage);
        output->shape = kept(graph, wanted);
        if (has_reason && memcmp(&units, &(Units){0}, sizeof units) != 0)
            set_shape(graph, access_at(node, 0), &units);
        return;
    }
    FOR_ACCESSES (access, node)
        if (node->kind != NODE_INSERT || access != access_at(node, 0))
            set_shape(graph, access, &units);
}

static void settle_packing(const Graph *graph, GraphNode *node) {
    Size storage[2][MAX_RANK];
    const Access *output = last_access(node);
    SizeShape wanted = wanted_shape(graph, output, storage[0]);
    if (!wanted.sizes && graph->planner->strategy.units == UNITS_KEPT)
        wanted = shape_of_value(graph, output->value, storage[0]);
    shape_packing(graph, node, offered_shape(graph, access_at(node, 0)->tensor, storage[1]),
                  wanted);
}

static void settle_outputs(const Graph *graph, GraphNode *node) {
    FOR_ACCESSES (access, node) {
        if (access->role != ROLE_OUTPUT)
            continue;
        Units units;
        choose_units(graph, access, &units);
        set_shape(graph, access, &units);
    }
}

// If a contraction's result has too few unit dims, the input with fewer makes up for it where that
// costs nothing.
static void balance_inputs(const Graph *graph, GraphNode *node) {
    uint32_t needed = needed_units(graph, node);
    uint32_t given = count_units(last_access(node)->shape);
    uint32_t left = offered_units(graph, access_at(node, 0));
    uint32_t right = offered_units(graph, access_at(node, 1));
    Access *input = access_at(node, right < left);
    const Access *writer = input->tensor->writer;
    bool is_flexible = writer ? !writer->shape.sizes : input->tensor->is_free;
    if (needed > given && needed <= MAX_UNITS && is_flexible)
        set_shape(graph, input, &(Units){{(uint8_t)(needed - given)}});
}

static void offer_and_settle(Graph *graph) {
    if (graph->planner->strategy.units != UNITS_FORBIDDEN)
        FOR_NODES (node, graph)
            make_offers(graph, node);
    FOR_NODES_REVERSED (node, graph) {
        if (node->kind == NODE_PACKING)
            settle_packing(graph, node);
        else if (node_is_copy_op(node))
            settle_copy_op(graph, node);
        else
            settle_outputs(graph, node);
        if (node->kind == NODE_CONTRACTION)
            balance_inputs(graph, node);
    }
}

static bool has_contraction_short_of_units(const Graph *graph) {
    FOR_NODES (node, graph)
        if (node->kind == NODE_CONTRACTION &&
            needed_units(graph, node) > count_units(last_access(node)->shape))
            return true;
    return false;
}

void place_units(Graph *graph) {
    offer_and_settle(graph);
    if (!has_contraction_short_of_units(graph))
        return;
    // The unit dims that kernels took on for some readers are offers to the others.
    FOR_NODES (node, graph)
        FOR_ACCESSES (access, node)
            if (node->kind != NODE_KERNEL || !count_units(access->shape))
                access->shape = (SizeShape){0};
    offer_and_settle(graph);
}
