#include "kernel/lift/joins.h"

#include "dialect/program/cf.h"
#include "dialect/program/func.h"
#include "ir/describe.h"
#include "kernel/lift/memory.h"

enum { MAX_DEPTH = 200 };

// Once lifting has started over so often, all joins count as mixed.
enum { MAX_MIXED_JOINS = 8 };

typedef struct {
    Size symbol;
    Register place;
    Range range;
} Variable;

struct JoinSlot {
    const Type *type;
    bool keeps_sizes;
    bool is_memory, role_varies;
    Size role; // Of a tensor, unless it varies.
    Lifted lifted;
    ARRAY(Variable) variables; // In the order in which meet() asks for them.
};

typedef struct {
    Register to, from;
} Move;

// One value on its way into a slot.
typedef struct {
    Lifter *l;
    JoinSlot *slot;
    uint32_t next_variable;
    ARRAY(Move) moves; // Of all the values so far.
} Arrival;

Join join_new(Lifter *l, const Value *models, uint32_t count, const bool *keeps_sizes) {
    Join join = {count, ARENA_NEW(l->arena, JoinSlot, count), models, l->f->op,
                 .is_mixed = l->findings->mixed_joins.count == MAX_MIXED_JOINS};
    FOR_EACH (op, l->findings->mixed_joins)
        join.is_mixed |= *op == join.op;
    for (uint32_t i = 0; i < count; i++) {
        const Type *type = models[i].type;
        if (!type_is_shaped(type) && !kernel_holds_type(type))
            CANNOT_COMPILE(l, "a loop or a branch passes on a %s", type_text(l->ctx, type));
        join.slots[i] = (JoinSlot){type, .keeps_sizes = keeps_sizes && keeps_sizes[i]};
    }
    return join;
}

static bool is_integer_slot(const JoinSlot *slot) {
    return slot->type->kind == TYPE_INDEX || slot->type->kind == TYPE_INTEGER;
}

// The slot's symbol for this number. It is read into a new register, since other slots may change
// the ones that it is computed from.
static Size meet(Arrival *arrival, Size number, Range range) {
    Lifter *l = arrival->l;
    JoinSlot *slot = arrival->slot;
    if (arrival->next_variable == slot->variables.count) {
        Variable variable = {.range = range};
        variable.symbol =
            host_variable(l->host, range, formula_typical(l->f, number), &variable.place);
        ARRAY_PUSH(l->arena, slot->variables, variable);
    }
    const Variable *variable = &slot->variables.items[arrival->next_variable++];
    Move move = {variable->place, host_register(l->host)};
    host_move(l->host, move.from, host_value(l->host, number));
    ARRAY_PUSH(l->arena, arrival->moves, move);
    return variable->symbol;
}

static void meet_sizes(Arrival *arrival, const Strided *view, Size *sizes) {
    const JoinSlot *slot = arrival->slot;
    const Type *type = slot->type;
    if (slot->lifted.storage && slot->lifted.rank != view->rank)
        CANNOT_COMPILE(arrival->l, "a loop or a branch passes on a %s of several ranks",
                       type_text(arrival->l->ctx, type));
    bool is_ranked = type_is_ranked(type);
    for (uint32_t d = 0; d < view->rank; d++) {
        if (slot->keeps_sizes || type->kind == TYPE_VECTOR || (is_ranked && d >= type->rank))
            sizes[d] = slot->lifted.storage ? slot->lifted.dims[d] : view->sizes[d];
        else if (is_ranked && type->shape[d] != DYNAMIC)
            sizes[d] = size_constant(type->shape[d]);
        else
            sizes[d] = meet(arrival, view->sizes[d], RANGE_OF_SIZES);
    }
}

// Only what the type leaves open is a variable.
static void meet_layout(Arrival *arrival, const Strided *view, Strided *met) {
    Lifter *l = arrival->l;
    const Type *type = arrival->slot->type;
    Size base = met->storage->holding->base;
    if (type->kind == TYPE_MEMREF && !type->layout) {
        met->offset = base;
        return;
    }
    Layout layout = stated_layout(type, view->rank);
    met->offset = layout.offset == DYNAMIC ? meet(arrival, view->offset, range_of_width(64))
                                           : formula_shift(l->f, base, layout.offset);
    for (uint32_t d = 0; d < view->rank; d++)
        met->strides[d] = layout.strides[d] == DYNAMIC
                              ? meet(arrival, view->strides[d], range_of_width(64))
                              : size_constant(layout.strides[d]);
    met->may_repeat = !strided_has_distinct_elements(l, met);
}

static void meet_holding(Arrival *arrival, const Storage *source, Holding *met) {
    Lifter *l = arrival->l;
    const JoinSlot *slot = arrival->slot;
    const Holding *holding = source->holding;
    met->base = meet(arrival, holding->base, RANGE_OF_SIZES);
    met->role = slot->role_varies ? meet(arrival, holding->role, (Range){ROLE_VALUE, ROLE_WRITABLE})
                                  : slot->role;
    if (op_table_has_met(l->ctx, OP_MEMREF_GET_GLOBAL))
        met->is_constant = meet(arrival, holding->is_constant, (Range){0, 1});
    if (type_is_tensor(slot->type))
        met->is_blank = meet(arrival, is_blank(l, source), (Range){0, 1});
    met->has_escaped = true;
    if (may_free_memory(l) && !l->only_checks) {
        meet(arrival, is_freed(l, source), (Range){0, 1});
        met->freed = ARRAY_LAST(arrival->moves).to;
    }
}

// The memory stays to the end of the call, unless the program frees it.
static void meet_memory(Arrival *arrival, const Strided *view) {
    Lifter *l = arrival->l;
    JoinSlot *slot = arrival->slot;
    Storage *source = view->storage;
    Storage *alias = new_lasting_storage(l, STORAGE_GIVEN, source->element, size_constant(0));
    alias->is_memory = alias->is_alias = true;
    Size sizes[MAX_RANK];
    meet_sizes(arrival, view, sizes);
    Strided met = strided_dense(l, alias, sizes, view->rank);
    alias->address =
        meet(arrival, l->only_checks ? size_constant(0) : source->address, RANGE_OF_SIZES);
    alias->count = meet(arrival, source->count, RANGE_OF_SIZES);
    meet_holding(arrival, source, alias->holding);
    meet_layout(arrival, view, &met);
    source->holding->has_escaped = true;
    watch_memory(l, source);
    if (source->holding->owner)
        host_move(l->host, source->holding->owner, ZERO_REGISTER);
    if (source->supplied && !l->only_checks) {
        source->supplied->is_used = true;
        source->supplied->is_written |= source->kind != STORAGE_CONSTANT;
    }
    if (!slot->lifted.storage)
        slot->lifted = lifted_of_view(l, &met);
}

// `view` is all of a storage that nothing else views.
static void meet_owned(Arrival *arrival, const Strided *view) {
    Lifter *l = arrival->l;
    JoinSlot *slot = arrival->slot;
    Size sizes[MAX_RANK];
    meet_sizes(arrival, view, sizes);
    Size address = meet(arrival, view->storage->address, RANGE_OF_SIZES);
    if (!slot->lifted.storage) {
        Storage *own = new_lasting_storage(l, STORAGE_GIVEN, view->storage->element,
                                           formula_product(l->f, sizes, view->rank));
        own->address = address;
        own->holding->owner = host_register(l->host);
        Strided met = strided_dense(l, own, sizes, view->rank);
        slot->lifted = lifted_of_view(l, &met);
    }
    Move move = {slot->lifted.storage->holding->owner, ARRAY_LAST(arrival->moves).from};
    ARRAY_PUSH(l->arena, arrival->moves, move);
    if (view->storage->holding->owner)
        host_move(l->host, view->storage->holding->owner, ZERO_REGISTER);
}

static Lifted sole_view(Lifter *l, const Lifted *held, const Type *type) {
    Strided view = view_of_lifted(l, held, type);
    const Storage *storage = view.storage;
    bool is_own = storage->kind == STORAGE_TEMPORARY || storage->holding->owner;
    if (is_own && !storage->is_memory && storage->holding->viewers == 1 &&
        strided_is_whole(l, &view))
        return *held;
    Strided clone = strided_clone(l, &view);
    release(l, held);
    return hold(lifted_of_view(l, &clone));
}

static void agree_on_role(Lifter *l, const Join *join, JoinSlot *slot, const Storage *storage) {
    Size role = formula_normal(l->f, storage->holding->role);
    if (!join->is_reached) {
        slot->role = role;
        slot->role_varies = join->is_mixed || !size_is_static(role);
        slot->is_memory = slot->role_varies || !size_is(role, ROLE_VALUE);
    } else if (!slot->role_varies && !size_same(role, slot->role)) {
        ARRAY_PUSH(l->arena, l->findings->mixed_joins, join->op);
        start_over(l);
    }
}

// Takes what is held, and returns it as the slot can take it.
static Lifted prepare_arrival(Lifter *l, const Join *join, JoinSlot *slot, const Lifted *held) {
    slot->is_memory |= type_is_memref(slot->type);
    if (type_is_tensor(slot->type) && l->tensors.readers)
        agree_on_role(l, join, slot, held->storage);
    if (!slot->is_memory)
        return sole_view(l, held, slot->type);
    if (held->storage->is_memory)
        return *held;
    Strided view = view_of_lifted(l, held, slot->type);
    view = clone_to_memory(l, &view, ROLE_VALUE);
    release(l, held);
    return hold(lifted_of_view(l, &view));
}

void join_arrive(Lifter *l, Join *join, Lifted *held) {
    Size *integers = ARENA_NEW(l->arena, Size, join->count);
    if (join->is_of_loop)
        carry_tensors(l, join->models, held, join->count);
    for (uint32_t i = 0; i < join->count; i++)
        if (!is_integer_slot(&join->slots[i]))
            held[i] = prepare_arrival(l, join, &join->slots[i], &held[i]);
    for (uint32_t i = 0; i < join->count; i++) {
        if (is_integer_slot(&join->slots[i])) {
            integers[i] = size_of_lifted(l, &held[i], join->slots[i].type);
            release(l, &held[i]);
        }
    }
    end_segment(l);
    Arrival arrival = {.l = l};
    for (uint32_t i = 0; i < join->count; i++) {
        JoinSlot *slot = arrival.slot = &join->slots[i];
        uint32_t width = slot->type->width;
        arrival.next_variable = 0;
        if (is_integer_slot(slot)) {
            Range range = width == 1 ? (Range){0, 1} : range_of_width(width);
            slot->lifted.known = known_formula(slot->type, meet(&arrival, integers[i], range));
            continue;
        }
        Strided view = view_of_lifted(l, &held[i], slot->type);
        (slot->is_memory ? meet_memory : meet_owned)(&arrival, &view);
        view.storage->holding->viewers--; // Its memory is no longer its own to free.
    }
    for (uint32_t i = 0; i < join->count && !l->only_checks; i++) {
        const Storage *storage = join->slots[i].lifted.storage;
        if (storage && storage->holding->owner)
            host_add(l->host, (Instruction){HOST_FREE, .to = storage->holding->owner});
    }
    FOR_EACH (move, arrival.moves)
        host_move(l->host, move->to, move->from);
    join->is_reached = true;
}

Lifted *join_values(Lifter *l, Join *join) {
    if (!join->is_reached)
        ALWAYS_FAIL(l, "%s", "never ends");
    Lifted *held = ARENA_NEW(l->arena, Lifted, join->count);
    for (uint32_t i = 0; i < join->count; i++) {
        FOR_EACH (variable, join->slots[i].variables)
            size_learn_range(l->f->algebra, variable->symbol, variable->range);
        held[i] = hold(join->slots[i].lifted);
        if (!held[i].storage)
            continue;
        held[i].storage->holding->elements = NULL;
        watch_memory(l, held[i].storage);
    }
    return held;
}

// Two sides

typedef struct {
    Lifter *l;
    Join join;
    LiftSide *side;
    void *data;
    bool holds;
} Alternatives;

static void lift_alternative(void *data) {
    Alternatives *a = data;
    Lifted held = a->side(a->l, a->data, a->holds);
    join_arrive(a->l, &a->join, &held);
}

Lifted lift_either(Lifter *l, Size condition, const Type *type, bool is_mixed, LiftSide *side,
                   void *data) {
    condition = formula_normal(l->f, condition);
    if (size_is_static(condition))
        return side(l, data, condition.factor);
    Value model = {.type = type};
    Alternatives a = {l, join_new(l, &model, 1, NULL), side, data, true};
    a.join.is_mixed |= is_mixed;
    end_segment(l);
    uint32_t skip = host_jump_unless(l->host, condition);
    lift_in_scope(l, lift_alternative, &a);
    uint32_t exit = host_jump_unless(l->host, size_constant(0));
    host_land(l->host, skip);
    a.holds = false;
    lift_in_scope(l, lift_alternative, &a);
    host_land(l->host, exit);
    return *join_values(l, &a.join);
}

// Counted loops

typedef struct {
    Lifter *l;
    const CountedLoop *loop;
    Join join;
    Size iteration; // From 0.
} Counting;

static void lift_iteration(void *data) {
    Counting *counting = data;
    Lifter *l = counting->l;
    const CountedLoop *loop = counting->loop;
    Size index =
        formula_add(l->f, loop->lower, formula_multiply(l->f, counting->iteration, loop->step));
    Range bounds = {size_range(l->f->algebra, loop->lower).least,
                    size_range(l->f->algebra, loop->upper).most - 1};
    size_learn_range(l->f->algebra, index, range_meet(bounds, range_of_width(64)));
    join_arrive(l, &counting->join,
                loop->iteration(l, loop->data, index, join_values(l, &counting->join)));
}

void require_step(Lifter *l, Size step) {
    REQUIRE_SIZE(l, MUST_NOT_PASS, size_constant(1), step, "has the step %s, which is not positive",
                 NUMBER(l, step));
}

// The distance between the bounds may pass the largest number.
static Size count_iterations(Formulas *f, const CountedLoop *loop) {
    Size back = formula_apply(f, HOST_WRAPPING_MULTIPLY, loop->lower, size_constant(-1));
    Size distance = formula_apply(f, HOST_WRAPPING_ADD, loop->upper, back);
    Size runs = formula_apply(f, HOST_LESS, loop->lower, loop->upper);
    Size last = formula_apply(f, HOST_WRAPPING_ADD, distance, size_constant(-1));
    Size iterations =
        formula_apply(f, HOST_WRAPPING_ADD,
                      formula_apply(f, HOST_DIVIDE_UNSIGNED, last, loop->step), size_constant(1));
    return formula_select(f, runs, iterations, size_constant(0));
}

Lifted *lift_counted_loop(Lifter *l, const CountedLoop *loop, Lifted *initial) {
    Size iterations = count_iterations(l->f, loop);
    if (size_is(iterations, 1)) {
        carry_tensors(l, loop->models, initial, loop->count);
        initial = loop->iteration(l, loop->data, loop->lower, initial);
    }
    if (size_is(iterations, 0) || size_is(iterations, 1)) {
        carry_tensors(l, loop->models, initial, loop->count);
        return initial;
    }
    HostCode *host = l->host;
    Counting counting = {l, loop,
                         .join = join_new(l, loop->models, loop->count, loop->keeps_sizes)};
    counting.join.is_of_loop = true;
    join_arrive(l, &counting.join, initial);
    Register iteration;
    Register left = host_register(host);
    Range range = {0, size_is_static(iterations) && iterations.factor > 0 ? iterations.factor - 1
                                                                          : INT64_MAX};
    counting.iteration = host_variable(host, range, 1, &iteration);
    host_move(host, iteration, ZERO_REGISTER);
    host_move(host, left, host_value(host, iterations));
    uint32_t test = host_add(host, (Instruction){.op = HOST_JUMP_UNLESS, .a = left});
    lift_in_scope(l, lift_iteration, &counting);
    host_add(host, (Instruction){HOST_WRAPPING_ADD, iteration, iteration,
                                 host_value(host, size_constant(1))});
    host_add(host,
             (Instruction){HOST_WRAPPING_ADD, left, left, host_value(host, size_constant(-1))});
    host_add(host, (Instruction){HOST_JUMP_UNLESS, (int32_t)test, .a = ZERO_REGISTER});
    host_land(host, test);
    return join_values(l, &counting.join);
}

// Regions of several blocks

typedef struct {
    const Block *block; // NULL for the end of the region.
    Join join;
    ARRAY(uint32_t) jumps;
    uint32_t start;
} Destination;

// A block is lifted once something jumps to it, and so after all those that dominate it.
typedef struct {
    Lifter *l;
    ARRAY(Destination *) destinations; // In that order.
    HashSet by_block;
    Destination end;
    Destination *current;
    const Op *branch; // With its successor, the edge that is being lifted.
    uint32_t successor;
} Flow;

static bool is_of_block(const void *destination, const void *block) {
    return ((const Destination *)destination)->block == block;
}

static Destination *destination_of(Flow *flow, const Block *block) {
    Lifter *l = flow->l;
    uint64_t hash = hash_pointer(0, block);
    Destination *destination = hash_set_find(&flow->by_block, hash, is_of_block, block);
    if (!destination) {
        destination = ARENA_NEW(l->arena, Destination, 1);
        *destination =
            (Destination){block, .join = join_new(l, block->args, block->arg_count, NULL)};
        hash_set_add(l->arena, &flow->by_block, hash, destination);
        ARRAY_PUSH(l->arena, flow->destinations, destination);
    }
    return destination;
}

static void go_to(Lifter *l, Destination *destination, Lifted *held) {
    join_arrive(l, &destination->join, held);
    uint32_t jump = host_jump_unless(l->host, size_constant(0));
    ARRAY_PUSH(l->arena, destination->jumps, jump);
}

static void lift_edge(void *data) {
    Flow *flow = data;
    const Op *op = flow->branch;
    Span operands = branch_operands(op, flow->successor);
    Lifted *held = ARENA_NEW(flow->l->arena, Lifted, operands.count);
    for (uint32_t i = 0; i < operands.count; i++)
        held[i] = op->successor_count == 1
                      ? take_operand(flow->l, op, operands.first + i)
                      : hold(*lifted_value(flow->l, op_operand(op, operands.first + i)));
    go_to(flow->l, destination_of(flow, op_successors(op)[flow->successor]), held);
}

// The first successor is the one for true, or the default.
static void lift_branch(Flow *flow, const Op *op) {
    Lifter *l = flow->l;
    Size tested = op->kind == OP_CF_BR ? size_constant(0) : size_operand(l, op, 0);
    flow->branch = op;
    end_segment(l);
    for (uint32_t i = 1; i <= op->successor_count; i++) {
        flow->successor = i % op->successor_count;
        Size wanted = size_constant(0);
        if (op->kind == OP_CF_SWITCH && flow->successor) {
            const Type *type = op_operand_type(op, 0);
            Known bits = {KNOWN_BITS, .bits = branch_case_value(op, i - 1)};
            wanted = size_of_lifted(l, &(Lifted){.known = bits}, type);
        }
        Size is_taken =
            flow->successor ? formula_apply(l->f, HOST_EQUAL, tested, wanted) : size_constant(1);
        if (size_is(is_taken, 0))
            continue;
        uint32_t skip = host_jump_unless(l->host, is_taken);
        lift_in_scope(l, lift_edge, flow);
        host_land(l->host, skip);
        if (size_is(is_taken, 1))
            return;
    }
}

static Lifted *leave_region(Lifter *l, const Op *end) {
    if (end->kind == OP_UB_UNREACHABLE)
        ALWAYS_FAIL(l, "%s", "was reached");
    Lifted *held = take_operands(l, end, 0, end->operand_count);
    release_dying(l, end);
    return held;
}

static void lift_rest_of_block(Flow *flow, const Block *block) {
    const Op *end = lift_block(flow->l, block);
    if (end->successor_count)
        lift_branch(flow, end);
    else
        go_to(flow->l, &flow->end, leave_region(flow->l, end));
}

static void lift_current_block(void *data) {
    Flow *flow = data;
    const Block *block = flow->current->block;
    if (flow->current->join.slots || flow->current->join.is_reached)
        give_values(flow->l, block->args, join_values(flow->l, &flow->current->join),
                    block->arg_count);
    lift_rest_of_block(flow, block);
}

static Lifted *lift_blocks(Lifter *l, const Region *region, const Value *models, uint32_t count) {
    Flow flow = {l, .end.join = join_new(l, models, count, NULL)};
    flow.current = &(Destination){.block = region->first};
    lift_in_scope(l, lift_current_block, &flow);
    for (uint32_t i = 0; i < flow.destinations.count; i++) {
        flow.current = flow.destinations.items[i];
        flow.current->start = l->host->code.count;
        lift_in_scope(l, lift_current_block, &flow);
    }
    FOR_EACH (destination, flow.destinations)
        FOR_EACH (jump, (*destination)->jumps)
            l->host->code.items[*jump].to = (int32_t)(*destination)->start;
    FOR_EACH (jump, flow.end.jumps)
        host_land(l->host, *jump);
    release_shared(l, region);
    return join_values(l, &flow.end.join);
}

Lifted *lift_region(Lifter *l, const Region *region, const Lifted *arguments, const Value *models,
                    uint32_t count) {
    const Op *owner = l->f->op;
    if (++l->depth > MAX_DEPTH)
        CANNOT_COMPILE(l, "it nests calls and regions deeper than %d levels", MAX_DEPTH);
    give_values(l, region->first->args, arguments, region->first->arg_count);
    Lifted *held = region->first == region->last ? leave_region(l, lift_block(l, region->first))
                                                 : lift_blocks(l, region, models, count);
    l->depth--;
    l->f->op = owner;
    return held;
}

Lifted *lift_body(Lifter *l, Op *function, const Lifted *arguments) {
    const Type *signature = function_type(function);
    uint32_t count = signature->count - signature->input_count;
    Value *models = ARENA_NEW(l->arena, Value, count);
    for (uint32_t i = 0; i < count; i++)
        models[i].type = signature->members[signature->input_count + i];
    frame_enter(l, function);
    Lifted *held = lift_region(l, op_region(function, 0), arguments, models, count);
    frame_leave(l);
    return held;
}
