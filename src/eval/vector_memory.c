// The ops of the vector dialect that read and write tensors and memrefs.
#include "eval/access.h"
#include "eval/bits.h"
#include "ir/affine.h"

// One side of a transfer_read or transfer_write.
typedef struct {
    View memory;
    int64_t origin[MAX_RANK];
    const Attr *map; // From the dims of the memory to those of the vector.
    const Attr *in_bounds;
    const View *mask;
} Transfer;

// The indices follow the memory among the operands, and a mask is the last group.
static Transfer read_transfer(Machine *m, const Op *op, const View *memory, uint32_t first) {
    Span mask = op_operand_group(op, 3);
    Transfer transfer = {*memory, .map = op_attr(op, STR("permutation_map")),
                         .in_bounds = op_attr(op, STR("in_bounds")),
                         .mask = mask.count ? view_operand(m, op, mask.first) : m->mask};
    integer_operands(m, op, first, memory->rank, transfer.origin);
    return transfer;
}

// The position in memory of an element of the vector; -1 if it is masked off, or lies past the end
// of a dim that may. A mask has the dims of the memory that the vector runs along, in their order.
static int64_t transfer_position(Machine *m, const Transfer *transfer, const int64_t *element) {
    const View *memory = &transfer->memory;
    int64_t steps[MAX_RANK];
    DimSet walked = 0;
    DimSet may_end = 0;
    for (uint32_t v = 0; v < transfer->map->count; v++) {
        if (transfer->map->results[v]->kind != AFFINE_DIM)
            continue;
        uint32_t d = transfer->map->results[v]->value;
        steps[d] = element[v];
        walked |= dim_bit(d);
        may_end |= transfer->in_bounds->items[v]->integer ? 0 : dim_bit(d);
    }
    int64_t indices[MAX_RANK];
    int64_t mask_indices[MAX_RANK];
    uint32_t mask_rank = mask_indices[0] = 0;
    for (uint32_t d = 0; d < memory->rank; d++) {
        indices[d] = transfer->origin[d];
        if (!has_dim(walked, d))
            continue;
        mask_indices[mask_rank++] = steps[d];
        if (__builtin_add_overflow(indices[d], steps[d], &indices[d]))
            indices[d] = INT64_MAX;
        if (has_dim(may_end, d) && indices[d] >= memory->sizes[d])
            return -1;
    }
    return is_enabled(m, transfer->mask, mask_indices) ? locate(m, memory, indices) : -1;
}

// Whether upstream lowers the transfer to plain loads or stores, and those move packed bits.
static bool is_packed(Machine *m, const Transfer *transfer, const Type *memory,
                      const Type *vector) {
    const Attr *map = transfer->map;
    for (uint32_t v = 0; v < map->count; v++)
        if (map->results[v]->kind != AFFINE_DIM || !transfer->in_bounds->items[v]->integer ||
            map->results[v]->value != map->dim_count - map->count + v)
            return false;
    return !transfer->mask && moves_packed_bits(m, memory, vector);
}

static void run_transfer_read(Machine *m, const Op *op) {
    Transfer transfer = read_transfer(m, op, view_operand(m, op, 0), 1);
    if (is_packed(m, &transfer, op_operand(op, 0)->type, op_result(op, 0)->type)) {
        load_result(m, op, &transfer.memory, transfer.origin);
        return;
    }
    Element padding = element_operand(m, op, 1 + transfer.memory.rank);
    View result = new_static_view(m, op_result(op, 0)->type);
    if (result.buffer->element != transfer.memory.buffer->element)
        UNSUPPORTED(m, "its vector and its source have different elements");
    FOR_INDICES (at, result.sizes, result.rank) {
        int64_t position = transfer_position(m, &transfer, at.indices);
        buffer_write(result.buffer, at.ordinal,
                     position < 0 ? padding : buffer_read(transfer.memory.buffer, position));
    }
    set_result(m, op, &result);
}

static void run_transfer_write(Machine *m, const Op *op) {
    const View *vector = view_operand(m, op, 0);
    View memory = open_destination(m, op, 1);
    Transfer transfer = read_transfer(m, op, &memory, 2);
    if (vector->buffer->element != memory.buffer->element)
        UNSUPPORTED(m, "its vector and its destination have different elements");
    if (is_packed(m, &transfer, op_operand(op, 1)->type, op_operand(op, 0)->type)) {
        store_value(m, op_operand(op, 0), &memory, transfer.origin);
        return;
    }
    charge_elements(m, view_count(vector));
    FOR_INDICES (at, vector->sizes, vector->rank) {
        int64_t position = transfer_position(m, &transfer, at.indices);
        if (position >= 0)
            buffer_write(memory.buffer, position, view_read(vector, at.indices));
    }
    close_destination(m, op, &memory);
}

// Where the ops with a base, indices, a mask and a last vector put each element of that vector.
typedef enum {
    LANES_IN_PLACE, // maskedload and maskedstore: at its own indices.
    LANES_PACKED,   // expandload and compressstore: after the last one that was enabled.
    LANES_INDEXED,  // gather and scatter: where a vector of indices says.
} LanePlacement;

static int64_t lane_position(Machine *m, const View *memory, const int64_t *origin,
                             const int64_t *steps, uint32_t step_count) {
    int64_t indices[MAX_RANK];
    if (step_count > memory->rank)
        UNSUPPORTED(m, "its vector has more dims than its base");
    for (uint32_t d = 0; d < memory->rank; d++) {
        uint32_t from_end = memory->rank - d;
        uint64_t step = from_end <= step_count ? steps[step_count - from_end] : 0;
        indices[d] = (int64_t)(origin[d] + step);
    }
    return locate(m, memory, indices);
}

static void move_lanes(Machine *m, const Op *op, LanePlacement placement, bool stores) {
    uint32_t last = op->operand_count - 1;
    View memory = stores ? open_destination(m, op, 0) : *view_operand(m, op, 0);
    View vector = copy_of(m, view_operand(m, op, last));
    const View *mask = view_operand(m, op, last - 1);
    int64_t origin[MAX_RANK];
    integer_operands(m, op, 1, memory.rank, origin);
    int64_t step = -1;
    FOR_INDICES (at, vector.sizes, vector.rank) {
        if (!is_enabled(m, mask, at.indices) || !is_enabled(m, m->mask, at.indices))
            continue;
        step++;
        if (placement == LANES_INDEXED) {
            const View *steps = view_operand(m, op, last - 2);
            step = decisive_integer(m, steps->buffer->element, view_read(steps, at.indices));
        }
        int64_t position = placement == LANES_IN_PLACE
                               ? lane_position(m, &memory, origin, at.indices, vector.rank)
                               : lane_position(m, &memory, origin, &step, 1);
        if (stores)
            buffer_write(memory.buffer, position, buffer_read(vector.buffer, at.ordinal));
        else
            buffer_write(vector.buffer, at.ordinal, buffer_read(memory.buffer, position));
    }
    if (op->result_count)
        set_result(m, op, stores ? &memory : &vector);
}

static void run_masked(Machine *m, const Op *op) {
    move_lanes(m, op, LANES_IN_PLACE, op->kind == OP_VECTOR_MASKEDSTORE);
}

static void run_packed(Machine *m, const Op *op) {
    move_lanes(m, op, LANES_PACKED, op->kind == OP_VECTOR_COMPRESSSTORE);
}

static void run_indexed(Machine *m, const Op *op) {
    move_lanes(m, op, LANES_INDEXED, op->kind == OP_VECTOR_SCATTER);
}

const OpRunner vector_memory_runners[] = {
    {OP_VECTOR_COMPRESSSTORE, run_packed},
    {OP_VECTOR_EXPANDLOAD, run_packed},
    {OP_VECTOR_GATHER, run_indexed},
    {OP_VECTOR_LOAD, run_load},
    {OP_VECTOR_MASKEDLOAD, run_masked},
    {OP_VECTOR_MASKEDSTORE, run_masked},
    {OP_VECTOR_SCATTER, run_indexed},
    {OP_VECTOR_STORE, run_store},
    {OP_VECTOR_TRANSFER_READ, run_transfer_read},
    {OP_VECTOR_TRANSFER_WRITE, run_transfer_write},
    {OP_VECTOR_TYPE_CAST, run_identity},
    {0},
};
