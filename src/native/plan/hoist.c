// Computing the factors of a contraction once, where each tile would compute them again:
//
//   sum(extsi(a[i, k]) * extsi(b[k, j]))   becomes   x = extsi(a);  y = extsi(b);  sum(x * y)
//
// Integers that fit 16 bits, and bf16 that are summed in f32, are stored in pairs of neighbours
// along a reduced loop, since one instruction multiplies two pairs and adds the products.
#include "native/plan/plan.h"

#include "dialect/scalar/scalar.h"

#include <stdlib.h>

enum { PAIRED_BITS = 16, FEWEST_USES = 8 };

const Node *find_product(const Kernel *kernel) {
    const Node *product = NULL;
    FOR_EACH (node, kernel->nodes) {
        if (node->kind != NODE_REDUCED)
            continue;
        const Node *sum = node_operand(kernel, node, 1);
        if (product || sum->kind != NODE_OPERATION || !is_sum(sum))
            return NULL;
        product = sum->op == OP_MATH_FMA
                      ? sum
                      : node_operand(kernel, sum, sum->operands[0] == node->operands[0]);
    }
    bool multiplies = product && product->kind == NODE_OPERATION &&
                      (product->op == OP_MATH_FMA || product->op == OP_ARITH_MULI);
    return multiplies ? product : NULL;
}

const Node *find_source(const Kernel *kernel, const Node *node) {
    while (node->kind == NODE_OPERATION) {
        const Node *varying = NULL;
        for (uint32_t i = 0; i < node->operand_count; i++) {
            if (node_operand(kernel, node, i)->kind == NODE_CONSTANT)
                continue;
            if (varying)
                return NULL;
            varying = node_operand(kernel, node, i);
        }
        if (!varying)
            return NULL;
        node = varying;
    }
    return is_plain_access(node, NODE_LOAD) ? node : NULL;
}

// A bound on the magnitude of an i32, which is large if none is known.
static int64_t magnitude(const Kernel *kernel, const Node *node) {
    if (node->kind == NODE_CONSTANT)
        return llabs(sign_extend(node->bits, node->type->width));
    if (node->kind != NODE_OPERATION)
        return INT32_MAX;
    if (node->op == OP_ARITH_EXTSI || node->op == OP_ARITH_EXTUI)
        return (int64_t)1 << node_operand(kernel, node, 0)->type->width;
    if (node->op != OP_ARITH_ADDI && node->op != OP_ARITH_SUBI)
        return INT32_MAX;
    return magnitude(kernel, node_operand(kernel, node, 0)) +
           magnitude(kernel, node_operand(kernel, node, 1));
}

static bool fits_half(const Plan *plan, const Kernel *kernel, const Node *product,
                      const Node *factor) {
    if (product->op == OP_ARITH_MULI)
        return product->mode != MULTIPLY_BYTES && magnitude(kernel, factor) <= INT16_MAX;
    return product->mode == FMA_CONTRACTED && factor->kind == NODE_OPERATION &&
           factor->op == OP_ARITH_EXTF &&
           node_operand(kernel, factor, 0)->type->format == FLOAT_BF16 &&
           target_multiplies_bf16(plan->target);
}

// Whether the sum can take two points of its last loop at a time.
static bool may_pair(const Plan *plan, const Kernel *kernel, const Node *product) {
    uint32_t last = kernel->loop_count - 1;
    bool pairs = product->type->width == 2 * PAIRED_BITS &&
                 is_multiple_of(kernel->extents[last], 2) && typical_extent(kernel, last) > 2 &&
                 kernel_may_reorder(kernel);
    for (uint32_t i = 0; i < 2 && pairs; i++) {
        const Node *factor = node_operand(kernel, product, i);
        pairs = find_source(kernel, factor) && fits_half(plan, kernel, product, factor) &&
                has_dim(factor->loops, last);
    }
    FOR_EACH (node, kernel->nodes)
        pairs &= !(node_has_effect(node) && has_dim(node->loops, last));
    return pairs;
}

// Copies the nodes of a factor, with another load for its source.
static NodeId copy_factor(Kernel *to, const Kernel *from, const Node *node, const Node *load) {
    Node copy = node->kind == NODE_LOAD ? *load : *node;
    for (uint32_t i = 0; i < copy.operand_count; i++)
        copy.operands[i] = copy_factor(to, from, node_operand(from, node, i), load);
    return kernel_add(to, copy);
}

// The factor at a point, and above it the factor `step` elements further.
static NodeId copy_pair(Kernel *to, const Kernel *from, const Node *factor, Node load, Size step) {
    NodeId low = copy_factor(to, from, factor, &load);
    load.linear.offset = formula_add(to->formulas, load.linear.offset, step);
    NodeId high = copy_factor(to, from, factor, &load);
    if (factor->type->kind == TYPE_FLOAT) { // A bf16 is the upper half of its f32.
        const Type *word = type_integer(to->formulas->ctx, 2 * PAIRED_BITS, SIGNLESS);
        low =
            kernel_add_binary(to, OP_ARITH_SHRUI, kernel_add_unary(to, OP_ARITH_BITCAST, low, word),
                              kernel_add_constant(to, word, PAIRED_BITS));
        high = kernel_add_unary(to, OP_ARITH_BITCAST, high, word);
        return kernel_add_unary(to, OP_ARITH_BITCAST,
                                kernel_add_binary(to, OP_ARITH_ORI, low, high), factor->type);
    }
    low = kernel_add_binary(to, OP_ARITH_ANDI, low,
                            kernel_add_constant(to, factor->type, UINT16_MAX));
    high = kernel_add_binary(to, OP_ARITH_SHLI, high,
                             kernel_add_constant(to, factor->type, PAIRED_BITS));
    return kernel_add_binary(to, OP_ARITH_ORI, low, high);
}

// A new array of factors, and the kernel that is to fill it.
typedef struct {
    Kernel *maker;
    Linear source, stored; // In the maker's loops.
    Linear read;           // In those of the contraction.
    Size count;
} Factors;

// One factor for each point that the load tells apart, in the order of the source.
static void lay_out_points(const Kernel *kernel, const Node *load, Factors *array) {
    array->maker->loop_count = kernel->loop_count;
    array->source = load->linear;
    array->count = kernel_points(kernel, load->loops);
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        DimSet inner = 0;
        for (uint32_t e = 0; e < kernel->loop_count; e++)
            if (llabs(typical_stride(kernel, load, e)) - (e > l) <
                llabs(typical_stride(kernel, load, l)))
                inner |= dim_bit(e) & load->loops;
        bool moves = moves_with(&load->linear, l);
        array->stored.strides[l] = moves ? kernel_points(kernel, inner) : size_constant(0);
        array->maker->extents[l] = moves ? kernel->extents[l] : size_constant(1);
    }
    array->read = array->stored;
}

// One factor for each place in the source that the strides can reach, so that the windows of a
// convolution still share them. Returns false unless those are known.
static bool lay_out_places(const Kernel *kernel, const Node *load, Factors *array) {
    Size lowest;
    Size highest;
    linear_bounds(kernel, &load->linear, load->loops, &lowest, &highest);
    int64_t unit = 0;
    bool is_known =
        size_is_static(lowest) && size_is_static(highest) && highest.factor >= lowest.factor;
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        unit = size_gcd(unit, load->linear.strides[l].factor);
        is_known &= size_is_static(load->linear.strides[l]);
    }
    if (!is_known || !unit || !size_is_static(load->linear.offset))
        return false;
    array->maker->loop_count = 1;
    array->count = array->maker->extents[0] =
        size_constant((highest.factor - lowest.factor) / unit + 1);
    array->source = (Linear){lowest, {size_constant(unit)}};
    array->stored = (Linear){.strides = {size_constant(1)}};
    array->read.offset = size_constant((load->linear.offset.factor - lowest.factor) / unit);
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        array->read.strides[l] = size_constant(load->linear.strides[l].factor / unit);
    return true;
}

// Makes a kernel that stores a factor of `original`, and turns that node of `kernel` into a load.
// With `pairs`, the last loop of `kernel` takes two points of the original's at a time.
static Kernel *hoist_factor(const Plan *plan, const Kernel *original, Kernel *kernel, NodeId id,
                            bool pairs) {
    const Node *factor = kernel_node(original, id);
    Node load = *find_source(original, factor);
    Size step = load.linear.strides[kernel->loop_count - 1];
    load.linear.strides[kernel->loop_count - 1] =
        formula_scale(plan->formulas, step, pairs ? 2 : 1);
    Factors points = {.maker = kernel_new(plan->scratch, plan->formulas, kernel->origin)};
    Factors places = {.maker = kernel_new(plan->scratch, plan->formulas, kernel->origin)};
    lay_out_points(kernel, &load, &points);
    bool shares = lay_out_places(kernel, &load, &places) &&
                  places.count.factor < formula_typical(plan->formulas, points.count);
    const Factors *array = shares ? &places : &points;

    Kernel *maker = array->maker;
    maker->parallel_count = maker->loop_count;
    load.linear = array->source;
    NodeId value = pairs ? copy_pair(maker, original, factor, load, step)
                         : copy_factor(maker, original, factor, &load);
    maker->runs_once = load.storage->is_invariant && kernel_is_static(maker);
    Storage *factors = new_temporary(plan->arena, factor->type, array->count, maker->runs_once);
    kernel_add_store(maker, value, factors, &array->stored);
    kernel_normalise(maker);
    *kernel_node(kernel, id) =
        (Node){NODE_LOAD, .type = factor->type, .storage = factors, .linear = array->read};
    return maker;
}

static bool is_computed_often(const Kernel *kernel, const Node *factor) {
    DimSet repeats = all_dims(kernel->loop_count) & ~factor->loops;
    return factor->kind == NODE_OPERATION && find_source(kernel, factor) &&
           (factor->loops & reduced_loops(kernel)) &&
           typical_points(kernel, repeats) >= FEWEST_USES;
}

Pieces hoist_factors(const Plan *plan, const Kernel *original) {
    Pieces pieces = {0};
    const Node *product = find_product(original);
    if (!product || product->operands[0] == product->operands[1])
        return pieces;
    Kernel *kernel = kernel_clone(plan->scratch, original);
    bool pairs = may_pair(plan, original, product);
    if (pairs) {
        kernel->extents[kernel->loop_count - 1].factor /= 2;
        kernel_node(kernel, product - original->nodes.items)->mode =
            product->op == OP_ARITH_MULI ? MULTIPLY_PAIRS : FMA_PAIRS;
    }
    for (uint32_t i = 0; i < 2; i++)
        if (pairs || is_computed_often(original, node_operand(original, product, i)))
            ARRAY_PUSH(plan->scratch, pieces,
                       hoist_factor(plan, original, kernel, product->operands[i], pairs));
    kernel_normalise(kernel);
    if (pieces.count)
        ARRAY_PUSH(plan->scratch, pieces, kernel);
    return pieces;
}
