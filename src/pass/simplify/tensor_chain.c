// Every fold here lowers the cost of the reshapes in the function; or at the same cost, takes a
// reshape nearer to the start of its chain or makes a size static. So folding comes to an end.
#include "pass/simplify/tensor_chain.h"

#include "analysis/effects/storage.h"
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "ir/affine.h"
#include "pass/reshape.h"

// Earlier ops are already folded, so a chain is longer only where other users hold on to its links.
enum { MAX_LINKS = 8 };

// A link with more users than this is taken to stay, whatever they are.
enum { MAX_USERS = 16 };

// A collapse or an expansion costs 1. The others cost more than any plan that can replace them.
enum { COST_OF_SLICE = 2, COST_OF_GENERAL = 3, COST_OF_TRANSPOSE = 3 };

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
    if (op->kind != OP_LINALG_TRANSPOSE || op_needs_own_storage(op) ||
        !tensor_is_scratch(op_operand(op, 1)) || !type_is_plain_tensor(op_operand(op, 0)->type) ||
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
    bool was_multi_dynamic;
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
        chain.was_multi_dynamic |=
            is_multi_dynamic_expansion(link) || sizes_was_multi_dynamic(sizes, source);
        Op *next = value_op(source);
        if (chain.count == MAX_LINKS || !next || next == last || !op_is_reshape(sizes, next))
            return chain;
        chain.unshared += chain.unshared == chain.count && !is_shared(source, link);
        link = next;
    }
}

// Whether a collapse or an expansion takes a size as dynamic that is a constant.
static bool hides_output_size(Sizes *sizes, const Op *step) {
    Value *result = op_result(step, 0);
    return has_hidden_constant(sizes, result) ||
           step->operand_count - 1 > count_dims(type_dynamic_dims(result->type));
}

// Whether building a reshape anew would state a size that it now leaves open.
static bool would_be_more_static(Sizes *sizes, const Op *op, const ReshapeRoute *route) {
    if (op->kind == OP_TENSOR_CAST)
        return route->kind == ROUTE_REMAKE && has_hidden_constant(sizes, route->source);
    if (op->kind == OP_TENSOR_COLLAPSE_SHAPE)
        return is_hiding_cast(op_operand(op, 0)) && route->source != op_operand(op, 0);
    return op->kind == OP_TENSOR_EXPAND_SHAPE && hides_output_size(sizes, op);
}

// Whether no route from the op's own source can beat it, as is so for most reshapes.
static bool is_minimal_step(Sizes *sizes, const Op *op) {
    const Value *source = op_operand(op, 0);
    const Type *type = op->results[0].type;
    bool has_elements = true;
    for (uint32_t d = 0; d < type->rank; d++)
        has_elements &= type->shape[d] != 0;
    return cost_of_op(op) == 1 && has_elements && source->type->rank != type->rank &&
           !is_remakable(source) && !hides_output_size(sizes, op);
}

// A tensor.reshape serves only to avoid a multi-dynamic expansion.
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
    uint32_t first = is_minimal_step(sizes, chain->links[0]);
    if (first == chain->count)
        return false;
    Value *result = op_result(chain->links[0], 0);
    Size shape[MAX_RANK];
    sizes_of_shape(sizes, result, shape);
    Expansions expansions = chain->was_multi_dynamic ? MULTI_DYNAMIC : ONE_DYNAMIC;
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
        if (i < first ||
            !route_reshape(sizes, builder, op_operand(chain->links[i], 0), shape, result->type,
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
static bool take_shortcut(Sizes *sizes, Builder *builder, Op *op) {
    Chain chain = trace_chain(sizes, op);
    ReshapeRoute route;
    if (!find_shortcut(sizes, builder, &chain, &route))
        return false;
    Value *replacement = build_route(sizes, builder, &route);
    if (chain.was_multi_dynamic)
        sizes_set_was_multi_dynamic(sizes, replacement);
    op_replace(op, replacement);
    for (uint32_t i = 1; i < chain.count && op_is_unused(chain.links[i]); i++)
        op_erase(chain.links[i]);
    return true;
}

// A tensor.reshape takes any source with as many elements:
// reshape(collapse(x), s) is reshape(x, s).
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

bool fold_tensor_chain(Sizes *sizes, Builder *builder, Op *op) {
    sizes_learn(sizes, op);
    if (!op_is_reshape(sizes, op) && !is_unit_transpose(sizes, builder->ctx, op))
        return false;
    return value_op(op_operand(op, 0)) != op &&
           (take_shortcut(sizes, builder, op) || fold_general_source(sizes, op));
}
