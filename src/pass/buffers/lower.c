// Writing the ops of a run's function on memrefs. lowering.h has the plan.
#include "analysis/effects/effects.h"
#include "dialect/arith/arith.h"
#include "dialect/linalg/linalg.h"
#include "dialect/memref/memref.h"
#include "dialect/ops.h"
#include "dialect/traits.h"
#include "pass/buffers/lowering.h"
#include "pass/buffers/views.h"

// How many reshapes, inserts and concats a wish for a place is followed through.
enum { MAX_HEIRS = 12 };

static void note_touch(Lowering *lowering, BufferPlace place) {
    place.part->memory->last_op = lowering->builder.block->last;
}

// MLIR lowers a memref.copy with strides to a slow call, which only a run that had one gets.
static void build_copy(Lowering *lowering, BufferPlace from, BufferPlace to) {
    Value *operands[] = {from.memref, to.memref};
    if ((from.memref->type->layout || to.memref->type->layout) &&
        !lowering->run->cost.has_strided_copy) {
        build_plain_named_op(&lowering->builder, OP_LINALG_COPY, operands, 1);
    } else {
        Op *copy = build_op(&lowering->builder, OP_MEMREF_COPY, (OpCounts){.operands = 2});
        op_set_operand(copy, 0, operands[0]);
        op_set_operand(copy, 1, operands[1]);
    }
    note_touch(lowering, from);
    note_touch(lowering, to);
}

// Whether storing the tensor there would write nothing.
static bool is_there(const Contents *contents, BufferPlace place) {
    return place.part &&
           (contents->place.part == place.part || (contents->is_lazy && !contents->scalar));
}

// The caller has made sure that the place may be written.
static void store(Lowering *lowering, const Contents *contents, BufferPlace place) {
    if (is_there(contents, place))
        return;
    if (place.part && contents->is_lazy) {
        build_fill(&lowering->builder, contents->scalar, place.memref);
        note_touch(lowering, place);
    } else if (place.part && contents->place.part) {
        build_copy(lowering, contents->place, place);
    } else {
        lowering->has_failed = true;
    }
}

static BufferPlace stored_apart(Lowering *lowering, const Contents *contents) {
    BufferPlace place = free_place(lowering, contents);
    store(lowering, contents, place);
    return place;
}

// Views.

static BufferPlace view_place(Lowering *lowering, const Op *view, const Contents *source) {
    const Contents *result = contents_of(lowering, op_result(view, 0));
    if (view->kind == OP_TENSOR_EXTRACT_SLICE) {
        Slice slice;
        read_lowered_slice(lowering, view, &slice);
        return boxed_place(lowering, source->place, source, &slice, result);
    }
    BufferPlace place = reshaped_place(lowering, source->place, view, result);
    return place.part ? place
                      : reshaped_place(lowering, stored_apart(lowering, source), view, result);
}

// Gives a tensor its place, and all its views theirs.
static void settle(Lowering *lowering, Contents *first, BufferPlace place) {
    ARRAY(Contents *) pending = {0};
    Loc loc = lowering->builder.loc;
    occupy(lowering, first, place);
    for (const Contents *source = first; source;
         source = pending.count ? ARRAY_POP(pending) : NULL) {
        FOR_USES (use, source->value) {
            const Op *view = use->user;
            if (use_position(use) || !op_is_tensor_view(view))
                continue;
            lowering->builder.loc = view->loc;
            place = view_place(lowering, view, source);
            lowering->has_failed |= !place.part;
            if (!place.part)
                continue;
            Contents *result = contents_of(lowering, op_result(view, 0));
            occupy(lowering, result, place);
            ARRAY_PUSH(&lowering->ctx->scratch, pending, result);
        }
    }
    lowering->builder.loc = loc;
}

// Stores a lazy tensor if an op is about to read it.
static BufferPlace place_to_read(Lowering *lowering, const Value *tensor) {
    Contents *contents = contents_of(lowering, tensor);
    if (!contents->place.part)
        occupy(lowering, contents, stored_apart(lowering, contents));
    return contents->place;
}

// Wishes.

static BufferPlace result_place(const Lowering *lowering, uint32_t result) {
    Part *all = &lowering->results[result]->all;
    return (BufferPlace){all, all->memref};
}

static BufferPlace wished_place(Lowering *lowering, const Contents *contents, uint32_t depth);

static BufferPlace wished_or_free(Lowering *lowering, const Contents *contents, uint32_t depth) {
    BufferPlace place = wished_place(lowering, contents, depth);
    return may_write(lowering, place, (PendingWrite){0}) ? place : free_place(lowering, contents);
}

static BufferPlace box_in(Lowering *lowering, const Op *insert, BufferPlace whole) {
    Slice slice;
    read_lowered_slice(lowering, insert, &slice);
    return boxed_place(lowering, whole, contents_of(lowering, op_result(insert, 0))->dest, &slice,
                       contents_of(lowering, op_operand(insert, 0)));
}

static void drop_last_use(Contents *contents, const Op *user) {
    if (contents->last_user == user) {
        contents->last_use = contents->previous_use;
        contents->last_user = NULL;
    }
}

// An insert whose source was computed in its box has nothing left to do. Taking it ahead of its
// time lets the source of the next insert be computed in place too.
static void take_idle_inserts(Lowering *lowering, const Value *tensor, uint32_t depth) {
    const Op *op = value_op(tensor);
    Contents *result = contents_of(lowering, tensor);
    if (!op || result->place.part || !depth--)
        return;
    if (op_keeps_order(op))
        take_idle_inserts(lowering, op_operand(op, 0), depth);
    if (op->kind != OP_TENSOR_INSERT_SLICE)
        return;
    take_idle_inserts(lowering, op_operand(op, 1), depth);
    Contents *source = contents_of(lowering, op_operand(op, 0));
    if (!source->place.part || source->place.part != box_in(lowering, op, result->dest->place).part)
        return;
    drop_last_use(source, op);
    drop_last_use(result->dest, op);
    settle(lowering, result, result->dest->place);
}

// A lazy destination is stored now, so that the source can be computed on top of it.
static BufferPlace place_in_insert(Lowering *lowering, const Op *insert, uint32_t depth) {
    const Contents *result = contents_of(lowering, op_result(insert, 0));
    Contents *dest = result->dest;
    if (dest->is_lazy && !dest->place.part) {
        occupy(lowering, dest, wished_or_free(lowering, result, depth));
        Contents unstored = {dest->value, dest->shape, true, .scalar = dest->scalar};
        store(lowering, &unstored, dest->place);
    }
    take_idle_inserts(lowering, op_operand(insert, 1), depth);
    return box_in(lowering, insert, dest->place);
}

// Where the tensor would need no copy later on. There may be no such place.
static BufferPlace wished_place(Lowering *lowering, const Contents *contents, uint32_t depth) {
    const Use *heir = contents->heir;
    if (!heir || !depth--)
        return (BufferPlace){0};
    const Op *user = heir->user;
    if (user->kind == OP_FUNC_RETURN)
        return result_place(lowering, use_position(heir));
    if (user->kind == OP_TENSOR_INSERT_SLICE)
        return place_in_insert(lowering, user, depth);
    Contents *result = contents_of(lowering, op_result(user, 0));
    if (user->kind != OP_TENSOR_CONCAT)
        return reshaped_place(lowering, wished_place(lowering, result, depth), user, contents);
    if (!result->reserved.part)
        result->reserved = wished_or_free(lowering, result, depth);
    return concat_place(lowering, result->reserved, user, use_position(heir));
}

// Ops.

// The place of one result, which then holds the init if the kernel reads that.
static BufferPlace place_output(Lowering *lowering, const Op *op, uint32_t position,
                                const Contents *result) {
    PendingWrite kernel = {op, position};
    const Contents *init = contents_of(lowering, op_operand(op, position));
    bool reads = !use_overwrites(lowering->ctx, &op_uses(op)[position]);
    if (reads && may_write(lowering, init->place, kernel))
        return init->place;
    BufferPlace place = wished_place(lowering, result, MAX_HEIRS);
    bool is_free = may_write(lowering, place, reads ? (PendingWrite){0} : kernel);
    // Writing over an input that is needed no more saves a buffer.
    for (uint32_t i = 0; !is_free && !reads && i + op->result_count < op->operand_count; i++) {
        if (op_operand_type(op, i) != result->value->type)
            continue;
        place = contents_of(lowering, op_operand(op, i))->place;
        is_free =
            place.part->memory->shape && !place.part->parent && may_write(lowering, place, kernel);
    }
    if (!is_free)
        place = free_place(lowering, result);
    if (reads)
        store(lowering, init, place);
    return place;
}

typedef ARRAY(BufferPlace) Places;

static void place_captures(Lowering *lowering, const Op *owner, Places *used) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                for (uint32_t k = 0; k < op->operand_count; k++)
                    lowering->has_failed |=
                        type_is_tensor(op_operand_type(op, k)) && op->kind != OP_TENSOR_EXTRACT;
                if (op->kind == OP_TENSOR_EXTRACT) {
                    BufferPlace place = place_to_read(lowering, op_operand(op, 0));
                    value_map_set(lowering->ctx, &lowering->scalars, op_operand(op, 0),
                                  place.memref);
                    ARRAY_PUSH(&lowering->ctx->scratch, *used, place);
                }
                place_captures(lowering, op, used);
            }
        }
    }
}

static void lower_extracts(Context *ctx, const Op *owner) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                lower_extracts(ctx, op);
                if (op->kind == OP_TENSOR_EXTRACT)
                    replace_by_access(ctx, op, OP_MEMREF_LOAD);
            }
        }
    }
}

static void lower_kernel(Lowering *lowering, const Op *op) {
    Context *ctx = lowering->ctx;
    uint32_t input_count = op->operand_count - op->result_count;
    BufferPlace *places = ARENA_NEW(&ctx->scratch, BufferPlace, op->operand_count);
    Places used = {0};
    for (uint32_t i = 0; i < input_count; i++)
        if (type_is_tensor(op_operand_type(op, i)))
            places[i] = place_to_read(lowering, op_operand(op, i));
    place_captures(lowering, op, &used);
    for (uint32_t i = input_count; i < op->operand_count; i++) {
        Contents *result = contents_of(lowering, op_result(op, i - input_count));
        places[i] = place_output(lowering, op, i, result);
        // A stand-in keeps the other results away, even if nothing needs this one.
        Contents claim = {result->value, result->shape, .last_use = lowering->time};
        occupy(lowering, ARENA_COPY(&ctx->scratch, &claim, 1), places[i]);
    }
    Op *copy = build_clone(&lowering->builder, op, &lowering->scalars);
    Op *kernel = build_like(&lowering->builder, copy, op->operand_count, 0);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        op_set_operand(kernel, i, places[i].part ? places[i].memref : op_operand(copy, i));
        if (places[i].part)
            note_touch(lowering, places[i]);
    }
    op_erase(copy);
    lower_extracts(ctx, kernel);
    FOR_EACH (place, used)
        note_touch(lowering, *place);
    for (uint32_t i = input_count; i < op->operand_count; i++)
        settle(lowering, contents_of(lowering, op_result(op, i - input_count)), places[i]);
}

static void lower_insert(Lowering *lowering, const Op *op) {
    Contents *result = contents_of(lowering, op_result(op, 0));
    const Contents *source = contents_of(lowering, op_operand(op, 0)), *dest = result->dest;
    BufferPlace box = place_in_insert(lowering, op, MAX_HEIRS), whole = dest->place;
    if (!is_there(source, box) && !may_write(lowering, box, (PendingWrite){0})) {
        whole = wished_or_free(lowering, result, MAX_HEIRS);
        store(lowering, dest, whole);
        box = box_in(lowering, op, whole);
    }
    store(lowering, source, box);
    settle(lowering, result, whole);
}

static bool may_gather_in(Lowering *lowering, const Op *concat, BufferPlace whole) {
    for (uint32_t i = 0; whole.part && i < concat->operand_count; i++) {
        BufferPlace box = concat_place(lowering, whole, concat, i);
        if (!is_there(contents_of(lowering, op_operand(concat, i)), box) &&
            !may_write(lowering, box, (PendingWrite){0}))
            return false;
    }
    return whole.part != NULL;
}

static void lower_concat(Lowering *lowering, const Op *op) {
    Contents *result = contents_of(lowering, op_result(op, 0));
    BufferPlace whole =
        result->reserved.part ? result->reserved : wished_place(lowering, result, MAX_HEIRS);
    if (!may_gather_in(lowering, op, whole))
        whole = free_place(lowering, result);
    for (uint32_t i = 0; i < op->operand_count; i++)
        store(lowering, contents_of(lowering, op_operand(op, i)),
              concat_place(lowering, whole, op, i));
    settle(lowering, result, whole);
}

// A tensor that lies where some result has yet to go is first moved out of the way. A buffer that
// the run wrote only in part gets no copy, since the rest may belong to another thread.
static void lower_return(Lowering *lowering, const Op *op) {
    Contents *sources = ARENA_NEW(&lowering->ctx->scratch, Contents, op->operand_count);
    uint32_t count = 0;
    FOR_EACH (buffer, lowering->run->buffers) {
        if (!(*buffer)->is_result)
            continue;
        sources[count] = *contents_of(lowering, op_operand(op, count));
        if (!is_there(&sources[count], result_place(lowering, count))) {
            lowering->results[count]->tenants->awaits_result = true;
            lowering->has_failed |= (*buffer)->starts_defined && !(*buffer)->is_overwritten;
        }
        count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        const Part *part = sources[i].place.part;
        if (part && part->memory->tenants->awaits_result &&
            !is_there(&sources[i], result_place(lowering, i)))
            sources[i].place = stored_apart(lowering, &sources[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        store(lowering, &sources[i], result_place(lowering, i));
}

static void place_arguments(Lowering *lowering, Block *body) {
    const Run *run = lowering->run;
    Arena *arena = &lowering->ctx->scratch;
    Tenants *classes = ARENA_NEW(arena, Tenants, run->class_count);
    lowering->results = ARENA_NEW(arena, Memory *, body->last->operand_count);
    BufferPlace *places = ARENA_NEW(arena, BufferPlace, body->arg_count);
    for (uint32_t i = 0, result = 0; i < body->arg_count; i++) {
        const RunBuffer *buffer = run->arguments.items[i].buffer;
        if (!buffer)
            continue;
        places[i] = place_of_buffer(lowering, buffer, &classes[buffer->alias_class],
                                    contents_of(lowering, &body->args[i]));
        if (buffer->is_result)
            lowering->results[result++] = places[i].part->memory;
    }
    for (uint32_t i = 0; i < body->arg_count; i++)
        if (places[i].part)
            settle(lowering, contents_of(lowering, &body->args[i]), places[i]);
}

static void lower_op(Lowering *lowering, const Op *op) {
    advance_time(lowering, time_of(op));
    lowering->builder.loc = op->loc;
    if (op_has(op, TRAIT_STRUCTURED) && !contents_of(lowering, op_result(op, 0))->is_lazy)
        lower_kernel(lowering, op);
    else if (op->kind == OP_TENSOR_INSERT_SLICE &&
             !contents_of(lowering, op_result(op, 0))->place.part)
        lower_insert(lowering, op);
    else if (op->kind == OP_TENSOR_CONCAT)
        lower_concat(lowering, op);
    else if (op->kind == OP_FUNC_RETURN)
        lower_return(lowering, op);
}

Lowered lower_run(Context *ctx, const Run *run, Block *block) {
    Block *body = op_body(run->function);
    Lowering lowering = {ctx, run, builder_at_end(ctx, block, run->function->loc), .time = 1};
    if (!survey_function(&lowering))
        return (Lowered){0};
    place_arguments(&lowering, body);
    for (const Op *op = body->first; op && !lowering.has_failed; op = op->next)
        lower_op(&lowering, op);
    if (lowering.has_failed)
        return (Lowered){false, lowering.lacks_view};
    build_deallocs(&lowering);
    FOR_OPS_REVERSED (op, block)
        if (op_is_unused(op) && op_is_removable(op))
            op_erase(op);
    return (Lowered){true, lowering.lacks_view};
}
