#include "eval/access.h"

#include "eval/bits.h"
#include "eval/layout.h"
#include "ir/describe.h"

static const char *shape_text(Machine *m, const int64_t *sizes, uint32_t rank) {
    return rank ? numbers_text(&m->ctx->scratch, sizes, rank, "x") : "of rank 0";
}

const Type *storable_element(Machine *m, const Type *type) {
    const Type *element = type_scalar(type);
    if (!is_storable(element))
        UNSUPPORTED(m, "it has elements of type %s", type_text(m->ctx, element));
    return element;
}

int64_t require_sizes(Machine *m, const int64_t *sizes, uint32_t rank) {
    for (uint32_t d = 0; d < rank; d++)
        REQUIRE(m, AT_MOST, 0, sizes[d], "gives dim %u the negative size %" PRId64, d, sizes[d]);
    int64_t count = count_elements(sizes, rank);
    if (count > MAX_ELEMENTS) {
        stop_run(m, STOP_LIMIT, "makes a value of %s elements, and the limit is %" PRId64,
                 shape_text(m, sizes, rank), MAX_ELEMENTS);
    }
    return count;
}

void result_sizes(Machine *m, const Op *op, uint32_t first, int64_t *sizes) {
    const Type *type = op_result(op, 0)->type;
    type_sizes(type, sizes);
    for (uint32_t d = 0; d < type->rank; d++)
        if (sizes[d] == DYNAMIC)
            sizes[d] = integer_operand(m, op, first++);
}

View new_view(Machine *m, const Type *type, const int64_t *sizes, uint32_t rank) {
    charge_elements(m, require_sizes(m, sizes, rank));
    return view_new(m->heap, storable_element(m, type), sizes, rank);
}

View new_static_view(Machine *m, const Type *type) {
    int64_t sizes[MAX_RANK];
    type_sizes(type, sizes);
    return new_view(m, type, sizes, type_rank(type));
}

View new_splat(Machine *m, const Type *type, Element element, const int64_t *sizes) {
    require_sizes(m, sizes, type_rank(type));
    return view_splat(m->heap, storable_element(m, type), element, sizes, type_rank(type));
}

View new_memref(Machine *m, const Type *type, const int64_t *sizes, uint32_t rank) {
    if (!type_is_ranked(type) || !type->layout)
        return new_view(m, type, sizes, rank);
    charge_elements(m, require_sizes(m, sizes, rank));
    View layout = view_dense(NULL, 0, sizes, rank);
    type_layout(type, &layout);
    if (layout.offset == DYNAMIC)
        layout.offset = 0;
    view_settle_strides(&layout, NULL);
    return view_new_strided(m->heap, storable_element(m, type), &layout, buffer_new);
}

View copy_of(Machine *m, const View *view) {
    charge_elements(m, view_count(view));
    return view_clone(m->heap, view);
}

View reshaped(Machine *m, const View *view, const int64_t *sizes, uint32_t rank) {
    if (!view_is_dense(view))
        charge_elements(m, view_count(view));
    return view_reshape(m->heap, view, sizes, rank);
}

void require_same_sizes(Machine *m, const View *view, const View *other, const char *what) {
    if (view->rank != other->rank)
        TRAP(m, "has a value of rank %u, but %s has rank %u", view->rank, what, other->rank);
    for (uint32_t d = 0; d < view->rank; d++) {
        REQUIRE(m, EQUAL, view->sizes[d], other->sizes[d], "has a value that is %s, but %s is %s",
                shape_text(m, view->sizes, view->rank), what,
                shape_text(m, other->sizes, other->rank));
    }
}

int64_t require_position(Machine *m, const View *view, int64_t position) {
    const Buffer *buffer = view->buffer;
    if (buffer->owner->deallocated)
        TRAP(m, "uses memory that was deallocated");
    REQUIRE(m, WITHIN, position, buffer->count,
            "reaches element %" PRId64 " of an allocation of %" PRId64, position, buffer->count);
    return position;
}

void require_memory(Machine *m, const View *view) {
    int64_t lowest;
    int64_t highest;
    if (view_count(view) == 0)
        return;
    if (!view_span(view, &lowest, &highest))
        TRAP(m, "uses a view whose addresses overflow");
    require_position(m, view, lowest);
    require_position(m, view, highest);
}

void require_writable(Machine *m, const View *view) {
    if (view->buffer->owner->constant)
        TRAP(m, "writes to a constant global");
    view->buffer->owner->writes++;
}

View open_destination(Machine *m, const Op *op, uint32_t position) {
    View view =
        op->result_count ? writable_operand(m, op, position) : *view_operand(m, op, position);
    require_writable(m, &view);
    return view;
}

void close_destination(Machine *m, const Op *op, const View *destination) {
    if (op->result_count)
        set_result(m, op, destination);
}

void deallocate(Machine *m, const View *view) {
    if (view->buffer->owner->deallocated)
        TRAP(m, "deallocates memory for the second time");
    view->buffer->owner->deallocated = true;
}

void copy_checked(Machine *m, const View *to, const View *from) {
    require_same_sizes(m, from, to, "its destination");
    require_memory(m, from);
    require_memory(m, to);
    require_writable(m, to);
    charge_elements(m, view_count(to));
    if (to->buffer->owner == from->buffer->owner) {
        View copy = copy_of(m, from);
        view_copy(to, &copy);
    } else {
        view_copy(to, from);
    }
}

void require_index(Machine *m, int64_t index, const View *view, uint32_t dim) {
    REQUIRE(m, WITHIN, index, view->sizes[dim],
            "is out of bounds: index %" PRId64 " in dim %u, whose size is %" PRId64, index, dim,
            view->sizes[dim]);
}

int64_t locate(Machine *m, const View *view, const int64_t *indices) {
    for (uint32_t d = 0; d < view->rank; d++)
        require_index(m, indices[d], view, d);
    return require_position(m, view, view_position(view, indices));
}

void narrow_checked(Machine *m, View *view, uint32_t dim, int64_t first, int64_t size,
                    int64_t step) {
    REQUIRE(m, AT_MOST, 0, size, "takes the negative size %" PRId64 " in dim %u", size, dim);
    if (size > 0) {
        int64_t last;
        if (__builtin_mul_overflow(size - 1, step, &last) ||
            __builtin_add_overflow(last, first, &last))
            last = INT64_MAX;
        require_index(m, first, view, dim);
        require_index(m, last, view, dim);
    }
    view_narrow(view, dim, first, size, step);
}

// The part of `memory` that a vector of this type covers. Dims that `memory` lacks are unit dims.
static View vector_window(Machine *m, const View *memory, const int64_t *indices,
                          const Type *type) {
    int64_t sizes[MAX_RANK];
    type_sizes(type, sizes);
    View box = *memory;
    View window = view_dense(memory->buffer, 0, sizes, type->rank);
    int64_t extra = (int64_t)type->rank - memory->rank;
    for (uint32_t d = 0; d < memory->rank; d++) {
        narrow_checked(m, &box, d, indices[d], d + extra < 0 ? 1 : sizes[d + extra], 1);
        if (d + extra >= 0)
            window.strides[d + extra] = box.strides[d];
    }
    if (view_count(&window) != view_count(&box))
        TRAP(m, "moves %s in memory of rank %u", type_text(m->ctx, type), memory->rank);
    window.offset = box.offset;
    return window;
}

void load_result(Machine *m, const Op *op, const View *source, const int64_t *indices) {
    const Value *result = op_result(op, 0);
    if (result->type->kind != TYPE_VECTOR) {
        bind_element(m, result, buffer_read(source->buffer, locate(m, source, indices)));
        return;
    }
    View window = vector_window(m, source, indices, result->type);
    require_memory(m, &window);
    bool is_packed = moves_packed_bits(m, op_operand(op, 0)->type, result->type);
    View copy = is_packed ? load_packed_bits(m, &window) : copy_of(m, &window);
    bind_view(m, result, &copy);
}

void store_value(Machine *m, const Value *value, const View *target, const int64_t *indices) {
    const Datum *datum = datum_of(m, value);
    if (datum->view) {
        View window = vector_window(m, target, indices, value->type);
        if (moves_packed_bits(m, op_operand(m->frame->op, 1)->type, value->type))
            store_packed_bits(m, &window, datum->view);
        else
            copy_checked(m, &window, datum->view);
        return;
    }
    int64_t position = locate(m, target, indices);
    require_writable(m, target);
    buffer_write(target->buffer, position, datum->element);
}

// Which of several unit dims goes makes no difference to any address.
View slice_box(Machine *m, const Op *op, const View *whole, uint32_t first, const Type *reduced) {
    int64_t offsets[MAX_RANK];
    int64_t sizes[MAX_RANK];
    int64_t steps[MAX_RANK];
    const Attr *static_sizes = op_attr(op, STR("static_sizes"));
    first = mixed_operands(m, op, op_attr(op, STR("static_offsets")), first, offsets);
    first = mixed_operands(m, op, static_sizes, first, sizes);
    mixed_operands(m, op, op_attr(op, STR("static_strides")), first, steps);
    View box = *whole;
    DimSet dropped = 0;
    uint32_t kept = 0;
    for (uint32_t d = 0; d < box.rank; d++) {
        narrow_checked(m, &box, d, offsets[d], sizes[d], steps[d]);
        bool matches = kept < reduced->rank && reduced->shape[kept] == static_sizes->integers[d];
        if (!matches && sizes[d] == 1 && count_dims(dropped) < box.rank - reduced->rank)
            dropped |= dim_bit(d);
        else
            kept++;
    }
    view_drop(&box, dropped);
    require_sizes(m, box.sizes, box.rank);
    return box;
}

Span reshape_group(const Op *op, uint32_t g) {
    const Attr *group = op_attr(op, STR("reassociation"))->items[g];
    return (Span){group->count ? (uint32_t)group->items[0]->integer : 0, group->count};
}

static void require_same_count(Machine *m, const View *source, const int64_t *sizes,
                               uint32_t rank) {
    int64_t count = require_sizes(m, sizes, rank);
    REQUIRE(m, EQUAL, view_count(source), count,
            "reshapes %s (%" PRId64 " elements) to %s (%" PRId64 ")",
            shape_text(m, source->sizes, source->rank), view_count(source),
            shape_text(m, sizes, rank), count);
}

void collapsed_sizes(Machine *m, const Op *op, int64_t *sizes) {
    const View *source = view_operand(m, op, 0);
    uint32_t rank = op_result(op, 0)->type->rank;
    for (uint32_t g = 0; g < rank; g++) {
        Span group = reshape_group(op, g);
        sizes[g] = count_elements(source->sizes + group.first, group.count);
    }
    require_same_count(m, source, sizes, rank);
}

// A size that is no multiple of a factor is told apart, since that shows how to choose a better
// one.
static void require_split(Machine *m, uint32_t dim, int64_t size, const int64_t *factors,
                          const int64_t *stated, uint32_t count) {
    int64_t known = 1;
    for (uint32_t i = 0; i < count; i++)
        if (stated[i] != DYNAMIC)
            known = count_elements((int64_t[]){known, factors[i]}, 2);
    bool fits = demand(m, RELATION_MULTIPLE, size, known);
    for (uint32_t i = 0; i < count && fits; i++)
        fits = demand(m, RELATION_MULTIPLE, size, factors[i]);
    if (!fits || !demand(m, RELATION_EQUAL, size, count_elements(factors, count))) {
        TRAP(m, "splits dim %u, whose size is %" PRId64 ", into %s", dim, size,
             shape_text(m, factors, count));
    }
}

void expanded_sizes(Machine *m, const Op *op, int64_t *sizes) {
    const View *source = view_operand(m, op, 0);
    const Type *type = op_result(op, 0)->type;
    mixed_operands(m, op, op_attr(op, STR("static_output_shape")), 1, sizes);
    require_sizes(m, sizes, type->rank);
    for (uint32_t g = 0; g < source->rank; g++) {
        Span group = reshape_group(op, g);
        require_split(m, g, source->sizes[g], sizes + group.first, type->shape + group.first,
                      group.count);
    }
    require_same_count(m, source, sizes, type->rank);
}

uint32_t shape_operand(Machine *m, const Op *op, int64_t *sizes) {
    const View *shape = view_operand(m, op, 1);
    if (shape->sizes[0] > MAX_RANK)
        stop_run(m, STOP_LIMIT, "makes rank %" PRId64 "; the limit is %d", shape->sizes[0],
                 MAX_RANK);
    for (int64_t d = 0; d < shape->sizes[0]; d++) {
        Element size = buffer_read(shape->buffer, locate(m, shape, &d));
        sizes[d] = decisive_integer(m, shape->buffer->element, size);
    }
    require_same_count(m, view_operand(m, op, 0), sizes, (uint32_t)shape->sizes[0]);
    return (uint32_t)shape->sizes[0];
}

void run_identity(Machine *m, const Op *op) {
    push_operands(m, op, 0, op->result_count);
    pop_results(m, op);
}

void run_nothing(Machine *m, const Op *op) {
    (void)m;
    (void)op;
}

void run_dim(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    int64_t dim = integer_operand(m, op, 1);
    REQUIRE(m, WITHIN, dim, source->rank, "asks for dim %" PRId64 " of a value of rank %u", dim,
            source->rank);
    bind_integer(m, op_result(op, 0), source->sizes[dim]);
}

void run_rank(Machine *m, const Op *op) {
    bind_integer(m, op_result(op, 0), view_operand(m, op, 0)->rank);
}

// The dims of an element that is a vector start at 0.
static void memory_indices(Machine *m, const Op *op, uint32_t first, const View *memory,
                           int64_t *indices) {
    memset(indices, 0, memory->rank * sizeof *indices);
    integer_operands(m, op, first, op->operand_count - first, indices);
}

void run_load(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    int64_t indices[MAX_RANK];
    memory_indices(m, op, 1, source, indices);
    load_result(m, op, source, indices);
}

void run_store(Machine *m, const Op *op) {
    const View *target = view_operand(m, op, 1);
    int64_t indices[MAX_RANK];
    memory_indices(m, op, 2, target, indices);
    store_value(m, op_operand(op, 0), target, indices);
}

void run_from_elements(Machine *m, const Op *op) {
    View result = new_static_view(m, op_result(op, 0)->type);
    for (uint32_t i = 0; i < op->operand_count; i++)
        buffer_write(result.buffer, i, element_operand(m, op, i));
    set_result(m, op, &result);
}

void run_empty(Machine *m, const Op *op) {
    int64_t sizes[MAX_RANK];
    result_sizes(m, op, 0, sizes);
    View result =
        new_splat(m, op_result(op, 0)->type, (Element){.taint = TAINT_UNINITIALISED}, sizes);
    set_result(m, op, &result);
}
