// The invariants of the size analysis. Checking reads the records and asks no question, since a
// question may add to them.
#include "analysis/sizes/state.h"
#include "shape/size_algebra.h"

#include <assert.h>

#ifndef NDEBUG

static void verify_size(const Sizes *sizes, Size size) {
    assert(size.factor != DYNAMIC);
    assert(size.factor != 0 || size_is_static(size));
    assert(size_is_static(size) || (uint32_t)size.symbols < sizes->algebra->products.count);
}

static void verify_shape(const Sizes *sizes, const Type *type, const ValueSizes *record) {
    assert(!(record->origins & ~type_dynamic_dims(type)));
    for (uint32_t d = 0; d < type->rank; d++) {
        verify_size(sizes, record->shape[d]);
        assert(record->shape[d].factor >= 0);
        assert(type->shape[d] == DYNAMIC || size_is(record->shape[d], type->shape[d]));
    }
}

static void verify_integer(const Sizes *sizes, const Type *type, const Integer *integer) {
    verify_size(sizes, integer->size);
    verify_size(sizes, integer->unwrapped);
    assert(integer->range.least <= integer->range.most);
    assert(range_is_within(integer->range, range_of_width(type->width)));
}

static const ValueSizes *open_record(const Sizes *sizes, const Value *value) {
    const ValueSizes *record =
        value->id < sizes->values.count ? &sizes->values.items[value->id] : NULL;
    return record && scope_is_open(sizes, record->scope) ? record : NULL;
}

static void verify_value(const Sizes *sizes, const Value *value) {
    const ValueSizes *record = open_record(sizes, value);
    if (record && has_sizes(value))
        verify_shape(sizes, value->type, record);
    else if (record)
        verify_integer(sizes, value->type, record->integer);
}

void verify_visit(const Sizes *sizes, const Op *op) {
    assert(scope_is_open(sizes, current_scope(sizes)) && !scope_is_open(sizes, NO_SCOPE));
    assert(ARRAY_LAST(sizes->scopes).start.changes <= sizes->algebra->changes.count);
    assert(sizes->depth == 0 || sizes->lookahead > 0);
    assert(sizes->algebra->pending.count == 0);
    assert(scope_is_open(sizes, sizes->ops.items[op->id].stamped_in));
    for (uint32_t i = 0; i < op->operand_count; i++)
        verify_value(sizes, op_operand(op, i));
    for (uint32_t i = 0; i < op->result_count; i++) {
        const Value *result = op_result(op, i);
        assert(!has_sizes(result) || !type_dynamic_dims(result->type) ||
               open_record(sizes, result));
        verify_value(sizes, result);
    }
}

#else

void verify_visit(const Sizes *sizes, const Op *op) {
    (void)sizes;
    (void)op;
}

#endif
