// Where tensors lie: memories, the views of them, and when one may be overwritten.
#include "dialect/arith/arith.h"
#include "dialect/memref/metadata.h"
#include "dialect/ops.h"
#include "dialect/tensor/tensor.h"
#include "pass/buffers/lowering.h"
#include "pass/buffers/views.h"

// These keep each question's time fixed. Past them, the answer is the safe one.
enum { MAX_SIBLINGS = 16, MAX_FREE_TRIES = 16, MAX_TENANTS = 256 };

// Memories.

typedef struct {
    const Type *type;
    Memory *first;
} FreeList;

static bool is_list_of(const void *list, const void *type) {
    return ((const FreeList *)list)->type == type;
}

static FreeList *free_list(Lowering *lowering, const Type *type) {
    uint64_t hash = hash_pointer(0, type);
    FreeList *list = hash_set_find(&lowering->free_lists, hash, is_list_of, type);
    if (!list) {
        list = ARENA_NEW(&lowering->ctx->scratch, FreeList, 1);
        list->type = type;
        hash_set_add(&lowering->ctx->scratch, &lowering->free_lists, hash, list);
    }
    return list;
}

static void keep_busy(Lowering *lowering, Memory *memory, uint32_t until) {
    Arena *arena = &lowering->ctx->scratch;
    until = until > lowering->time ? until : lowering->time;
    if (!memory->shape || until < memory->busy_until)
        return;
    memory->busy_until = until;
    Release **first = TABLE_AT(arena, lowering->releases, until);
    *first = ARENA_COPY(arena, (&(Release){memory, *first}), 1);
}

void advance_time(Lowering *lowering, uint32_t time) {
    for (; lowering->time < time; lowering->time++) {
        const Release *release = lowering->time < lowering->releases.count
                                     ? lowering->releases.items[lowering->time]
                                     : NULL;
        for (; release; release = release->next) {
            Memory *memory = release->memory;
            if (memory->is_listed || memory->busy_until != lowering->time)
                continue;
            FreeList *list = free_list(lowering, memory->all.memref->type);
            memory->is_listed = true;
            memory->next_free = list->first;
            list->first = memory;
        }
    }
}

void occupy(Lowering *lowering, Contents *contents, BufferPlace place) {
    Memory *memory = place.part->memory;
    contents->place = place;
    contents->next_tenant = memory->tenants->first;
    memory->tenants->first = contents;
    keep_busy(lowering, memory, contents->last_use);
}

static Memory *memory_new(Lowering *lowering, Value *memref, Tenants *tenants) {
    Memory *memory = ARENA_NEW(&lowering->ctx->scratch, Memory, 1);
    memory->all = (Part){memory, .memref = memref};
    memory->tenants = tenants;
    return memory;
}

BufferPlace place_of_buffer(Lowering *lowering, const RunBuffer *buffer, Tenants *tenants,
                            const Contents *contents) {
    Memory *memory = memory_new(lowering, buffer->memref, tenants);
    memory->is_writable = buffer->is_result || buffer->is_scratch;
    memory->shape = buffer->is_scratch ? contents->shape : NULL;
    return (BufferPlace){&memory->all, buffer->memref};
}

// The strictest alignment among the buffers that the run has from allocations.
static const Attr *run_alignment(const Run *run) {
    const Attr *strictest = NULL;
    FOR_EACH (buffer, run->buffers) {
        const Value *memref = (*buffer)->memref;
        const Attr *alignment =
            root_kind(memref) == ROOT_FRESH ? op_props(memref->op)[MEMORY_ALIGNMENT] : NULL;
        if (alignment && (!strictest || alignment->integer > strictest->integer))
            strictest = alignment;
    }
    return strictest;
}

// A new buffer is on the stack if all that it stands for were, and its size has a bound.
static Value *build_buffer(Lowering *lowering, const Type *type, const Mixed *shape) {
    const Cost *cost = &lowering->run->cost;
    bool is_on_stack = cost->stack_buffers && !cost->heap_buffers && !type_dynamic_dims(type);
    Value *memref =
        build_memref_alloc(&lowering->builder, is_on_stack ? OP_MEMREF_ALLOCA : OP_MEMREF_ALLOC,
                           type, shape, type->rank);
    if (!lowering->new_memories.count)
        lowering->alignment = run_alignment(lowering->run);
    op_props(memref->op)[MEMORY_ALIGNMENT] = lowering->alignment;
    return memref;
}

static bool same_list(const Mixed *a, const Mixed *b, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!mixed_equal(mixed_folded(a[i]), mixed_folded(b[i])))
            return false;
    return true;
}

// A listed memory may have been written again since.
static Memory *take_free_memory(Lowering *lowering, const Type *type, const Mixed *shape) {
    Memory **link = &free_list(lowering, type)->first;
    for (uint32_t tries = 0; *link && tries < MAX_FREE_TRIES;) {
        Memory *memory = *link;
        bool is_free = memory->busy_until < lowering->time;
        if (is_free && !same_list(memory->shape, shape, type->rank)) {
            link = &memory->next_free;
            tries++;
            continue;
        }
        *link = memory->next_free;
        memory->is_listed = false;
        if (is_free && may_write(lowering, (BufferPlace){&memory->all, NULL}, (PendingWrite){0}))
            return memory;
    }
    return NULL;
}

BufferPlace free_place(Lowering *lowering, const Contents *contents) {
    Context *ctx = lowering->ctx;
    const Type *tensor = contents->value->type;
    const Type *type =
        type_memref(ctx, tensor->shape, tensor->rank, tensor->element, NULL, lowering->run->space);
    Memory *memory = take_free_memory(lowering, type, contents->shape);
    if (!memory) {
        Value *memref = build_buffer(lowering, type, contents->shape);
        memory = memory_new(lowering, memref, ARENA_NEW(&ctx->scratch, Tenants, 1));
        memory->shape = contents->shape;
        memory->is_writable = true;
        ARRAY_PUSH(&ctx->scratch, lowering->new_memories, memory);
    }
    keep_busy(lowering, memory, lowering->time);
    return (BufferPlace){&memory->all, memory->all.memref};
}

void build_deallocs(Lowering *lowering) {
    FOR_EACH (item, lowering->new_memories) {
        const Memory *memory = *item;
        Op *last = memory->last_op;
        if (!last || !lowering->run->frees || memory->all.memref->op->kind != OP_MEMREF_ALLOC)
            continue;
        Builder after = {lowering->ctx, last->block, last->next, memory->all.memref->op->loc};
        op_set_operand(build_op(&after, OP_MEMREF_DEALLOC, (OpCounts){.operands = 1}), 0,
                       memory->all.memref);
    }
}

// Views.

// The memref with the static sizes of a tensor.
static BufferPlace typed_place(Lowering *lowering, Part *part, Value *memref,
                               const Contents *contents) {
    if (!memref)
        return (BufferPlace){0};
    const Type *from = memref->type;
    const Type *type = type_memref(lowering->ctx, contents->value->type->shape, from->rank,
                                   from->element, from->layout, from->space);
    if (type != from && !memref_cast_is_valid(from, type))
        return (BufferPlace){0};
    return (BufferPlace){
        part,
        type == from ? memref : build_value(&lowering->builder, OP_MEMREF_CAST, type, &memref, 1)};
}

// MLIR cannot lower an expansion with two dynamic sizes in one group.
static bool has_one_dynamic_size_per_group(const Type *expanded, const Reassociation *groups) {
    for (uint32_t group = 0; group < groups->count; group++)
        if (count_dims(type_dynamic_dims(expanded) & group_steps(expanded->shape, groups, group)) >
            1)
            return false;
    return true;
}

static Value *build_by_groups(Builder *builder, Value *memref, const Op *reshape,
                              const Contents *contents) {
    const Type *type = contents->value->type;
    Reassociation groups = reshape_groups(reshape);
    if (type->rank < memref->type->rank)
        return collapse_is_certain(memref->type, &groups) &&
                       (type->rank || !type_dynamic_dims(memref->type))
                   ? build_memref_reshape(builder, memref, &groups, NULL, type->rank)
                   : NULL;
    return has_one_dynamic_size_per_group(type, &groups) &&
                   (memref->type->rank || !type_dynamic_dims(type))
               ? build_memref_reshape(builder, memref, &groups, contents->shape, type->rank)
               : NULL;
}

static Value *build_by_strides(Builder *builder, Value *memref, const Contents *contents) {
    const Type *type = contents->value->type;
    Layout layout;
    memref_layout(memref->type, &layout);
    if (!layout.is_identity)
        return NULL;
    Metadata metadata = {memref, type->rank, .offset = mixed_constant(0)};
    memcpy(metadata.sizes, contents->shape, type->rank * sizeof *contents->shape);
    build_packed_strides(builder, &metadata);
    return build_reinterpret_cast(builder, &metadata,
                                  type_memref(builder->ctx, type->shape, type->rank, type->element,
                                              NULL, memref->type->space));
}

BufferPlace reshaped_place(Lowering *lowering, BufferPlace place, const Op *reshape,
                           const Contents *contents) {
    if (!place.part || reshape->kind == OP_TENSOR_CAST)
        return typed_place(lowering, place.part, place.memref, contents);
    Value *view = reshape->kind == OP_TENSOR_RESHAPE
                      ? NULL
                      : build_by_groups(&lowering->builder, place.memref, reshape, contents);
    if (!view)
        view = build_by_strides(&lowering->builder, place.memref, contents);
    lowering->lacks_view |= !view;
    return typed_place(lowering, place.part, view, contents);
}

static bool have_same_shape(const Contents *a, const Contents *b) {
    uint32_t rank = a->value->type->rank;
    return rank == b->value->type->rank && same_list(a->shape, b->shape, rank);
}

static bool is_box(const Part *part, const Contents *whole, const Slice *slice) {
    size_t rank = slice->rank;
    return have_same_shape(part->whole, whole) &&
           same_list(part->box, slice->offsets, slice->rank) &&
           same_list(part->box + rank, slice->sizes, slice->rank) &&
           same_list(part->box + 2 * rank, slice->strides, slice->rank);
}

static Part *box_of(Lowering *lowering, Part *parent, const Contents *whole, const Slice *slice) {
    Part *part = parent->first_child;
    for (uint32_t tries = 0; part && tries < MAX_SIBLINGS; tries++, part = part->sibling)
        if (is_box(part, whole, slice))
            return part;
    Arena *arena = &lowering->ctx->scratch;
    size_t rank = slice->rank;
    part = ARENA_NEW(arena, Part, 1);
    *part = (Part){parent->memory, .parent = parent, .sibling = parent->first_child, .whole = whole,
                   .box = ARENA_NEW(arena, Mixed, 3 * rank)};
    memcpy(part->box, slice->offsets, rank * sizeof(Mixed));
    memcpy(part->box + rank, slice->sizes, rank * sizeof(Mixed));
    memcpy(part->box + 2 * rank, slice->strides, rank * sizeof(Mixed));
    return parent->first_child = part;
}

static BufferPlace place_of_box(Lowering *lowering, BufferPlace place, Part *box,
                                const Slice *slice, const Contents *part) {
    DimSet dropped = slice_dropped_dims(slice, part->value->type);
    return typed_place(lowering, box,
                       build_subview(&lowering->builder, place.memref, slice, dropped), part);
}

BufferPlace boxed_place(Lowering *lowering, BufferPlace place, const Contents *whole,
                        const Slice *slice, const Contents *part) {
    if (!place.part)
        return place;
    return place_of_box(lowering, place, box_of(lowering, place.part, whole, slice), slice, part);
}

BufferPlace concat_place(Lowering *lowering, BufferPlace place, const Op *concat,
                         uint32_t operand) {
    const Contents *whole = contents_of(lowering, op_result(concat, 0));
    const Contents *part = contents_of(lowering, op_operand(concat, operand));
    Slice slice = {.rank = part->value->type->rank};
    for (uint32_t dim = 0; dim < slice.rank; dim++) {
        slice.offsets[dim] = dim == concat_dim(concat) ? whole->starts[operand] : mixed_constant(0);
        slice.sizes[dim] = part->shape[dim];
        slice.strides[dim] = mixed_constant(1);
    }
    Part *box = box_of(lowering, place.part, whole, &slice);
    box->concat = concat;
    box->operand = operand;
    return place_of_box(lowering, place, box, &slice, part);
}

// Writing.

// Whether two boxes of one part lie apart along some dim.
static bool boxes_are_disjoint(const Part *a, const Part *b) {
    if (a->concat && a->concat == b->concat)
        return a->operand != b->operand;
    size_t rank = a->whole->value->type->rank;
    for (size_t dim = 0; have_same_shape(a->whole, b->whole) && dim < rank; dim++) {
        for (uint32_t side = 0; side < 2; side++) {
            const Mixed *low = (side ? a : b)->box + dim, *high = (side ? b : a)->box + dim;
            int64_t end = static_add(low[0].constant, low[rank].constant);
            if (low[2 * rank].constant == 1 && high[2 * rank].constant > 0 && end != DYNAMIC &&
                high[0].constant >= end)
                return true;
        }
    }
    return false;
}

static bool parts_are_disjoint(const Part *a, const Part *b) {
    for (; a->parent; a = a->parent)
        for (const Part *other = b; other->parent; other = other->parent)
            if (a != other && a->parent == other->parent && boxes_are_disjoint(a, other))
                return true;
    return false;
}

// Whether all that is left to do with the tensor is to insert something over `part`.
static bool is_replaced_there(const Lowering *lowering, const Contents *tenant, const Part *part) {
    const Op *insert = tenant->last_user;
    if (!insert || insert->kind != OP_TENSOR_INSERT_SLICE ||
        tenant->previous_use >= lowering->time ||
        contents_of(lowering, op_result(insert, 0))->dest != tenant)
        return false;
    Slice slice;
    read_lowered_slice(lowering, insert, &slice);
    while (part && part->parent != tenant->place.part)
        part = part->parent;
    return part && is_box(part, tenant, &slice);
}

static bool loads_from(const Op *owner, const Value *tensor) {
    for (uint32_t i = 0; i < owner->region_count; i++)
        FOR_BLOCKS (block, op_region(owner, i))
            FOR_OPS (op, block)
                if ((op->operand_count && op_operand(op, 0) == tensor) || loads_from(op, tensor))
                    return true;
    return false;
}

// Whether the kernel is the last to read the tensor, and reads each element only where it writes
// it. Earlier inits have places of their own by now.
static bool is_read_in_place(const Lowering *lowering, const Contents *tenant,
                             PendingWrite writer) {
    const Op *op = writer.kernel;
    if (!op || tenant->last_use != lowering->time || value_op(tenant->value) == op ||
        loads_from(op, tenant->value))
        return false;
    LinalgView view = linalg_view(lowering->ctx, op);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (op_operand(op, i) != tenant->value || (i >= view.input_count && i <= writer.position))
            continue;
        if (i >= view.input_count
                ? !use_overwrites(lowering->ctx, &op_uses(op)[i])
                : view.maps[i] != view.maps[writer.position] || !operand_is_pointwise(op, &view, i))
            return false;
    }
    return true;
}

bool may_write(Lowering *lowering, BufferPlace place, PendingWrite writer) {
    const Part *part = place.part;
    if (!part || !part->memory->is_writable)
        return false;
    uint32_t budget = MAX_TENANTS;
    for (Contents **link = &part->memory->tenants->first; *link;) {
        const Contents *tenant = *link;
        if (tenant->last_use < lowering->time) {
            *link = tenant->next_tenant;
            continue;
        }
        bool is_safe = tenant->place.part == part ? is_read_in_place(lowering, tenant, writer)
                                                  : parts_are_disjoint(tenant->place.part, part) ||
                                                        is_replaced_there(lowering, tenant, part);
        if (!is_safe || !budget--)
            return false;
        link = &(*link)->next_tenant;
    }
    return true;
}
