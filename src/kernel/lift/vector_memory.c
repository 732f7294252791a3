// The ops that move vectors from and to tensors and memrefs.
//
// Each is one kernel over the lanes, which are the elements of the vector. A lane that a transfer
// puts past the end of its memory is outside the kernel's extents. One that is masked off neither
// touches memory nor has to lie within it.
#include "dialect/affine/affine.h"
#include "dialect/vector/vector.h"
#include "ir/describe.h"
#include "kernel/lift/lower.h"
#include "kernel/lift/vector.h"

enum { NO_DIM = MAX_RANK };

typedef struct {
    Strided memory;
    Size origin[MAX_RANK];
    Strided lanes;           // What is stored, or what a load gives where it reads nothing.
    Size extents[MAX_RANK];  // Of the lanes that take part.
    uint32_t dims[MAX_RANK]; // For each dim of the lanes, the one of the memory that it runs along.
    uint32_t mask_count;
    Strided masks[2]; // With the dims of the lanes.
    Strided steps;    // If it has a storage, how far each lane is along the last dim.
    bool is_packed;   // Each lane lies after the last one that was enabled.
} Lanes;

// The memory is the operand at `position`, and its indices follow. They are read first, since that
// may end the segment. The dims of an element that is a vector start at 0.
static Lanes *new_lanes(Lifter *l, const Op *op, uint32_t position) {
    Lanes *m = ARENA_NEW(l->arena, Lanes, 1);
    for (uint32_t d = 0; d < op_operand_type(op, position)->rank; d++) {
        if (!is_affine_access(op)) {
            m->origin[d] = size_operand(l, op, position + 1 + d);
            continue;
        }
        Body body = body_start(l, NULL, 0, 0);
        m->origin[d] =
            finish_size(&body, map_results(&body, op, affine_op_map(op), position + 1)[d]);
    }
    m->memory = strided_operand(l, op, position);
    return m;
}

// They run along the last dims of the memory.
static void set_lanes(Lanes *m, Strided lanes) {
    m->lanes = lanes;
    for (uint32_t v = 0; v < lanes.rank; v++) {
        uint32_t from_end = lanes.rank - v;
        m->extents[v] = lanes.sizes[v];
        m->dims[v] = from_end <= m->memory.rank ? m->memory.rank - from_end : NO_DIM;
    }
}

// Kernels

// Sets the condition under which the body's lane moves, and its indices in the memory. `packed` is
// a carry that counts the lanes so far, or NO_NODE.
static void place_lane(Body *body, const Lanes *m, NodeId packed, NodeId *indices) {
    for (uint32_t d = 0; d < m->memory.rank; d++)
        indices[d] = body_size(body, m->origin[d]);
    NodeId step =
        m->steps.storage ? body_as_index(body, body_load(body, &m->steps, body->indices)) : NO_NODE;
    NodeId is_on = NO_NODE;
    for (uint32_t i = 0; i < m->mask_count; i++) {
        NodeId bit = body_load(body, &m->masks[i], body->indices);
        is_on = i ? body_binary(body, OP_ARITH_ANDI, is_on, bit) : bit;
    }
    if (packed != NO_NODE) {
        step = body_add(body, NODE_COPY, type_index(body->l->ctx), 1, &packed);
        NodeId next = body_binary(body, OP_ARITH_ADDI, step, body_index(body, 1));
        body_add(body, NODE_ASSIGN, NULL, 2,
                 (NodeId[]){packed, body_select(body, is_on, next, step)});
    }
    for (uint32_t v = 0; v < m->lanes.rank && step == NO_NODE; v++)
        if (m->dims[v] != NO_DIM)
            indices[m->dims[v]] =
                body_binary(body, OP_ARITH_ADDI, indices[m->dims[v]], body->indices[v]);
    if (step != NO_NODE)
        indices[m->memory.rank - 1] =
            body_binary(body, OP_ARITH_ADDI, indices[m->memory.rank - 1], step);
    bool is_always = is_on != NO_NODE && body_node(body, is_on)->kind == NODE_CONSTANT &&
                     body_node(body, is_on)->bits;
    body->condition = is_always ? NO_NODE : is_on;
}

static Strided within_extents(const Lanes *m, Strided view) {
    memcpy(view.sizes, m->extents, view.rank * sizeof *view.sizes);
    return view;
}

// Loads into `result`, or stores if that is NULL. Only a kernel without loops can store under a
// condition, or at a place that data decides.
static void move_lanes(Lifter *l, Lanes *m, const Strided *result) {
    if (m->lanes.storage->element != m->memory.storage->element)
        CANNOT_COMPILE(l, "%s", "its vector and its memory have different elements");
    uint32_t rank = m->lanes.rank;
    for (uint32_t i = 0; i < m->mask_count; i++)
        m->masks[i] = within_extents(m, m->masks[i]);
    bool is_ordered = m->is_packed || (!result && (m->mask_count || m->memory.may_repeat));
    Body body = body_start(l, m->extents, is_ordered ? 0 : rank, 0);
    NodeId packed = NO_NODE;
    if (m->is_packed)
        packed =
            body_add(&body, NODE_CARRY, type_index(l->ctx), 1, (NodeId[]){body_index(&body, 0)});
    open_in_order(&body, m->extents, is_ordered ? rank : 0);
    Strided lanes = within_extents(m, m->lanes);
    NodeId value = body_load(&body, &lanes, body.indices);
    NodeId indices[MAX_RANK];
    place_lane(&body, m, packed, indices);
    if (result) {
        NodeId loaded = body_load(&body, &m->memory, indices);
        value =
            body.condition == NO_NODE ? loaded : body_select(&body, body.condition, loaded, value);
        body.condition = NO_NODE;
        lanes = within_extents(m, *result);
        body_store(&body, &lanes, body.indices, value);
    } else {
        body_store(&body, &m->memory, indices, value);
    }
    finish_in_order(&body, is_ordered ? rank : 0);
}

static void load_lanes(Lifter *l, const Op *op, Lanes *m) {
    Strided result = strided_new(l, m->lanes.storage->element, m->lanes.sizes, m->lanes.rank);
    bool is_partial = false;
    for (uint32_t v = 0; v < result.rank; v++)
        is_partial |= !size_same(m->extents[v], result.sizes[v]);
    if (is_partial)
        strided_copy(l, &result, &m->lanes);
    move_lanes(l, m, &result);
    set_vector_result(l, op, &result);
}

static void store_lanes(Lifter *l, const Op *op, Lanes *m, uint32_t destination) {
    if (op->result_count)
        m->memory = changeable_operand(l, op, destination);
    move_lanes(l, m, NULL);
    if (op->result_count)
        bind_strided(l, op_result(op, 0), &m->memory);
}

// Plain loads and stores

static void set_plain_lanes(Lifter *l, Lanes *m, Strided lanes, const Type *type) {
    set_lanes(m, lanes);
    for (uint32_t v = 0; v < lanes.rank; v++)
        if (m->dims[v] == NO_DIM && !size_is(lanes.sizes[v], 1))
            ALWAYS_FAIL(l, "moves %s in memory of rank %u", type_text(l->ctx, type),
                        m->memory.rank);
}

static void lift_load(Lifter *l, const Op *op) {
    const Type *type = op_result_type(op, 0);
    if (type->kind != TYPE_VECTOR) {
        lift_in_order(l, op);
        return;
    }
    Lanes *m = new_lanes(l, op, 0);
    Size sizes[MAX_RANK];
    sizes_of_type(l, type, op, 0, sizes);
    set_plain_lanes(l, m, strided_zeros(l, type->element, sizes, type->rank), type);
    load_lanes(l, op, m);
}

static void lift_store(Lifter *l, const Op *op) {
    const Type *type = op_operand_type(op, 0);
    if (type->kind != TYPE_VECTOR) {
        lift_in_order(l, op);
        return;
    }
    Lanes *m = new_lanes(l, op, 1);
    set_plain_lanes(l, m, strided_operand(l, op, 0), type);
    store_lanes(l, op, m, 1);
}

// The others split the elements of their memory.
static Lanes *new_scalar_lanes(Lifter *l, const Op *op, uint32_t position) {
    if (op_operand_type(op, position)->element->kind == TYPE_VECTOR)
        CANNOT_COMPILE(l, "%s", "the elements of its memory are vectors");
    return new_lanes(l, op, position);
}

// Transfers

// A transfer's mask has the dims of the memory that the vector runs along, in their order.
static Strided mask_over_lanes(const Lanes *m, const Strided *mask, DimSet walked) {
    Strided view = {mask->storage, mask->offset, m->lanes.rank, .may_repeat = true};
    for (uint32_t v = 0; v < view.rank; v++)
        if (m->dims[v] != NO_DIM)
            view.strides[v] = mask->strides[count_dims(walked & all_dims(m->dims[v]))];
    return view;
}

// Keeps the lanes of a dim that lie before the end of the memory.
static void stop_at_end(Lifter *l, Lanes *m, uint32_t v) {
    Formulas *f = l->f;
    Size size = m->memory.sizes[m->dims[v]];
    Size *origin = &m->origin[m->dims[v]];
    *origin = formula_apply(f, HOST_LEAST, *origin, size);
    Size first = formula_apply(f, HOST_MOST, *origin, formula_scale(f, m->extents[v], -1));
    Size room = formula_apply(f, HOST_MOST, formula_subtract(f, size, first), size_constant(0));
    m->extents[v] = formula_apply(f, HOST_LEAST, m->extents[v], room);
}

static void set_transfer_lanes(Lifter *l, const Op *op, Lanes *m, Strided lanes) {
    const Attr *map = op_props(op)[TRANSFER_MAP];
    set_lanes(m, lanes);
    DimSet walked = 0;
    for (uint32_t v = 0; v < lanes.rank; v++) {
        bool is_broadcast = map->results[v]->kind != AFFINE_DIM;
        m->dims[v] = is_broadcast ? NO_DIM : (uint32_t)map->results[v]->value;
        walked |= is_broadcast ? 0 : dim_bit(m->dims[v]);
        if (!is_broadcast && !op_props(op)[TRANSFER_IN_BOUNDS]->items[v]->integer)
            stop_at_end(l, m, v);
    }
    Span own = op_operand_group(op, TRANSFER_MASK_GROUP);
    Strided mask;
    if (own.count)
        mask = strided_operand(l, op, own.first);
    if (own.count || find_outer_mask(l, op, &mask))
        m->masks[m->mask_count++] = mask_over_lanes(m, &mask, walked);
}

static void lift_transfer_read(Lifter *l, const Op *op) {
    Lanes *m = new_scalar_lanes(l, op, 0);
    Strided padding = strided_operand(l, op, 1 + m->memory.rank);
    set_transfer_lanes(l, op, m, broadcast_to_type(l, &padding, op_result_type(op, 0)));
    load_lanes(l, op, m);
}

static void lift_transfer_write(Lifter *l, const Op *op) {
    Lanes *m = new_scalar_lanes(l, op, 1);
    set_transfer_lanes(l, op, m, strided_operand(l, op, 0));
    store_lanes(l, op, m, 1);
}

// The ops with a base, indices, a mask and a last vector.
static void lift_masked(Lifter *l, const Op *op) {
    uint32_t last = op->operand_count - 1;
    Lanes *m = new_scalar_lanes(l, op, 0);
    set_lanes(m, strided_operand(l, op, last));
    m->masks[0] = strided_operand(l, op, last - 1);
    m->mask_count = 1 + find_outer_mask(l, op, &m->masks[1]);
    m->is_packed = op->kind == OP_VECTOR_EXPANDLOAD || op->kind == OP_VECTOR_COMPRESSSTORE;
    if (op->kind == OP_VECTOR_GATHER || op->kind == OP_VECTOR_SCATTER)
        m->steps = strided_operand(l, op, last - 2);
    if ((m->is_packed || m->steps.storage ? 1 : m->lanes.rank) > m->memory.rank)
        CANNOT_COMPILE(l, "%s", "its vector has more dims than its base");
    if (op->kind == OP_VECTOR_MASKEDLOAD || op->kind == OP_VECTOR_EXPANDLOAD ||
        op->kind == OP_VECTOR_GATHER)
        load_lanes(l, op, m);
    else
        store_lanes(l, op, m, 0);
}

const OpLifter vector_memory_lifters[] = {
    {OP_AFFINE_LOAD, lift_load},
    {OP_AFFINE_STORE, lift_store},
    {OP_AFFINE_VECTOR_LOAD, lift_load},
    {OP_AFFINE_VECTOR_STORE, lift_store},
    {OP_MEMREF_LOAD, lift_load},
    {OP_MEMREF_STORE, lift_store},
    {OP_VECTOR_COMPRESSSTORE, lift_masked},
    {OP_VECTOR_EXPANDLOAD, lift_masked},
    {OP_VECTOR_GATHER, lift_masked},
    {OP_VECTOR_LOAD, lift_load},
    {OP_VECTOR_MASKEDLOAD, lift_masked},
    {OP_VECTOR_MASKEDSTORE, lift_masked},
    {OP_VECTOR_SCATTER, lift_masked},
    {OP_VECTOR_STORE, lift_store},
    {OP_VECTOR_TRANSFER_READ, lift_transfer_read},
    {OP_VECTOR_TRANSFER_WRITE, lift_transfer_write},
    {OP_VECTOR_TYPE_CAST, lift_identity},
    {0},
};
