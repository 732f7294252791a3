// Steering fusion, and asking what it left and why.
#ifndef PLEAT_FUSION_H
#define PLEAT_FUSION_H

#include <pleat/op.h>

#ifdef __cplusplus
extern "C" {
#endif

// Says whether `op` may be fused into `into`. With a NULL `into` it says whether `op` may be fused
// or given other shapes at all; false pins it. A kernel is represented by the last op in it so far.
// It may be asked about an op several times, and about ops that a pass has made. It must not change
// the module, and runs on several threads if pleat_set_threads() allows them.
typedef bool PleatFusionFilter(void *user, const PleatOp *op, const PleatOp *into);

// Makes the fusion passes ask `filter`, in all modules of the context. NULL allows everything.
void pleat_set_fusion_filter(PleatContext *context, PleatFusionFilter *filter, void *user);

// Makes the fusion passes write each graph that they plan, as lifted and as planned, in all modules
// of the context. Passes then use one thread, and fail if `write` does. NULL turns it off. The text
// is for people, and may change in any version.
PleatStatus pleat_set_fusion_log(PleatContext *context, PleatWrite *write, void *user);

typedef enum {
    PLEAT_EXPLAIN_TEXT, // A summary by cause, and then each reshape.
    PLEAT_EXPLAIN_JSON, // The same for scripts.
    PLEAT_EXPLAIN_DOT,  // A Graphviz picture of the kernels and what stands between them.
} PleatExplainFormat;

// Runs -O on the module, and writes why each reshape that is left has to stay.
PleatStatus pleat_explain(PleatModule *module, PleatExplainFormat format, PleatWrite *write,
                          void *user);

// The same with --fewest-reshapes in place of -O.
PleatStatus pleat_explain_fewest_reshapes(PleatModule *module, PleatExplainFormat format,
                                          PleatWrite *write, void *user);

#ifdef __cplusplus
}
#endif

#endif
