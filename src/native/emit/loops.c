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

static uint32_t add_parameter(Emitter *e, Size size) {
    ARRAY_PUSH(e->arena, e->parameters, size);
    return e->access_count + e->parameters.count - 1;
}

const char *size_text(Emitter *e, Size size) {
    if (size_is_static(size))
        return TEXT(e, "%" PRId64, size.factor);
    uint32_t at = 0;
    while (at < e->parameters.count && e->parameters.items[at].symbols != size.symbols)
        at++;
    if (at == e->parameters.count)
        add_parameter(e, (Size){1, size.symbols});
    return size.factor == 1 ? TEXT(e, "s%u", at) : TEXT(e, "(s%u * %" PRId64 ")", at, size.factor);
}

const char *trips_text(Emitter *e, uint32_t loop) {
    return size_text(e, formula_divide_up(e->kernel->formulas, e->kernel->extents[loop],
                                          tile_step(e->tiling, loop)));
}

// A kernel in a band runs one slice at a time, whose part of a temporary is in the thread's slot.
static void emit_pointer(Emitter *e, const Node *access, uint32_t number) {
    const Storage *storage = access->storage;
    const char *shift = "";
    Size part;
    if (size_divide(e->kernel->formulas->algebra, storage->count, storage->slices, &part))
        shift = TEXT(e, " + (slot - begin) * %s * %zu", size_text(e, part), storage->element_size);
    code_line(e->code, "%sstored_%s *p%u = (void *)(ADDRESS(%u)%s);",
              access->kind == NODE_LOAD ? "const " : "", stored_type(access->type), number, number,
              shift);
}

static void emit_pointers(Emitter *e) {
    for (NodeId id = 0; id < e->kernel->nodes.count; id++)
        if (kernel_node(e->kernel, id)->storage)
            e->states[id].number = e->access_count++;
    for (NodeId id = 0; id < e->kernel->nodes.count; id++) {
        const Node *node = kernel_node(e->kernel, id);
        if (node->kind == NODE_CHECK)
            e->states[id].number = add_parameter(e, size_constant((int64_t)node->bits + 1));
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
        bool is_after = reduced && !(node->loops & reduced) && node->kind != NODE_GUARD;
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
    for (uint32_t place = e->kernel->loop_count + 1; place-- > 0 && !e->in_epilogue;) {
        uint32_t loop = place == e->kernel->loop_count ? vector_loop : place;
        if (place == vector_loop || !has_dim(loops, loop))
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

// Whether the last tile moves back to end with the loop, and so repeats some of the one before.
static bool shifts_back(const Emitter *e, uint32_t loop) {
    return !has_lanes_in(e->tiling, loop) &&
           !is_multiple_of(e->kernel->extents[loop], e->tiling->unroll[loop]);
}

const char *counter_name(const Emitter *e, uint32_t loop) {
    return TEXT(e, "%c%u", shifts_back(e, loop) ? 't' : 'i', loop);
}

static void enter_tile(Emitter *e, uint32_t loop) {
    const Tiling *tiling = e->tiling;
    Size extent = e->kernel->extents[loop];
    int64_t step = tile_step(tiling, loop);
    bool is_short = may_be_short(e->kernel, tiling, loop);
    if (shifts_back(e, loop))
        code_line(e->code, "i64 i%u = %sleast(t%u, %s - %" PRId64 ")%s;", loop,
                  is_short ? TEXT(e, "t%u ? ", loop) : "", loop, size_text(e, extent), step,
                  is_short ? " : 0" : "");
    for (uint32_t place = 1; is_short && place < step; place++)
        code_line(e->code, "__attribute__((unused)) i64 i%u_%u = least(i%u + %u, %s - 1);", loop,
                  place, loop, place, size_text(e, extent));
    if (has_lanes_in(tiling, loop) && !tiling->transposes && !is_multiple_of(extent, step) &&
        (!is_fixed(extent) || extent.factor > step)) {
        uint32_t whole = is_fixed(extent) ? extent.factor % step / tiling->lanes : 0;
        for (uint32_t v = whole; v < tiling->unroll[loop]; v++)
            code_line(e->code, "int n%u = lanes_in_use(%s - %u - i%u, %u);", v,
                      size_text(e, extent), v * tiling->lanes, loop, tiling->lanes);
    }
    e->open |= dim_bit(loop);
}

void open_loop(Emitter *e, uint32_t loop) {
    const char *counter = counter_name(e, loop);
    Size extent = e->kernel->extents[loop];
    int64_t step = tile_step(e->tiling, loop);
    int64_t block = e->tiling->block;
    if (is_blocked(e->tiling, loop)) {
        const char *end = TEXT(e, "block + %" PRId64, block);
        if (!is_fixed(extent) || !is_multiple_of(extent, block))
            end = TEXT(e, "least(%s, %s)", end, size_text(e, extent));
        code_open(e->code, "for (i64 %s = block, stop = %s; %s < stop; %s += %" PRId64 ")", counter,
                  end, counter, counter, step);
    } else if (!is_fixed(extent) || extent.factor > step) {
        code_open(e->code, "for (i64 %s = 0; %s < %s; %s += %" PRId64 ")", counter, counter,
                  size_text(e, extent), counter, step);
    } else {
        code_line(e->code, "const i64 %s = 0;", counter);
    }
    enter_tile(e, loop);
}

// The tile of a shared loop that a task has.
static const char *tile_of_task(Emitter *e, const char *task, uint32_t position) {
    const Tiling *tiling = e->tiling;
    Size inside = exact_tiles(e->kernel, tiling, position + 1, tiling->shared_count);
    return TEXT(e, "(u64)%s / %s%s", task, size_text(e, inside),
                position ? TEXT(e, " %% %s", trips_text(e, tiling->order[position])) : "");
}

// A division by a variable is slow, so then the tiles are counted along with the tasks.
static void open_tasks(Emitter *e) {
    const Tiling *tiling = e->tiling;
    bool counts = !size_is_static(exact_tiles(e->kernel, tiling, 1, tiling->shared_count));
    const char *advance = "0";
    for (uint32_t position = 0; counts && position < tiling->shared_count; position++) {
        code_line(e->code, "i64 c%u = %s;", position, tile_of_task(e, "begin", position));
        advance = !position ? "c0++"
                            : TEXT(e, "(++c%u == %s ? c%u = 0, %s : 0)", position,
                                   trips_text(e, tiling->order[position]), position, advance);
    }
    code_open(e->code, "for (i64 task = begin; task < end; task++%s)",
              counts ? TEXT(e, ", (void)(%s)", advance) : "");
    for (uint32_t position = 0; position < tiling->shared_count; position++) {
        uint32_t loop = tiling->order[position];
        code_line(e->code, "i64 %s = %s * %" PRId64 ";", counter_name(e, loop),
                  counts ? TEXT(e, "c%u", position) : tile_of_task(e, "task", position),
                  tile_step(tiling, loop));
        enter_tile(e, loop);
    }
}

// Each block visits the tiles in the same order, so one pointer passes their partial results. An
// empty reduction has one block, for its epilogue.
static void open_blocks(Emitter *e) {
    const Kernel *kernel = e->kernel;
    const Tiling *tiling = e->tiling;
    Size extent = kernel->extents[tiling->block_loop];
    code_open(e->code, "for (i64 block = 0; %sblock < %s; block += %" PRId64 ")",
              is_fixed(extent) ? "" : "!block || ", size_text(e, extent), tiling->block);
    if (keeps_partials(kernel, tiling))
        code_line(
            e->code, "char *partials = (char *)ADDRESS(%u) + begin * %s * %" PRId64 ";",
            e->states[kernel->nodes.count - 1].number,
            size_text(e, exact_tiles(kernel, tiling, tiling->shared_count, kernel->parallel_count)),
            partials_size(kernel, tiling));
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
    code_line(e->code, "transpose%s(&p1[%s], %s, &p0[%s], %s,", access_suffix(e, load),
              position_text(e, store), size_text(e, store->linear.strides[columns]),
              position_text(e, load), size_text(e, load->linear.strides[rows]));
    code_line(e->code, "    lanes_in_use(%s - i%u, %u), lanes_in_use(%s - i%u, %u));",
              size_text(e, e->kernel->extents[rows]), rows, tiling->lanes,
              size_text(e, e->kernel->extents[columns]), columns, tiling->lanes);
}

static void emit_body(Emitter *e) {
    emit_pointers(e);
    if (!e->tiling->transposes)
        start_phase(e, false);
    open_parallel_loops(e);
    if (e->tiling->transposes)
        emit_transposed_block(e);
    if (reduced_loops(e->kernel))
        emit_reduction(e);
    code_close(e->code, 1);
}

SizeShape kernel_to_c(Code *code, const Kernel *kernel, const Tiling *tiling, const Target *target,
                      Arena *scratch) {
    ArenaMark mark = arena_mark(scratch);
    Code body = {.arena = scratch, .depth = 1};
    Emitter e = {&body,
                 scratch,
                 target,
                 kernel,
                 tiling,
                 tiling,
                 .states = ARENA_NEW(scratch, NodeState, kernel->nodes.count)};
    emit_body(&e);
    code_open(code, "(const i64 *registers, const Place *places, i64 begin, i64 end, i64 slot, "
                    "i64 *culprit)");
    for (uint32_t i = 0; i < e.parameters.count; i++)
        if (!size_is_static(e.parameters.items[i]))
            code_line(code, "const i64 s%u = ADDRESS(%u);", i, e.access_count + i);
    code_append(code, code_text(&body));
    code_line(code, "return 0;");
    code_close(code, 0);
    SizeShape parameters = {ARENA_COPY(code->arena, e.parameters.items, e.parameters.count),
                            e.parameters.count};
    arena_release(scratch, mark);
    return parameters;
}
