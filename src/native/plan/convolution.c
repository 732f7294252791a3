#include "native/plan/convolution.h"

#include "dialect/arith/arith.h"

// The bits of 2^48. No sum of products of smaller numbers overflows.
enum { LEAST_UNUSUAL = (127 + 48) << 23 };

static bool is_position(const Convolution *c, uint32_t loop) {
    return has_dim(kernel_node(c->kernel, c->image)->loops, loop) &&
           !has_dim(kernel_node(c->kernel, c->filter)->loops, loop);
}

// The taps along a row and the channels may have merged into one loop.
static void split_off_taps(const Convolution *c, uint32_t position) {
    Kernel *kernel = c->kernel;
    SizeAlgebra *algebra = kernel->formulas->algebra;
    const Size *strides = kernel_node(kernel, c->image)->linear.strides;
    for (uint32_t l = kernel->parallel_count; l < kernel->loop_count; l++) {
        Size inner;
        if (size_divide(algebra, strides[position], strides[l], &inner) && inner.factor > 1 &&
            size_is_static(inner))
            kernel_limit_extent(kernel, l, inner);
    }
}

static void find_windows(Convolution *c) {
    const Kernel *kernel = c->kernel;
    for (uint32_t position = 0; position < kernel->parallel_count; position++)
        if (is_position(c, position))
            split_off_taps(c, position);
    const Size *strides = kernel_node(kernel, c->image)->linear.strides;
    for (uint32_t tap = kernel->parallel_count; tap < kernel->loop_count; tap++) {
        for (uint32_t position = 0; position < kernel->parallel_count; position++) {
            if (is_position(c, position) && !has_dim(c->positions, position) &&
                size_same(strides[position], strides[tap])) {
                c->positions |= dim_bit(position);
                c->taps[position] = tap;
                break;
            }
        }
    }
}

// The guards read each operand apart from the other, so no loop of the filter may be empty.
static bool has_plain_factors(const Kernel *kernel, const Node *image, const Node *filter) {
    bool is_plain = is_plain_access(image, NODE_LOAD) && is_plain_access(filter, NODE_LOAD) &&
                    !(reduced_loops(kernel) & ~(image->loops & filter->loops)) &&
                    (image->loops | filter->loops) == all_dims(kernel->loop_count);
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        is_plain &= !has_dim(filter->loops, l) ||
                    (size_is_static(kernel->extents[l]) && kernel->extents[l].factor);
    return is_plain;
}

bool read_convolution(const Plan *plan, const Kernel *kernel, Convolution *convolution) {
    const Node *product = find_product(kernel);
    if (!product || product->mode != FMA_CONTRACTED || product->op != OP_MATH_FMA ||
        product->type->format != FLOAT_F32 || kernel->runs_once || !kernel_may_reorder(kernel))
        return false;
    FOR_EACH (node, kernel->nodes)
        if (node->kind == NODE_GUARD ||
            (node_has_effect(node) && (node->loops & reduced_loops(kernel))))
            return false;
    for (uint32_t i = 0; i < 2; i++) {
        if (!has_plain_factors(kernel, node_operand(kernel, product, i),
                               node_operand(kernel, product, 1 - i)))
            continue;
        *convolution = (Convolution){kernel_clone(plan->scratch, kernel), product->operands[i],
                                     .filter = product->operands[1 - i]};
        find_windows(convolution);
        if (convolution->positions)
            return true;
    }
    return false;
}

// Adds a kernel that finds the largest magnitude in an operand, as bits, and returns its load. NaNs
// have the largest.
static Node measure(const Plan *plan, const Convolution *c, NodeId operand, Pieces *pieces) {
    Formulas *f = plan->formulas;
    const Node *load = kernel_node(c->kernel, operand);
    Kernel *kernel = kernel_new_over(plan->scratch, c->kernel, load->loops);
    for (DimSet rest = c->positions & load->loops; rest; rest &= rest - 1) {
        Size *places = &kernel->extents[nth_dim(rest, 0)];
        Size *taps = &kernel->extents[c->taps[nth_dim(rest, 0)]];
        Size is_used = formula_apply(f, HOST_LEAST, *places, size_constant(1));
        *places = formula_add(f, *places, formula_scale(f, is_used, taps->factor - 1));
        *taps = size_constant(1);
    }
    kernel->parallel_count = kernel->loop_count;
    NodeId value = kernel_add(kernel, *load);
    kernel_sort_parallel_loops(kernel, kernel_node(kernel, value));
    kernel->parallel_count = 0;
    const Type *word = type_integer(f->ctx, 32, SIGNLESS);
    NodeId bits = kernel_add_unary(kernel, OP_ARITH_BITCAST, value, word);
    NodeId magnitude = kernel_add_binary(kernel, OP_ARITH_ANDI, bits,
                                         kernel_add_constant(kernel, word, INT32_MAX));
    NodeId largest = kernel_add_reduction(kernel, OP_ARITH_MAXUI, magnitude);
    kernel->runs_once = load->storage->is_invariant && kernel_is_static(kernel);
    Storage *storage = new_temporary(plan->arena, word, size_constant(1), kernel->runs_once);
    kernel_add_store(kernel, largest, storage, &(Linear){0});
    kernel_normalise(kernel);
    ARRAY_PUSH(plan->scratch, *pieces, kernel);
    return (Node){NODE_LOAD, .type = word, .storage = storage};
}

static void add_guard(Kernel *kernel, const Node *magnitudes, uint32_t count) {
    NodeId largest = kernel_add(kernel, magnitudes[0]);
    if (count > 1)
        largest =
            kernel_add_binary(kernel, OP_ARITH_MAXUI, largest, kernel_add(kernel, magnitudes[1]));
    NodeId bound = kernel_add_constant(kernel, magnitudes->type, LEAST_UNUSUAL);
    NodeId runs = kernel_add(kernel, (Node){NODE_OPERATION,
                                            OP_ARITH_CMPI,
                                            kernel->is_rare ? CMPI_UGE : CMPI_ULT,
                                            .operand_count = 2,
                                            {largest, bound},
                                            .type = type_bool(kernel->formulas->ctx)});
    kernel_add(kernel, (Node){NODE_GUARD, .operand_count = 1, .operands = {runs}});
}

// The original comes first, so that the last of the others can form a band with what follows.
Pieces guard_pieces(const Plan *plan, const Convolution *convolution, const Kernel *original,
                    Pieces faster, bool needs_image) {
    Pieces pieces = {0};
    if (!faster.count)
        return pieces;
    Node magnitudes[2] = {measure(plan, convolution, convolution->filter, &pieces)};
    if (needs_image)
        magnitudes[1] = measure(plan, convolution, convolution->image, &pieces);
    Kernel *rare = kernel_clone(plan->scratch, original);
    rare->is_rare = true;
    add_guard(rare, magnitudes, 1 + needs_image);
    ARRAY_PUSH(plan->scratch, pieces, rare);
    FOR_EACH (kernel, faster) {
        if (!(*kernel)->runs_once)
            add_guard(*kernel, magnitudes, 1 + needs_image);
        ARRAY_PUSH(plan->scratch, pieces, *kernel);
    }
    return pieces;
}
