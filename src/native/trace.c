#include "native/trace.h"

#include "dialect/func.h"
#include "eval/access.h"
#include "eval/layout.h"
#include "ir/describe.h"
#include "native/bounds.h"
#include "native/emit/representation.h"
#include "native/lower.h"

// Loops over tensors are unrolled, and so are the ops that have no kernel of their own. A long
// function gets more for each of its values, so that only unrolling can reach the limit.
enum { MAX_UNROLLED_KERNELS = 1 << 16, KERNELS_PER_VALUE = 8 };

// A rehearsal may record this many times as many, since -O may yet fuse them.
enum { REHEARSAL_ALLOWANCE = 4 };

// The interpreter folds an elementwise op on so many constants faster than a kernel compiles.
enum { MAX_FOLDED_ELEMENTS = 1 << 12 };

// A kernel does about this many of the interpreter's steps in the time of one.
enum { NATIVE_SPEED = 64 };

typedef struct {
    Interpreter interpreter;
    RunOp *reference_runners[OP_KIND_COUNT];
} TracingInterpreter;

// Storages and plans

static bool is_storage_of(const void *storage, const void *buffer) {
    return ((const Storage *)storage)->buffer == buffer;
}

Storage *storage_of(Tracer *tracer, Buffer *buffer) {
    Arena *arena = tracer->plan->arena;
    uint64_t hash = hash_pointer(0, buffer);
    Storage *storage = hash_set_find(&tracer->storages, hash, is_storage_of, buffer);
    if (!storage) {
        storage = ARENA_NEW(arena, Storage, 1);
        *storage =
            (Storage){STORAGE_CONSTANT, buffer, buffer->element_size, .count = buffer->count};
        buffer->references++;
        hash_set_add(arena, &tracer->storages, hash, storage);
    }
    plan_list(tracer->plan, storage);
    return storage;
}

// From here on, only kernels reach the buffer's elements.
static void adopt(Recorder *recorder, Buffer *buffer) {
    Tracer *tracer = (Tracer *)recorder;
    storage_of(tracer, buffer)->kind = buffer->bytes ? STORAGE_GIVEN : STORAGE_TEMPORARY;
    buffer->recorder = recorder;
    ARRAY_PUSH(tracer->plan->arena, tracer->recorded, buffer);
}

static void start_plan(Tracer *tracer) {
    Machine *m = &tracer->machine;
    Plan plan = {&m->heap->arena, &m->ctx->scratch, .target = tracer->target};
    tracer->plan = ARENA_COPY(plan.arena, &plan, 1);
}

void give_bytes(Tracer *tracer, Storage *storage) {
    Buffer *buffer = storage->buffer;
    Buffer *memory = buffer_new_known(tracer->machine.heap, buffer->element, buffer->count);
    memory->references++;
    buffer->bytes = memory->bytes;
    buffer->taints = memory->taints;
}

static void finish_plan(Tracer *tracer, bool is_last) {
    Plan *plan = tracer->plan;
    plan_finish(plan, tracer->fuses);
    tracer->use_plan(tracer, plan, is_last);
    FOR_EACH (item, plan->storages) {
        Storage *storage = *item;
        bool is_written = storage->kind == STORAGE_KEPT ||
                          (storage->kind == STORAGE_GIVEN && storage->last_write);
        if (is_written && storage->buffer->taints)
            memset(storage->buffer->taints, tracer->rounding, storage->count);
        if (is_written && !is_last)
            storage->kind = STORAGE_GIVEN;
    }
}

static bool is_rehearsal(const Tracer *tracer) {
    return !tracer->use_plan;
}

static _Noreturn void end_rehearsal(Tracer *tracer) {
    tracer->needs_run = true;
    stop_run(&tracer->machine, STOP_UNSUPPORTED, "cannot be checked without running it");
}

// Runs the kernels so far. The tracer holds one reference to each buffer, so any other is a
// value's.
static void catch_up(Tracer *tracer) {
    if (is_rehearsal(tracer))
        end_rehearsal(tracer);
    FOR_EACH (storage, tracer->plan->storages)
        if ((*storage)->kind == STORAGE_TEMPORARY && (*storage)->buffer->references > 1)
            (*storage)->kind = STORAGE_KEPT;
    finish_plan(tracer, false);
    start_plan(tracer);
}

void fail_check(Machine *m, const Node *check, int64_t culprit) {
    Frame frame = {m->frame, .op = check->origin};
    m->frame = &frame;
    int64_t size = (int64_t)check->bits;
    switch ((CheckKind)check->mode) {
    case CHECK_INDEX:
        demand(m, RELATION_WITHIN, culprit, size);
        TRAP(m, "is out of bounds: index %" PRId64 " in dim %u, whose size is %" PRId64, culprit,
             check->dim, size);
    case CHECK_DIVISION:
        demand(m, RELATION_DIFFERS, culprit, 0);
        TRAP(m, culprit ? "divides the least integer by -1" : "divides by zero");
    case CHECK_STEP:
        demand(m, RELATION_AT_MOST, 1, culprit);
        TRAP(m, "has the step %" PRId64 ", which is not positive", culprit);
    default:
        TRAP(m, "failed: %s", attr_to_text(m->ctx, op_props(check->origin)[0]));
    }
}

void record_kernel(Tracer *tracer, Kernel *kernel) {
    Machine *m = &tracer->machine;
    if (m->frame && m->frame->routine->value_count > tracer->most_values)
        tracer->most_values = m->frame->routine->value_count;
    uint64_t limit = MAX_UNROLLED_KERNELS + KERNELS_PER_VALUE * tracer->most_values;
    if (++tracer->kernel_count > limit * (is_rehearsal(tracer) ? REHEARSAL_ALLOWANCE : 1))
        CANNOT_COMPILE(m, "unrolled, it takes the function past %d kernels", MAX_UNROLLED_KERNELS);
    if (is_rehearsal(tracer)) {
        Forecast forecast = forecast_checks(kernel, &tracer->forecast_work, &m->ctx->scratch);
        if (forecast.failed)
            fail_check(m, forecast.failed, forecast.culprit);
        if (!forecast.is_sure)
            end_rehearsal(tracer);
        return;
    }
    if (m->frame)
        charge_elements(m, kernel_points(kernel, all_dims(kernel->loop_count)) / NATIVE_SPEED);
    ARRAY_PUSH(tracer->plan->arena, tracer->plan->kernels, kernel);
}

// Single elements

View new_pending_view(Tracer *tracer, const Type *type) {
    View view = view_new(tracer->machine.heap, type, NULL, 0);
    view.buffer->references++; // Elements are not counted.
    return view;
}

static Element finish_scalar(Body *body, NodeId value) {
    View result = new_pending_view(body->tracer, kernel_node(body->kernel, value)->type);
    body_store(body, &result, NULL, value);
    record_kernel(body->tracer, body->kernel);
    return pending_element(result.buffer);
}

static Element record_read(Recorder *recorder, const Buffer *buffer, int64_t at) {
    Body body = body_start((Tracer *)recorder, NULL, 0, 0);
    View element = view_dense((Buffer *)buffer, at, NULL, 0);
    return finish_scalar(&body, body_load(&body, &element, NULL));
}

static void record_write(Recorder *recorder, Buffer *buffer, int64_t at, Element element) {
    Body body = body_start((Tracer *)recorder, NULL, 0, 0);
    View place = view_dense(buffer, at, NULL, 0);
    body_store(&body, &place, NULL, body_element(&body, buffer->element, element));
    record_kernel(body.tracer, body.kernel);
}

static Element record_operation(Recorder *recorder, const Operation *operation,
                                const Element *operands) {
    Body body = body_start((Tracer *)recorder, NULL, 0, 0);
    NodeId nodes[MAX_NODE_OPERANDS];
    for (uint32_t i = 0; i < operation->operand_count; i++)
        nodes[i] = body_element(&body, operation->operand_types[i], operands[i]);
    return finish_scalar(&body, body_operate(&body, operation, nodes));
}

static void record_copy(Recorder *recorder, const View *to, const View *from) {
    Body body = body_start((Tracer *)recorder, to->sizes, to->rank, 0);
    body_store(&body, to, body.indices, body_load(&body, from, body.indices));
    record_kernel(body.tracer, body.kernel);
}

static Element reveal(Recorder *recorder, Element pending) {
    const Buffer *buffer = pending_buffer(pending);
    if (!buffer->bytes)
        catch_up((Tracer *)recorder);
    return (Element){buffer_read_any(buffer, 0), buffer->taints[0]};
}

// Ops

static bool is_known(const Machine *m, const Value *value) {
    const Datum *datum = datum_of(m, value);
    if (datum->view)
        return !datum->view->buffer->recorder;
    return value->type->kind == TYPE_FUNCTION || !(datum->element.taint & TAINT_PENDING);
}

static bool has_known_operands(const Machine *m, const Op *op) {
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!is_known(m, op_operand(op, i)))
            return false;
    return true;
}

// Whether the interpreter can simply run the op, which folds it. Memory may change later.
static bool is_foldable(const Machine *m, const Op *op) {
    if (op->region_count || !has_known_operands(m, op) || (m->mask && m->mask->buffer->recorder))
        return false;
    if (op->result_count && type_is_memref(op_result(op, 0)->type))
        return false;
    const View *last = op->operand_count ? view_operand(m, op, op->operand_count - 1) : NULL;
    return !op_has(op, TRAIT_ELEMENTWISE) || !last || view_count(last) <= MAX_FOLDED_ELEMENTS;
}

static void run_reference(Machine *m, const Op *op) {
    RunOp **runner = &((TracingInterpreter *)m->interpreter)->reference_runners[op->kind];
    if (!*runner)
        *runner = find_runner(op);
    (*runner)(m, op);
}

// A reshape is a view wherever strides can express it.
static void trace_reshape(Machine *m, const Op *op) {
    const View *source = view_operand(m, op, 0);
    View result = {source->buffer, source->offset, .rank = op_result(op, 0)->type->rank};
    if (op->kind == OP_TENSOR_COLLAPSE_SHAPE)
        collapsed_sizes(m, op, result.sizes);
    else if (op->kind == OP_TENSOR_EXPAND_SHAPE)
        expanded_sizes(m, op, result.sizes);
    else if (op->kind == OP_TENSOR_RESHAPE)
        result.rank = shape_operand(m, op, result.sizes);
    else
        type_sizes(op_result(op, 0)->type, result.sizes);
    if (pleat_reshape_view(source->sizes, source->strides, source->rank, result.sizes,
                           result.strides, result.rank, PLEAT_ROW_MAJOR, NULL) != PLEAT_SHAPE_OK)
        result = reshaped(m, source, result.sizes, result.rank);
    set_result(m, op, &result);
}

// Zeros keep a run that reads fresh memory repeatable. Planning drops them if they are overwritten.
static void trace_allocation(Machine *m, const Op *op) {
    run_reference(m, op);
    Buffer *buffer = datum_of(m, op_result(op, 0))->view->buffer;
    View all = view_dense(buffer, 0, &buffer->count, 1);
    View zeros = view_splat(m->heap, buffer->element, (Element){0}, all.sizes, 1);
    view_copy(&all, &zeros);
}

static void trace_get_global(Machine *m, const Op *op) {
    run_reference(m, op);
    Buffer *buffer = datum_of(m, op_result(op, 0))->view->buffer;
    if (!buffer->constant && !buffer->recorder)
        adopt(m->heap->recorder, buffer);
}

static void set_recorders(Tracer *tracer, Recorder *recorder) {
    tracer->machine.heap->recorder = recorder;
    FOR_EACH (buffer, tracer->recorded)
        (*buffer)->recorder = recorder;
}

// The interpreter stands in for a function without a body, and needs the arguments for that.
static void trace_declared_call(Machine *m, const Op *op) {
    Tracer *tracer = tracer_of(m);
    catch_up(tracer);
    for (uint32_t i = 0; i < op->operand_count; i++) {
        Datum *datum = datum_of(m, op_operand(op, i));
        if (!datum->view && !is_known(m, op_operand(op, i)))
            datum->element = reveal(&tracer->recorder, datum->element);
    }
    set_recorders(tracer, NULL);
    run_reference(m, op);
    set_recorders(tracer, &tracer->recorder);
    for (uint32_t i = 0; i < op->result_count; i++) {
        const View *result = datum_of(m, op_result(op, i))->view;
        if (result)
            adopt(&tracer->recorder, result->buffer);
    }
}

static void trace_call_op(Machine *m, const Op *op) {
    const Op *callee =
        op->kind == OP_FUNC_CALL ? named_symbol(m, op) : datum_of(m, op_operand(op, 0))->function;
    (op_body(callee) || !op->result_count ? run_reference : trace_declared_call)(m, op);
}

static bool has_vector(const Op *op) {
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (op_operand(op, i)->type->kind == TYPE_VECTOR)
            return true;
    return false;
}

// A loop is compiled if it holds scalar code. So is a branch or an access that would else have to
// wait for data.
static void trace_scalar_code(Machine *m, const Op *op) {
    bool awaits_scalar = false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        awaits_scalar |= !view_operand(m, op, i) && !is_known(m, op_operand(op, i));
    if ((is_counted_loop(op) || (awaits_scalar && !has_vector(op))) && !find_unlowerable(op))
        trace_in_order(m, op);
    else
        run_reference(m, op);
}

// One condition picks a value without a kernel if it is known. If the sizes depend on it, it must
// be.
static bool selects_whole(const Machine *m, const Op *op) {
    return op->kind == OP_ARITH_SELECT && !view_operand(m, op, 0) &&
           (is_known(m, op_operand(op, 0)) ||
            !view_same_sizes(view_operand(m, op, 1), view_operand(m, op, 2)));
}

static void trace_other(Machine *m, const Op *op) {
    Operation operation;
    const Type *type = op->result_count ? op_result(op, 0)->type : NULL;
    if (op_has(op, TRAIT_STRUCTURED)) {
        trace_structured(m, op);
    } else if (type && type_is_shaped(type) && operation_of_scalar_op(m, op, &operation) &&
               op->result_count == 1 && !selects_whole(m, op)) {
        trace_elementwise(m, op, &operation);
    } else {
        run_reference(m, op);
    }
}

static void refuse_reinterpreting(Machine *m, const Op *op) {
    (void)op;
    CANNOT_COMPILE(m, "%s", "it reads memory as elements of another size");
}

// clang-format off
static RunOp *const tracers[OP_KIND_COUNT] = {
    [OP_AFFINE_APPLY] = trace_scalar_code,
    [OP_AFFINE_FOR] = trace_scalar_code,
    [OP_AFFINE_LOAD] = trace_scalar_code,
    [OP_AFFINE_MAX] = trace_scalar_code,
    [OP_AFFINE_MIN] = trace_scalar_code,
    [OP_AFFINE_STORE] = trace_scalar_code,
    [OP_CF_ASSERT] = trace_scalar_code,
    [OP_FUNC_CALL] = trace_call_op,
    [OP_FUNC_CALL_INDIRECT] = trace_call_op,
    [OP_LINALG_PACK] = trace_pack,
    [OP_LINALG_SOFTMAX] = trace_softmax,
    [OP_LINALG_UNPACK] = trace_unpack,
    [OP_MEMREF_ALLOC] = trace_allocation,
    [OP_MEMREF_ALLOCA] = trace_allocation,
    [OP_MEMREF_GET_GLOBAL] = trace_get_global,
    [OP_MEMREF_LOAD] = trace_scalar_code,
    [OP_MEMREF_STORE] = trace_scalar_code,
    [OP_MEMREF_VIEW] = refuse_reinterpreting,
    [OP_SCF_FOR] = trace_scalar_code,
    [OP_SCF_IF] = trace_scalar_code,
    [OP_SCF_PARALLEL] = trace_scalar_code,
    [OP_TENSOR_COLLAPSE_SHAPE] = trace_reshape,
    [OP_TENSOR_EXPAND_SHAPE] = trace_reshape,
    [OP_TENSOR_EXTRACT] = trace_scalar_code,
    [OP_TENSOR_GENERATE] = trace_generate,
    [OP_TENSOR_PAD] = trace_pad,
    [OP_TENSOR_RESHAPE] = trace_reshape,
    [OP_VECTOR_BITCAST] = refuse_reinterpreting,
    [OP_VECTOR_SHAPE_CAST] = trace_reshape,
};
// clang-format on

static bool has_static_results(const Op *op) {
    for (uint32_t i = 0; i < op->result_count; i++) {
        const Type *type = op_result(op, i)->type;
        if (type->kind == TYPE_TENSOR && !type_dynamic_dims(type))
            type = type->element;
        if (!scalar_type_fits(type) || !is_native_type(type))
            return false;
    }
    return op->result_count;
}

// A rehearsal spares itself decoding a model's weights, and standing in for a function.
static bool may_leave_unknown(Machine *m, const Op *op) {
    if (op->kind == OP_FUNC_CALL)
        return !op_body(named_symbol(m, op)) && has_static_results(op);
    const Type *type = op->kind == OP_ARITH_CONSTANT ? op_result(op, 0)->type : NULL;
    return type && type->kind == TYPE_TENSOR && has_static_results(op) &&
           count_elements(type->shape, type->rank) > MAX_FOLDED_ELEMENTS;
}

static void trace_unknown(Machine *m, const Op *op) {
    for (uint32_t i = 0; i < op->result_count; i++) {
        const Value *result = op_result(op, i);
        const Type *type = result->type;
        if (type->kind == TYPE_TENSOR) {
            View view = new_view(m, type, type->shape, type->rank);
            bind_view(m, result, &view);
        } else {
            bind_element(m, result, pending_element(new_pending_view(tracer_of(m), type).buffer));
        }
    }
}

static void trace_op(Machine *m, const Op *op) {
    RunOp *trace = tracers[op->kind] ? tracers[op->kind] : trace_other;
    if (is_rehearsal(tracer_of(m)) && may_leave_unknown(m, op))
        trace = trace_unknown;
    Recorder *outer = m->heap->recorder;
    bool folds = trace != trace_reshape && trace != trace_unknown && is_foldable(m, op);
    m->heap->recorder = folds ? NULL : &tracer_of(m)->recorder;
    (folds ? run_reference : trace)(m, op);
    m->heap->recorder = outer;
}

Interpreter *tracing_interpreter(Context *ctx, Arena *arena) {
    Interpreter *interpreter = &ARENA_NEW(arena, TracingInterpreter, 1)->interpreter;
    *interpreter = (Interpreter){.ctx = ctx, .arena = arena, .symbols.arena = arena};
    for (uint32_t kind = 0; kind < OP_KIND_COUNT; kind++)
        interpreter->runners[kind] = trace_op;
    return interpreter;
}

// The call

// An index is mostly a size, so kernels are made for its value.
static void adopt_arguments(Tracer *tracer, const Call *call) {
    const Type *signature = function_type(call->function);
    for (uint32_t i = 0; i < signature->input_count; i++) {
        const Type *type = signature->members[i];
        Buffer *buffer = call->arguments[i].buffer;
        bool is_known = tracer->known_elements && buffer->count <= tracer->known_elements &&
                        !type_is_memref(type) && type_scalar(type)->kind != TYPE_FLOAT;
        if (type->kind != TYPE_INDEX && !is_known)
            adopt(&tracer->recorder, buffer);
    }
}

// Each result gets dense memory of its own. Planning drops the copy if it has that already.
static void keep_outputs(Tracer *tracer, Call *call) {
    FOR_EACH (output, call->outputs) {
        if (output->kind == OUTPUT_RESULT)
            output->view = view_clone(call->heap, &output->view);
        Buffer *buffer = output->view.buffer;
        if (!buffer->bytes)
            storage_of(tracer, buffer)->kind = STORAGE_KEPT;
    }
}

void trace_call(Tracer *tracer, Interpreter *interpreter, Call *call) {
    tracer->recorder =
        (Recorder){adopt, record_read, record_operation, record_write, record_copy, reveal};
    tracer->machine = (Machine){interpreter, interpreter->ctx, call->heap, .call = call};
    start_plan(tracer);
    adopt_arguments(tracer, call);
    set_recorders(tracer, &tracer->recorder);
    run_whole_call(&tracer->machine);
    if (is_rehearsal(tracer))
        return;
    keep_outputs(tracer, call);
    finish_plan(tracer, true);
    set_recorders(tracer, NULL);
}
