// The fewest collapses and expansions that take one symbolic shape to another.
#ifndef PLEAT_SHAPE_RESHAPE_PLAN_H
#define PLEAT_SHAPE_RESHAPE_PLAN_H

#include "shape/size.h"

// Borrowed sizes, in normal form.
typedef struct {
    const Size *sizes;
    uint32_t rank;
} SizeShape;

// A multi-dynamic expansion has two dynamic sizes in one group. MLIR cannot lower one.
typedef enum { ONE_DYNAMIC, MULTI_DYNAMIC } Expansions;

// Finds groups of `expanded` whose products are certainly the sizes of `collapsed`. Unit dims join
// the group that follows them, or else the last. At equal ranks, this tests for equal shapes.
bool size_reassociate(SizeAlgebra *algebra, SizeShape expanded, SizeShape collapsed,
                      Expansions expansions, Reassociation *groups);

// Each step collapses or expands, as the ranks before and after it say.
typedef struct {
    uint32_t step_count; // At most 2.
    Reassociation groups[2];
    uint32_t middle_rank; // With `middle`, the shape between two steps.
    Size middle[MAX_RANK];
} ReshapePlan;

// Plans the reshape between shapes with equally many elements, in the fewest steps. Two steps are a
// collapse and then an expansion unless only the other order avoids a multi-dynamic expansion, and
// a plan has one only where no plan without is as short. Returns false if it takes more than two
// steps.
bool plan_reshape(SizeAlgebra *algebra, SizeShape from, SizeShape to, Expansions expansions,
                  ReshapePlan *plan);

#endif
