// What expand_shape and collapse_shape have in common, on tensors and on memrefs.
#include "dialect/arith/arith.h"
#include "dialect/common/mixed.h"
#include "dialect/ops.h"
#include "ir/describe.h"
#include "text/parser.h"
#include "text/printer.h"

#include <inttypes.h>

Reassociation reshape_groups(const Op *op) {
    const Attr *lists = op_props(op)[RESHAPE_GROUPS];
    Reassociation groups = {.count = (uint8_t)lists->count};
    for (uint32_t g = 0; g < lists->count; g++)
        groups.starts[g + 1] = (uint8_t)(groups.starts[g] + lists->items[g]->count);
    return groups;
}

void expand_output_shape(const Op *op, Mixed *sizes) {
    const Type *type = op_result_type(op, 0);
    mixed_read(op, op_props(op)[RESHAPE_OUTPUT_SHAPE], 1, sizes);
    for (uint32_t d = 0; d < type->rank; d++)
        if (type->shape[d] != DYNAMIC)
            sizes[d] = mixed_constant(type->shape[d]);
}

bool is_multi_dynamic_expansion(const Op *op) {
    if (op->kind != OP_TENSOR_EXPAND_SHAPE && op->kind != OP_MEMREF_EXPAND_SHAPE)
        return false;
    DimSet dynamic = type_dynamic_dims(op_result_type(op, 0));
    if (count_dims(dynamic) < 2)
        return false;
    Reassociation groups = reshape_groups(op);
    for (uint32_t g = 0; g < groups.count; g++)
        if (count_dims(dynamic & all_dims(groups.starts[g + 1]) & ~all_dims(groups.starts[g])) > 1)
            return true;
    return false;
}

bool group_size(const int64_t *shape, const Reassociation *groups, uint32_t group, int64_t *size) {
    bool overflows = false;
    bool empty = false;
    *size = 1;
    for (uint32_t d = groups->starts[group]; d < groups->starts[group + 1]; d++) {
        if (shape[d] == DYNAMIC) {
            *size = DYNAMIC;
            return true;
        }
        empty |= shape[d] == 0;
        overflows |= __builtin_mul_overflow(*size, shape[d], size);
    }
    return empty || !overflows;
}

// Assumes nothing of the property, since an upgrade comes before the row is checked.
static void verify_groups(Context *ctx, const Op *op, const Type *expanded, const Type *collapsed) {
    const Attr *lists = op_props(op)[RESHAPE_GROUPS];
    if (expanded->rank < collapsed->rank)
        op_fail(ctx, op, "needs %s to have at least the rank of %s", type_text(ctx, expanded),
                type_text(ctx, collapsed));
    if (!lists || lists->kind != ATTR_ARRAY || lists->count != collapsed->rank)
        op_fail(ctx, op, "needs a group for each of the %u dims of %s", collapsed->rank,
                type_text(ctx, collapsed));
    uint32_t next = 0;
    for (uint32_t g = 0; g < lists->count; g++) {
        const Attr *list = lists->items[g];
        if (list->kind != ATTR_ARRAY || !list->count)
            op_fail(ctx, op, "needs at least one dim in group %u", g);
        for (uint32_t i = 0; i < list->count; i++, next++)
            if (list->items[i]->kind != ATTR_INTEGER || list->items[i]->type != type_i64(ctx) ||
                list->items[i]->integer != next)
                op_fail(ctx, op, "needs its dims in order, but group %u has %s in place of %u", g,
                        attr_to_text(ctx, list->items[i]), next);
    }
    if (lists->count && next != expanded->rank)
        op_fail(ctx, op, "groups %u dims, but %s has %u", next, type_text(ctx, expanded),
                expanded->rank);
}

static const char *size_text(Context *ctx, int64_t size) {
    return size == DYNAMIC ? "?" : arena_printf(&ctx->scratch, "%" PRId64, size);
}

static void verify_shapes(Context *ctx, const Op *op, const Type *expanded, const Type *collapsed) {
    verify_groups(ctx, op, expanded, collapsed);
    verify_same_element(ctx, op, expanded, collapsed);
    for (uint32_t d = 0; !collapsed->rank && d < expanded->rank; d++)
        if (expanded->shape[d] != 1 && expanded->shape[d] != DYNAMIC)
            op_fail(ctx, op, "pairs rank 0, which has one element, with %s",
                    type_text(ctx, expanded));
    Reassociation groups = reshape_groups(op);
    for (uint32_t g = 0; g < groups.count; g++) {
        int64_t size;
        if (!group_size(expanded->shape, &groups, g, &size))
            op_fail(ctx, op, "has a group %u of %s whose size overflows 64 bits", g,
                    type_text(ctx, expanded));
        if (size != collapsed->shape[g])
            op_fail(ctx, op, "needs dim %u of %s to be %s, the size of its group in %s", g,
                    type_text(ctx, collapsed), size_text(ctx, size), type_text(ctx, expanded));
    }
}

void verify_collapse_shape(Context *ctx, Op *op) {
    verify_shapes(ctx, op, op_operand_type(op, 0), op_result_type(op, 0));
}

void verify_expand_shape(Context *ctx, Op *op) {
    const Type *expanded = op_result_type(op, 0);
    const Attr *sizes = op_props(op)[RESHAPE_OUTPUT_SHAPE];
    verify_shapes(ctx, op, expanded, op_operand_type(op, 0));
    verify_mixed(ctx, op, sizes, 1, expanded->rank, "sizes in 'output_shape'");
    for (uint32_t d = 0; d < expanded->rank; d++) {
        int64_t size = sizes->integers[d];
        if (size != DYNAMIC &&
            (size < 0 || (expanded->shape[d] != DYNAMIC && expanded->shape[d] != size)))
            op_fail(ctx, op, "has %" PRId64 " in 'output_shape' for dim %u of %s", size, d,
                    type_text(ctx, expanded));
    }
}

// The dynamic size `dim` of a group is the source's size over the product of the other ones.
static Value *build_remaining_size(Builder *builder, const Op *op, const Reassociation *groups,
                                   uint32_t group, uint32_t dim) {
    Context *ctx = builder->ctx;
    const Type *expanded = op_result_type(op, 0);
    int64_t shape[MAX_RANK];
    memcpy(shape, expanded->shape, expanded->rank * sizeof *shape);
    shape[dim] = 1;
    int64_t others;
    if (!group_size(shape, groups, group, &others) || others == DYNAMIC || others == 0)
        op_fail(ctx, op,
                "has no 'output_shape', as in LLVM 18 and older, and the sizes in group %u of %s "
                "are ambiguous; add `output_shape [...]` after the groups",
                group, type_text(ctx, expanded));
    Value *operands[] = {op_operand(op, 0), build_index_constant(builder, group)};
    unsigned kind = expanded->kind == TYPE_TENSOR ? OP_TENSOR_DIM : OP_MEMREF_DIM;
    Value *size = build_value(builder, kind, type_index(ctx), operands, LENGTH_OF(operands));
    if (others == 1)
        return size;
    return build_binary(builder, OP_ARITH_DIVSI, size, build_index_constant(builder, others));
}

Op *upgrade_expand_shape(Builder *builder, Op *op) {
    if (op_props(op)[RESHAPE_OUTPUT_SHAPE] || op->operand_count != 1 || op->result_count != 1 ||
        op->region_count || op->successor_count)
        return op;
    Value *source = op_operand(op, 0);
    const Type *expanded = op_result_type(op, 0);
    if (!type_is_ranked(expanded) || source->type->kind != expanded->kind)
        return op;
    verify_shapes(builder->ctx, op, expanded, source->type);
    Reassociation groups = reshape_groups(op);
    Mixed sizes[MAX_RANK];
    for (uint32_t d = 0; d < expanded->rank; d++)
        sizes[d] = mixed_constant(groups.count ? expanded->shape[d] : 1);
    for (uint32_t g = 0; g < groups.count; g++)
        for (uint32_t d = groups.starts[g]; d < groups.starts[g + 1]; d++)
            if (expanded->shape[d] == DYNAMIC)
                sizes[d].value = build_remaining_size(builder, op, &groups, g, d);
    Op *upgraded = build_reassociating_op(builder, op->kind, source, &groups, sizes, expanded)->op;
    upgraded->attrs = op->attrs;
    op_erase(op);
    return upgraded;
}

const Attr *groups_attr(Context *ctx, const Reassociation *groups) {
    const Attr *lists[MAX_RANK] = {0};
    const Attr *dims[MAX_RANK];
    for (uint32_t g = 0; g < groups->count; g++) {
        uint32_t start = groups->starts[g];
        for (uint32_t d = start; d < groups->starts[g + 1]; d++)
            dims[d] = attr_i64(ctx, d);
        lists[g] = attr_array(ctx, dims + start, groups->starts[g + 1] - start);
    }
    return attr_array(ctx, lists, groups->count);
}

Value *build_reassociating_op(Builder *builder, unsigned kind, Value *source,
                              const Reassociation *groups, const Mixed *sizes, const Type *type) {
    uint32_t values = sizes ? mixed_value_count(sizes, type->rank) : 0;
    Op *op = build_op(builder, kind, (OpCounts){.operands = 1 + values, .results = 1});
    op_set_operand(op, 0, source);
    op_props(op)[RESHAPE_GROUPS] = groups_attr(builder->ctx, groups);
    uint32_t next = 1;
    if (sizes)
        op_props(op)[RESHAPE_OUTPUT_SHAPE] =
            mixed_write(builder->ctx, op, &next, sizes, type->rank);
    op->results[0].type = type;
    return op_result(op, 0);
}

void parse_output_sizes(Parser *parser, OpState *state, const uint8_t *fields) {
    if (accept(parser, "output_shape"))
        state->props[fields[1]] = parse_mixed(parser, "[", "]", &state->operands[fields[0]]);
}

void print_output_sizes(Printer *printer, const Op *op, const uint8_t *fields) {
    print_text(printer, "output_shape [");
    print_mixed(printer, op, op_props(op)[fields[1]], 1);
    print_text(printer, "]");
}
