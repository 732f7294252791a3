// Tensors that are memory: which may still be read, and where their updates go. See memory.h.
#include "dialect/linalg/linalg.h"
#include "kernel/lift/joins.h"
#include "kernel/lift/memory.h"

// An op that is being lifted, and whose results update its operands from `first` on.
struct Update {
    const Op *op;
    uint32_t first;
    Size *is_in_place;    // By result.
    Lifted *destinations; // Held.
};

static Size both(Lifter *l, Size a, Size b) {
    return formula_apply(l->f, HOST_LEAST, a, b);
}

static const Lifted *memory_operand(const Lifter *l, const Op *op, uint32_t position) {
    if (!type_is_tensor(op_operand_type(op, position)))
        return NULL;
    const Lifted *lifted = lifted_value(l, op_operand(op, position));
    return is_memory_tensor(op_operand_type(op, position), lifted) ? lifted : NULL;
}

Size has_role(Lifter *l, const Storage *storage, MemoryRole role) {
    return formula_apply(l->f, HOST_EQUAL, storage->holding->role, size_constant(role));
}

// Live tensors

LiveTensor *track_tensor(Lifter *l, const Value *value, const Lifted *lifted) {
    if (!is_memory_tensor(value->type, lifted) || !l->tensors.readers->last[value->id])
        return NULL;
    LiveTensor live = {lifted->storage, .older = l->tensors.live};
    return l->tensors.live = ARENA_COPY(l->arena, &live, 1);
}

// Follows a link, and first drops those behind it that are gone.
static LiveTensor *next_live(LiveTensor **link) {
    while (*link && (*link)->is_released)
        *link = (*link)->older;
    return *link;
}

// Whether `other`, in which a tensor lies, is the writable `storage`.
static Size shares_memory(Lifter *l, const Storage *storage, const Storage *other) {
    return size_is(has_role(l, other, ROLE_WRITABLE), 0) ? size_constant(0)
                                                         : is_same_memory(l, storage, other);
}

static Size may_be_overwritten(Lifter *l, const Storage *storage) {
    Size holds = has_role(l, storage, ROLE_WRITABLE);
    for (LiveTensor *live = next_live(&l->tensors.live); live && !size_is(holds, 0);
         live = next_live(&live->older))
        if (!host_is_within(l->host, live->retired_in))
            holds = both(l, holds, formula_not(l->f, shares_memory(l, storage, live->storage)));
    return holds;
}

static void read_operands(Lifter *l, const Op *op) {
    const Readers *readers = l->tensors.readers;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Lifted *operand = memory_operand(l, op, i);
        if (!operand)
            continue;
        if (reads_elements(readers, op)) {
            Size is_there = formula_not(l->f, is_freed(l, operand->storage));
            REQUIRE_UNLESS(l, formula_any_zero(l->f, operand->dims, operand->rank), MUST_HOLD,
                           is_there, size_constant(0), "%s", "uses memory that was deallocated");
        }
        LiveTensor *live = live_tensor_of(l, op_operand(op, i));
        if (live && !host_is_within(l->host, live->retired_in) &&
            !is_read_after(readers, op_operand(op, i), op))
            live->retired_in = host_scope(l->host);
    }
}

// A tensor that had its last reader in one region of a branch has none after the branch.
static void keep_retired(Lifter *l, uint32_t first_scope) {
    for (LiveTensor *live = next_live(&l->tensors.live); live; live = next_live(&live->older))
        if (live->retired_in > first_scope)
            live->retired_in = host_scope(l->host);
}

// Updates

static Size is_same_view(Lifter *l, const Lifted *a, const Lifted *b) {
    Size holds = formula_apply(l->f, HOST_EQUAL, a->offset, b->offset);
    for (uint32_t i = 0; i < 2 * a->rank && a->rank == b->rank; i++)
        holds = both(l, holds, formula_apply(l->f, HOST_EQUAL, a->dims[i], b->dims[i]));
    return a->rank == b->rank ? holds : size_constant(0);
}

// Whether each point of the op reads, of operand `input`, the element that it writes in `init`.
static Size reads_own_element(Lifter *l, const Op *op, uint32_t input, uint32_t init) {
    if (!op_has(op, TRAIT_STRUCTURED))
        return size_constant(0);
    ArenaMark mark = arena_mark(&l->ctx->scratch);
    LinalgView linalg = linalg_view(l->ctx, op);
    bool moves_along =
        input < linalg.input_count && !linalg.reductions && linalg.maps[input] == linalg.maps[init];
    arena_release(&l->ctx->scratch, mark);
    return moves_along ? is_same_view(l, memory_operand(l, op, input), memory_operand(l, op, init))
                       : size_constant(0);
}

Size may_update_in_place(Lifter *l, const Op *op, uint32_t position) {
    const Lifted *updated = memory_operand(l, op, position);
    if (!updated || l->tensors.readers->is_dead[op->id])
        return size_constant(0);
    Size holds = may_be_overwritten(l, updated->storage);
    // An insert_slice copies its source first.
    for (uint32_t i = 0; i < op->operand_count && op->kind != OP_TENSOR_INSERT_SLICE; i++) {
        const Lifted *other = i == position ? NULL : memory_operand(l, op, i);
        if (!other || size_is(holds, 0))
            continue;
        Size is_apart = formula_not(l->f, shares_memory(l, updated->storage, other->storage));
        holds =
            both(l, holds,
                 formula_apply(l->f, HOST_MOST, is_apart, reads_own_element(l, op, i, position)));
    }
    return holds;
}

bool writes_directly(const Lifter *l, const Op *op, uint32_t position) {
    const struct Update *update = l->tensors.update;
    return update && update->op == op && position == update->first &&
           (op->kind == OP_TENSOR_INSERT || op->kind == OP_TENSOR_INSERT_SLICE ||
            op->kind == OP_VECTOR_TRANSFER_WRITE) &&
           size_is(update->is_in_place[0], 1);
}

// A tensor on its way to a value.
typedef struct {
    const Lifted *tensor, *destination;
    const Type *type;
    const Op *maker;
} Placing;

static Lifted copy_as_value(Lifter *l, const Placing *placing) {
    if (!placing->tensor->storage->is_memory)
        return hold(*placing->tensor);
    Strided view = view_of_lifted(l, placing->tensor, placing->type);
    view = strided_clone(l, &view);
    return hold(lifted_of_view(l, &view));
}

static Lifted place_there_if(Lifter *l, void *data, bool is_in_place) {
    const Placing *placing = data;
    const Lifted *destination = placing->destination;
    if (!is_in_place)
        return copy_as_value(l, placing);
    if (placing->tensor->storage != destination->storage ||
        !size_is(is_same_view(l, placing->tensor, destination), 1)) {
        Strided to = view_of_lifted(l, destination, placing->type);
        Strided from = view_of_lifted(l, placing->tensor, placing->type);
        strided_write(l, &to, &from);
    }
    if (destination != placing->tensor)
        destination->storage->holding->written_in = host_scope(l->host);
    return hold(*destination);
}

Lifted place_update(Lifter *l, Size is_in_place, const Lifted *destination, const Lifted *held,
                    const Type *type) {
    Placing placing = {held, destination, .type = type};
    Lifted placed = lift_either(l, is_in_place, type, true, place_there_if, &placing);
    release(l, held);
    return placed;
}

Lifted as_value(Lifter *l, const Lifted *held, const Type *type) {
    return is_memory_tensor(type, held) ? place_update(l, size_constant(0), held, held, type)
                                        : *held;
}

static Lifted give_memory_if(Lifter *l, void *data, bool is_value) {
    const Placing *placing = data;
    const Op *maker = placing->maker;
    if (!is_value)
        return hold(*placing->tensor);
    Strided view = view_of_lifted(l, placing->tensor, placing->type);
    bool is_constant = maker && op_has(maker, TRAIT_CONSTANT);
    view = clone_to_memory(l, &view, is_constant ? ROLE_READ_ONLY : ROLE_WRITABLE);
    view.storage->holding->is_blank = size_constant(maker && makes_blank_tensor(maker));
    return hold(lifted_of_view(l, &view));
}

Lifted settle_tensor(Lifter *l, const Value *value, const Lifted *held) {
    const struct Update *update = l->tensors.update;
    Lifted tensor = *held;
    if (update && value_op(value) == update->op)
        tensor = place_update(l, update->is_in_place[value->position],
                              &update->destinations[value->position], held, value->type);
    if (!l->tensors.readers->needs_memory[value->id])
        return tensor;
    Placing placing = {&tensor, .type = value->type, .maker = value_op(value)};
    Lifted settled = lift_either(l, has_role(l, tensor.storage, ROLE_VALUE), value->type, true,
                                 give_memory_if, &placing);
    release(l, &tensor);
    return settled;
}

void carry_tensors(Lifter *l, const Value *models, Lifted *held, uint32_t count) {
    for (uint32_t i = 0; i < count && l->tensors.readers; i++) {
        if (!is_memory_tensor(models[i].type, &held[i]))
            continue;
        Size stays = may_be_overwritten(l, held[i].storage);
        for (uint32_t k = 0; k < i && !size_is(stays, 0); k++)
            if (is_memory_tensor(models[k].type, &held[k]))
                stays = both(l, stays,
                             formula_not(l->f, shares_memory(l, held[i].storage, held[k].storage)));
        Lifted tensor = held[i];
        held[i] = place_update(l, stays, &tensor, &tensor, models[i].type);
    }
}

// Upstream folds a transpose that moves no dim, and an insert_slice that replaces all, to their
// source. So these neither copy nor write, unless the function may free that source.
static bool folds_to_source(Lifter *l, const Op *op) {
    bool is_transpose = op->kind == OP_LINALG_TRANSPOSE && op->result_count;
    if (l->tensors.readers->frees_memory || !(is_transpose || op->kind == OP_TENSOR_INSERT_SLICE) ||
        !(memory_operand(l, op, 0) || memory_operand(l, op, 1)))
        return false;
    Strided source = strided_operand(l, op, 0);
    if (is_transpose) {
        LinalgView linalg = linalg_view(l->ctx, op);
        if (linalg.maps[0] != linalg.maps[1] || !memory_operand(l, op, 0))
            return false;
        Strided init = strided_operand(l, op, 1);
        require_like(l, &source, &init, "its destination");
        return true;
    }
    const Type *type = op_operand_type(op, 0);
    if (type != op_operand_type(op, 1) || type_dynamic_dims(type))
        return false;
    Strided whole = strided_dense(l, NULL, source.sizes, source.rank);
    return size_is(formula_normal(l->f, strided_slice(l, op, &whole).offset), 0);
}

void lift_with_memory(Lifter *l, const Op *op, LiftOp *lift) {
    read_operands(l, op);
    if (folds_to_source(l, op)) {
        lift_identity(l, op);
        return;
    }
    struct Update update = {.op = op};
    const struct Update *outer = l->tensors.update;
    uint32_t count =
        op->result_count && find_destinations(op, &update.first) ? op->result_count : 0;
    update.is_in_place = ARENA_NEW(l->arena, Size, count);
    update.destinations = ARENA_NEW(l->arena, Lifted, count);
    for (uint32_t i = 0; i < count; i++) {
        update.is_in_place[i] = may_update_in_place(l, op, update.first + i);
        if (!size_is(update.is_in_place[i], 0))
            update.destinations[i] = hold(*memory_operand(l, op, update.first + i));
    }
    uint32_t first_scope = l->host->is_open.count;
    l->tensors.update = count ? &update : NULL;
    lift(l, op);
    l->tensors.update = outer;
    for (uint32_t i = 0; i < count; i++)
        release(l, &update.destinations[i]);
    if (op->region_count && l->host->is_open.count > first_scope)
        keep_retired(l, first_scope);
}
