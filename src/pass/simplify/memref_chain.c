// Every view in a chain of reshapes lists the same addresses in the same order. So if one collapse
// or expansion makes the last shape from an earlier one, it is a view too, whatever the strides
// are: 1x3x4 -> 3x4 -> 1x3x4 is no reshape at all.
//
// Two steps pass through a shape that the chain never had, which is certainly a view only of the
// identity layout.
#include "pass/simplify/memref_chain.h"

#include "dialect/arith/arith.h"
#include "dialect/memref/memref.h"
#include "dialect/ops.h"
#include "ir/verify.h"
#include "shape/reshape_plan.h"

// Earlier ops are already folded, so a chain is longer only where other users hold on to its links.
enum { MAX_LINKS = 8 };

typedef struct {
    Value *sources[MAX_LINKS]; // Of each reshape, from the last backwards, past casts that hide.
    uint32_t count;
    uint32_t unshared; // So many of the reshapes go away with the last.
    Expansions expansions;
} Chain;

static bool is_reshape(const Op *op) {
    return op && op_has(op, TRAIT_REASSOCIATES) && type_is_memref(op_operand_type(op, 0));
}

static Chain trace_chain(const Op *last) {
    Chain chain = {.unshared = 1, .expansions = ONE_DYNAMIC};
    for (const Op *link = last; is_reshape(link) && chain.count < MAX_LINKS;) {
        if (is_multi_dynamic_expansion(link))
            chain.expansions = MULTI_DYNAMIC;
        Value *source = memref_before_cast(op_operand(link, 0));
        chain.sources[chain.count++] = source;
        chain.unshared += chain.unshared == chain.count && value_has_one_use(source) &&
                          value_has_one_use(op_operand(link, 0));
        link = value_producer(source);
    }
    return chain;
}

// Expands `source` to `shape`. MLIR wants a dim of the source to be dynamic exactly
// when its group is, so this returns NULL if a static one splits into unknown sizes.
static Value *build_expansion(Sizes *analysis, Builder *builder, Value *source,
                              const Reassociation *groups, SizeShape shape) {
    DimSet values = 0;
    for (uint32_t dim = 0; dim < shape.rank; dim++) {
        if (!sizes_available_to(analysis, shape.sizes[dim], builder))
            return NULL;
        values |= size_is_static(shape.sizes[dim]) ? 0 : dim_bit(dim);
    }
    for (uint32_t group = 0; group < groups->count; group++) {
        DimSet dims = all_dims(groups->starts[group + 1]) & ~all_dims(groups->starts[group]);
        if (source->type->shape[group] != DYNAMIC && (values & dims))
            return NULL;
        if (source->type->shape[group] == DYNAMIC && !(values & dims))
            values |= dim_bit(groups->starts[group]);
    }
    Mixed sizes[MAX_RANK];
    for (uint32_t dim = 0; dim < shape.rank; dim++) {
        sizes[dim] = build_size(analysis, builder, shape.sizes[dim]);
        if (has_dim(values, dim))
            sizes[dim] = mixed_value(build_mixed(builder, sizes[dim]));
    }
    return build_memref_reshape(builder, source, groups, sizes, shape.rank);
}

Value *build_memref_plan(Sizes *sizes, Builder *builder, Value *source, const ReshapePlan *plan,
                         SizeShape shape) {
    for (uint32_t step = 0; source && step < plan->step_count; step++) {
        const Reassociation *groups = &plan->groups[step];
        bool is_last = step + 1 == plan->step_count;
        source = is_last && shape.rank > source->type->rank
                     ? build_expansion(sizes, builder, source, groups, shape)
                     : build_memref_reshape(builder, source, groups, NULL, groups->count);
    }
    return source;
}

// Whether the plan from source number `link` is a view, and better than the chain from there.
static bool is_shortcut(const Op *op, const Chain *chain, uint32_t link, const ReshapePlan *plan) {
    const Value *source = chain->sources[link];
    if (plan->step_count < 2)
        return plan->step_count == 0 || source != op_operand(op, 0);
    return link >= 2 && chain->unshared > 2 && !source->type->layout &&
           plan->middle_rank < source->type->rank;
}

bool fold_memref_chain(Sizes *sizes, Builder *builder, Op *op) {
    Chain chain = trace_chain(op);
    Value *result = op_result(op, 0);
    Size from[MAX_RANK], to[MAX_RANK];
    sizes_learn(sizes, op);
    for (uint32_t link = chain.count; link-- > 0;) {
        Value *source = chain.sources[link];
        sizes_of_shape(sizes, result, to);
        sizes_of_shape(sizes, source, from);
        SizeShape shape = {to, result->type->rank};
        ReshapePlan plan;
        if (!plan_reshape(sizes_algebra(sizes), (SizeShape){from, source->type->rank}, shape,
                          chain.expansions, &plan) ||
            !is_shortcut(op, &chain, link, &plan))
            continue;
        Value *view = build_memref_plan(sizes, builder, source, &plan, shape);
        if (view && shapes_are_compatible(view->type, result->type)) {
            op_replace(op, build_memref_as(builder, view, result->type));
            return true;
        }
    }
    return false;
}
