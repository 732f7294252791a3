// Scalar ops on elements: the meanings of dialect/scalar/scalar.h, with taints.
#ifndef PLEAT_EVAL_OPERATION_H
#define PLEAT_EVAL_OPERATION_H

#include "eval/machine.h"

typedef struct {
    ScalarOp scalar;
    OpKind kind;
    const Type *operand_types[MAX_SCALAR_OPERANDS], *result_type; // Of elements.
    uint32_t operand_count, result_count;
    Taint rounding; // What it adds to the taints of its operands.
    bool divides;
    bool is_stepwise; // The least change of a float operand may change the result by a lot.
} Operation;

// Returns false if `op` is no scalar op, or has a type that does not fit.
bool operation_of_op(const Op *op, Operation *operation);

// An op of this kind with one result, on the elements of these types.
Operation operation_of_kind(Machine *m, OpKind kind, uint32_t operand_count, const Type *operand,
                            const Type *result);

// Traps where the op has no meaning.
void operate(Machine *m, const Operation *operation, const Element *operands, Element *results);

// For an op of one or two operands, and one result.
static inline Element operate_on(Machine *m, const Operation *operation, Element a, Element b) {
    Element result[MAX_SCALAR_RESULTS];
    operate(m, operation, (Element[MAX_SCALAR_OPERANDS]){a, b}, result);
    return result[0];
}

// Sets the results of an op on vectors or tensors. A scalar condition stands for every element.
void map_elements(Machine *m, const Op *op, const Operation *operation);

// What an op that can reduce leaves unchanged.
Element operation_identity(const Operation *operation);

// The op that the `kind` of a vector op names, on the elements of its result.
Operation vector_combiner(Machine *m, const Op *op);

// The op that a value of arith's AtomicRMWKind names. For `assign` its kind is OP_UNREGISTERED, and
// it cannot run.
Operation atomic_operation(Machine *m, const Attr *kind, const Type *type);

#endif
