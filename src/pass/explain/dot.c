// The picture: a node for each op that makes or takes a tensor, less what would only clutter it.
// Constants, empties and fills are left out, and so are arguments that go straight into a kernel,
// which are mostly weights: the kernel names them instead.
#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "dialect/program/func.h"
#include "dialect/traits.h"
#include "ir/functions.h"
#include "pass/explain/report.h"
#include "pass/fusion/plan.h"
#include "support/printable.h"

// How much of a kernel's body, and how many of its arguments, its label shows.
enum { LISTED_OPS = 6, LISTED_ARGUMENTS = 4 };

typedef struct {
    Report *report;
    uint32_t next_blame;
    ARRAY(uint32_t) drawn_to; // By value: 1 + the id of the last op that it has an edge to.
} Drawing;

// Inside a quoted label, which shows a character entity as the character.
static void write_escaped(Report *report, const char *text) {
    text = printable_text(&report->ctx->scratch, text);
    while (*text) {
        int plain = (int)strcspn(text, "\"\\&");
        report_write(report, "%.*s", plain, text);
        text += plain;
        if (*text == '\\')
            report_write(report, "\\%c", *text++);
        else if (*text)
            report_write(report, "&#%d;", *text++);
    }
}

static bool is_buffer_or_tensor(const Value *value) {
    return type_is_tensor(value->type) || type_is_memref(value->type);
}

static bool is_drawn(const Op *op) {
    if (op_has(op, TRAIT_CONSTANT) || op->kind == OP_TENSOR_EMPTY || op->kind == OP_LINALG_FILL ||
        op_has(op, TRAIT_DIM) || op->kind == OP_MEMREF_DEALLOC)
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (is_buffer_or_tensor(op_operand(op, i)))
            return true;
    return op->result_count && is_buffer_or_tensor(op_result(op, 0));
}

static bool is_function_argument(const Value *value) {
    return value->is_argument && op_is_function(value->block->region->owner);
}

static const char *short_name(const Op *op) {
    const char *dot = strchr(op->info->name->text, '.');
    return op->kind != OP_UNREGISTERED && dot ? dot + 1 : op->info->name->text;
}

static void write_body(Report *report, const Op *op) {
    uint32_t count = 0;
    FOR_OPS (inner, op_body(op)) {
        if (inner->next && count++ < LISTED_OPS) {
            report_write(report, count == 1 ? ": " : " ");
            write_escaped(report, short_name(inner));
        }
    }
    if (count > LISTED_OPS)
        report_write(report, " +%u", count - LISTED_OPS);
}

static void write_title(Report *report, const Op *op) {
    if (op->kind == OP_LINALG_GENERIC) {
        bool computes = op_body(op)->first != op_body(op)->last;
        report_write(report, linalg_view(report->ctx, op).reductions ? "reduce"
                             : computes                              ? "map"
                                                                     : "copy");
        write_body(report, op);
        return;
    }
    write_escaped(report, short_name(op));
    if (op->kind == OP_FUNC_CALL) {
        report_write(report, " @");
        write_escaped(report, op_props(op)[CALL_CALLEE]->items[0]->text);
    }
}

static void write_details(Report *report, const Op *op) {
    report_write(report, "\\nline %u", report_place(report, op).line);
    uint32_t count = 0;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Value *operand = op_operand(op, i);
        if (is_function_argument(operand) && is_buffer_or_tensor(operand) &&
            count++ < LISTED_ARGUMENTS)
            report_write(report, "%s%%arg%u", count == 1 ? ", reads " : " ", operand->position);
    }
    if (count > LISTED_ARGUMENTS)
        report_write(report, " +%u", count - LISTED_ARGUMENTS);
}

static const char *color_of(Context *ctx, const Op *op) {
    if (op_is_listed_reshape(op))
        return "#ffb3a7";
    if (!op_has(op, TRAIT_STRUCTURED | TRAIT_ELEMENTWISE))
        return "#eeeeee";
    bool is_heavy = op->kind != OP_LINALG_GENERIC && op->kind != OP_LINALG_REDUCE &&
                    op_has(op, TRAIT_STRUCTURED) && linalg_view(ctx, op).reductions;
    return is_heavy ? "#a9cdf2" : "#cdebc5";
}

static void draw_node(Drawing *drawing, const Op *op, const Blame *blame) {
    Report *report = drawing->report;
    report_write(report, "    n%u [fillcolor=\"%s\", label=\"", op->id, color_of(report->ctx, op));
    if (blame)
        report_write(report, "%s to %s\\n%s", shape_text(report->ctx, op_operand(op, 0)->type),
                     shape_text(report->ctx, op_result(op, 0)->type),
                     blame->conflict ? blame->conflict : cause_name(blame->cause));
    else
        write_title(report, op);
    write_details(report, op);
    report_write(report, "\"];\n");
}

// Draws what `op` uses, and what a body that is not drawn itself uses, as edges to `node`.
static void draw_edges(Drawing *drawing, const Op *op, const Op *node) {
    Report *report = drawing->report;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Value *value = op_operand(op, i);
        const Op *source = value->is_argument ? value->block->region->owner : value->op;
        uint32_t *last = TABLE_AT(&report->ctx->scratch, drawing->drawn_to, value->id);
        if (!is_buffer_or_tensor(value) || !is_drawn(source) || op_is_within(source, node) ||
            *last == node->id + 1)
            continue;
        *last = node->id + 1;
        // A reshape states the shapes on both of its sides.
        bool is_stated = op_is_listed_reshape(source) || op_is_listed_reshape(node);
        report_write(report, "    n%u -> n%u [label=\" %s\"];\n", source->id, node->id,
                     is_stated ? "" : shape_text(report->ctx, value->type));
    }
    for (uint32_t i = 0; i < op->region_count && !op_is_function(node) && !op_holds_code(node); i++)
        FOR_BLOCKS (block, op_region(op, i))
            FOR_OPS (inner, block)
                draw_edges(drawing, inner, node);
}

static void draw_regions(Drawing *drawing, const Op *owner, bool is_shown) {
    const Blames *blames = &drawing->report->blames;
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                const Blame *blame =
                    op_is_listed_reshape(op) ? &blames->items[drawing->next_blame++] : NULL;
                bool is_cluster = op_is_function(op);
                if (is_cluster) {
                    report_write(drawing->report, "  subgraph cluster_%u {\n    label=\"@", op->id);
                    write_escaped(drawing->report, function_name(op));
                    report_write(drawing->report, "\";\n");
                } else if (is_shown && is_drawn(op)) {
                    draw_node(drawing, op, blame);
                    draw_edges(drawing, op, op);
                }
                draw_regions(drawing, op, is_cluster || (is_shown && op_holds_code(op)));
                if (is_cluster)
                    report_write(drawing->report, "  }\n");
            }
        }
    }
}

void report_as_dot(Report *report, Op *module) {
    ir_number(report->ctx, module);
    report_write(report, "digraph pleat {\n"
                         "  graph [fontname=Helvetica, ranksep=0.2, nodesep=0.25, color=gray];\n"
                         "  node [fontname=Helvetica, fontsize=10, shape=box, "
                         "style=\"filled,rounded\", color=gray];\n"
                         "  edge [fontname=Helvetica, fontsize=9, color=gray40, arrowsize=0.6];\n");
    Drawing drawing = {.report = report};
    draw_regions(&drawing, module, false);
    report_write(report, "}\n");
    report_flush(report);
}
