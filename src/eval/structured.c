// Every op that has a LinalgView, as a nest of loops.
#include "eval/access.h"
#include "eval/layout.h"
#include "eval/rows.h"
#include "ir/affine.h"

typedef struct {
    LinalgView linalg;
    const RowProgram *rows; // May be NULL.
} Kernel;

typedef struct {
    const Op *op;
    const LinalgView *linalg;
    uint32_t operand_count;
    View *operands; // For an init that is a tensor, its result.
    int64_t extents[MAX_RANK];
} Nest;

static const Kernel *find_kernel(Machine *m, const Op *op) {
    void **memo = op_memo(m, op);
    if (!*memo) {
        Kernel kernel = {.linalg = linalg_view(m->ctx, op)};
        kernel.linalg.maps =
            ARENA_COPY(m->interpreter->arena, kernel.linalg.maps, op->operand_count);
        kernel.rows = compile_rows(m, &kernel.linalg);
        *memo = ARENA_COPY(m->interpreter->arena, &kernel, 1);
    }
    return *memo;
}

const LinalgView *structured_view(Machine *m, const Op *op) {
    return &find_kernel(m, op)->linalg;
}

// Each dim of an operand that one loop indexes gives that loop its extent.
void find_extents(Machine *m, const LinalgView *linalg, const View *operands, int64_t *extents) {
    uint32_t givers[MAX_RANK];
    DimSet found = 0;
    for (uint32_t i = 0; i < linalg->input_count + linalg->init_count; i++) {
        const Attr *map = linalg->maps[i];
        if (map->count != operands[i].rank || map->symbol_count)
            UNSUPPORTED(m, "operand %u is a vector, or its map has symbols", i);
        for (uint32_t d = 0; d < map->count; d++) {
            if (map->results[d]->kind != AFFINE_DIM)
                continue;
            uint32_t loop = map->results[d]->value;
            int64_t size = operands[i].sizes[d];
            if (!has_dim(found, loop)) {
                found |= dim_bit(loop);
                givers[loop] = i;
                extents[loop] = size;
            }
            REQUIRE(m, EQUAL, size, extents[loop],
                    "has loop d%u run to %" PRId64 " in operand %u, but to %" PRId64
                    " in operand %u",
                    loop, extents[loop], givers[loop], size, i);
        }
    }
    if (found != all_dims(linalg->loop_count))
        UNSUPPORTED(m, "no operand gives one of its loops an extent");
}

// Sees an operand as a view with one dim for each loop, and traps if any point is out of bounds.
// Returns false if its map is not linear. There is at least one point.
static bool find_access(Machine *m, const Nest *nest, uint32_t position, View *access) {
    const View *operand = &nest->operands[position];
    const Attr *map = nest->linalg->maps[position];
    *access = view_dense(operand->buffer, operand->offset, nest->extents, map->dim_count);
    memset(access->strides, 0, access->rank * sizeof *access->strides);
    View index = *access;
    for (uint32_t d = 0; d < map->count; d++) {
        LinearForm form;
        int64_t lowest;
        int64_t highest;
        if (!linear_form(map->results[d], map->dim_count, &form))
            return false;
        index.offset = form.constant;
        memcpy(index.strides, form.coefficients, index.rank * sizeof *index.strides);
        if (!view_span(&index, &lowest, &highest))
            return false;
        require_index(m, lowest, operand, d);
        require_index(m, highest, operand, d);
        access->offset += form.constant * operand->strides[d];
        for (uint32_t loop = 0; loop < access->rank; loop++)
            if (nest->extents[loop] > 1)
                access->strides[loop] += form.coefficients[loop] * operand->strides[d];
    }
    return true;
}

// The loops that index a dim of every init all by themselves.
static DimSet independent_loops(const Nest *nest) {
    DimSet loops = all_dims(nest->linalg->loop_count);
    for (uint32_t i = nest->linalg->input_count; i < nest->operand_count; i++) {
        const Attr *map = nest->linalg->maps[i];
        DimSet own = 0;
        for (uint32_t d = 0; d < map->count; d++)
            if (map->results[d]->kind == AFFINE_DIM && nest->operands[i].strides[d] != 0)
                own |= dim_bit(map->results[d]->value);
        loops &= own;
    }
    return loops;
}

// Whether a point may read what another writes through a different operand.
static bool operands_overlap(const Nest *nest) {
    for (uint32_t init = nest->linalg->input_count; init < nest->operand_count; init++)
        for (uint32_t other = 0; other < init; other++)
            if (nest->operands[init].buffer->owner == nest->operands[other].buffer->owner)
                return true;
    return false;
}

static int64_t position_at(Machine *m, const Nest *nest, uint32_t operand, const int64_t *point) {
    const Attr *map = nest->linalg->maps[operand];
    int64_t indices[MAX_RANK];
    for (uint32_t d = 0; d < map->count; d++)
        indices[d] = evaluate_affine(m, map, map->results[d], point);
    return locate(m, &nest->operands[operand], indices);
}

// The definition, which serves any body and any maps.
static void run_points(Machine *m, const Nest *nest) {
    const Block *body = nest->linalg->body;
    const int64_t *outer_indices = m->loop_indices;
    foresee(m, count_elements(nest->extents, nest->linalg->loop_count));
    FOR_INDICES (point, nest->extents, nest->linalg->loop_count) {
        m->loop_indices = point.indices;
        for (uint32_t i = 0; i < nest->operand_count; i++) {
            int64_t position = position_at(m, nest, i, point.indices);
            bind_element(m, &body->args[i], buffer_read(nest->operands[i].buffer, position));
        }
        run_region(m, body->region);
        for (uint32_t i = nest->operand_count; i-- > nest->linalg->input_count;) {
            int64_t position = position_at(m, nest, i, point.indices);
            buffer_write(nest->operands[i].buffer, position, pop_element(m));
        }
    }
    m->loop_indices = outer_indices;
}

static void run_nest(Machine *m, const Nest *nest, const RowProgram *rows, int64_t points) {
    View *accesses = heap_alloc(m->heap, nest->operand_count * sizeof(View));
    for (uint32_t i = 0; i < nest->operand_count; i++) {
        require_memory(m, &nest->operands[i]);
        if (!find_access(m, nest, i, &accesses[i]))
            rows = NULL;
    }
    if (!may_skip(m, points)) {
        for (uint32_t i = nest->linalg->input_count; i < nest->operand_count; i++)
            require_writable(m, &nest->operands[i]);
        foresee(m, points / STEP_ELEMENTS);
        if (rows && nest->operand_count && !operands_overlap(nest))
            run_rows(m, rows, accesses, independent_loops(nest));
        else
            run_points(m, nest);
    }
    heap_free(m->heap, accesses, nest->operand_count * sizeof(View));
}

void run_structured_op(Machine *m, const Op *op) {
    const Kernel *kernel = find_kernel(m, op);
    Nest nest = {op, &kernel->linalg, op->operand_count,
                 .operands = heap_alloc(m->heap, op->operand_count * sizeof(View))};
    for (uint32_t i = 0; i < nest.operand_count; i++)
        nest.operands[i] = boxed_value(m, op_operand(op, i));
    find_extents(m, nest.linalg, nest.operands, nest.extents);
    int64_t points = count_elements(nest.extents, nest.linalg->loop_count);
    for (uint32_t i = nest.linalg->input_count; i < nest.operand_count; i++) {
        View *init = &nest.operands[i];
        if (!type_is_tensor(op_operand(op, i)->type))
            continue;
        *init = may_skip(m, points)
                    ? new_splat(m, op_operand(op, i)->type, (Element){.taint = TAINT_UNINITIALISED},
                                init->sizes)
                    : writable_operand(m, op, i);
    }
    if (points)
        run_nest(m, &nest, kernel->rows, points);
    const Value *result = op->results;
    for (uint32_t i = nest.linalg->input_count; i < nest.operand_count; i++)
        if (type_is_tensor(op_operand(op, i)->type))
            bind_view(m, result++, &nest.operands[i]);
    heap_free(m->heap, nest.operands, op->operand_count * sizeof(View));
}
