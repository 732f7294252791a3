#include "pass/explain/blame.h"

#include "analysis/effects/storage.h"
#include "analysis/pinning/pinning.h"
#include "dialect/ops.h"
#include "dialect/traits.h"
#include "ir/functions.h"
#include "pass/explain/need.h"
#include "pass/fusion/cuts.h"
#include "pass/fusion/lift.h"
#include "pass/fusion/phases.h"
#include "pass/fusion/plan.h"

#include <inttypes.h>

const char *cause_name(Cause cause) {
    static const char *const names[CAUSE_COUNT] = {
        [CAUSE_MEMREF] = "view of a buffer",
        [CAUSE_KEPT] = "pinned on request",
        [CAUSE_UNKNOWN_SIZES] = "sizes not related",
        [CAUSE_CONFLICT] = "conflicting cuts",
        [CAUSE_WINDOW] = "windowed axis",
        [CAUSE_CONTRACTION] = "form of a contraction",
        [CAUSE_GATHER] = "gathered tensor",
        [CAUSE_CALL] = "call",
        [CAUSE_PINNED_OP] = "op with fixed shapes",
        [CAUSE_REGION] = "edge of a region",
        [CAUSE_SLICE] = "slice, pad or concat",
        [CAUSE_RESULT] = "function result",
        [CAUSE_ARGUMENT] = "function argument",
        [CAUSE_LOOPS] = "loops of a kernel",
        [CAUSE_NONE_CHEAPER] = "no cheaper place found",
    };
    return names[cause];
}

typedef struct {
    Size cuts[MAX_RANK];
    uint32_t count;
    Size total;
} Cuts;

static void list_cuts(const Graph *graph, Value *value, Cuts *cuts) {
    Size storage[MAX_RANK];
    cuts->count = shape_cuts(graph->planner->algebra, shape_of_value(graph, value, storage),
                             cuts->cuts, &cuts->total);
}

static const char *size_text(const Graph *graph, Size size) {
    return size_is_static(size) ? arena_printf(graph->arena, "%" PRId64, size.factor) : "?";
}

// The two dims that a cut makes of the whole tensor, as in "6x4".
static const char *cut_text(const Graph *graph, Size total, Size cut) {
    Size above = total;
    size_divide(graph->planner->algebra, total, cut, &above);
    return arena_printf(graph->arena, "%sx%s", size_text(graph, above), size_text(graph, cut));
}

static Cause worse(Need a, Need b) {
    return a.cause < b.cause ? a.cause : b.cause;
}

static bool blame_conflict(const Graph *graph, const Access *reader, const Cuts cuts[2],
                           Blame *blame) {
    SizeAlgebra *algebra = graph->planner->algebra;
    const Tensor *tensor = reader->tensor;
    for (uint32_t i = 0; i < cuts[0].count; i++) {
        for (uint32_t k = 0; k < cuts[1].count; k++) {
            Size written = cuts[0].cuts[i];
            Size read = cuts[1].cuts[k];
            if (cuts_fit(algebra, written, read))
                continue;
            blame->cause = CAUSE_CONFLICT;
            blame->conflict = arena_printf(graph->arena, "cuts %s and %s conflict",
                                           cut_text(graph, cuts[0].total, written),
                                           cut_text(graph, cuts[0].total, read));
            blame->before = trace_cut(graph, tensor, tensor->writer, written);
            blame->after = trace_cut(graph, tensor, reader, read);
            return true;
        }
    }
    return false;
}

// Of the cuts that only one side has, takes the first that both sides insist on.
static void blame_tensor(const Graph *graph, const Access *reader, Blame *blame) {
    const Tensor *tensor = reader->tensor;
    Value *values[2] = {tensor->root, reader->value};
    Cuts cuts[2];
    list_cuts(graph, values[0], &cuts[0]);
    list_cuts(graph, values[1], &cuts[1]);
    if (blame_conflict(graph, reader, cuts, blame))
        return;
    bool differs = false;
    for (uint32_t side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < cuts[side].count && !(blame->before.text && blame->after.text);
             i++) {
            Size cut = cuts[side].cuts[i];
            if (value_has_cut(graph, values[1 - side], cut))
                continue;
            differs = true;
            blame->before = trace_cut(graph, tensor, tensor->writer, cut);
            blame->after = trace_cut(graph, tensor, reader, cut);
        }
    }
    if (!differs) {
        blame->before = trace_units(graph, tensor, tensor->writer);
        blame->after = trace_units(graph, tensor, reader);
    }
    if (blame->before.text && blame->after.text)
        blame->cause = worse(blame->before, blame->after);
}

// An access that takes `value`, or else a further reshape of it.
static const Access *find_reader(const Graph *graph, const Tensor *tensor, const Value *value) {
    FOR_READERS (reader, tensor) {
        const Value *read = reader->value;
        while (read != value && read != tensor->root && graph_find_tensor(graph, read) == tensor)
            read = op_operand(read->op, 0);
        if (read == value)
            return reader;
    }
    return NULL;
}

static Blame blame_itself(const Op *op, Cause cause, const char *text) {
    return (Blame){op, cause, .before = {cause, NULL, text}};
}

// `graph` is that of the op's block, or NULL if the planner does not enter it.
static Blame blame_reshape(Context *ctx, const Graph *graph, Op *op) {
    Value *result = op_result(op, 0);
    if (!type_is_tensor(result->type))
        return blame_itself(
            op, CAUSE_MEMREF,
            "the ops on this buffer use it in two shapes, and the view costs nothing");
    if (op_touches_buffer(op))
        return blame_itself(op, CAUSE_MEMREF,
                            "the tensor is a buffer that changes, so its views stay");
    if (!user_allows_rewrite(ctx, op))
        return blame_itself(op, CAUSE_KEPT, "the reshape is pinned on request");
    if (!graph)
        return blame_itself(op, CAUSE_REGION, "the planner does not enter the op around it");
    const Tensor *tensor = graph_find_tensor(graph, result);
    if (!value_is_reshapable(graph, result) || !value_is_reshapable(graph, op_operand(op, 0)))
        return blame_itself(op, CAUSE_PINNED_OP,
                            "the tensor is unranked, has an encoding or is empty");
    if (!tensor || tensor->root == result)
        return blame_itself(op, CAUSE_UNKNOWN_SIZES,
                            "nothing relates its sizes to those of its source");
    Blame blame = {.reshape = op, .cause = CAUSE_NONE_CHEAPER};
    const Access *reader = find_reader(graph, tensor, result);
    if (reader)
        blame_tensor(graph, reader, &blame);
    return blame;
}

typedef struct {
    Context *ctx;
    Aim aim;
    Blames *blames;
    Hints *hints;
    Planner planner; // Of the function that is being visited.
} Blamer;

static void blame_regions(Blamer *blamer, Op *op, bool is_planned);

// A blame's place is kept while the rest of its block is visited, since that may settle sizes.
static void blame_block(Blamer *blamer, Block *block, bool is_planned) {
    Arena *scratch = &blamer->ctx->scratch;
    ARRAY(uint32_t) own = {0};
    if (is_planned)
        sizes_enter(blamer->planner.sizes, block);
    FOR_OPS (op, block) {
        if (op_is_listed_reshape(op)) {
            ARRAY_PUSH(scratch, own, blamer->blames->count);
            ARRAY_PUSH(scratch, *blamer->blames, (Blame){.reshape = op});
        }
        blame_regions(blamer, op, is_planned);
        if (!is_planned)
            continue;
        find_hints(blamer->ctx, blamer->planner.sizes, op, blamer->hints);
        sizes_visit(blamer->planner.sizes, op);
    }
    const Graph *graph =
        is_planned && own.count ? lift_segment(&blamer->planner, block->first, NULL) : NULL;
    FOR_EACH (position, own) {
        Blame *blame = &blamer->blames->items[*position];
        *blame = blame_reshape(blamer->ctx, graph, (Op *)blame->reshape);
    }
    if (is_planned)
        sizes_leave(blamer->planner.sizes);
}

static void blame_regions(Blamer *blamer, Op *op, bool is_planned) {
    if (op->kind == OP_BUILTIN_MODULE)
        mark_storage(blamer->ctx, op);
    bool starts_plan = op_is_function(op) && !blamer->planner.sizes;
    if (starts_plan) {
        ir_number(blamer->ctx, op);
        blamer->planner = planner_new(blamer->ctx, op, full_strategy(blamer->aim));
    }
    is_planned = starts_plan || (is_planned && op_holds_code(op));
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_BLOCKS (block, op_region(op, i))
            blame_block(blamer, block, is_planned);
    if (starts_plan)
        blamer->planner.sizes = NULL;
}

void find_blames(Context *ctx, Op *module, Aim aim, Blames *blames, Hints *hints) {
    Blamer blamer = {ctx, aim, blames, .hints = hints};
    blame_regions(&blamer, module, false);
}
