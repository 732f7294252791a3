// What is known of the ops of other dialects.
#include "api/api.h"

#include <pleat/build.h>

static const struct {
    const char *name;
    PleatOpTraits traits;
} usual_ops[] = {
    {"async.func", PLEAT_OP_FUNCTION},  {"gpu.func", PLEAT_OP_FUNCTION},
    {"gpu.launch", PLEAT_OP_ENTERABLE}, {"gpu.warp_execute_on_lane_0", PLEAT_OP_ENTERABLE},
    {"llvm.func", PLEAT_OP_FUNCTION},   {"tt.func", PLEAT_OP_FUNCTION},
    {"util.func", PLEAT_OP_FUNCTION},   {"util.initializer", PLEAT_OP_FUNCTION},
};

// Whatever an op holds that is neither a function nor enterable may be a graph, and may lack a
// terminator.
OpTraits foreign_traits(PleatOpTraits traits) {
    return (traits & PLEAT_OP_PURE ? TRAIT_PURE : 0) |
           (traits & PLEAT_OP_FUNCTION    ? TRAIT_ISOLATED
            : traits & PLEAT_OP_ENTERABLE ? TRAIT_OPEN_REGIONS
                                          : TRAIT_GRAPH | TRAIT_NO_TERMINATOR);
}

static unsigned ask_traits(void *data, const char *name) {
    const PleatContext *context = data;
    PleatOpTraits traits = 0;
    for (size_t i = 0; i < LENGTH_OF(usual_ops); i++)
        traits |= strcmp(name, usual_ops[i].name) == 0 ? usual_ops[i].traits : 0;
    if (context->trait_chooser)
        IN_HOST_MODE(context, traits = context->trait_chooser(context->trait_user, name, traits));
    return foreign_traits(traits);
}

void pleat_set_trait_chooser(PleatContext *context, PleatTraitChooser *chooser, void *user) {
    context->trait_chooser = chooser;
    context->trait_user = user;
    context->ir.trait_hook = (TraitHook){ask_traits, context};
}

bool pleat_knows_dialect(const PleatContext *context, const char *name) {
    return dialect_named(&context->ir, str_of(name)) != NULL;
}
