// The ops of arith, math, index and complex, and constants.
#include "eval/operation.h"

#include "dialect/arith/arith.h"
#include "eval/access.h"
#include "eval/layout.h"
#include "ir/dense.h"
#include "ir/describe.h"
#include "ir/float.h"

#include <math.h>

// Whether each result is exactly an operand, or a part of one.
static bool only_moves(unsigned kind) {
    switch (kind) {
    case OP_ARITH_SELECT:
    case OP_ARITH_BITCAST:
    case OP_ARITH_EXTF:
    case OP_COMPLEX_BITCAST:
    case OP_COMPLEX_CREATE:
    case OP_COMPLEX_RE:
    case OP_COMPLEX_IM:
        return true;
    default:
        return false;
    }
}

// Whether each result has the magnitude of an operand.
static bool only_picks(unsigned kind) {
    return kind == OP_ARITH_MAXIMUMF || kind == OP_ARITH_MAXNUMF || kind == OP_ARITH_MINIMUMF ||
           kind == OP_ARITH_MINNUMF || kind == OP_ARITH_NEGF || kind == OP_MATH_ABSF ||
           kind == OP_MATH_COPYSIGN || kind == OP_MATH_CLAMPF;
}

// An op that only picks may still be rewritten as arithmetic, but it does not round as coarsely as
// a narrow format does.
static void classify(Operation *operation, unsigned kind, const Type *result) {
    operation->rounding = only_moves(kind) ? 0 : rounding_taint(type_scalar(result));
    if (only_picks(kind) && (operation->rounding & TAINT_NARROW))
        operation->rounding = TAINT_F32;
    operation->kind = kind;
    operation->result_type = type_scalar(result);
    operation->is_stepwise = kind == OP_ARITH_CMPF || kind == OP_ARITH_FPTOSI ||
                             kind == OP_ARITH_FPTOUI || kind == OP_MATH_FLOOR ||
                             kind == OP_MATH_CEIL || kind == OP_MATH_TRUNC;
    operation->divides = scalar_is_division(kind);
}

bool operation_of_op(const Op *op, Operation *operation) {
    if (!scalar_resolve(op, &operation->scalar) && !wide_resolve(op, &operation->scalar))
        return false;
    operation->operand_count = op->operand_count;
    operation->result_count = op->result_count;
    for (uint32_t i = 0; i < op->operand_count; i++)
        operation->operand_types[i] = type_scalar(op_operand(op, i)->type);
    classify(operation, op->kind, op_result(op, 0)->type);
    return true;
}

Operation operation_of_kind(Machine *m, OpKind kind, uint32_t operand_count, const Type *operand,
                            const Type *result) {
    if (type_is_wide(type_scalar(operand)) || type_is_wide(type_scalar(result)))
        UNSUPPORTED(m, "it combines integers of more than 64 bits");
    Operation operation = {
        scalar_of_kind(kind, storable_element(m, operand), storable_element(m, result)),
        .operand_count = operand_count, .result_count = 1};
    for (uint32_t i = 0; i < operand_count; i++)
        operation.operand_types[i] = type_scalar(operand);
    classify(&operation, kind, result);
    return operation;
}

// Memory that was never written holds some value, which need not be the zero that stands for it.
static void refuse_operands(Machine *m, const Operation *operation, const Element *operands) {
    if (operands[1].taint & TAINT_UNINITIALISED)
        return;
    uint32_t width = operation->scalar.operands[0].width;
    int64_t left = (int64_t)wide_signed(operands[0].scalar, width);
    int64_t right = (int64_t)wide_signed(operands[1].scalar, width);
    if (operands[1].taint & TAINT_POISON)
        TRAP(m, "divides by poison");
    REQUIRE(m, DIFFERS, right, 0, "divides %" PRId64 " by zero", left);
    TRAP(m, "has no result for %" PRId64 " and %" PRId64, left, right);
}

// Upstream lowers a truncation to f8E8M0FNU by keeping the exponent's bits, which does not round.
static void truncate_to_exponent(Machine *m, const Operation *operation, Scalar in, Scalar *out) {
    enum { F32_FRACTION_BITS = 23 };
    m->call->notes.lowers_otherwise = true;
    if (m->call->as_lowered) {
        uint64_t bits =
            float_from_double(FLOAT_F32, number_of(operation->operand_types[0], in).real);
        out->bits = (uint8_t)(bits >> F32_FRACTION_BITS);
    }
}

// A step at 0 does not count: no error that is relative crosses it.
static bool is_close_call(const Operation *operation, const Element *operands) {
    const double close = 1e-5;
    const Type *type = operation->operand_types[0];
    double value = number_of(type, operands[0].scalar).real;
    double step =
        operation->kind == OP_ARITH_CMPF ? number_of(type, operands[1].scalar).real : round(value);
    return fabs(value - step) < close * fabs(step);
}

void operate(Machine *m, const Operation *operation, const Element *operands, Element *results) {
    Scalar in[MAX_SCALAR_OPERANDS];
    Scalar out[MAX_SCALAR_RESULTS];
    Taint taint = 0;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        in[i] = operands[i].scalar;
        taint |= operands[i].taint;
    }
    if (operation->is_stepwise && m->call->seeks_close_calls && (taint & TAINT_ROUNDED))
        m->call->notes.had_close_call |= is_close_call(operation, operands);
    taint |= operation->rounding;
    if (operation->kind == OP_ARITH_SELECT)
        taint = operands[0].taint | operands[operands[0].scalar.bits ? 1 : 2].taint;
    ScalarStatus status = scalar_run(&operation->scalar, in, out);
    if (operation->kind == OP_ARITH_TRUNCF && operation->result_type->format == FLOAT_F8E8M0FNU)
        truncate_to_exponent(m, operation, in[0], out);
    if (status == SCALAR_UNDEFINED || (operation->divides && (operands[1].taint & TAINT_POISON)))
        refuse_operands(m, operation, operands);
    if (status == SCALAR_POISON && !(taint & TAINT_UNINITIALISED))
        taint |= TAINT_POISON;
    for (uint32_t i = 0; i < operation->result_count; i++)
        results[i] = (Element){out[i], taint};
}

static _Noreturn void refuse_op(Machine *m, const Op *op) {
    if (op_has(op, TRAIT_ELEMENTWISE)) {
        for (uint32_t i = 0; i < op->operand_count; i++)
            storable_element(m, op_operand(op, i)->type);
        storable_element(m, op_result(op, 0)->type);
    }
    UNSUPPORTED(m, "the reference engine does not know what it computes");
}

void map_elements(Machine *m, const Op *op, const Operation *operation) {
    const View *shape = view_operand(m, op, op->operand_count - 1);
    View in[MAX_SCALAR_OPERANDS];
    View out[MAX_SCALAR_RESULTS];
    for (uint32_t i = 0; i < op->operand_count; i++) {
        View operand = boxed_value(m, op_operand(op, i));
        if (type_is_shaped(op_operand(op, i)->type))
            require_same_sizes(m, shape, &operand, "another operand");
        in[i] = operand;
    }
    int64_t count = view_count(shape);
    for (uint32_t i = 0; i < op->result_count; i++)
        out[i] = new_view(m, op_result(op, i)->type, shape->sizes, shape->rank);
    if (!may_skip(m, count)) {
        FOR_INDICES (at, shape->sizes, shape->rank) {
            Element operands[MAX_SCALAR_OPERANDS] = {0};
            Element results[MAX_SCALAR_RESULTS];
            for (uint32_t i = 0; i < op->operand_count; i++)
                operands[i] = view_read(&in[i], at.indices);
            operate(m, operation, operands, results);
            for (uint32_t i = 0; i < op->result_count; i++)
                buffer_write(out[i].buffer, at.ordinal, results[i]);
        }
    }
    for (uint32_t i = 0; i < op->result_count; i++)
        bind_view(m, op_result(op, i), &out[i]);
}

// On a scalar condition it chooses between values of any type.
static void select_whole(Machine *m, const Op *op) {
    bool condition = integer_operand(m, op, 0);
    push_operands(m, op, condition ? 1 : 2, 1);
    pop_results(m, op);
}

static const Operation *find_operation(Machine *m, const Op *op) {
    void **memo = op_memo(m, op);
    if (!*memo) {
        Operation operation;
        if (!operation_of_op(op, &operation))
            refuse_op(m, op);
        *memo = ARENA_COPY(m->interpreter->arena, &operation, 1);
    }
    return *memo;
}

void run_scalar_op(Machine *m, const Op *op) {
    if (op->kind == OP_ARITH_SELECT && !view_operand(m, op, 0) &&
        !is_storable(op_result(op, 0)->type) &&
        (type_is_memref(op_result(op, 0)->type) ||
         !(element_operand(m, op, 0).taint & TAINT_UNDEFINED))) {
        select_whole(m, op);
        return;
    }
    const Operation *operation = find_operation(m, op);
    if (type_is_shaped(op_result(op, 0)->type)) {
        map_elements(m, op, operation);
        return;
    }
    Element operands[MAX_SCALAR_OPERANDS] = {0};
    Element results[MAX_SCALAR_RESULTS];
    for (uint32_t i = 0; i < op->operand_count; i++)
        operands[i] = element_operand(m, op, i);
    operate(m, operation, operands, results);
    for (uint32_t i = 0; i < op->result_count; i++)
        bind_element(m, op_result(op, i), results[i]);
}

static void read_dense(const Attr *dense, Buffer *buffer) {
    dense_read(dense, 0, buffer->count, buffer->bytes);
    memset(buffer->taints, 0, buffer->count);
}

static Buffer *dense_buffer(Machine *m, const Attr *dense) {
    Buffer *buffer = new_static_view(m, dense->type).buffer;
    read_dense(dense, buffer);
    return buffer;
}

static void read_sparse(Machine *m, const Attr *sparse, const View *view) {
    const Buffer *indices = dense_buffer(m, sparse->items[0]);
    const Buffer *values = dense_buffer(m, sparse->items[1]);
    memset(view->buffer->taints, 0, view->buffer->count);
    for (int64_t i = 0; i < values->count; i++) {
        int64_t at[MAX_RANK];
        for (uint32_t d = 0; d < view->rank; d++)
            at[d] = (int64_t)buffer_read(indices, i * view->rank + d).scalar.bits;
        buffer_write(view->buffer, locate(m, view, at), buffer_read(values, i));
    }
}

static bool is_same_op(const void *op, const void *other) {
    return op == other;
}

// Nothing says which __elided__ constant of one program is which of another, so all get the same
// data. A check tells them apart by altering one at a time.
static Noise missing_data(Machine *m, const Op *holder, const Attr *value) {
    const Attr *name = value->resource->name;
    Noise noise = noise_named(m->call->noise, name);
    if (!m->call->is_checked || strcmp(name->text, "__elided__") != 0)
        return noise;
    uint64_t hash = hash_pointer(0, holder);
    if (!hash_set_find(&m->elided, hash, is_same_op, holder)) {
        hash_set_add(&m->heap->arena, &m->elided, hash, (void *)holder);
        ARRAY_PUSH(&m->heap->arena, m->call->notes.elided, (Elided){holder, value->type});
    }
    return holder == m->call->altered ? noise_fork(noise, 0) : noise;
}

View constant_view(Machine *m, const Op *holder, const Attr *value, const Type *type) {
    const Type *element = storable_element(m, type);
    Scalar scalar;
    if (!type_is_shaped(type) && constant_scalar(value, &scalar))
        return view_splat(m->heap, element, (Element){scalar, 0}, NULL, 0);
    int64_t sizes[MAX_RANK];
    bool has_elements =
        value->kind == ATTR_DENSE || value->kind == ATTR_RESOURCE || value->kind == ATTR_SPARSE;
    if (!has_elements || !type_is_ranked(value->type) || type_dynamic_dims(value->type) ||
        value->type->element != element)
        UNSUPPORTED(m, "the elements of %s cannot be read", attr_to_text(m->ctx, value));
    type_sizes(value->type, sizes);
    bool is_splat = value->kind == ATTR_DENSE && value->blob->size == dense_element_size(element);
    if (is_splat || may_skip(m, count_elements(sizes, value->type->rank))) {
        View splat = new_splat(m, value->type, (Element){.taint = TAINT_UNINITIALISED}, sizes);
        if (is_splat && view_count(&splat))
            read_dense(value, splat.buffer);
        return splat;
    }
    View view = new_static_view(m, value->type);
    if (value->kind == ATTR_SPARSE)
        read_sparse(m, value, &view);
    else if (dense_is_readable(value))
        read_dense(value, view.buffer);
    else if (value->kind == ATTR_RESOURCE)
        noise_fill_constant(missing_data(m, holder, value), &view);
    return view;
}

void run_constant(Machine *m, const Op *op) {
    const Value *result = op_result(op, 0);
    Scalar scalar;
    if (constant_scalar(op_props(op)[CONSTANT_VALUE], &scalar)) {
        bind_element(m, result, (Element){scalar, 0});
    } else {
        View view = constant_view(m, op, op_props(op)[CONSTANT_VALUE], result->type);
        bind_view(m, result, &view);
    }
}

Operation atomic_operation(Machine *m, const Attr *kind, const Type *type) {
    return operation_of_kind(m, atomic_combiner(kind->integer), 2, type, type);
}

static uint64_t identity_bits(OpKind kind, const ScalarType *type) {
    switch (kind) {
    case OP_ARITH_MULF:
        return float_from_double(type->format, 1);
    case OP_ARITH_MAXIMUMF:
        return float_from_double(type->format, -INFINITY);
    case OP_ARITH_MINIMUMF:
        return float_from_double(type->format, INFINITY);
    case OP_ARITH_MAXNUMF:
    case OP_ARITH_MINNUMF:
        return float_from_double(type->format, NAN);
    case OP_ARITH_MULI:
        return 1;
    case OP_ARITH_ANDI:
    case OP_ARITH_MINUI:
        return wrap_to_width(UINT64_MAX, type->width);
    case OP_ARITH_MAXSI:
        return (uint64_t)1 << (type->width - 1);
    case OP_ARITH_MINSI:
        return wrap_to_width(UINT64_MAX, type->width - 1);
    default:
        return 0;
    }
}

Element operation_identity(const Operation *operation) {
    return (Element){{identity_bits(operation->kind, &operation->scalar.result), 0}, 0};
}
