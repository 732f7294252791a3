// From a function's arguments, op by op, to its results.
#include "dialect/program/func.h"
#include "ir/describe.h"
#include "kernel/lift/joins.h"
#include "kernel/lift/memory.h"

// Calls multiply the ops of a text.
enum { MAX_LIFTED_OPS = 1 << 22 };

// No argument has more elements, so that formulas of its sizes are seen not to wrap.
#define MAX_ARGUMENT_ELEMENTS ((int64_t)1 << 40)

// What kernels are tuned for where sizes are open: a small batch of long sequences or large images.
enum { TYPICAL_BATCH = 4, TYPICAL_LENGTH = 128, TYPICAL_SIDE = 224, IMAGE_RANK = 4 };

// An item of several dims with more elements than this is a whole sample, and no step of a
// sequence.
enum { LARGEST_STEP = 1 << 13 };

static const OpLifter *const lifter_lists[] = {
    buffer_lifters, global_lifters,        layout_lifters,       call_lifters,   linalg_lifters,
    loop_lifters,   memory_lifters,        parallel_lifters,     gather_lifters, tensor_lifters,
    vector_lifters, vector_memory_lifters, vector_reduce_lifters};

static LiftOp *listed_lifter(OpKind kind) {
    for (size_t i = 0; i < LENGTH_OF(lifter_lists); i++)
        for (const OpLifter *row = lifter_lists[i]; row->lift; row++)
            if (row->kind == kind)
                return row->lift;
    return NULL;
}

bool can_lift_kind(OpKind kind) {
    return listed_lifter(kind) || can_lower_kind(kind);
}

static LiftOp *find_lifter(const Op *op) {
    LiftOp *listed = listed_lifter(op->kind);
    if (listed)
        return listed;
    if (op_has(op, TRAIT_CONSTANT))
        return lift_constant;
    if (op_has(op, TRAIT_STRUCTURED))
        return lift_structured;
    if (op->result_count && type_is_shaped(op_result_type(op, 0)) &&
        (is_scalar_op(op) || op->kind == OP_ARITH_SELECT))
        return lift_elementwise;
    return lift_in_order;
}

void lift_op(Lifter *l, const Op *op) {
    l->f->op = op;
    if (++l->op_count > MAX_LIFTED_OPS)
        CANNOT_COMPILE(l, "with its calls, the function has more than %d ops", MAX_LIFTED_OPS);
    LiftOp *lift = find_lifter(op);
    if (l->tensors.readers)
        lift_with_memory(l, op, lift);
    else
        lift(l, op);
    release_dying(l, op);
}

const Op *lift_block(Lifter *l, const Block *block) {
    for (const Op *op = block->first; op != block->last; op = op->next)
        lift_op(l, op);
    l->f->op = block->last;
    return block->last;
}

// Arguments

KnownArgument argument_of_type(const Type *type) {
    KnownArgument argument = {0};
    if (type_is_memref(type) && type->layout && type->layout->kind == ATTR_STRIDED) {
        argument.layout = (Layout){type->rank, .offset = type->layout->integer};
        for (uint32_t d = 0; d < type->rank; d++) {
            argument.layout.sizes[d] = type->shape[d];
            argument.layout.strides[d] = type->layout->integers[d];
        }
    } else if (type_is_shaped(type)) {
        layout_identity(type->shape, type->rank, &argument.layout);
    }
    return argument;
}

static void make_sizes(Lifter *l, const Layout *layout, Size *sizes, Register *places) {
    uint32_t open = 0;
    double item = 1;
    for (uint32_t d = 0; d < layout->rank; d++) {
        open += layout->sizes[d] == DYNAMIC;
        item *= layout->sizes[d] == DYNAMIC ? 1 : (double)layout->sizes[d];
    }
    bool has_batch =
        open > 1 || layout->rank >= IMAGE_RANK || (layout->rank > 2 && item > LARGEST_STEP);
    bool is_image = layout->rank >= IMAGE_RANK && open - (layout->sizes[0] == DYNAMIC) > 1;
    Size count = size_constant(1);
    for (uint32_t d = 0; d < layout->rank; d++) {
        bool is_batch = d == 0 && has_batch;
        int64_t typical = is_batch ? TYPICAL_BATCH : is_image ? TYPICAL_SIDE : TYPICAL_LENGTH;
        sizes[d] = layout->sizes[d] != DYNAMIC
                       ? size_constant(layout->sizes[d])
                       : host_variable(l->host, RANGE_OF_SIZES, typical, &places[d]);
        count = formula_multiply(l->f, count,
                                 formula_apply(l->f, HOST_MOST, sizes[d], size_constant(1)));
    }
    if (!open)
        return;
    REQUIRE_SIZE(l, MUST_NOT_PASS, count, size_constant(MAX_ARGUMENT_ELEMENTS),
                 "has an argument of %s, which is past 2^40 elements",
                 sizes_text(l, sizes, layout->rank));
    size_learn_limited(l->f->algebra, ARENA_COPY(l->arena, sizes, layout->rank), layout->rank,
                       MAX_ARGUMENT_ELEMENTS);
}

// Returns how many elements of memory the view reaches.
static Size apply_layout(Lifter *l, const Layout *layout, Strided *view) {
    view->offset = size_constant(layout->offset == DYNAMIC ? 0 : layout->offset);
    Size reach = formula_shift(l->f, view->offset, 1);
    Size span = size_constant(1);
    for (uint32_t d = view->rank; d-- > 0;) {
        view->strides[d] = layout->strides[d] == DYNAMIC ? span : size_constant(layout->strides[d]);
        span = formula_multiply(l->f, view->strides[d], view->sizes[d]);
        reach = formula_add(l->f, reach, formula_subtract(l->f, span, view->strides[d]));
    }
    view->may_repeat = !strided_has_distinct_elements(l, view);
    return formula_apply(l->f, HOST_MOST, reach, size_constant(0));
}

// Host code reads each element when it first needs it.
static void make_elements_known(Lifter *l, Storage *storage) {
    const Type *type = storage->element;
    Size bytes = size_constant((int64_t)storage->element_size);
    storage->holding->elements = ARENA_NEW(l->arena, Known, (size_t)storage->count.factor);
    for (int64_t i = 0; i < storage->count.factor; i++) {
        Size address = formula_shift(l->f, storage->address, i * bytes.factor);
        Size number = formula_apply(l->f, HOST_LOAD, address, bytes);
        storage->holding->elements[i] = known_formula(
            type, type->width == 1
                      ? formula_apply(l->f, HOST_AND, number, size_constant(1))
                      : formula_apply(l->f, HOST_EXTEND, number, size_constant(type->width)));
    }
}

static bool may_hold_sizes(const Lifter *l, const Type *type, const Storage *storage) {
    enum { MOST_SIZES = 8 };
    return type->kind == TYPE_INDEX ||
           (l->request->reads_integers && !storage->is_memory &&
            storage->element->kind != TYPE_FLOAT && size_is_static(storage->count) &&
            storage->count.factor <= MOST_SIZES);
}

static Lifted make_argument(Lifter *l, const Type *type, const KnownArgument *known) {
    const Layout *layout = &known->layout;
    Size sizes[MAX_RANK];
    Register *places = ARENA_NEW(l->arena, Register, layout->rank);
    make_sizes(l, layout, sizes, places);
    Strided view = strided_dense(l, NULL, sizes, layout->rank);
    Size count = layout->is_identity || !layout->rank ? strided_count(l, &view)
                                                      : apply_layout(l, layout, &view);
    if (!layout->rank && layout->offset != DYNAMIC)
        view.offset = size_constant(layout->offset);
    Supplied supplied = {SUPPLIED_ARGUMENT, .array = {type, .rank = layout->rank, .sizes = places},
                         .shape = ARENA_COPY(l->arena, layout->sizes, layout->rank)};
    view.storage =
        new_supplied_storage(l, supplied, known->count ? size_constant(known->count) : count);
    view.storage->is_memory = type_is_memref(type);
    view.storage->holding->base = size_constant(known->base);
    if (known->has_value)
        return (Lifted){.known = {KNOWN_BITS, .bits = (uint64_t)known->value}};
    if (!may_hold_sizes(l, type, view.storage))
        return lifted_of_view(l, &view);
    make_elements_known(l, view.storage);
    view.storage->supplied->is_used = true;
    return type_is_shaped(type)
               ? lifted_of_view(l, &view)
               : (Lifted){.known = view.storage->holding->elements[view.offset.factor]};
}

// Results

// Each gets dense memory from the caller. Planning drops the copy if a kernel can write there.
static void give_results(Lifter *l, const Op *function, const Lifted *held) {
    const Type *signature = function_type(function);
    uint32_t count = signature->count - signature->input_count;
    HostArray *arrays = ARENA_NEW(l->arena, HostArray, count);
    for (uint32_t i = 0; i < count; i++) {
        const Type *type = signature->members[signature->input_count + i];
        Strided view = view_of_lifted(l, &held[i], type);
        Storage *storage =
            new_lasting_storage(l, STORAGE_KEPT, view.storage->element, strided_count(l, &view));
        Register address;
        storage->address = host_variable(l->host, RANGE_OF_SIZES, 1, &address);
        Strided result = strided_dense(l, storage, view.sizes, view.rank);
        strided_copy(l, &result, &view);
        arrays[i] = host_array(l, type, &result);
    }
    for (uint32_t i = 0; i < count; i++)
        release(l, &held[i]);
    add_callout(l, (Callout){CALLOUT_RESULTS, function, .output_count = count, .arrays = arrays});
}

typedef struct {
    Lifter lifter;
    bool uses_optimised;
} Attempt;

static Lifted *call_with(Lifter *l, Op *function, const Lifted *arguments, uint32_t count) {
    Lifted *held = ARENA_NEW(l->arena, Lifted, count);
    for (uint32_t i = 0; i < count; i++)
        held[i] = hold(arguments[i]);
    l->f->op = function;
    start_globals(l);
    return lift_body(l, function, held);
}

static void lift_whole_call(void *data) {
    Attempt *attempt = data;
    Lifter *l = &attempt->lifter;
    Op *function = l->request->function;
    const Type *signature = function_type(function);
    uint32_t count = signature->input_count;
    Lifted *arguments = ARENA_NEW(l->arena, Lifted, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = make_argument(l, signature->members[i], &l->request->arguments[i]);
    if (attempt->uses_optimised) {
        l->only_checks = true;
        const Lifted *results = call_with(l, function, arguments, count);
        for (uint32_t i = count; i < signature->count; i++)
            release(l, &results[i - count]);
        end_segment(l);
        for (uint32_t i = 0; i < count; i++)
            if (arguments[i].storage)
                arguments[i].storage->holding->freed_in = 0;
        l->only_checks = false;
        function = l->request->optimised;
    }
    l->host->function = function;
    const Lifted *results = call_with(l, function, arguments, count);
    finish_globals(l);
    give_results(l, function, results);
}

static void make_attempt(void *data) {
    Lifter *l = &((Attempt *)data)->lifter;
    l->f->op = l->request->function;
    l->request->start(l->request->user, l->host);
    lift_in_scope(l, lift_whole_call, data);
    host_add(l->host, (Instruction){.op = HOST_END});
}

HostCode *lift_function(Context *ctx, Arena *arena, const LiftRequest *request) {
    Findings findings = {0};
    for (bool uses_optimised = request->optimised;;) {
        HostCode *host = ARENA_NEW(arena, HostCode, 1);
        host_start(host, ctx, arena);
        Attempt attempt = {{ctx, arena, request, host, &host->formulas,
                            .segment = ARENA_NEW(arena, Segment, 1), .findings = &findings,
                            .symbols.arena = arena},
                           uses_optimised};
        if (failure_catch(&ctx->failure, make_attempt, &attempt))
            return host;
        if (!attempt.lifter.needs_data && !attempt.lifter.starts_over)
            failure_propagate(&ctx->failure);
        uses_optimised &= !attempt.lifter.needs_data;
    }
}
