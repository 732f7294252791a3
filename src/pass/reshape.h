// The shortest way to give a tensor another shape with the same elements in the same order.
#ifndef PLEAT_PASS_RESHAPE_H
#define PLEAT_PASS_RESHAPE_H

#include "analysis/sizes/sizes.h"
#include "shape/reshape_plan.h"

// Whether the op's result is its first operand, a plain tensor, under another shape or type:
// an expand_shape, collapse_shape, reshape or cast between ranked tensors, or a slice of
// everything, extracted or inserted. An op that has to stay does not count: one that is marked
// `pleat.keep`, a view of a buffer, or an insert whose destination matters.
bool op_is_reshape(Sizes *sizes, const Op *op);

// Whether a slice op or a subview moves all of `whole`.
bool slice_covers(Sizes *sizes, const Op *op, Value *whole);

// `source` with the available sizes `shape`, as a value of `type`, by the fewest ops. It makes no
// expand_shape with two dynamic sizes in a group, which MLIR cannot lower. Constants, empties and
// fills of empties are made anew in the shape, which takes no reshape.
Value *build_reshape(Sizes *sizes, Builder *builder, Value *source, const Size *shape,
                     const Type *type);

// The two halves of build_reshape(), for a caller that weighs a reshape before it builds one.

typedef enum {
    ROUTE_REMAKE,  // A new constant, empty, splat or fill.
    ROUTE_STEPS,   // By the plan.
    ROUTE_GENERAL, // A tensor.reshape.
} RouteKind;

typedef struct {
    RouteKind kind;
    Value *source;
    const Type *type;
    Size shape[MAX_RANK];
    ReshapePlan plan;
} ReshapeRoute;

// Returns false if the route needs a size that is not available to the builder.
bool route_reshape(Sizes *sizes, const Builder *builder, Value *source, const Size *shape,
                   const Type *type, Expansions expansions, ReshapeRoute *route);

Value *build_route(Sizes *sizes, Builder *builder, const ReshapeRoute *route);

// Whether a tensor is a constant or the like, which can be made anew in another shape.
bool is_remakable(const Value *tensor);

// Whether a plain tensor is a cast of one whose type says more.
bool is_hiding_cast(Value *tensor);

// The plain tensor type that states each of these sizes that is a constant.
const Type *stated_type(Context *ctx, const Size *shape, uint32_t rank, const Type *element);

// Whether the type of a ranked value says `?` for a size that is a constant.
bool has_hidden_constant(Sizes *sizes, Value *shaped);

#endif
