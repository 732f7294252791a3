#include "kernel/print.h"

#include "ir/describe.h"
#include "ir/location.h"

#include <assert.h>
#include <inttypes.h>

typedef struct {
    Arena *arena;
    ARRAY(char) text;
} Lines;

#define ADD(lines, ...) add_text(lines, arena_printf((lines)->arena, __VA_ARGS__))

static void add_text(Lines *lines, const char *text) {
    for (; *text; text++)
        ARRAY_PUSH(lines->arena, lines->text, *text);
}

static const char *finish(Lines *lines) {
    ARRAY_PUSH(lines->arena, lines->text, '\0');
    return lines->text.items;
}

static void add_origin(Lines *lines, Context *ctx, const Op *op) {
    ADD(lines, "%s", op->info->name->text);
    if (source_of(ctx, op->loc.at))
        ADD(lines, " at line %u", source_position(ctx, op->loc.at).line);
}

static void add_linear(Lines *lines, const Kernel *kernel, const Linear *linear) {
    const char *separator = "";
    for (uint32_t l = 0; l < kernel->loop_count; l++) {
        if (!moves_with(linear, l))
            continue;
        ADD(lines, "%si%u", separator, l);
        if (!size_is(linear->strides[l], 1))
            ADD(lines, "*%s", formula_text(kernel->formulas, linear->strides[l]));
        separator = " + ";
    }
    if (!*separator || !size_is(linear->offset, 0))
        ADD(lines, "%s%s", separator, formula_text(kernel->formulas, linear->offset));
}

// While a segment is printed, `first_use` numbers its storages.
static void add_node(Lines *lines, const Kernel *kernel, const Node *node) {
    static const char *const names[] = {"constant", "index", NULL,     "copy",  "load",
                                        "store",    "check", "guard",  "carry", "reduced",
                                        "partials", "for",   "assign", "end"};
    Context *ctx = kernel->formulas->ctx;
    ADD(lines, "    ");
    if (node->type && node->kind != NODE_STORE)
        ADD(lines, "v%td = ", node - kernel->nodes.items);
    ADD(lines, "%s",
        node->kind == NODE_OPERATION ? op_info(ctx, node->op)->name->text : names[node->kind]);
    if (node->kind == NODE_CONSTANT)
        ADD(lines, " %#" PRIx64, node->bits);
    if (node->storage || node->kind == NODE_INDEX) {
        ADD(lines, node->storage ? " m%u[" : " [", node->storage ? node->storage->first_use : 0);
        add_linear(lines, kernel, &node->linear);
        ADD(lines, "]");
    }
    for (uint32_t i = 0; i < node->operand_count; i++)
        ADD(lines, "%s v%u", i || node->storage ? "," : "", node->operands[i]);
    ADD(lines, "%s%s\n", node->type ? " : " : "", node->type ? type_text(ctx, node->type) : "");
}

static void add_kernel(Lines *lines, const Kernel *original) {
    Kernel *kernel = kernel_clone(lines->arena, original);
    kernel_normalise(kernel);
    ADD(lines, "  kernel of ");
    add_origin(lines, kernel->formulas->ctx, kernel->origin);
    for (uint32_t l = 0; l < kernel->loop_count; l++)
        ADD(lines, "%s i%u < %s",
            l == kernel->parallel_count ? ", reduce"
            : l                         ? ","
                                        : ", for",
            l, formula_text(kernel->formulas, kernel->extents[l]));
    ADD(lines, "\n");
    FOR_EACH (node, kernel->nodes)
        add_node(lines, kernel, node);
}

const char *segment_text(Arena *arena, const Segment *segment, uint32_t position) {
    static const char *const kinds[] = {"temporary", "constant", "given", "kept"};
    const Formulas *f = segment->kernels.items[0]->formulas;
    Lines lines = {.arena = arena};
    ADD(&lines, "segment after %u instructions\n", position);
    for (uint32_t i = 0; i < segment->storages.count; i++) {
        Storage *storage = segment->storages.items[i];
        storage->first_use = i;
        ADD(&lines, "  m%u: %s x %s, %s\n", i, formula_text(f, storage->count),
            type_text(f->ctx, storage->element), kinds[storage->kind]);
    }
    FOR_EACH (kernel, segment->kernels)
        add_kernel(&lines, *kernel);
    return finish(&lines);
}

// Host code

static void add_register(Lines *lines, const HostCode *host, const char *before, Register place) {
    int64_t constant = host_constant_in(host, place);
    if (constant != DYNAMIC)
        ADD(lines, "%s%" PRId64, before, constant);
    else
        ADD(lines, "%sr%d", before, place);
}

static void add_instruction(Lines *lines, const HostCode *host, const Instruction *i) {
    bool sets = i->op <= HOST_LOAD || i->op == HOST_ALLOCATE;
    ADD(lines, "%4td: ", i - host->code.items);
    if (sets)
        ADD(lines, "r%d = ", i->to);
    ADD(lines, "%s", host_op_name(i->op));
    if (i->op == HOST_RUN)
        ADD(lines, " launches %d to %d", i->to, i->a - 1);
    else if (i->op != HOST_CALL && i->op != HOST_END)
        add_register(lines, host, " ", i->op == HOST_FREE ? i->to : i->a);
    if (i->op <= HOST_LOAD)
        add_register(lines, host, ", ", i->b);
    if (i->op == HOST_JUMP_UNLESS)
        ADD(lines, " to %d", i->to);
    if (i->op == HOST_REQUIRE || i->op == HOST_CALL) {
        ADD(lines, " for ");
        add_origin(lines, host->formulas.ctx,
                   i->op == HOST_CALL ? host->callouts.items[i->to].op
                                      : host->requirements.items[i->to].op);
    }
    ADD(lines, "\n");
}

const char *host_text(const HostCode *host) {
    Lines lines = {.arena = host->formulas.arena};
    ADD(&lines, "host code\n");
    for (uint32_t symbol = 0; symbol < host->variables.count; symbol++)
        if (host->variables.items[symbol])
            ADD(&lines, "  s%u is r%d\n", symbol, host->variables.items[symbol]);
    FOR_EACH (instruction, host->code)
        add_instruction(&lines, host, instruction);
    return finish(&lines);
}

// Invariants

static inline bool is_valid_node(const Kernel *kernel, const Node *node, bool is_static) {
    bool is_access =
        node->kind == NODE_LOAD || node->kind == NODE_STORE || node->kind == NODE_PARTIALS;
    bool is_valid = is_access == (node->storage != NULL) && !(node->loops >> kernel->loop_count) &&
                    (node->kind < NODE_FOR || kernel->loop_count == 0);
    for (uint32_t i = 0; i < node->operand_count; i++)
        is_valid &= node->operands[i] < node - kernel->nodes.items;
    for (uint32_t l = 0; l < MAX_KERNEL_LOOPS; l++)
        is_valid &= !moves_with(&node->linear, l) || has_dim(node->loops, l);
    if (node->kind == NODE_REDUCED)
        is_valid &= node_operand(kernel, node, 0)->kind == NODE_CARRY;
    if (is_plain_access(node, NODE_STORE) && is_static && !node->storage->is_memory &&
        typical_points(kernel, node->loops) == kernel_points(kernel, node->loops).factor) {
        Size lowest;
        Size highest;
        linear_bounds(kernel, &node->linear, node->loops, &lowest, &highest);
        int64_t parts = (int64_t)(node->storage->element_size / access_size(node));
        is_valid &= lowest.factor >= 0 && highest.factor / parts < node->storage->count.factor;
    }
    return is_valid;
}

void kernel_verify(const Kernel *kernel) {
    assert(kernel->slice_count <= kernel->parallel_count);
    assert(kernel->parallel_count <= kernel->loop_count && kernel->loop_count <= MAX_KERNEL_LOOPS);
    for (uint32_t l = kernel->slice_count; l < kernel->loop_count; l++)
        assert(kernel->extents[l].factor >= 0 || !size_is_static(kernel->extents[l]));
    bool is_static = kernel_is_static(kernel);
    (void)is_static;
    FOR_EACH (node, kernel->nodes)
        assert(is_valid_node(kernel, node, is_static));
}
