#include "eval/rows.h"

#include "eval/operation.h"

enum { LANES = STEP_ELEMENTS };

typedef struct {
    Scalar scalars[LANES];
    Taint taints[LANES];
} Row;

typedef struct {
    const Op *op;
    Operation operation;
    uint32_t operands[MAX_SCALAR_OPERANDS]; // Past the op's own, the first again.
    uint32_t result;                        // A second one is the next row.
} Instruction;

// A row that no instruction computes: a constant, a value from outside, or a linalg.index.
typedef struct {
    uint32_t row;
    const Value *value;
    uint32_t loop;
} Given;

// The first rows are the body's arguments.
struct RowProgram {
    const Block *body;
    uint32_t input_count, row_count;
    ARRAY(Instruction) instructions;
    ARRAY(Given) invariants, indices;
    uint32_t *yields;
    bool yields_init; // Then the yields cannot be copied to the inits' rows one by one.
};

static uint32_t *row_of(const Machine *m, const Value *value) {
    return &m->frame->routine->values[value->id].row;
}

static uint32_t operand_row(Machine *m, RowProgram *program, const Value *value) {
    if (value_block(value) == program->body)
        return value->is_argument ? value->position : *row_of(m, value);
    ARRAY_PUSH(m->interpreter->arena, program->invariants, (Given){program->row_count, value, 0});
    return program->row_count++;
}

static bool compile_op(Machine *m, RowProgram *program, const Op *op) {
    Arena *arena = m->interpreter->arena;
    Instruction instruction = {op, .result = program->row_count};
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (!scalar_type_fits(op_result(op, i)->type))
            return false;
        *row_of(m, op_result(op, i)) = program->row_count++;
    }
    Scalar constant;
    if (op->kind == OP_LINALG_INDEX) {
        ARRAY_PUSH(arena, program->indices,
                   (Given){instruction.result, NULL, linalg_index_loop(op)});
    } else if (op_has(op, TRAIT_CONSTANT) && op_props(op)[CONSTANT_VALUE] &&
               scalar_from_attr(op_props(op)[CONSTANT_VALUE], &constant)) {
        ARRAY_PUSH(arena, program->invariants, (Given){instruction.result, op_result(op, 0), 0});
    } else if (op->operand_count && operation_of_op(op, &instruction.operation)) {
        for (uint32_t i = 0; i < MAX_SCALAR_OPERANDS; i++) {
            instruction.operands[i] = i < op->operand_count
                                          ? operand_row(m, program, op_operand(op, i))
                                          : instruction.operands[0];
        }
        ARRAY_PUSH(arena, program->instructions, instruction);
    } else {
        return false;
    }
    return true;
}

const RowProgram *compile_rows(Machine *m, const LinalgView *linalg) {
    const Block *body = linalg->body;
    RowProgram *program = ARENA_NEW(m->interpreter->arena, RowProgram, 1);
    *program =
        (RowProgram){body, linalg->input_count, body->arg_count,
                     .yields = ARENA_NEW(m->interpreter->arena, uint32_t, linalg->init_count)};
    FOR_OPS (op, body)
        if (op != body->last && !compile_op(m, program, op))
            return NULL;
    for (uint32_t i = 0; i < linalg->init_count; i++) {
        uint32_t row = operand_row(m, program, op_operand(body->last, i));
        program->yields[i] = row;
        program->yields_init |= row >= linalg->input_count && row < body->arg_count;
    }
    return program;
}

static Element lane_of(const Row *row, uint32_t lane) {
    return (Element){row->scalars[lane], row->taints[lane]};
}

static void set_lane(Row *row, uint32_t lane, Element element) {
    row->scalars[lane] = element.scalar;
    row->taints[lane] = element.taint;
}

static void fill_row(Row *row, uint32_t lanes, Element element) {
    for (uint32_t lane = 0; lane < lanes; lane++)
        row->scalars[lane] = element.scalar;
    memset(row->taints, element.taint, lanes);
}

// A constant count lets the compiler use vectors. What lies past the lanes in use is never read.
static void merge_taints(Taint *restrict out, const Taint *a, const Taint *b, const Taint *c,
                         Taint own) {
    for (uint32_t lane = 0; lane < LANES; lane++)
        out[lane] = a[lane] | b[lane] | c[lane] | own;
}

static void execute(Machine *m, const Instruction *instruction, Row *rows, uint32_t lanes) {
    const Operation *operation = &instruction->operation;
    const Row *a = &rows[instruction->operands[0]];
    const Row *b = &rows[instruction->operands[1]];
    const Row *c = &rows[instruction->operands[2]];
    Row *out = &rows[instruction->result];
    const Scalar *operands[] = {a->scalars, b->scalars, c->scalars};
    if (operation->scalar.loop && !operation->divides &&
        !(operation->is_stepwise && m->call->seeks_close_calls) &&
        operation->scalar.loop(&operation->scalar, operands, out->scalars, lanes)) {
        merge_taints(out->taints, a->taints, b->taints, c->taints, operation->rounding);
        return;
    }
    const Op *running = m->frame->op;
    m->frame->op = instruction->op;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        Element results[MAX_SCALAR_RESULTS];
        operate(m, operation, (Element[]){lane_of(a, lane), lane_of(b, lane), lane_of(c, lane)},
                results);
        for (uint32_t i = 0; i < operation->result_count; i++)
            set_lane(&out[i], lane, results[i]);
    }
    m->frame->op = running;
}

// Where the lanes of the current tile lie in one operand, while the inner loops are at 0.
typedef struct {
    View access;      // The lane loops, then the inner loops.
    bool is_constant; // The inner loops do not move it.
    bool is_plain; // An input whose elements all have one taint, which then need not be gathered.
    int64_t positions[LANES];
} Stream;

// One run of a program. A tile is up to LANES consecutive points of the lane loops.
typedef struct {
    const RowProgram *program;
    Row *rows;
    Stream *streams;
    int64_t order[MAX_RANK];  // The loops, those of the lanes first.
    uint32_t place[MAX_RANK]; // Of each loop in that order.
    uint32_t lane_rank, inner_rank;
    uint32_t lanes; // In the current tile.
    bool carries;   // The inits stay in their rows while the inner loops run.
} Sweep;

static void load_row(Row *row, const Stream *stream, int64_t shift, uint32_t lanes) {
    const Buffer buffer = *stream->access.buffer; // A copy, which the stores below cannot change.
    if (!buffer_holds_words(&buffer) || buffer.taint_stride > 1) {
        for (uint32_t lane = 0; lane < lanes; lane++)
            set_lane(row, lane, buffer_read(&buffer, stream->positions[lane] + shift));
        return;
    }
    for (uint32_t lane = 0; lane < lanes; lane++)
        row->scalars[lane] = buffer_read_word(&buffer, stream->positions[lane] + shift);
    if (stream->is_plain || !buffer.taint_stride) {
        memset(row->taints, buffer.taints[0], sizeof row->taints);
        return;
    }
    for (uint32_t lane = 0; lane < lanes; lane++)
        row->taints[lane] = buffer.taints[stream->positions[lane] + shift];
}

static void store_row(const Row *row, const Stream *stream, int64_t shift, uint32_t lanes) {
    for (uint32_t lane = 0; lane < lanes; lane++)
        buffer_write(stream->access.buffer, stream->positions[lane] + shift, lane_of(row, lane));
}

static int64_t dot(const int64_t *indices, const int64_t *strides, uint32_t count) {
    int64_t sum = 0;
    for (uint32_t d = 0; d < count; d++)
        sum += indices[d] * strides[d];
    return sum;
}

static int64_t inner_shift(const Sweep *sweep, const Stream *stream, const Odometer *inner) {
    return dot(inner->indices, stream->access.strides + sweep->lane_rank, sweep->inner_rank);
}

static void load_rows(const Sweep *sweep, const Odometer *inner) {
    const RowProgram *program = sweep->program;
    for (uint32_t i = 0; i < program->body->arg_count; i++) {
        const Stream *stream = &sweep->streams[i];
        bool stays = i < program->input_count ? stream->is_constant : sweep->carries;
        if (program->body->args[i].uses && (inner->ordinal == 0 || !stays))
            load_row(&sweep->rows[i], stream, inner_shift(sweep, stream, inner), sweep->lanes);
    }
    FOR_EACH (index, program->indices) {
        uint32_t place = sweep->place[index->loop];
        if (place >= sweep->lane_rank) {
            Element value = {{inner->indices[place - sweep->lane_rank], 0}, 0};
            fill_row(&sweep->rows[index->row], sweep->lanes, value);
        }
    }
}

static void yield_rows(const Sweep *sweep, const Odometer *inner) {
    const RowProgram *program = sweep->program;
    for (uint32_t i = program->input_count; i < program->body->arg_count; i++) {
        const Row *row = &sweep->rows[program->yields[i - program->input_count]];
        const Stream *stream = &sweep->streams[i];
        if (sweep->carries && inner->ordinal + 1 < inner->count) {
            memcpy(sweep->rows[i].scalars, row->scalars, sweep->lanes * sizeof(Scalar));
            memcpy(sweep->rows[i].taints, row->taints, sizeof row->taints);
        } else {
            store_row(row, stream, inner_shift(sweep, stream, inner), sweep->lanes);
        }
    }
}

// Takes the next points from `outer` as the lanes.
static void begin_tile(Sweep *sweep, Odometer *outer) {
    const RowProgram *program = sweep->program;
    uint32_t lane = 0;
    for (; lane < LANES && outer->ordinal < outer->count; lane++, odometer_advance(outer)) {
        for (uint32_t i = 0; i < program->body->arg_count; i++) {
            const View *access = &sweep->streams[i].access;
            sweep->streams[i].positions[lane] =
                access->offset + dot(outer->indices, access->strides, sweep->lane_rank);
        }
        FOR_EACH (index, program->indices) {
            uint32_t place = sweep->place[index->loop];
            if (place < sweep->lane_rank)
                set_lane(&sweep->rows[index->row], lane, (Element){{outer->indices[place], 0}, 0});
        }
    }
    sweep->lanes = lane;
}

static void order_loops(Sweep *sweep, uint32_t loop_count, DimSet independent) {
    sweep->lane_rank = count_dims(independent);
    sweep->inner_rank = loop_count - sweep->lane_rank;
    uint32_t next[] = {sweep->lane_rank, 0};
    for (uint32_t loop = 0; loop < loop_count; loop++) {
        sweep->place[loop] = next[has_dim(independent, loop)]++;
        sweep->order[sweep->place[loop]] = loop;
    }
}

// Looking is worth it only if the op reads more elements than the buffer has.
static bool has_one_taint(const View *access) {
    const Buffer *buffer = access->buffer;
    return buffer->count <= view_count(access) && buffer->taint_stride == 1 &&
           memcmp(buffer->taints, buffer->taints + 1, buffer->count - 1) == 0;
}

static void open_streams(Sweep *sweep, const View *accesses) {
    const RowProgram *program = sweep->program;
    sweep->carries = !program->yields_init;
    for (uint32_t i = 0; i < program->body->arg_count; i++) {
        Stream *stream = &sweep->streams[i];
        stream->access = view_permute(&accesses[i], sweep->order);
        stream->is_plain = i < program->input_count && has_one_taint(&accesses[i]);
        stream->is_constant = true;
        for (uint32_t d = sweep->lane_rank; d < stream->access.rank; d++)
            stream->is_constant &= stream->access.strides[d] == 0;
        if (i >= program->input_count)
            sweep->carries &= stream->is_constant;
    }
}

static void fill_invariants(Machine *m, const Sweep *sweep, uint32_t lanes) {
    FOR_EACH (invariant, sweep->program->invariants) {
        if (value_block(invariant->value) == sweep->program->body)
            run_constant(m, value_op(invariant->value));
        fill_row(&sweep->rows[invariant->row], lanes, datum_of(m, invariant->value)->element);
    }
}

void run_rows(Machine *m, const RowProgram *program, const View *accesses, DimSet independent) {
    size_t rows_size = program->row_count * sizeof(Row);
    size_t streams_size = program->body->arg_count * sizeof(Stream);
    Sweep sweep = {program, heap_alloc(m->heap, rows_size), heap_alloc(m->heap, streams_size),
                   .lanes = 0};
    order_loops(&sweep, accesses->rank, independent);
    open_streams(&sweep, accesses);
    const int64_t *extents = sweep.streams->access.sizes;
    Odometer outer = odometer_of(extents, sweep.lane_rank);
    fill_invariants(m, &sweep, outer.count < LANES ? outer.count : LANES);
    while (outer.ordinal < outer.count) {
        begin_tile(&sweep, &outer);
        FOR_INDICES (inner, extents + sweep.lane_rank, sweep.inner_rank) {
            charge(m, program->instructions.count + 1);
            load_rows(&sweep, &inner);
            FOR_EACH (instruction, program->instructions)
                execute(m, instruction, sweep.rows, sweep.lanes);
            yield_rows(&sweep, &inner);
        }
    }
    heap_free(m->heap, sweep.rows, rows_size);
    heap_free(m->heap, sweep.streams, streams_size);
}
