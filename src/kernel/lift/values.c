// What each value of a function is, and when it dies.
#include "analysis/effects/seeds.h"
#include "dialect/vector/vector.h"
#include "ir/describe.h"
#include "kernel/lift/memory.h"

typedef struct {
    Lifted lifted;
    bool is_held;
    LiveTensor *live;
    const Use *final_use;    // If the last op to use it has no other use of it, inside or outside.
    const Value *next_dying; // At the same op.
} Slot;

struct LiftFrame {
    LiftFrame *caller;
    const Readers *callers_readers;
    ARRAY(Slot) slots;          // By value id.
    ARRAY(const Value *) dying; // By op id.
};

void frame_enter(Lifter *l, Op *function) {
    ir_number(l->ctx, function);
    LiftFrame frame = {l->frame, .callers_readers = l->tensors.readers};
    l->frame = ARENA_COPY(l->arena, &frame, 1);
    l->tensors.readers = may_have_seeds(l->ctx) ? find_readers(l->ctx, l->arena, function) : NULL;
}

void frame_leave(Lifter *l) {
    l->tensors.readers = l->frame->callers_readers;
    l->frame = l->frame->caller;
}

static Slot *slot_of(const Lifter *l, const Value *value) {
    return TABLE_AT(l->arena, l->frame->slots, value->id);
}

const Lifted *lifted_value(const Lifter *l, const Value *value) {
    return ARENA_COPY(l->arena, &slot_of(l, value)->lifted, 1);
}

LiveTensor *live_tensor_of(const Lifter *l, const Value *value) {
    return slot_of(l, value)->live;
}

// Holding

Lifted hold(Lifted lifted) {
    if (lifted.storage)
        lifted.storage->holding->viewers++;
    return lifted;
}

void release(Lifter *l, const Lifted *lifted) {
    Storage *storage = lifted->storage;
    if (storage && --storage->holding->viewers == 0 && storage->holding->owner)
        ARRAY_PUSH(l->arena, l->unviewed, storage);
}

static void release_value(Lifter *l, const Value *value) {
    Slot *slot = slot_of(l, value);
    if (slot->is_held)
        release(l, &slot->lifted);
    slot->is_held = false;
    if (slot->live)
        slot->live->is_released = true;
}

void release_dying(Lifter *l, const Op *op) {
    const Value **first = TABLE_AT(l->arena, l->frame->dying, op->id);
    for (const Value *value = *first; value; value = slot_of(l, value)->next_dying)
        release_value(l, value);
    *first = NULL;
}

void release_shared(Lifter *l, const Region *region) {
    FOR_BLOCKS (block, region) {
        for (uint32_t i = 0; i < block->arg_count; i++)
            release_value(l, &block->args[i]);
        FOR_OPS (op, block)
            for (uint32_t i = 0; i < op->result_count; i++)
                release_value(l, op_result(op, i));
    }
}

// A value that another block uses lives to the end of its region.
static void plan_death(Lifter *l, const Value *value, Slot *slot) {
    const Block *block = value_block(value);
    const Op *last = NULL;
    FOR_USES (use, value) {
        const Op *user = use->user;
        while (user->block->region != block->region)
            user = op_parent(user);
        if (user->block != block) {
            slot->final_use = NULL;
            return;
        }
        if (last && user->id < last->id)
            continue;
        bool is_direct =
            user == use->user || (user->kind == OP_VECTOR_MASK && op_parent(use->user) == user);
        slot->final_use = user != last && is_direct ? use : NULL;
        last = user;
    }
    if (!last) {
        release_value(l, value);
        return;
    }
    const Value **first = TABLE_AT(l->arena, l->frame->dying, last->id);
    slot->next_dying = *first;
    *first = value;
}

void give_values(Lifter *l, const Value *values, const Lifted *held, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bool may_be_memory = l->tensors.readers && type_is_tensor(values[i].type);
        Lifted lifted = may_be_memory ? settle_tensor(l, &values[i], &held[i]) : held[i];
        Slot *slot = slot_of(l, &values[i]);
        bool is_planned = slot->is_held; // A constant in a body may be bound twice.
        slot->lifted = lifted;
        slot->is_held = held[i].storage;
        slot->live = may_be_memory ? track_tensor(l, &values[i], &lifted) : NULL;
        if (held[i].storage && !is_planned)
            plan_death(l, &values[i], slot);
    }
}

Lifted take_operand(Lifter *l, const Op *op, uint32_t position) {
    const Value *value = op_operand(op, position);
    Lifted held = hold(slot_of(l, value)->lifted);
    if (slot_of(l, value)->final_use == &op_uses(op)[position])
        release_value(l, value);
    return held;
}

Lifted *take_operands(Lifter *l, const Op *op, uint32_t first, uint32_t count) {
    Lifted *held = ARENA_NEW(l->arena, Lifted, count);
    for (uint32_t i = 0; i < count; i++)
        held[i] = take_operand(l, op, first + i);
    return held;
}

// Views

Lifted lifted_of_view(Lifter *l, const Strided *view) {
    Size *dims = ARENA_NEW(l->arena, Size, 2 * (size_t)view->rank);
    for (uint32_t d = 0; d < view->rank; d++) {
        dims[d] = view->sizes[d];
        dims[view->rank + d] = view->strides[d];
    }
    return (Lifted){.storage = view->storage,
                    .offset = view->offset,
                    .rank = view->rank,
                    .may_repeat = view->may_repeat,
                    .dims = dims};
}

Strided view_of_lifted(Lifter *l, const Lifted *lifted, const Type *type) {
    if (!lifted->storage && lifted->known.kind == KNOWN_NOTHING)
        CANNOT_COMPILE(l, "it has a value of type %s", type_text(l->ctx, type));
    if (!lifted->storage)
        return strided_splat(l, lifted, type, NULL, 0);
    Strided view;
    view.storage = lifted->storage;
    view.offset = formula_normal(l->f, lifted->offset);
    view.rank = lifted->rank;
    view.may_repeat = lifted->may_repeat;
    for (uint32_t d = 0; d < view.rank; d++) {
        view.sizes[d] = formula_normal(l->f, lifted->dims[d]);
        view.strides[d] = formula_normal(l->f, lifted->dims[view.rank + d]);
    }
    return view;
}

Strided strided_operand(Lifter *l, const Op *op, uint32_t position) {
    const Value *value = op_operand(op, position);
    return view_of_lifted(l, lifted_value(l, value), value->type);
}

static Size stated_size(const Type *type, uint32_t dim) {
    bool is_scalable = type->kind == TYPE_VECTOR && has_dim(type->scalable, dim);
    return size_constant(type->shape[dim] * (is_scalable ? VSCALE : 1));
}

void bind_strided(Lifter *l, const Value *value, const Strided *view) {
    const Type *type = value->type;
    if (type_is_ranked(type) && type->element->kind != TYPE_VECTOR && type->rank != view->rank)
        ALWAYS_FAIL(l, "makes a value of rank %u, which is no %s", view->rank,
                    type_text(l->ctx, type));
    for (uint32_t d = 0; type_is_ranked(type) && d < type->rank; d++)
        if (type->shape[d] != DYNAMIC)
            REQUIRE_SIZE(l, MUST_EQUAL, view->sizes[d], stated_size(type, d),
                         "makes a value that is %s, which is no %s",
                         sizes_text(l, view->sizes, view->rank), type_text(l->ctx, type));
    Strided stated = *view;
    if (type_is_memref(type))
        require_layout(l, &stated, type);
    Lifted held = hold(lifted_of_view(l, &stated));
    give_values(l, value, &held, 1);
}

void bind_known(Lifter *l, const Value *value, Known known) {
    give_values(l, value, &(Lifted){.known = known}, 1);
}

// A temporary is copied all the same, since planning sees best which copies can go.
Strided changeable_held(Lifter *l, const Lifted *held, const Type *type) {
    Strided view = view_of_lifted(l, held, type);
    const Holding *holding = view.storage->holding;
    bool is_spare = holding->owner && holding->viewers == 1 && !view.storage->is_memory;
    if (!is_spare || !strided_is_whole(l, &view))
        return strided_clone(l, &view);
    view.may_repeat = false;
    return view;
}

Strided changeable_operand(Lifter *l, const Op *op, uint32_t position) {
    const Value *value = op_operand(op, position);
    if (writes_directly(l, op, position))
        return strided_operand(l, op, position);
    if (slot_of(l, value)->final_use == &op_uses(op)[position])
        return changeable_held(l, lifted_value(l, value), value->type);
    Strided view = strided_operand(l, op, position);
    return strided_clone(l, &view);
}

// Integers

static Size read_scalar(Lifter *l, const Lifted *scalar, const Type *type) {
    Storage *storage = scalar->storage;
    Holding *holding = storage->holding;
    if (host_is_within(l->host, holding->loaded_in))
        return formula_normal(l->f, holding->loaded);
    require_kernels(l);
    holding->viewers++;
    end_segment(l);
    holding->viewers--;
    l->host->reads_results = true;
    Register place;
    Size bytes = size_constant((int64_t)storage->element_size);
    Size number = host_variable(l->host, range_of_width(8 * (uint32_t)bytes.factor), 16, &place);
    *TABLE_AT(l->arena, l->host->readers, (uint32_t)place) = l->f->op;
    Register address = host_value(l->host, storage->address);
    host_add(l->host, (Instruction){HOST_LOAD, place, address, host_value(l->host, bytes)});
    holding->loaded = type->width == 1
                          ? formula_apply(l->f, HOST_AND, number, size_constant(1))
                          : formula_apply(l->f, HOST_EXTEND, number, size_constant(type->width));
    holding->loaded_in = host_scope(l->host);
    return holding->loaded;
}

Size size_of_lifted(Lifter *l, const Lifted *lifted, const Type *type) {
    Size size;
    if (!kernel_holds_type(type))
        CANNOT_COMPILE(l, "it has values of type %s", type_text(l->ctx, type));
    if (lifted->storage)
        return read_scalar(l, lifted, type);
    if (known_as_size(lifted->known, type, &size))
        return formula_normal(l->f, size);
    return formula_apply(l->f, HOST_WRAPPING_ADD, size_constant(INT64_MAX), size_constant(1));
}

Size size_of_mixed(Lifter *l, Mixed mixed) {
    return mixed.value ? size_of_lifted(l, lifted_value(l, mixed.value), mixed.value->type)
                       : size_constant(mixed.constant);
}

Size size_operand(Lifter *l, const Op *op, uint32_t position) {
    return size_of_mixed(l, mixed_value(op_operand(op, position)));
}

void sizes_of_type(Lifter *l, const Type *type, const Op *op, uint32_t first, Size *sizes) {
    uint32_t rank = type_is_shaped(type) ? type->rank : 0;
    for (uint32_t d = 0; d < rank; d++)
        sizes[d] = type->shape[d] == DYNAMIC ? size_operand(l, op, first++) : stated_size(type, d);
    require_sizes_fit(l, sizes, rank);
}
