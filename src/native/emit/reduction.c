// What one tile of a reduction does: the reduced loops, and then the epilogue.
#include "native/emit/emitter.h"
#include "native/emit/representation.h"

#include <inttypes.h>

// Prefetching

static const char *trips_in_block_text(Emitter *e, uint32_t loop) {
    return is_open(e->kernel, e->tiling, loop)
               ? trips_text(e, loop)
               : TEXT(e, "%" PRId64, trips_in_block(e->kernel, e->tiling, loop));
}

// The tiles of this stretch that came before the current one.
static const char *earlier_tiles(Emitter *e, const Prefetch *prefetch) {
    const char *text = "0";
    for (uint32_t inner = prefetch->position + 1; inner < e->kernel->parallel_count; inner++) {
        uint32_t loop = e->tiling->order[inner];
        text = TEXT(e, "(%s) * %s + (u64)(%s%s) / %" PRId64, text, trips_in_block_text(e, loop),
                    counter_name(e, loop), is_blocked(e->tiling, loop) ? " - block" : "",
                    tile_step(e->tiling, loop));
    }
    return text;
}

static const char *advance_text(Emitter *e, const Prefetch *prefetch) {
    const char *text = TEXT(e, "%" PRId64, prefetch->advance);
    for (uint32_t inner = prefetch->position + 1; inner < e->kernel->parallel_count; inner++)
        if (is_open(e->kernel, e->tiling, e->tiling->order[inner]))
            text = TEXT(e, "(%s - 1) / %s + 1", text, trips_text(e, e->tiling->order[inner]));
    return text;
}

static const char *walk_text(Emitter *e, NodeId load) {
    const Prefetch *prefetch = &e->states[load].prefetch;
    return TEXT(e, "%" PRId64 ", %" PRId64 ", advance%u", prefetch->rows, prefetch->row_stride,
                load);
}

// Integers hold the addresses, since the last ones lie past the operand.
static void start_prefetches(Emitter *e) {
    const Kernel *kernel = e->kernel;
    for (NodeId id = 0; id < kernel->nodes.count; id++) {
        Node first = *kernel_node(kernel, id);
        Prefetch *prefetch = &e->states[id].prefetch;
        *prefetch = plan_prefetch(kernel, e->target, e->tiling, &first);
        if (!prefetch->count)
            continue;
        Size block_stride = first.linear.strides[kernel->parallel_count];
        for (uint32_t l = kernel->parallel_count; l < kernel->loop_count; l++)
            first.linear.strides[l] = size_constant(0);
        code_line(e->code, "uintptr_t next%u = (uintptr_t)&p%u[%s%s] + (i64)%" PRId64 ";", id,
                  e->states[id].number, position_text(e, &first),
                  keeps_partials(kernel, e->tiling)
                      ? TEXT(e, " + block * %s", size_text(e, block_stride))
                      : "",
                  prefetch->distance);
        code_line(e->code, "const u64 advance%u = %s;", id, advance_text(e, prefetch));
        code_line(e->code, "u64 piece%u = offset_of_piece((%s) * %" PRId64 ", %s);", id,
                  earlier_tiles(e, prefetch), prefetch->tile_share, walk_text(e, id));
    }
}

static void emit_prefetches(Emitter *e, uint32_t loop) {
    for (NodeId id = 0; id < e->kernel->nodes.count; id++) {
        const Prefetch *prefetch = &e->states[id].prefetch;
        for (uint32_t i = 0; i < prefetch->count && prefetch->loop == loop; i++) {
            code_line(e->code, "prefetch(next%u + piece%u);", id, id);
            code_line(e->code, "piece%u = offset_of_next_piece(piece%u, %s);", id, id,
                      walk_text(e, id));
        }
    }
}

// The reduced loops

// The whole vectors run in a loop, and what is left over runs once more with fewer lanes.
static void emit_reduced_vector_loop(Emitter *e, uint32_t loop) {
    const Kernel *kernel = e->kernel;
    Size extent = kernel->extents[loop];
    uint32_t lanes = e->tiling->lanes;
    bool has_tail = !is_multiple_of(extent, lanes);
    const char *all = size_text(e, extent);
    const char *whole = has_tail ? TEXT(e, "(%s & -%u)", all, lanes) : all;
    uint32_t depth = e->code->depth;
    e->open |= dim_bit(loop);
    if (!is_fixed(extent) || extent.factor >= lanes) {
        code_open(e->code, "for (i64 i%u = 0; i%u < %s; i%u += %" PRId64 ")", loop, loop, whole,
                  loop, tile_step(e->tiling, loop));
        emit_prefetches(e, loop);
        emit_ready_nodes(e);
        code_close(e->code, depth);
    }
    if (!has_tail)
        return;
    for (NodeId id = 0; id < kernel->nodes.count; id++) {
        const Node *node = kernel_node(kernel, id);
        if (has_dim(node->loops, loop) && node->kind != NODE_CARRY)
            e->states[id].copies = 0;
    }
    e->tail_lanes = is_fixed(extent) ? TEXT(e, "%u", (uint32_t)(extent.factor % lanes))
                                     : TEXT(e, "(int)(%s & %u)", all, lanes - 1);
    code_open(e->code, "if (%s)", e->tail_lanes);
    code_line(e->code, "const i64 i%u = %s;", loop, whole);
    emit_ready_nodes(e);
    e->tail_lanes = NULL;
}

// Loads or stores the tile's carry, of which a kernel with blocks has one.
static void move_partials(Emitter *e, bool stores) {
    NodeId carry = 0;
    while (kernel_node(e->kernel, carry)->kind != NODE_CARRY)
        carry++;
    uint32_t lanes = e->tiling->lanes;
    const char *type = held_type(e->arena, kernel_node(e->kernel, carry)->type, lanes);
    uint32_t count = 0;
    do {
        const char *kept = TEXT(e, "((stored_%s *)partials)[%u]", type, count++);
        const char *value = value_text(e, carry, lanes);
        code_line(e->code, "%s = %s;", stores ? kept : value, stores ? value : kept);
    } while (next_place(e, all_dims(e->kernel->loop_count)));
}

static void open_reduced_loop(Emitter *e, uint32_t loop) {
    open_loop(e, loop);
    emit_prefetches(e, loop);
    emit_ready_nodes(e);
}

// Leaves a block of code open if only the last block of the reduction goes on to the epilogue.
static void emit_reduced_loops(Emitter *e) {
    const Kernel *kernel = e->kernel;
    const Tiling *tiling = e->tiling;
    uint32_t depth = e->code->depth;
    do {
        for (NodeId id = 0; id < kernel->nodes.count; id++)
            if (kernel_node(kernel, id)->kind == NODE_CARRY)
                emit_node(e, id);
    } while (next_place(e, all_dims(kernel->loop_count)));
    if (keeps_partials(kernel, tiling)) {
        code_open(e->code, "if (block)");
        move_partials(e, false);
        code_close(e->code, depth);
    }
    start_prefetches(e);
    for (uint32_t loop = kernel->parallel_count; loop < kernel->loop_count; loop++)
        (has_lanes_in(e->tiling, loop) ? emit_reduced_vector_loop : open_reduced_loop)(e, loop);
    code_close(e->code, depth);
    if (!keeps_partials(kernel, tiling))
        return;
    const char *goes_on = TEXT(e, "block + %" PRId64 " < %s", tiling->block,
                               size_text(e, kernel->extents[tiling->block_loop]));
    code_open(e->code, "if (%s)", goes_on);
    move_partials(e, true);
    code_close(e->code, depth);
    code_line(e->code, "partials += %" PRId64 ";", partials_size(kernel, tiling));
    code_open(e->code, "if (!(%s))", goes_on);
}

// The epilogue

// The current copy of a carry, together with those that hold other parts of the same result.
static const char *whole_carry(Emitter *e, const Node *reduced) {
    uint32_t loop = e->tiling->vector_loop;
    const char *whole = value_text(e, reduced->operands[0], e->tiling->lanes);
    if (!reduces_lanes(e))
        return whole;
    while (++e->place[loop] < e->tiling->unroll[loop]) {
        const char *part = value_text(e, reduced->operands[0], e->tiling->lanes);
        whole = TEXT(e, "(%s)", combined_text(e, reduced, whole, part));
    }
    e->place[loop] = 0;
    return whole;
}

// An epilogue may call the math library, which would spill the tile anyway. A loop over it is no
// slower, and far less code.
static void emit_tile_array(Emitter *e, NodeId id) {
    const Kernel *kernel = e->kernel;
    const Node *reduced = kernel_node(kernel, id);
    uint32_t count = tile_results(kernel, e->tiling);
    code_line(e->code, "%s tile%u[%u];", held_type(e->arena, reduced->type, e->tiling->lanes), id,
              count);
    for (uint32_t result = 0; result < count; result++) {
        for (uint32_t l = kernel->parallel_count, rest = result; l-- > 0;) {
            e->place[l] = rest % e->tiling->unroll[l];
            rest /= e->tiling->unroll[l];
        }
        code_line(e->code, "tile%u[%u] = %s;", id, result, whole_carry(e, reduced));
    }
    memset(e->place, 0, sizeof e->place);
}

static void open_tile_loop(Emitter *e, uint32_t loop) {
    Size extent = e->kernel->extents[loop];
    int64_t side = tile_step(e->tiling, loop);
    uint32_t step = has_lanes_in(e->tiling, loop) ? e->tiling->lanes : 1;
    const char *end = TEXT(e, "i%u + %" PRId64, loop, side);
    if (step > 1 ? !is_multiple_of(extent, side) : may_be_short(e->kernel, e->tiling, loop))
        end = TEXT(e, "least(%s, %s)", end, size_text(e, extent));
    code_open(e->code, "for (i64 j%u = %s; j%u < %s; j%u += %u)", loop, counter_name(e, loop), loop,
              end, loop, step);
    if (!is_multiple_of(extent, step))
        code_line(e->code, "int n = lanes_in_use(%s - j%u, %u);", size_text(e, extent), loop, step);
    e->open |= dim_bit(loop);
    emit_ready_nodes(e);
}

static void emit_epilogue(Emitter *e) {
    const Kernel *kernel = e->kernel;
    for (NodeId id = 0; id < kernel->nodes.count; id++)
        if (kernel_node(kernel, id)->kind == NODE_REDUCED)
            emit_tile_array(e, id);
    Tiling after = epilogue_tiling(kernel, e->chosen);
    e->tiling = &after;
    start_phase(e, true);
    e->open = 0;
    for (uint32_t l = 0; l < kernel->parallel_count; l++)
        e->open |= e->tiling->unroll[l] == 1 ? dim_bit(l) : 0;
    emit_ready_nodes(e);
    for (uint32_t l = 0; l < kernel->parallel_count; l++)
        if (!has_dim(e->open, l))
            open_tile_loop(e, l);
    e->tiling = e->chosen;
}

void emit_reduction(Emitter *e) {
    emit_reduced_loops(e);
    emit_epilogue(e);
}
