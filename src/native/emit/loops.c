// The loops of a kernel. Each node is written as soon as the loops that it varies with are open.
#include "native/emit/emitter.h"
#include "native/emit/representation.h"
#include "native/runtime.h"

#include <inttypes.h>

// Every name that the runtime defines for a kind of vector ends in its bits and lanes.
static void emit_vectors(Code *code, Str kernels, uint32_t bits, uint32_t lanes) {
    const char *suffix = arena_printf(code->arena, "%ux%u", bits, lanes);
    if (!memmem(kernels.bytes, kernels.length, suffix, strlen(suffix)))
        return;
    code_line(code, "\n#define BITS %u\n#define LANES %u", bits, lanes);
    code_append(code, str_of(runtime_vectors));
    code_append(code, str_of(runtime_vector_math));
}

void unit_to_c(Code *code, const Target *target, Str kernels) {
    enum { HALF_LANES = 4 }; // Scalars of 16 bits are converted in such a vector.
    uint32_t lanes = target->vector_bytes / sizeof(double);
    code_append(code, str_of(runtime_launches));
    code_append(code, str_of(runtime_scalars));
    emit_vectors(code, kernels, 64, lanes);
    emit_vectors(code, kernels, 32, lanes);
    emit_vectors(code, kernels, 32, 2 * lanes);
    if (lanes > HALF_LANES)
        emit_vectors(code, kernels, 32, HALF_LANES);
    code_append(code, kernels);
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

void start_phase(Emitter *e, bool is_epilogue) {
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

bool next_place(Emitter *e, DimSet loops) {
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
void emit_ready_nodes(Emitter *e) {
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

bool has_lanes(const Emitter *e, uint32_t loop) {
    return tile_step(e->tiling, loop) > e->tiling->unroll[loop];
}

// Whether the last tile moves back to end with the loop, and so repeats some of the one before.
static bool shifts_back(const Emitter *e, uint32_t loop) {
    return !has_lanes(e, loop) && e->kernel->extents[loop] % e->tiling->unroll[loop];
}

const char *counter_name(const Emitter *e, uint32_t loop) {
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

void open_loop(Emitter *e, uint32_t loop) {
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
    if (reduced_loops(kernel))
        emit_reduction(&e);
    code_close(code, 1);
    code_line(code, "return 0;");
    code_close(code, 0);
    arena_release(scratch, mark);
}
