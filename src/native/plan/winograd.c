// Winograd's form of a convolution with three taps. Two neighbouring results take four products
// instead of six:
//
//   p0 = (d0 - d2) * g0                  p1 = (d1 + d2) * (g0 + g1 + g2) / 2
//   p3 = (d1 - d3) * g2                  p2 = (d2 - d1) * (g0 - g1 + g2) / 2
//   y0 = p0 + p1 + p2                    y1 = p1 - p2 - p3
//
// In two dims, a *tile* of four results takes 16 instead of 36. One kernel transforms the filter
// and one the image, a contraction sums each product over the channels, and the last kernel
// combines the products and runs the epilogue. Larger tiles would save more, but there a pixel adds
// its rounding error to results whose windows it is not in.
#include "native/plan/convolution.h"

enum { TAPS = 3, RESULTS = 2, POINTS = 4, MOST_AXES = 2, MOST_POINTS = POINTS * POINTS };
enum { BITS_OF_HALF = 0x3f000000 };

typedef struct {
    uint32_t inputs, outputs;
    int8_t signs[POINTS][POINTS]; // By output, then input.
    bool halves_sums;
} Transform;

static const Transform of_image = {
    POINTS, POINTS, .signs = {{1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, 1, 0, -1}}};
static const Transform of_filter = {
    TAPS, POINTS, {{1, 0, 0, 0}, {1, 1, 1, 0}, {1, -1, 1, 0}, {0, 0, 1, 0}}, true};
static const Transform of_products = {POINTS, RESULTS, .signs = {{1, 1, 1, 0}, {0, 1, -1, -1}}};

typedef struct {
    uint32_t tile, point; // Loops: they were a position and its taps.
    Size whole, partial;  // Tiles. An odd length ends in one with a single result.
} Axis;

typedef struct {
    const Plan *plan;
    Kernel *grid; // The convolution, with loops over tiles and their points.
    uint32_t axis_count, point_count;
    Axis axes[MOST_AXES];
    DimSet points;
    Pieces pieces;
} Winograd;

// The tiles that are partial in the axes whose bits are set, and whole in the others.
typedef uint32_t Border;

static uint32_t coordinate(uint32_t point, uint32_t axis) {
    return (axis ? point / POINTS : point) % POINTS;
}

// Whether a tile has a point, where a whole one has `side` along each axis.
static bool has_point(const Winograd *w, Border border, uint32_t point, uint32_t side) {
    for (uint32_t a = 0; a < w->axis_count; a++)
        if (coordinate(point, a) + (border >> a & 1) >= side)
            return false;
    return true;
}

static Node at_point(const Winograd *w, Node node, Border border, uint32_t point) {
    Formulas *f = w->plan->formulas;
    for (uint32_t a = 0; a < w->axis_count; a++) {
        const Axis *axis = &w->axes[a];
        linear_step(f, &node.linear, axis->point, size_constant(coordinate(point, a)), 0);
        if (border >> a & 1)
            linear_step(f, &node.linear, axis->tile, axis->whole, 0);
    }
    return node;
}

// A kernel for the tiles of a border, or NULL if it has none.
static Kernel *start_border(const Winograd *w, DimSet loops, Border border) {
    Kernel *kernel = kernel_new_over(w->plan->scratch, w->grid, loops & ~w->points);
    kernel->parallel_count = kernel->loop_count;
    for (uint32_t a = 0; a < w->axis_count; a++)
        if (has_dim(loops, w->axes[a].tile))
            kernel->extents[w->axes[a].tile] =
                border >> a & 1 ? w->axes[a].partial : w->axes[a].whole;
    return kernel_is_empty(kernel) ? NULL : kernel;
}

static NodeId combine(Kernel *kernel, const Transform *transform, uint32_t output,
                      const NodeId *inputs) {
    const int8_t *signs = transform->signs[output];
    uint32_t first = 0;
    while (signs[first] != 1)
        first++;
    NodeId sum = inputs[first];
    for (uint32_t i = 0; i < POINTS; i++)
        if (i != first && signs[i])
            sum = kernel_add_binary(kernel, signs[i] > 0 ? OP_ARITH_ADDF : OP_ARITH_SUBF, sum,
                                    inputs[i]);
    if (!transform->halves_sums || sum == inputs[first])
        return sum;
    return kernel_add_binary(
        kernel, OP_ARITH_MULF, sum,
        kernel_add_constant(kernel, kernel_node(kernel, sum)->type, BITS_OF_HALF));
}

// Loads the points of a tile, and leaves their transform in `values`. A point that a partial tile
// lacks goes only into results that it lacks, so any other can stand in.
static void add_transform(const Winograd *w, Kernel *kernel, Border border, const Node *load,
                          const Transform *transform, NodeId *values) {
    for (uint32_t p = 0; p < w->point_count; p++)
        values[p] = has_point(w, border, p, transform->inputs)
                        ? kernel_add(kernel, at_point(w, *load, border, p))
                        : values[0];
    for (uint32_t a = 0, step = 1; a < w->axis_count; a++, step *= POINTS) {
        for (uint32_t p = 0; p < w->point_count; p++) {
            if (coordinate(p, a))
                continue;
            NodeId line[POINTS];
            for (uint32_t i = 0; i < POINTS; i++)
                line[i] = values[p + i * step];
            for (uint32_t i = 0; i < transform->outputs; i++)
                values[p + i * step] = combine(kernel, transform, i, line);
        }
    }
}

static void add_piece(Winograd *w, Kernel *kernel) {
    kernel_normalise(kernel);
    ARRAY_PUSH(w->plan->scratch, w->pieces, kernel);
}

// The load of a new array with a row for each tile, which holds its points one after another. A
// spare line keeps the rows from meeting in the same sets of the cache.
static Node new_array(const Winograd *w, const Node *like, DimSet loops, DimSet rows) {
    Formulas *f = w->plan->formulas;
    Node load = {NODE_LOAD, .type = like->type};
    Size count =
        kernel_lay_out(w->grid, loops & ~rows & ~w->points, size_constant(1), &load.linear);
    count = kernel_lay_out(w->grid, w->points, count, &load.linear);
    count = formula_shift(f, count, CACHE_LINE / (int64_t)access_size(like));
    count = kernel_lay_out(w->grid, loops & rows, count, &load.linear);
    load.storage = new_temporary(w->plan->arena, like->type, count, false);
    return load;
}

// Adds the kernels that transform an operand, and returns the load of their result.
static Node transform_operand(Winograd *w, const Node *load, DimSet rows,
                              const Transform *transform) {
    Node array = new_array(w, load, load->loops, rows);
    bool is_constant = load->storage->is_invariant && transform == &of_filter &&
                       size_is_static(load->linear.offset);
    array.storage->is_invariant = is_constant;
    Border borders = transform == &of_filter ? 1 : 1U << w->axis_count;
    for (Border border = 0; border < borders; border++) {
        Kernel *kernel = start_border(w, load->loops, border);
        if (!kernel)
            continue;
        NodeId values[MOST_POINTS];
        add_transform(w, kernel, border, load, transform, values);
        for (uint32_t p = 0; p < w->point_count; p++) {
            Node place = at_point(w, array, border, p);
            kernel_add_store(kernel, values[p], array.storage, &place.linear);
        }
        kernel->runs_once = array.storage->is_invariant &= kernel_is_static(kernel);
        add_piece(w, kernel);
    }
    return array;
}

// The points come first among the loops, so that the tiles share the filter of one point.
static void add_contraction(Winograd *w, Node images, Node filters, const Node *products) {
    Kernel *kernel = kernel_new_over(w->plan->scratch, w->grid, all_dims(w->grid->loop_count));
    NodeId factors[] = {kernel_add(kernel, images), kernel_add(kernel, filters)};
    NodeId sum = kernel_add_reduction(kernel, OP_ARITH_ADDF, factors[0]);
    Node *update = node_operand(kernel, kernel_node(kernel, sum), 1);
    *update = (Node){NODE_OPERATION,
                     OP_MATH_FMA,
                     FMA_CONTRACTED,
                     .operand_count = 3,
                     {factors[0], factors[1], update->operands[0]},
                     .type = update->type};
    kernel_add_store(kernel, sum, products->storage, &products->linear);
    uint32_t order[MAX_KERNEL_LOOPS];
    DimSet sets[] = {w->points, all_dims(kernel->loop_count)};
    order_by_sets(sets, LENGTH_OF(sets), order);
    kernel->parallel_count += w->axis_count;
    kernel_permute(kernel, order);
    kernel_coalesce(kernel);
    ARRAY_PUSH(w->plan->scratch, w->pieces, kernel);
}

// Copies all that stands outside the reduced loops, for one result of a tile.
static void add_epilogue(const Winograd *w, Kernel *kernel, Border border, uint32_t point,
                         NodeId sum) {
    const Kernel *grid = w->grid;
    NodeId *ids = ARENA_NEW(w->plan->scratch, NodeId, grid->nodes.count);
    for (NodeId id = 0; id < grid->nodes.count; id++) {
        Node node = at_point(w, *kernel_node(grid, id), border, point);
        if (node.kind == NODE_REDUCED) {
            NodeId initial = ids[node_operand(grid, &node, 0)->operands[0]];
            ids[id] = kernel_add_binary(kernel, OP_ARITH_ADDF, initial, sum);
        } else if (!(node.loops & reduced_loops(grid))) {
            for (uint32_t i = 0; i < node.operand_count; i++)
                node.operands[i] = ids[node.operands[i]];
            ids[id] = kernel_add(kernel, node);
        }
    }
}

static void add_results(Winograd *w, const Node *products) {
    for (Border border = 0; border < 1U << w->axis_count; border++) {
        Kernel *kernel = start_border(w, all_dims(w->grid->parallel_count), border);
        if (!kernel)
            continue;
        NodeId values[MOST_POINTS];
        add_transform(w, kernel, border, products, &of_products, values);
        for (uint32_t p = 0; p < w->point_count; p++)
            if (has_point(w, border, p, RESULTS))
                add_epilogue(w, kernel, border, p, values[p]);
        add_piece(w, kernel);
    }
}

// Each node takes the steps of a position in the loop of points, and two in that of tiles. Its
// `loops` stay as they were.
static void add_axis(Winograd *w, uint32_t position, uint32_t tap) {
    Formulas *f = w->plan->formulas;
    Size *extents = w->grid->extents;
    Size whole = formula_apply(f, HOST_DIVIDE, extents[position], size_constant(RESULTS));
    Size partial = formula_subtract(f, extents[position], formula_scale(f, whole, RESULTS));
    size_learn_range(f->algebra, partial, (Range){0, 1});
    w->axes[w->axis_count++] = (Axis){position, tap, whole, partial};
    w->point_count *= POINTS;
    w->points |= dim_bit(tap);
    extents[position] = formula_add(f, whole, partial);
    extents[tap] = size_constant(POINTS);
    FOR_EACH (node, w->grid->nodes) {
        if (!has_dim(node->loops, position))
            continue;
        node->linear.strides[tap] = node->linear.strides[position];
        linear_step(f, &node->linear, position, size_constant(0), RESULTS);
    }
}

Pieces share_products(const Plan *plan, const Kernel *original) {
    Convolution c;
    if (!read_convolution(plan, original, &c))
        return (Pieces){0};
    Winograd w = {plan, kernel_clone(plan->scratch, c.kernel), .point_count = 1};
    for (uint32_t l = c.kernel->parallel_count; l-- > 0 && w.axis_count < MOST_AXES;)
        if (has_dim(c.positions, l) && size_is(c.kernel->extents[c.taps[l]], TAPS))
            add_axis(&w, l, c.taps[l]);
    if (!w.axis_count || w.points == reduced_loops(c.kernel))
        return (Pieces){0};
    const Node *image = kernel_node(w.grid, c.image);
    const Node *filter = kernel_node(w.grid, c.filter);
    DimSet rows = image->loops & ~filter->loops;
    Node filters = transform_operand(&w, filter, 0, &of_filter);
    Node images = transform_operand(&w, image, rows, &of_image);
    Node products = new_array(&w, image, all_dims(w.grid->parallel_count), rows);
    add_contraction(&w, images, filters, &products);
    add_results(&w, &products);
    return guard_pieces(plan, &c, original, w.pieces, true);
}
