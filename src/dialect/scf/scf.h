// Structured control flow.
#ifndef PLEAT_DIALECT_SCF_SCF_H
#define PLEAT_DIALECT_SCF_SCF_H

#include "dialect/ops.h"
#include "ir/builder.h"

// The operands of scf.for; the operand groups of scf.parallel and scf.forall; and the first three
// properties of scf.forall. A body takes the induction variables, and then the carried values.
enum { LOOP_LOWER, LOOP_UPPER, LOOP_STEP, LOOP_INITS };

// Whether an scf.for compares its bounds as unsigned numbers.
static inline bool for_is_unsigned(const Op *op) {
    return op_props(op)[FOR_IS_UNSIGNED] != NULL;
}

// A result of an scf.for or scf.forall starts as one of the loop's last operands, and one of the
// last arguments of the body carries it.
static inline Use *loop_init_use(const Value *result) {
    const Op *loop = result->op;
    return &op_uses(loop)[loop->operand_count - loop->result_count + result->position];
}

static inline Value *loop_carried_arg(const Value *result) {
    Block *body = op_body(result->op);
    return &body->args[body->arg_count - result->op->result_count + result->position];
}

// Of an scf.index_switch. Its first region is the default, and each case has one after that.
static inline const Attr *index_switch_cases(const Op *op) {
    return op_props(op)[INDEX_SWITCH_CASES];
}

// The hooks of the rows.

void parse_scf_for(Parser *parser, OpState *state);
void print_scf_for(Printer *printer, const Op *op);
void parse_scf_if(Parser *parser, OpState *state);
void print_scf_if(Printer *printer, const Op *op);
void parse_scf_while(Parser *parser, OpState *state);
void print_scf_while(Printer *printer, const Op *op);
void parse_scf_execute_region(Parser *parser, OpState *state);
void print_scf_execute_region(Printer *printer, const Op *op);
void parse_scf_index_switch(Parser *parser, OpState *state);
void print_scf_index_switch(Printer *printer, const Op *op);
void parse_scf_forall(Parser *parser, OpState *state);
void print_scf_forall(Printer *printer, const Op *op);
void parse_scf_parallel(Parser *parser, OpState *state);
void print_scf_parallel(Printer *printer, const Op *op);
void parse_scf_reduce(Parser *parser, OpState *state);
void print_scf_reduce(Printer *printer, const Op *op);

#endif
