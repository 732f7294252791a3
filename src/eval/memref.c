// The ops of the memref dialect, but for globals.
#include "dialect/memref/memref.h"
#include "eval/access.h"
#include "eval/layout.h"
#include "eval/operation.h"
#include "eval/scf.h"
#include "eval/shadow.h"
#include "ir/affine.h"
#include "ir/dense.h"

static void run_alloc(Machine *m, const Op *op) {
    const Type *type = flattened_type(m, op_result(op, 0)->type);
    int64_t sizes[MAX_RANK];
    type_sizes(type, sizes);
    result_sizes(m, op, 0, sizes);
    View result = new_memref(m, type, sizes, type->rank);
    set_result(m, op, &result);
}

// As upstream lowers it, an alloca lasts until its function or its alloca_scope ends.
static void run_alloca(Machine *m, const Op *op) {
    run_alloc(m, op);
    const Buffer *buffer = datum_of(m, op_result(op, 0))->view->buffer;
    m->stack_bytes += (uint64_t)buffer->count * buffer->element_size;
    if (m->stack_bytes > m->call->notes.stack_bytes)
        m->call->notes.stack_bytes = m->stack_bytes;
}

static void run_alloca_scope(Machine *m, const Op *op) {
    uint64_t stack_bytes = m->stack_bytes;
    run_inline(m, op);
    m->stack_bytes = stack_bytes;
}

static void run_dealloc(Machine *m, const Op *op) {
    deallocate(m, view_operand(m, op, 0));
}

static void run_realloc(Machine *m, const Op *op) {
    View old = *view_operand(m, op, 0);
    int64_t size;
    result_sizes(m, op, 1, &size);
    View result = new_view(m, op_result(op, 0)->type, &size, 1);
    View kept = result;
    kept.sizes[0] = old.sizes[0] = size < old.sizes[0] ? size : old.sizes[0];
    copy_checked(m, &kept, &old);
    deallocate(m, &old);
    set_result(m, op, &result);
}

static void run_copy(Machine *m, const Op *op) {
    copy_checked(m, view_operand(m, op, 1), view_operand(m, op, 0));
}

static void run_subview(Machine *m, const Op *op) {
    View box = slice_box(m, op, view_operand(m, op, 0), 1, op_result(op, 0)->type);
    set_result(m, op, &box);
}

// The merged dim steps as its innermost dim that is longer than 1 does, and is a view only if each
// further such dim starts where those inside it end.
static int64_t merged_stride(Machine *m, const View *source, Span group) {
    int64_t stride = source->strides[group.first + group.count - 1];
    int64_t covered = 1;
    for (uint32_t d = group.first + group.count; d-- > group.first;) {
        if (source->sizes[d] == 1)
            continue;
        if (covered == 1)
            stride = source->strides[d];
        int64_t expected = (int64_t)((uint64_t)stride * covered);
        REQUIRE(m, LAYOUT, source->strides[d], expected,
                "merges dims that are not contiguous: dim %u has the stride %" PRId64
                ", not %" PRId64,
                d, source->strides[d], expected);
        covered *= source->sizes[d];
    }
    return stride;
}

static void run_collapse_shape(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    int64_t sizes[MAX_RANK];
    collapsed_sizes(m, op, sizes);
    View result = view_dense(source->buffer, source->offset, sizes, op_result(op, 0)->type->rank);
    if (m->call->is_unlegalized && collapse_needs_copy(op)) {
        result = shadow_new(m, op, sizes);
    } else {
        for (uint32_t g = 0; g < result.rank && view_count(source); g++)
            result.strides[g] = merged_stride(m, source, reshape_group(op, g));
    }
    set_result(m, op, &result);
}

static void run_expand_shape(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    int64_t sizes[MAX_RANK];
    expanded_sizes(m, op, sizes);
    View result = view_dense(source->buffer, source->offset, sizes, op_result(op, 0)->type->rank);
    for (uint32_t g = 0; g < source->rank; g++) {
        Span group = reshape_group(op, g);
        uint64_t stride = source->strides[g];
        for (uint32_t d = group.first + group.count; d-- > group.first; stride *= sizes[d])
            result.strides[d] = (int64_t)stride;
    }
    set_result(m, op, &result);
}

static void run_reshape(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    int64_t sizes[MAX_RANK];
    uint32_t rank = shape_operand(m, op, sizes);
    if (!view_is_dense(source))
        TRAP(m, "reshapes memory that is not contiguous");
    View result = view_dense(source->buffer, source->offset, sizes, rank);
    set_result(m, op, &result);
}

static void run_transpose(Machine *m, const Op *op) {
    const Attr *map = op_attr(op, STR("permutation"));
    int64_t permutation[MAX_RANK];
    for (uint32_t d = 0; d < map->count; d++)
        permutation[d] = map->results[d]->value;
    View result = view_permute(view_operand(m, op, 0), permutation);
    set_result(m, op, &result);
}

static void run_reinterpret_cast(Machine *m, const Op *op) {
    View result = {view_operand(m, op, 0)->buffer, .rank = op_result(op, 0)->type->rank};
    uint32_t next = mixed_operands(m, op, op_attr(op, STR("static_offsets")), 1, &result.offset);
    next = mixed_operands(m, op, op_attr(op, STR("static_sizes")), next, result.sizes);
    mixed_operands(m, op, op_attr(op, STR("static_strides")), next, result.strides);
    require_sizes(m, result.sizes, result.rank);
    result.offset = (int64_t)((uint64_t)result.offset + result.buffer->base);
    set_result(m, op, &result);
}

static void run_extract_strided_metadata(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    View base = view_dense(source->buffer, source->buffer->base, NULL, 0);
    set_result(m, op, &base);
    bind_integer(m, op_result(op, 1), (int64_t)((uint64_t)source->offset - base.offset));
    for (uint32_t d = 0; d < source->rank; d++) {
        bind_integer(m, op_result(op, 2 + d), source->sizes[d]);
        bind_integer(m, op_result(op, 2 + source->rank + d), source->strides[d]);
    }
}

static void run_view(Machine *m, const Op *op) {
    const Type *type = op_result(op, 0)->type;
    View bytes = *view_operand(m, op, 0);
    int64_t sizes[MAX_RANK];
    result_sizes(m, op, 2, sizes);
    const Type *element = storable_element(m, type);
    int64_t length = require_sizes(m, sizes, type->rank) * (int64_t)dense_element_size(element);
    narrow_checked(m, &bytes, 0, integer_operand(m, op, 1), length, 1);
    require_memory(m, &bytes);
    Buffer *buffer = buffer_reinterpret(m->heap, bytes.buffer, length ? bytes.offset : 0, element);
    View result = view_dense(buffer, 0, sizes, type->rank);
    set_result(m, op, &result);
}

// The position that an atomic op updates in its memref, which is operand `memref`.
static int64_t atomic_position(Machine *m, const Op *op, uint32_t memref) {
    const View *memory = view_operand(m, op, memref);
    int64_t indices[MAX_RANK];
    integer_operands(m, op, memref + 1, memory->rank, indices);
    require_writable(m, memory);
    return locate(m, memory, indices);
}

static void run_atomic_rmw(Machine *m, const Op *op) {
    Buffer *buffer = view_operand(m, op, 1)->buffer;
    int64_t position = atomic_position(m, op, 1);
    Element old = buffer_read(buffer, position);
    Element value = element_operand(m, op, 0);
    Operation combiner = atomic_operation(m, op_attr(op, STR("kind")), buffer->element);
    bool assigns = combiner.kind == OP_UNREGISTERED;
    buffer_write(buffer, position, assigns ? value : operate_on(m, &combiner, old, value));
    bind_element(m, op_result(op, 0), old);
}

static void run_generic_atomic_rmw(Machine *m, const Op *op) {
    Buffer *buffer = view_operand(m, op, 0)->buffer;
    int64_t position = atomic_position(m, op, 0);
    Element old = buffer_read(buffer, position);
    bind_element(m, &op_body(op)->args[0], old);
    run_region(m, op_region(op, 0));
    buffer_write(buffer, position, pop_element(m));
    bind_element(m, op_result(op, 0), old);
}

const OpRunner memref_runners[] = {
    {OP_MEMREF_ALLOC, run_alloc},
    {OP_MEMREF_ALLOCA, run_alloca},
    {OP_MEMREF_ALLOCA_SCOPE, run_alloca_scope},
    {OP_MEMREF_ASSUME_ALIGNMENT, run_identity},
    {OP_MEMREF_ATOMIC_RMW, run_atomic_rmw},
    {OP_MEMREF_CAST, run_identity},
    {OP_MEMREF_COLLAPSE_SHAPE, run_collapse_shape},
    {OP_MEMREF_COPY, run_copy},
    {OP_MEMREF_DEALLOC, run_dealloc},
    {OP_MEMREF_DIM, run_dim},
    {OP_MEMREF_DISTINCT_OBJECTS, run_identity},
    {OP_MEMREF_EXPAND_SHAPE, run_expand_shape},
    {OP_MEMREF_EXTRACT_STRIDED_METADATA, run_extract_strided_metadata},
    {OP_MEMREF_GENERIC_ATOMIC_RMW, run_generic_atomic_rmw},
    {OP_MEMREF_LOAD, run_load},
    {OP_MEMREF_MEMORY_SPACE_CAST, run_identity},
    {OP_MEMREF_PREFETCH, run_nothing},
    {OP_MEMREF_RANK, run_rank},
    {OP_MEMREF_REALLOC, run_realloc},
    {OP_MEMREF_REINTERPRET_CAST, run_reinterpret_cast},
    {OP_MEMREF_RESHAPE, run_reshape},
    {OP_MEMREF_STORE, run_store},
    {OP_MEMREF_SUBVIEW, run_subview},
    {OP_MEMREF_TRANSPOSE, run_transpose},
    {OP_MEMREF_VIEW, run_view},
    {0},
};
