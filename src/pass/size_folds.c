// Every fold here lowers the cost of the reshapes in the function; or at the same cost, takes a
// reshape nearer to the start of its chain or makes a size static. So folding comes to an end.
#include "pass/size_folds.h"

#include "dialect/arith.h"
#include "dialect/linalg.h"
#include "dialect/ops.h"
#include "dialect/tensor.h"
#include "ir/affine.h"
#include "ir/verify.h"
#include "pass/memref_chain.h"
#include "pass/reshape.h"

// Earlier ops are already folded, so a chain is longer only where other users hold on to its links.
enum { MAX_LINKS = 8 };

// A link with more users than this is taken to stay, whatever they are.
enum { MAX_USERS = 16 };

// A collapse or an expansion costs 1. The others cost more than any plan that can replace them.
enum { COST_OF_SLICE = 2, COST_OF_GENERAL = 3, COST_OF_TRANSPOSE = 3 };

// dim(t, d) is the size that the analysis knows, computed from where that size comes from:
// dim(collapse(x : 4 x ?), 0) -> dim(x, 1) * 4.
static bool fold_dim(Sizes *sizes, Builder *builder, Op *op) {
    Value *tensor;
    uint32_t dim;
    if (!op_reads_dim(op, &tensor, &dim))
        return false;
    if (sizes_is_origin(sizes, tensor, dim)) {
        bool is_cast = tensor != op_operand(op, 0);
        if (is_cast)
            op_set_operand(op, 0, tensor);
        return is_cast;
    }
    Size size = sizes_of_dim(sizes, tensor, dim);
    if (!sizes_available(sizes, size, op))
        return false;
    op_replace(op, build_mixed(builder, build_size(sizes, builder, size)));
    return true;
}

static bool can_cast(const Type *from, const Type *to) {
    return shapes_are_compatible(from, to) && from->encoding == to->encoding;
}

// A cast keeps the value, so cast(cast(x)) is cast(x), and a cast to the same type is x.
static bool fold_cast(Op *op) {
    Value *source = op_operand(op, 0);
    if (source->type == op->results[0].type && value_op(source) != op) {
        op_replace(op, source);
        return true;
    }
    Op *inner = value_op_of_kind(source, OP_TENSOR_CAST);
    if (!inner || op_operand(inner, 0) == source ||
        !can_cast(op_operand(inner, 0)->type, op->results[0].type))
        return false;
    op_set_operand(op, 0, op_operand(inner, 0));
    if (op_is_unused(inner))
        op_erase(inner);
    return true;
}

// The loops of an operand's dims that are not 1, in order.
static uint32_t list_long_loops(Sizes *sizes, Value *operand, const Attr *map, int64_t *loops) {
    uint32_t count = 0;
    for (uint32_t d = 0; d < map->count; d++)
        if (!size_is(sizes_of_dim(sizes, operand, d), 1))
            loops[count++] = map->results[d]->value;
    return count;
}

// A transpose that moves only unit dims leaves the elements in order.
static bool is_unit_transpose(Sizes *sizes, Context *ctx, const Op *op) {
    if (op->kind != OP_LINALG_TRANSPOSE || !type_is_plain_tensor(op_operand(op, 0)->type) ||
        !type_is_plain_tensor(op_operand(op, 1)->type))
        return false;
    LinalgView view = linalg_view(ctx, op);
    int64_t read[MAX_RANK];
    int64_t written[MAX_RANK];
    uint32_t count = list_long_loops(sizes, op_operand(op, 0), view.maps[0], read);
    return count == list_long_loops(sizes, op_operand(op, 1), view.maps[1], written) &&
           memcmp(read, written, count * sizeof *read) == 0;
}

static int cost_of_op(const Op *op) {
    switch (op->kind) {
    case OP_TENSOR_CAST:
        return 0;
    case OP_TENSOR_COLLAPSE_SHAPE:
    case OP_TENSOR_EXPAND_SHAPE:
        return 1;
    case OP_TENSOR_RESHAPE:
        return COST_OF_GENERAL;
    case OP_LINALG_TRANSPOSE:
        return COST_OF_TRANSPOSE;
    default:
        return COST_OF_SLICE;
    }
}

static int cost_of_route(const ReshapeRoute *route) {
    if (route->kind == ROUTE_STEPS)
        return (int)route->plan.step_count;
    return route->kind == ROUTE_GENERAL ? COST_OF_GENERAL : 0;
}

// The reshapes that lead up to one, from that one backwards.
typedef struct {
    Op *links[MAX_LINKS];
    uint32_t count;
    uint32_t unshared; // So many go away with the first.
    bool was_wide;
} Chain;

// Users that are dead or read a dim do not count: they go in their turn.
static bool is_shared(const Value *value, const Op *link) {
    uint32_t seen = 0;
    FOR_USES (use, value) {
        const Op *user = use->user;
        bool goes = user == link || user->kind == OP_TENSOR_DIM ||
                    (op_has(user, TRAIT_PURE) && user->result_count && op_is_unused(user));
        if (!goes || ++seen > MAX_USERS)
            return true;
    }
    return false;
}

static Chain trace_chain(Sizes *sizes, Op *last) {
    Chain chain = {.unshared = 1};
    for (Op *link = last;;) {
        Value *source = op_operand(link, 0);
        chain.links[chain.count++] = link;
        chain.was_wide |= is_wide_expansion(link) || sizes_was_wide(sizes, source);
        Op *next = value_op(source);
        if (chain.count == MAX_LINKS || !next || next == last || !op_is_reshape(sizes, next))
            return chain;
        chain.unshared += chain.unshared == chain.count && !is_shared(source, link);
        link = next;
    }
}

// Whether a plain tensor is a cast of one whose type says more.
static bool is_hiding_cast(Value *tensor) {
    return type_is_plain_tensor(tensor->type) && tensor_before_cast(tensor)->type != tensor->type;
}

// Whether building a reshape anew would state a size that it now leaves open.
static bool would_be_more_static(Sizes *sizes, const Op *op, const ReshapeRoute *route) {
    if (op->kind == OP_TENSOR_CAST)
        return route->kind == ROUTE_REMAKE && has_hidden_constant(sizes, route->source);
    if (op->kind == OP_TENSOR_COLLAPSE_SHAPE)
        return is_hiding_cast(op_operand(op, 0)) && route->source != op_operand(op, 0);
    Value *result = op_result(op, 0);
    return op->kind == OP_TENSOR_EXPAND_SHAPE &&
           (has_hidden_constant(sizes, result) ||
            op->operand_count - 1 > count_dims(type_dynamic_dims(result->type)));
}

// A tensor.reshape serves only to avoid a wide expansion.
static bool is_wanted(const ReshapeRoute *route) {
    uint32_t dynamic = 0;
    for (uint32_t d = 0; d < route->type->rank; d++)
        dynamic += !size_is_static(route->shape[d]);
    return route->kind != ROUTE_GENERAL || dynamic > 1;
}

// Finds the route that saves most, from the earliest of the chain's sources that does. Returns
// whether it is any better than the chain.
static bool find_shortcut(Sizes *sizes, const Builder *builder, const Chain *chain,
                          ReshapeRoute *best) {
    Value *result = op_result(chain->links[0], 0);
    Size shape[MAX_RANK];
    sizes_of_shape(sizes, result, shape);
    Expansions expansions = chain->was_wide ? WIDE_ALLOWED : NARROW_ONLY;
    int removed = 0;
    int best_saving = -1;
    bool skips_shared = false;
    bool best_skips_shared = false;
    for (uint32_t i = 0; i < chain->count; i++) {
        if (i < chain->unshared)
            removed += cost_of_op(chain->links[i]);
        else
            skips_shared |= cost_of_op(chain->links[i]) != 0;
        ReshapeRoute route;
        if (!route_reshape(sizes, builder, op_operand(chain->links[i], 0), shape, result->type,
                           expansions, &route) ||
            !is_wanted(&route) || removed - cost_of_route(&route) < best_saving)
            continue;
        *best = route;
        best_saving = removed - cost_of_route(&route);
        best_skips_shared = skips_shared;
    }
    return best_saving > 0 ||
           (best_saving == 0 &&
            (best_skips_shared || would_be_more_static(sizes, chain->links[0], best)));
}

// Reshapes keep the elements in order, so only the first and the last shape of a chain matter:
// 2 x n x 6 -> 12n -> 2 x n x 2 x 3 is one expansion.
static bool fold_chain(Sizes *sizes, Builder *builder, Op *op) {
    Chain chain = trace_chain(sizes, op);
    ReshapeRoute route;
    if (!find_shortcut(sizes, builder, &chain, &route))
        return false;
    Value *replacement = build_route(sizes, builder, &route);
    if (chain.was_wide)
        sizes_set_was_wide(sizes, replacement);
    op_replace(op, replacement);
    for (uint32_t i = 1; i < chain.count && op_is_unused(chain.links[i]); i++)
        op_erase(chain.links[i]);
    return true;
}

// A tensor.reshape takes any source with as many elements: reshape(collapse(x), s) is reshape(x,
// s).
static bool fold_general_source(Sizes *sizes, Op *op) {
    Op *link = value_op(op_operand(op, 0));
    if (op->kind != OP_TENSOR_RESHAPE || !link || link == op || !op_is_reshape(sizes, link) ||
        !type_dynamic_dims(op->results[0].type) || op_operand(link, 0) == op_operand(op, 0))
        return false;
    op_set_operand(op, 0, op_operand(link, 0));
    if (op_is_unused(link))
        op_erase(link);
    return true;
}

static bool fold_reshape(Sizes *sizes, Builder *builder, Op *op) {
    sizes_learn(sizes, op);
    if (!op_is_reshape(sizes, op) && !is_unit_transpose(sizes, builder->ctx, op))
        return false;
    return value_op(op_operand(op, 0)) != op &&
           (fold_chain(sizes, builder, op) || fold_general_source(sizes, op));
}

// empty(4) : tensor<?xf32> is a cast of empty() : tensor<4xf32>, and likewise for a splat.
static bool fold_constant_sizes(Sizes *sizes, Builder *builder, Op *op) {
    Value *result = op_result(op, 0);
    if (!type_is_plain_tensor(result->type) || !has_hidden_constant(sizes, result))
        return false;
    Size shape[MAX_RANK];
    sizes_of_shape(sizes, result, shape);
    ReshapeRoute route;
    if (!route_reshape(sizes, builder, result, shape, result->type, NARROW_ONLY, &route) ||
        route.kind != ROUTE_REMAKE)
        return false;
    op_replace(op, build_route(sizes, builder, &route));
    return true;
}

static bool has_hiding_cast(const Op *op) {
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (is_hiding_cast(op_operand(op, i)))
            return true;
    return false;
}

// Whether each operand is a scalar or a plain tensor indexed by loops alone, and all agree on the
// loops' extents, as they do in any op that can run.
static bool has_plain_loops(Sizes *sizes, const Op *op, const LinalgView *view) {
    Size extents[MAX_RANK];
    DimSet seen = 0;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Value *operand = op_operand(op, i);
        if (type_is_shaped(operand->type) && !type_is_plain_tensor(operand->type))
            return false;
        for (uint32_t d = 0; d < view->maps[i]->count; d++) {
            const AffineExpr *loop = view->maps[i]->results[d];
            Size size = sizes_of_dim(sizes, operand, d);
            if (loop->kind != AFFINE_DIM ||
                (has_dim(seen, loop->value) && !size_same(size, extents[loop->value])))
                return false;
            seen |= dim_bit(loop->value);
            extents[loop->value] = size;
        }
    }
    return op->result_count == view->init_count;
}

static Value *build_most_static(Sizes *sizes, Builder *builder, Value *tensor) {
    Size shape[MAX_RANK];
    sizes_of_shape(sizes, tensor, shape);
    const Type *type = stated_type(builder->ctx, shape, tensor->type->rank, tensor->type->element);
    return build_reshape(sizes, builder, tensor_before_cast(tensor), shape, type);
}

// Gives a result another type, and its users a cast to the old one.
static void retype_result(Builder *builder, Value *result, const Type *type) {
    const Type *old = result->type;
    Builder after = {builder->ctx, builder->block, result->op->next, builder->loc};
    result->type = type;
    Value *cast = build_tensor_cast(&after, result, old);
    value_replace(result, cast);
    op_set_operand(cast->op, 0, result);
}

// A linalg op computes the same whatever its types state, so a cast that hides a size moves past
// it: exp(cast(x : 4) : ?) is cast(exp(x) : 4) : ?.
static bool fold_hiding_casts(Sizes *sizes, Builder *builder, Op *op) {
    if (!has_hiding_cast(op))
        return false;
    sizes_learn(sizes, op);
    LinalgView view = linalg_view(builder->ctx, op);
    if (!has_plain_loops(sizes, op, &view))
        return false;
    bool changed = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Value *operand = op_operand(op, i);
        if (!type_is_shaped(operand->type) || !has_hidden_constant(sizes, operand))
            continue;
        operand = build_most_static(sizes, builder, operand);
        op_set_operand(op, i, operand);
        if (i >= view.input_count)
            retype_result(builder, op_result(op, i - view.input_count), operand->type);
        changed = true;
    }
    return changed;
}

bool fold_with_sizes(Sizes *sizes, Builder *builder, Op *op) {
    switch (op->kind) {
    case OP_TENSOR_DIM:
        return fold_dim(sizes, builder, op);
    case OP_TENSOR_CAST:
        return fold_cast(op) || fold_reshape(sizes, builder, op);
    case OP_TENSOR_COLLAPSE_SHAPE:
    case OP_TENSOR_EXPAND_SHAPE:
    case OP_TENSOR_RESHAPE:
    case OP_TENSOR_EXTRACT_SLICE:
    case OP_TENSOR_INSERT_SLICE:
        return fold_reshape(sizes, builder, op);
    case OP_LINALG_TRANSPOSE:
        return fold_reshape(sizes, builder, op) || fold_hiding_casts(sizes, builder, op);
    case OP_MEMREF_COLLAPSE_SHAPE:
    case OP_MEMREF_EXPAND_SHAPE:
        return fold_memref_chain(sizes, builder, op);
    case OP_TENSOR_EMPTY:
    case OP_TENSOR_SPLAT:
        return fold_constant_sizes(sizes, builder, op);
    default:
        return op_has(op, TRAIT_STRUCTURED) && fold_hiding_casts(sizes, builder, op);
    }
}
