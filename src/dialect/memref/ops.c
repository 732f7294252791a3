// The table of the memref dialect, and its verifiers.
#include "dialect/ops.h"
#include "dialect/arith/arith.h"
#include "dialect/common/flow.h"
#include "dialect/memref/hooks.h"
#include "ir/affine.h"
#include "ir/symbols.h"
#include "ir/verify.h"

#include <inttypes.h>

static void verify_same_space(Context *ctx, const Op *op, const Type *a, const Type *b) {
    if (a->space != b->space)
        op_fail(ctx, op, "needs one memory space in %s and %s; memref.memory_space_cast changes it",
                type_text(ctx, a), type_text(ctx, b));
}

void verify_same_memory(Context *ctx, const Op *op, const Type *a, const Type *b) {
    verify_same_element(ctx, op, a, b);
    verify_same_space(ctx, op, a, b);
}

void verify_strided(Context *ctx, const Op *op, const Type *type, Layout *layout) {
    if (!memref_layout(type, layout))
        op_fail(ctx, op, "needs a layout that strides describe, unlike %s", type_text(ctx, type));
}

static void verify_no_layout(Context *ctx, const Op *op, const Type *type) {
    Layout layout;
    if (type->layout && !(memref_layout(type, &layout) && layout.is_identity))
        op_fail(ctx, op, "needs the identity layout, unlike %s", type_text(ctx, type));
}

static void verify_rank_one(Context *ctx, const Op *op, const Type *type) {
    if (type->rank != 1)
        op_fail(ctx, op, "needs rank 1, unlike %s", type_text(ctx, type));
}

void verify_alignment(Context *ctx, Op *op) {
    const Attr *alignment = op_props(op)[MEMORY_ALIGNMENT];
    if (alignment && (alignment->integer <= 0 || __builtin_popcountll(alignment->bits) != 1))
        op_fail(ctx, op, "needs an alignment that is a power of two, not %" PRId64,
                alignment->integer);
}

// Buffers.

static uint32_t layout_symbol_count(const Attr *layout) {
    if (!layout)
        return 0;
    if (layout->kind == ATTR_AFFINE_MAP)
        return layout->symbol_count;
    uint32_t count = layout->integer == DYNAMIC;
    for (uint32_t dim = 0; dim < layout->count; dim++)
        count += layout->integers[dim] == DYNAMIC;
    return count;
}

static void verify_alloc(Context *ctx, Op *op) {
    const Type *type = op_result_type(op, 0);
    verify_alignment(ctx, op);
    verify_dynamic_sizes(ctx, op, type, op_operand_group(op, 0).count);
    if (type->layout && type->layout->kind == ATTR_OPAQUE)
        return;
    uint32_t needed = layout_symbol_count(type->layout), given = op_operand_group(op, 1).count;
    if (given != needed)
        op_fail(ctx, op, "needs %u symbols in [...] for the layout of %s, but has %u", needed,
                type_text(ctx, type), given);
}

static void verify_alloca(Context *ctx, Op *op) {
    verify_alloc(ctx, op);
    for (const Op *scope = op_parent(op); scope; scope = op_parent(scope))
        if (op_has(scope, TRAIT_STACK_SCOPE) || scope->kind == OP_UNREGISTERED)
            return;
    op_fail(ctx, op, "needs a function or a memref.alloca_scope around it, which frees it");
}

static void verify_yield(Context *ctx, const Op *op) {
    const Op *yield = op_body(op)->last;
    verify_flow(ctx, yield, flow_operands_from("operands", yield, 0),
                flow_results("results of its parent", op));
}

static void verify_alloca_scope(Context *ctx, Op *op) {
    verify_no_arguments(ctx, op);
    verify_yield(ctx, op);
}

static void verify_realloc(Context *ctx, Op *op) {
    const Type *types[] = {op_operand_type(op, 0), op_result_type(op, 0)};
    for (size_t i = 0; i < LENGTH_OF(types); i++) {
        verify_rank_one(ctx, op, types[i]);
        verify_no_layout(ctx, op, types[i]);
    }
    verify_alignment(ctx, op);
    verify_same_memory(ctx, op, types[0], types[1]);
    verify_dynamic_sizes(ctx, op, op_result_type(op, 0), op->operand_count - 1);
}

static void verify_global(Context *ctx, Op *op) {
    const Type *type = op_props(op)[MEMREF_GLOBAL_TYPE]->type;
    const Attr *value = op_props(op)[MEMREF_GLOBAL_VALUE];
    verify_alignment(ctx, op);
    if (type->kind != TYPE_MEMREF || type_dynamic_dims(type))
        op_fail(ctx, op, "needs a memref of static shape, not %s", type_text(ctx, type));
    if (!value || value->kind == ATTR_UNIT)
        return;
    const Type *given = attr_value_type(value);
    bool is_elements = value->kind != ATTR_STRING && value->kind != ATTR_TYPE;
    if (!is_elements || !given || !type_is_ranked(given) || given->element != type->element ||
        type_dynamic_dims(given) || !shapes_are_compatible(given, type))
        op_fail(ctx, op, "needs `uninitialized` or the elements of %s, not %s",
                type_text(ctx, type), attr_to_text(ctx, value));
}

static void verify_get_global(Context *ctx, Op *op, Symbols *symbols) {
    const Attr *name = op_props(op)[REFERENCED_SYMBOL];
    const Op *global = symbol_lookup(symbols, op, name);
    if (!global || global->kind != OP_MEMREF_GLOBAL)
        op_fail(ctx, op, "refers to %s, which is no memref.global", attr_to_text(ctx, name));
    const Type *type = op_props(global)[MEMREF_GLOBAL_TYPE]->type;
    if (type != op_result_type(op, 0))
        op_fail(ctx, op, "needs the type of %s, %s, not %s", attr_to_text(ctx, name),
                type_text(ctx, type), type_text(ctx, op_result_type(op, 0)));
}

// Accesses.

// The indices are all the operands after the memref.
static void verify_indices_after(Context *ctx, const Op *op, uint32_t memref) {
    verify_index_count(ctx, op, op_operand_type(op, memref), op->operand_count - memref - 1);
}

static void verify_load(Context *ctx, Op *op) {
    verify_alignment(ctx, op);
    verify_indices_after(ctx, op, 0);
}

static void verify_store(Context *ctx, Op *op) {
    verify_alignment(ctx, op);
    verify_indices_after(ctx, op, 1);
}

static void verify_copy(Context *ctx, Op *op) {
    const Type *source = op_operand_type(op, 0), *target = op_operand_type(op, 1);
    verify_same_element(ctx, op, source, target);
    if (!shapes_are_compatible(source, target))
        op_fail(ctx, op, "needs one shape in %s and %s", type_text(ctx, source),
                type_text(ctx, target));
}

static bool atomic_kind_takes(AtomicKind kind, const Type *type) {
    switch (kind) {
    case ATOMIC_ASSIGN:
    case ATOMIC_MAXNUMF: // MLIR checks neither of these two.
    case ATOMIC_MINNUMF:
        return true;
    case ATOMIC_ADDF:
    case ATOMIC_MULF:
    case ATOMIC_MAXIMUMF:
    case ATOMIC_MINIMUMF:
        return type->kind == TYPE_FLOAT;
    default:
        return type->kind == TYPE_INTEGER;
    }
}

static void verify_atomic_rmw(Context *ctx, Op *op) {
    AtomicKind kind = (AtomicKind)op_props(op)[ATOMIC_RMW_KIND]->integer;
    verify_indices_after(ctx, op, 1);
    if (!atomic_kind_takes(kind, op_result_type(op, 0)))
        op_fail(ctx, op, "cannot apply '%s' to %s", atomic_kind_enum.cases[kind].name,
                type_text(ctx, op_result_type(op, 0)));
}

static void verify_no_effects(Context *ctx, const Region *region) {
    FOR_BLOCKS (block, region) {
        FOR_OPS (op, block) {
            bool touches_memory = !op_has(op, TRAIT_EFFECTS_INSIDE);
            for (uint32_t i = 0; i < op->operand_count && op_has(op, TRAIT_STRUCTURED); i++)
                touches_memory |= type_is_memref(op_operand_type(op, i));
            if (touches_memory && !op_has(op, TRAIT_PURE))
                op_fail(ctx, op, "has effects, so it cannot be in a memref.generic_atomic_rmw");
            for (uint32_t i = 0; i < op->region_count; i++)
                verify_no_effects(ctx, op_region(op, i));
        }
    }
}

static void verify_generic_atomic_rmw(Context *ctx, Op *op) {
    const Block *body = op_body(op);
    if (body->arg_count != 1 || body->args[0].type != op_result_type(op, 0))
        op_fail(ctx, op, "needs a body with one argument of type %s",
                type_text(ctx, op_result_type(op, 0)));
    verify_indices_after(ctx, op, 0);
    verify_yield(ctx, op);
    verify_no_effects(ctx, op_region(op, 0));
}

static void verify_prefetch(Context *ctx, Op *op) {
    enum { MOST_LOCAL = 3 };
    int64_t locality = op_props(op)[MEMREF_PREFETCH_LOCALITY]->integer;
    verify_indices_after(ctx, op, 0);
    if (locality < 0 || locality > MOST_LOCAL)
        op_fail(ctx, op, "needs a locality from 0 to %d, not %" PRId64, MOST_LOCAL, locality);
}

// Checks that `count` operands from `first` on are indices, and returns the position after them.
static uint32_t verify_dma_indices(Context *ctx, const Op *op, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++)
        if (i >= op->operand_count || op_operand_type(op, i)->kind != TYPE_INDEX)
            op_fail(ctx, op, "needs an index as operand %u", i);
    return first + count;
}

static uint32_t verify_dma_memref(Context *ctx, const Op *op, uint32_t position) {
    if (position >= op->operand_count || op_operand_type(op, position)->kind != TYPE_MEMREF)
        op_fail(ctx, op, "needs a ranked memref as operand %u", position);
    return verify_dma_indices(ctx, op, position + 1, op_operand_type(op, position)->rank);
}

// source[...], target[...], count, tag[...], and maybe a stride and the elements in each.
static void verify_dma_start(Context *ctx, Op *op) {
    uint32_t target = verify_dma_memref(ctx, op, 0);
    uint32_t count = verify_dma_memref(ctx, op, target);
    uint32_t tag = verify_dma_indices(ctx, op, count, 1);
    uint32_t stride = verify_dma_memref(ctx, op, tag);
    if (stride < op->operand_count && verify_dma_indices(ctx, op, stride, 2) < op->operand_count)
        op_fail(ctx, op, "needs %u or %u operands, but has %u", stride, stride + 2,
                op->operand_count);
}

static void verify_dma_wait(Context *ctx, Op *op) {
    verify_index_count(ctx, op, op_operand_type(op, 0), op_operand_group(op, 1).count);
}

// Queries.

static void verify_dim(Context *ctx, Op *op) {
    const Type *source = op_operand_type(op, 0);
    if (source->kind == TYPE_MEMREF && !source->rank)
        op_fail(ctx, op, "needs a memref with a dim, not %s", type_text(ctx, source));
}

static void verify_extract_strided_metadata(Context *ctx, Op *op) {
    const Type *source = op_operand_type(op, 0);
    Layout layout;
    verify_strided(ctx, op, source, &layout);
    const Type *base = type_memref(ctx, NULL, 0, source->element, NULL, source->space);
    if (op_result_type(op, 0) != base || op_result_group(op, 2).count != source->rank)
        op_fail(ctx, op, "needs as results %s, an offset, %u sizes and %u strides",
                type_text(ctx, base), source->rank, source->rank);
}

// Views.

static void verify_cast(Context *ctx, Op *op) {
    const Type *from = op_operand_type(op, 0), *to = op_result_type(op, 0);
    if (memref_cast_is_valid(from, to))
        return;
    verify_same_memory(ctx, op, from, to);
    if (from->kind != TYPE_MEMREF)
        op_fail(ctx, op, "needs a ranked memref on at least one side");
    op_fail(ctx, op,
            "cannot change the rank or a static size, stride or offset, as from %s to %s; "
            "memref.reinterpret_cast can",
            type_text(ctx, from), type_text(ctx, to));
}

static void verify_memory_space_cast(Context *ctx, Op *op) {
    const Type *from = op_operand_type(op, 0), *to = op_result_type(op, 0);
    const Type *expected =
        from->kind == TYPE_MEMREF
            ? type_memref(ctx, from->shape, from->rank, from->element, from->layout, to->space)
            : type_unranked_memref(ctx, from->element, to->space);
    if (to != expected)
        op_fail(ctx, op, "changes only the memory space, so it gives %s, not %s",
                type_text(ctx, expected), type_text(ctx, to));
}

// One list of a reinterpret_cast gives each number that is static in the result type.
static void verify_stated_list(Context *ctx, const Op *op, uint32_t list, const int64_t *stated,
                               uint32_t count) {
    static const char *const names[] = {"offsets", "sizes", "strides"};
    const Attr *given = op_props(op)[list];
    verify_mixed(ctx, op, given, 1 + list, count, names[list]);
    for (uint32_t i = 0; i < count; i++) {
        if (list != SLICE_STRIDES && given->integers[i] < 0 && given->integers[i] != DYNAMIC)
            op_fail(ctx, op, "has %" PRId64 " among its %s, which cannot be negative",
                    given->integers[i], names[list]);
        if (stated[i] != DYNAMIC && stated[i] != given->integers[i])
            op_fail(ctx, op, "needs the constant %" PRId64 " as item %u of its %s, to give %s",
                    stated[i], i, names[list], type_text(ctx, op_result_type(op, 0)));
    }
}

static void verify_reinterpret_cast(Context *ctx, Op *op) {
    Layout layout;
    verify_same_memory(ctx, op, op_operand_type(op, 0), op_result_type(op, 0));
    verify_strided(ctx, op, op_result_type(op, 0), &layout);
    verify_stated_list(ctx, op, 0, &layout.offset, 1);
    verify_stated_list(ctx, op, 1, layout.sizes, layout.rank);
    verify_stated_list(ctx, op, 2, layout.strides, layout.rank);
}

static void verify_subview(Context *ctx, Op *op) {
    const Type *source = op_operand_type(op, 0), *result = op_result_type(op, 0);
    Layout layout;
    verify_strided(ctx, op, source, &layout);
    verify_same_space(ctx, op, source, result);
    verify_slice(ctx, op, source, result);
    Slice slice;
    slice_read(op, &slice);
    DimSet dropped;
    if (subview_has_layout(source, &slice, result, &dropped))
        return;
    const Type *expected = subview_type(ctx, source, &slice, slice_dropped_dims(&slice, result));
    if (!subview_has_layout(source, &slice, expected, &dropped))
        op_fail(
            ctx, op,
            "drops a unit dim that MLIR takes for an earlier one with the same stride; keep it, "
            "and drop it with memref.collapse_shape");
    op_fail(ctx, op, "gives %s, whose layout is not that of %s", type_text(ctx, expected),
            type_text(ctx, result));
}

static void verify_reshape(Context *ctx, Op *op) {
    const Type *shape = op_operand_type(op, 1), *result = op_result_type(op, 0);
    verify_same_element(ctx, op, op_operand_type(op, 0), result);
    verify_no_layout(ctx, op, op_operand_type(op, 0));
    verify_no_layout(ctx, op, result);
    verify_rank_one(ctx, op, shape);
    if (result->kind == TYPE_MEMREF && shape->shape[0] != result->rank)
        op_fail(ctx, op, "needs a shape of %u sizes for %s, not %s", result->rank,
                type_text(ctx, result), type_text(ctx, shape));
}

static void verify_transpose(Context *ctx, Op *op) {
    const Attr *map = op_props(op)[MEMREF_PERMUTATION];
    const Type *result = op_result_type(op, 0);
    Layout source, stated;
    verify_strided(ctx, op, op_operand_type(op, 0), &source);
    verify_strided(ctx, op, result, &stated);
    verify_same_memory(ctx, op, op_operand_type(op, 0), result);
    DimSet dims = 0;
    for (uint32_t i = 0; i < map->count; i++)
        dims |= map->results[i]->kind == AFFINE_DIM ? affine_used_dims(map->results[i]) : 0;
    if (map->dim_count != source.rank || map->count != source.rank || map->symbol_count ||
        dims != all_dims(source.rank))
        op_fail(ctx, op, "needs a permutation of %u dims, not %s", source.rank,
                attr_to_text(ctx, map));
    Layout expected = {.rank = source.rank, .offset = source.offset};
    for (uint32_t dim = 0; dim < source.rank; dim++) {
        expected.sizes[dim] = source.sizes[map->results[dim]->value];
        expected.strides[dim] = source.strides[map->results[dim]->value];
    }
    stated.is_identity = false;
    const Type *type = memref_with_layout(ctx, result, &expected);
    if (type != memref_with_layout(ctx, result, &stated))
        op_fail(ctx, op, "gives %s, not %s", type_text(ctx, type), type_text(ctx, result));
}

static void verify_view(Context *ctx, Op *op) {
    verify_rank_one(ctx, op, op_operand_type(op, 0));
    verify_no_layout(ctx, op, op_operand_type(op, 0));
    verify_no_layout(ctx, op, op_result_type(op, 0));
    verify_same_space(ctx, op, op_operand_type(op, 0), op_result_type(op, 0));
    verify_dynamic_sizes(ctx, op, op_result_type(op, 0), op_operand_group(op, 2).count);
}

static void verify_distinct_objects(Context *ctx, Op *op) {
    if (!op->operand_count)
        op_fail(ctx, op, "needs at least one memref");
    verify_flow(ctx, op, flow_operands_from("operands", op, 0), flow_results("results", op));
}

// MLIR prints the attributes of some ops in a custom form that it cannot read back.
static bool has_attrs(const Op *op) {
    return op->attrs != NULL;
}

static const OpDef ops[] = {
#include "dialect/memref/memref.def"
};

const Dialect memref_dialect = {
    .name = "memref", .ops = ops, .op_count = LENGTH_OF(ops), .directives = memref_directives};
