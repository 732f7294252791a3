#include "pass/fusion/packing.h"

#include "pass/fusion/lift.h"

enum { NO_LOOP = MAX_LOOPS, MAX_SPARE_UNITS = 16 };

// Lifting.

static uint32_t add_rigid_loop(GraphNode *node, Size extent, Size plain, Size packed) {
    uint32_t id = nest_add_loop(&node->nest, (Loop){extent, LOOP_RAGGED, true});
    ((Size *)plain_access(node)->axes.multiples)[id] = plain;
    ((Size *)packed_access(node)->axes.multiples)[id] = packed;
    return id;
}

// An op may be valid only as long as its types hide such sizes.
static bool is_miscounted(Size whole, Size count, Size tile) {
    return size_is_static(whole) && size_is_static(count) && size_is_static(tile) &&
           (whole.factor - 1) / tile.factor + 1 != count.factor;
}

// Adds the loops of one plain dim, and notes them by packed dim in `loops`.
static bool lift_dim(Graph *graph, GraphNode *node, const PackLayout *layout, uint32_t d,
                     uint8_t *loops) {
    Sizes *sizes = graph->planner->sizes;
    Packing *packing = node->packing;
    Axes *plain = &plain_access(node)->axes;
    Size one = size_constant(1);
    Size whole = sizes_of_dim(sizes, pack_plain_side(node->op), d);
    Size count = sizes_of_dim(sizes, pack_packed_side(node->op), layout->outer[d]);
    Size tile =
        layout->inner[d] ? sizes_of_dim(sizes, pack_packed_side(node->op), layout->inner[d]) : one;
    Size covered;
    if (count_dims(node->nest.live) + 2 > MAX_LOOPS || is_miscounted(whole, count, tile) ||
        !sizes_available(sizes, whole, node->op) || !sizes_available(sizes, count, node->op) ||
        !sizes_available(sizes, tile, node->op) ||
        !size_multiply(graph->planner->algebra, count, tile, &covered))
        return false;
    bool is_padded = !size_same(covered, whole);
    if (is_padded && (!layout->inner[d] || (node->op->kind == OP_LINALG_PACK && !layout->padding)))
        return false;
    uint32_t outer = is_padded           ? add_rigid_loop(node, one, whole, count)
                     : size_is(count, 1) ? NO_LOOP
                                         : nest_add_loop(&node->nest, (Loop){.extent = count});
    loops[layout->outer[d]] = (uint8_t)outer;
    if (outer != NO_LOOP)
        axes_append(plain, outer);
    if (!layout->inner[d])
        return true;
    uint32_t inner = loops[layout->inner[d]] = (uint8_t)add_rigid_loop(node, tile, one, one);
    packing->tiles |= dim_bit(inner);
    packing->whole |= outer == NO_LOOP ? dim_bit(inner) : 0;
    if (is_padded) {
        packing->padded |= dim_bit(outer);
        packing->padded_tile[outer] = (uint8_t)inner;
    } else {
        axes_append(plain, inner);
    }
    return true;
}

bool lift_packing(Graph *graph, GraphNode *node) {
    if (!add_copy_op_accesses(graph, node, 1, true, MAX_LOOPS))
        return false;
    node->kind = NODE_PACKING;
    node->packing = ARENA_NEW(graph->arena, Packing, 1);
    PackLayout layout = pack_layout(node->op);
    uint8_t loops[MAX_RANK] = {0};
    for (uint32_t d = 0; d < layout.rank; d++)
        if (!lift_dim(graph, node, &layout, d, loops))
            return false;
    for (uint32_t d = 0; d < layout.rank + layout.tile_count; d++)
        if (loops[d] != NO_LOOP)
            axes_append(&packed_access(node)->axes, loops[d]);
    Access *output = last_access(node);
    if (output->init)
        output->init->axes = output->axes;
    nest_coalesce(&node->nest);
    return true;
}

// Whether a pinned op makes or takes the packed side just as it is.
static bool has_fixed_shape(const Access *packed) {
    enum { MAX_READERS = 16 };
    const Tensor *tensor = packed->tensor;
    if (packed->value != tensor->root)
        return false;
    if (packed->role == ROLE_INPUT)
        return !tensor->writer && !tensor->is_free;
    const Access *reader = tensor->readers;
    for (uint32_t i = 0; reader && i < MAX_READERS; i++, reader = reader->older)
        if (reader->role == ROLE_PINNED && reader->value == tensor->root)
            return true;
    return false;
}

uint32_t loop_above(const Axes *axes, uint32_t loop) {
    for (uint32_t i = 1; i < axes->count; i++)
        if (axes->loops[i] == loop)
            return axes->loops[i - 1];
    return NO_LOOP;
}

CutPlace locate_above_tile(const Access *access, uint32_t loop) {
    const GraphNode *node = access->node;
    CutPlace place = {.kind = CUT_BETWEEN_LOOPS, .loop = loop};
    uint32_t above = loop_above(&access->axes, loop);
    if (!has_dim(node->packing->tiles, loop) ||
        (access->role == ROLE_INPUT) != (node->op->kind == OP_LINALG_PACK) || above == NO_LOOP ||
        nest_loop(&node->nest, above)->kind != LOOP_PARALLEL)
        return place;
    if (!has_fixed_shape(packed_access(node)))
        return (CutPlace){CUT_INSIDE_LOOP, loop, nest_loop(&node->nest, loop)->extent};
    place.kind = has_dim(node->packing->whole, loop) ? CUT_BETWEEN_LOOPS : CUT_NOWHERE;
    return place;
}

// Shapes.

// The dims that one side has whatever its unit dims are.
typedef struct {
    Size sizes[MAX_LOOPS];
    uint8_t loops[MAX_LOOPS]; // NO_LOOP for a tile alone.
    uint8_t tiles[MAX_LOOPS]; // NO_LOOP if it has none.
    uint32_t count;
    uint32_t closing; // How many of them come after any unit dim.
    uint32_t needed;  // How many unit dims it has besides, if the plain side has none.
} Side;

static Side side_of(const Access *access) {
    const GraphNode *node = access->node;
    const Packing *packing = node->packing;
    bool is_plain = access == plain_access(node);
    Side side = {.closing = is_plain ? 0 : count_dims(packing->tiles),
                 .needed = is_plain ? 0 : count_dims(packing->whole)};
    for (uint32_t i = 0; i < access->axes.count; i++) {
        uint8_t loop = access->axes.loops[i];
        Size extent = nest_axis_extent(&node->nest, &access->axes, i);
        bool is_tile = has_dim(packing->tiles, loop);
        if (is_plain && is_tile && !has_dim(packing->whole, loop)) {
            Size *shared = &side.sizes[side.count - 1];
            size_multiply(node->nest.algebra, *shared, extent, shared);
            side.tiles[side.count - 1] = loop;
            continue;
        }
        side.sizes[side.count] = extent;
        side.loops[side.count] = is_tile ? NO_LOOP : loop;
        side.tiles[side.count++] = is_tile                          ? loop
                                   : has_dim(packing->padded, loop) ? packing->padded_tile[loop]
                                                                    : NO_LOOP;
    }
    return side;
}

// Finds the dim of `shape` that each dim of the side is, if the others are unit dims.
static bool find_dims(const Side *side, SizeShape shape, uint8_t *dims) {
    uint32_t left = side->count;
    for (uint32_t d = shape.rank; d-- > 0;) {
        if (left && size_same(shape.sizes[d], side->sizes[left - 1]))
            dims[--left] = (uint8_t)d;
        else if (!size_is(shape.sizes[d], 1) || shape.rank - d <= side->closing)
            return false;
    }
    return left == 0;
}

// How many unit dims the plain side has if this side has that shape; -1 if it cannot have it.
static int32_t spare_units(const Side *side, SizeShape shape) {
    uint8_t dims[MAX_LOOPS];
    int32_t spare = (int32_t)shape.rank - (int32_t)(side->count + side->needed);
    return shape.sizes && spare >= 0 && spare <= MAX_SPARE_UNITS && find_dims(side, shape, dims)
               ? spare
               : -1;
}

static SizeShape shape_with_units(const Graph *graph, const Side *side, SizeShape like,
                                  int32_t spare) {
    if (spare_units(side, like) == spare)
        return (SizeShape){ARENA_COPY(graph->arena, like.sizes, like.rank), like.rank};
    uint32_t units = (uint32_t)spare + side->needed;
    Size *sizes = ARENA_NEW(graph->arena, Size, units + side->count);
    for (uint32_t d = 0; d < units + side->count; d++)
        sizes[d] = d < units ? size_constant(1) : side->sizes[d - units];
    return (SizeShape){sizes, units + side->count};
}

void shape_packing(const Graph *graph, GraphNode *node, SizeShape offered, SizeShape wanted) {
    Access *source = access_at(node, 0);
    Access *output = last_access(node);
    Side before = side_of(source);
    Side after = side_of(output);
    int32_t spare = spare_units(&after, wanted);
    if (spare < 0)
        spare = spare_units(&before, offered);
    if (spare < 0)
        spare = 0;
    Size originals[2][MAX_RANK];
    if (spare_units(&before, offered) != spare)
        offered = shape_of_value(graph, source->value, originals[0]);
    if (spare_units(&after, wanted) != spare)
        wanted = shape_of_value(graph, output->value, originals[1]);
    source->shape = shape_with_units(graph, &before, offered, spare);
    output->shape = shape_with_units(graph, &after, wanted, spare);
    if (output->init)
        output->init->shape = output->shape;
}

PackLayout planned_layout(const GraphNode *node) {
    Side plain = side_of(plain_access(node));
    Side packed = side_of(packed_access(node));
    uint8_t plain_dims[MAX_LOOPS] = {0};
    uint8_t packed_dims[MAX_LOOPS] = {0};
    find_dims(&plain, plain_access(node)->shape, plain_dims);
    find_dims(&packed, packed_access(node)->shape, packed_dims);
    PackLayout layout = {plain_access(node)->shape.rank, packed.closing,
                         .padding = pack_layout(node->op).padding};
    uint8_t dim_of_loop[MAX_LOOPS] = {0};
    DimSet taken = 0;
    for (uint32_t i = 0; i < packed.count; i++) {
        dim_of_loop[packed_access(node)->axes.loops[i]] = packed_dims[i];
        taken |= dim_bit(packed_dims[i]);
    }
    DimSet placed = 0;
    for (uint32_t i = 0; i < plain.count; i++) {
        if (plain.tiles[i] != NO_LOOP)
            layout.inner[plain_dims[i]] = dim_of_loop[plain.tiles[i]];
        if (plain.loops[i] != NO_LOOP) {
            layout.outer[plain_dims[i]] = dim_of_loop[plain.loops[i]];
            placed |= dim_bit(plain_dims[i]);
        }
    }
    // What is left on both sides has size 1, and is paired in order.
    for (uint32_t d = 0; d < layout.rank; d++) {
        if (has_dim(placed, d))
            continue;
        layout.outer[d] = (uint8_t)__builtin_ctzll(~taken);
        taken |= dim_bit(layout.outer[d]);
    }
    return layout;
}
