// The loops of a kernel. Each node is written as soon as the loops that it varies with are open.
#include "native/emitter.h"
#include "native/expression.h"
#include "native/runtime.h"

#include <inttypes.h>

static void emit_vectors(Code *code, uint32_t bits, uint32_t lanes) {
    code_line(code, "\n#define BITS %u\n#define LANES %u", bits, lanes);
    code_append(code, str_of(runtime_vectors));
}

void runtime_to_c(Code *code, const Target *target) {
    enum { HALF_LANES = 4 }; // Scalars of 16 bits are converted in such a vector.
    uint32_t lanes = target->vector_bytes / sizeof(double);
    code_append(code, str_of(runtime_launches));
    code_append(code, str_of(runtime_scalars));
    emit_vectors(code, 64, lanes);
    emit_vectors(code, 32, lanes);
    emit_vectors(code, 32, 2 * lanes);
    if (lanes > HALF_LANES)
        emit_vectors(code, 32, HALF_LANES);
}

// A kernel in a band runs one slice at a time, whose part of a temporary is in the thread's slot.
static void emit_pointer(Emitter *e, const Node *access, uint32_t number) {
    const Storage *storage = access->storage;
    const char *shift = "";
    if (storage->slices)
        shift = TEXT(e, " + (slot - begin) * %" PRId64,
                     storage->count / storage->slices * (int64_t)storage->element_size);
    code_line(e->code, "%sstored_%s *p%u = (void *)(ADDRESS(%u)%s);",
              access->kind == NODE_LOAD ? "const " : "", stored_type(access->type), number, number,
              shift);
}

static void emit_pointers(Emitter *e) {
    uint32_t accesses = 0;
    uint32_t checks = 0;
    for (NodeId id = 0; id < e->kernel->nodes.count; id++) {
        const Node *node = kernel_node(e->kernel, id);
        if (node->kind == NODE_CHECK)
            e->states[id].number = ++checks;
        if (node->storage)
            e->states[id].number = accesses++;
        if (node->storage && node->kind != NODE_PARTIALS)
            emit_pointer(e, node, e->states[id].number);
    }
}

// Finds the nodes of a phase. A kernel that reduces nothing has only the first.
static void start_phase(Emitter *e, bool is_epilogue) {
    const Kernel *kernel = e->kernel;
    DimSet reduced = reduced_loops(kernel);
    e->in_epilogue = is_epilogue;
    for (NodeId id = 0; id < kernel->nodes.count; id++) {
        const Node *node = kernel_node(kernel, id);
        bool is_after = reduced && !(node->loops & reduced);
        e->states[id].is_needed = node_has_effect(node) && is_after == is_epilogue;
        e->states[id].copies = 0;
    }
    for (NodeId id = kernel->nodes.count; id-- > 0;) {
        const Node *node = kernel_node(kernel, id);
        bool needs_operands = node->kind == NODE_REDUCED ? !is_epilogue : e->states[id].is_needed;
        for (uint32_t i = 0; i < node->operand_count; i++)
            e->states[node->operands[i]].is_needed |= needs_operands;
    }
}

// Moves to the next place in the tile, the vector loop fastest. Returns false after the last.
static bool next_place(Emitter *e, DimSet loops) {
    uint32_t vector_loop = e->tiling->vector_loop;
    for (uint32_t turn = e->kernel->loop_count + 1; turn-- > 0 && !e->in_epilogue;) {
        uint32_t loop = turn == e->kernel->loop_count ? vector_loop : turn;
        if (turn == vector_loop || !has_dim(loops, loop))
            continue;
        if (++e->place[loop] < e->tiling->unroll[loop])
            return true;
        e->place[loop] = 0;
    }
    return false;
}

static bool is_ready(const Emitter *e, NodeId id) {
    return e->states[id].is_needed && !(kernel_node(e->kernel, id)->loops & ~e->open);
}

// The copies of a node stand together, so that the core overlaps their chains.
static void emit_interleaved(Emitter *e) {
    for (NodeId id = 0; id < e->kernel->nodes.count; id++) {
        do {
            if (is_ready(e, id))
                emit_node(e, id);
        } while (next_place(e, e->open));
    }
}

// Writing the tile of a reduction one place after another keeps few operands alive at a time.
static void emit_ready_nodes(Emitter *e) {
    const Kernel *kernel = e->kernel;
    if (!reduced_loops(kernel)) {
        emit_interleaved(e);
        return;
    }
    bool updates = e->open == all_dims(kernel->loop_count);
    do {
        for (NodeId id = 0; id < kernel->nodes.count; id++)
            if (is_ready(e, id))
                emit_node(e, id);
        FOR_EACH (node, kernel->nodes)
            if (updates && node->kind == NODE_REDUCED)
                emit_update(e, node);
    } while (next_place(e, e->open));
}

static bool has_lanes(const Emitter *e, uint32_t loop) {
    return tile_step(e->tiling, loop) > e->tiling->unroll[loop];
}

// Whether the last tile moves back to end with the loop, and so repeats some of the one before.
static bool shifts_back(const Emitter *e, uint32_t loop) {
    return !has_lanes(e, loop) && e->kernel->extents[loop] % e->tiling->unroll[loop];
}

// The variable that steps from tile to tile.
static const char *counter_name(const Emitter *e, uint32_t loop) {
    return TEXT(e, "%c%u", shifts_back(e, loop) ? 't' : 'i', loop);
}

static void enter_tile(Emitter *e, uint32_t loop) {
    const Tiling *tiling = e->tiling;
    int64_t extent = e->kernel->extents[loop];
    int64_t step = tile_step(tiling, loop);
    if (shifts_back(e, loop))
        code_line(e->code, "i64 i%u = least(t%u, %" PRId64 ");", loop, loop, extent - step);
    if (has_lanes(e, loop) && !tiling->transposes && extent > step && extent % step) {
        for (uint32_t v = extent % step / tiling->lanes; v < tiling->unroll[loop]; v++)
            code_line(e->code, "int n%u = lanes_in_use(%" PRId64 " - i%u, %u);", v,
                      extent - v * tiling->lanes, loop, tiling->lanes);
    }
    e->open |= dim_bit(loop);
}

static void open_loop(Emitter *e, uint32_t loop) {
    const char *counter = counter_name(e, loop);
    int64_t extent = e->kernel->extents[loop];
    int64_t step = tile_step(e->tiling, loop);
    int64_t block = e->tiling->block;
    if (is_blocked(e->tiling, loop)) {
        const char *end = TEXT(e, "block + %" PRId64, block);
        code_open(e->code, "for (i64 %s = block, stop = %s; %s < stop; %s += %" PRId64 ")", counter,
                  extent % block ? TEXT(e, "least(%s, %" PRId64 ")", end, extent) : end, counter,
                  counter, step);
    } else if (extent > step) {
        code_open(e->code, "for (i64 %s = 0; %s < %" PRId64 "; %s += %" PRId64 ")", counter,
                  counter, extent, counter, step);
    } else {
        code_line(e->code, "const i64 %s = 0;", counter);
    }
    enter_tile(e, loop);
}

static void open_tasks(Emitter *e) {
    const Tiling *tiling = e->tiling;
    int64_t tasks_inside = tiling->tasks;
    code_open(e->code, "for (i64 task = begin; task < end; task++)");
    for (uint32_t position = 0; position < tiling->shared_count; position++) {
        uint32_t loop = tiling->order[position];
        int64_t trips = tile_trips(e->kernel, tiling, loop);
        tasks_inside /= trips;
        code_line(e->code, "i64 %s = (u64)task / %" PRId64 "%s * %" PRId64 ";",
                  counter_name(e, loop), tasks_inside,
                  position ? TEXT(e, " %% %" PRId64, trips) : "", tile_step(tiling, loop));
        enter_tile(e, loop);
    }
}

// Each block visits the tiles in the same order, so one pointer passes their partial results.
static void open_blocks(Emitter *e) {
    const Kernel *kernel = e->kernel;
    code_open(e->code, "for (i64 block = 0; block < %" PRId64 "; block += %" PRId64 ")",
              kernel->extents[e->tiling->block_loop], e->tiling->block);
    if (keeps_partials(kernel, e->tiling))
        code_line(e->code, "char *partials = (char *)ADDRESS(%u) + begin * %" PRId64 ";",
                  e->states[kernel->nodes.count - 1].number,
                  partials_size(kernel, e->tiling) / e->tiling->tasks);
}

static void open_parallel_loops(Emitter *e) {
    const Tiling *tiling = e->tiling;
    emit_ready_nodes(e);
    if (tiling->block)
        open_blocks(e);
    if (tiling->shared_count) {
        open_tasks(e);
        emit_ready_nodes(e);
    }
    for (uint32_t position = tiling->shared_count; position < e->kernel->parallel_count;
         position++) {
        open_loop(e, tiling->order[position]);
        emit_ready_nodes(e);
    }
}

// Prefetching

// The tiles of this stretch that came before the current one.
static const char *earlier_tiles(Emitter *e, const Prefetch *prefetch) {
    const char *text = "0";
    for (uint32_t inner = prefetch->position + 1; inner < e->kernel->parallel_count; inner++) {
        uint32_t loop = e->tiling->order[inner];
        text = TEXT(e, "(%s) * %" PRId64 " + (u64)(%s%s) / %" PRId64, text,
                    trips_in_block(e->kernel, e->tiling, loop), counter_name(e, loop),
                    is_blocked(e->tiling, loop) ? " - block" : "", tile_step(e->tiling, loop));
    }
    return text;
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
        int64_t block_stride = first.linear.strides[kernel->parallel_count];
        for (uint32_t l = kernel->parallel_count; l < kernel->loop_count; l++)
            first.linear.strides[l] = 0;
        code_line(e->code, "uintptr_t next%u = (uintptr_t)&p%u[%s%s] + (i64)%" PRId64 ";", id,
                  e->states[id].number, position_text(e, &first),
                  keeps_partials(kernel, e->tiling) ? TEXT(e, " + block * %" PRId64, block_stride)
                                                    : "",
                  prefetch->distance);
        code_line(e->code, "u64 fetched%u = (%s) * %" PRId64 ";", id, earlier_tiles(e, prefetch),
                  prefetch->tile_share);
    }
}

static void emit_prefetches(Emitter *e, uint32_t loop) {
    for (NodeId id = 0; id < e->kernel->nodes.count; id++) {
        const Prefetch *prefetch = &e->states[id].prefetch;
        for (uint32_t i = 0; i < prefetch->count && prefetch->loop == loop; i++)
            code_line(e->code,
                      "prefetch(next%u, fetched%u++, %" PRId64 ", %" PRId64 ", %" PRId64 ");", id,
                      id, prefetch->rows, prefetch->row_stride, prefetch->advance);
    }
}

// Reductions

// The whole vectors run in a loop, and what is left over runs once more with fewer lanes.
static void emit_reduced_vector_loop(Emitter *e, uint32_t loop) {
    const Kernel *kernel = e->kernel;
    uint32_t left_over = kernel->extents[loop] % e->tiling->lanes;
    int64_t whole = kernel->extents[loop] - left_over;
    uint32_t depth = e->code->depth;
    e->open |= dim_bit(loop);
    if (whole) {
        code_open(e->code, "for (i64 i%u = 0; i%u < %" PRId64 "; i%u += %" PRId64 ")", loop, loop,
                  whole, loop, tile_step(e->tiling, loop));
        emit_prefetches(e, loop);
        emit_ready_nodes(e);
        code_close(e->code, depth);
    }
    if (!left_over)
        return;
    for (NodeId id = 0; id < kernel->nodes.count; id++) {
        const Node *node = kernel_node(kernel, id);
        if (has_dim(node->loops, loop) && node->kind != NODE_CARRY)
            e->states[id].copies = 0;
    }
    code_line(e->code, "const i64 i%u = %" PRId64 ";", loop, whole);
    e->tail_lanes = left_over;
    emit_ready_nodes(e);
    e->tail_lanes = 0;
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
static void emit_reduction(Emitter *e) {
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
        (has_lanes(e, loop) ? emit_reduced_vector_loop : open_reduced_loop)(e, loop);
    code_close(e->code, depth);
    if (!keeps_partials(kernel, tiling))
        return;
    int64_t last = (block_count(kernel, tiling) - 1) * tiling->block;
    code_open(e->code, "if (block < %" PRId64 ")", last);
    move_partials(e, true);
    code_close(e->code, depth);
    code_line(e->code, "partials += %" PRId64 ";",
              partials_size(kernel, tiling) / tile_count(kernel, tiling));
    code_open(e->code, "if (block == %" PRId64 ")", last);
}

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
    int64_t extent = e->kernel->extents[loop];
    int64_t side = tile_step(e->tiling, loop);
    uint32_t step = has_lanes(e, loop) ? e->tiling->lanes : 1;
    const char *end = TEXT(e, "i%u + %" PRId64, loop, side);
    if (step > 1 && extent % side)
        end = TEXT(e, "least(%s, %" PRId64 ")", end, extent);
    code_open(e->code, "for (i64 j%u = %s; j%u < %s; j%u += %u)", loop, counter_name(e, loop), loop,
              end, loop, step);
    if (extent % step)
        code_line(e->code, "int n = lanes_in_use(%" PRId64 " - j%u, %u);", extent, loop, step);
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

static void emit_transposed_block(Emitter *e) {
    const Tiling *tiling = e->tiling;
    const Node *load = kernel_node(e->kernel, 0);
    const Node *store = kernel_node(e->kernel, 1);
    uint32_t rows = tiling->vector_loop;
    uint32_t columns = tiling->across_loop;
    code_line(e->code, "transpose%s(&p1[%s], %" PRId64 ", &p0[%s], %" PRId64 ",",
              mover_suffix(e, load), position_text(e, store), store->linear.strides[columns],
              position_text(e, load), load->linear.strides[rows]);
    code_line(e->code,
              "    lanes_in_use(%" PRId64 " - i%u, %u), lanes_in_use(%" PRId64 " - i%u, %u));",
              e->kernel->extents[rows], rows, tiling->lanes, e->kernel->extents[columns], columns,
              tiling->lanes);
}

void kernel_to_c(Code *code, const Kernel *kernel, const Tiling *tiling, const Target *target,
                 Arena *scratch) {
    ArenaMark mark = arena_mark(scratch);
    Emitter e = {code,
                 scratch,
                 target,
                 kernel,
                 tiling,
                 tiling,
                 .states = ARENA_NEW(scratch, NodeState, kernel->nodes.count)};
    code_open(code, "(const uintptr_t *bases, const Place *places, i64 begin, i64 end, i64 slot, "
                    "i64 *culprit)");
    emit_pointers(&e);
    if (!tiling->transposes)
        start_phase(&e, false);
    open_parallel_loops(&e);
    if (tiling->transposes)
        emit_transposed_block(&e);
    if (reduced_loops(kernel)) {
        emit_reduction(&e);
        emit_epilogue(&e);
    }
    code_close(code, 1);
    code_line(code, "return 0;");
    code_close(code, 0);
    arena_release(scratch, mark);
}
