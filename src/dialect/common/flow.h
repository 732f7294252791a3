// What the ops that pass values along share: calls, branches, loops and their terminators.
#ifndef PLEAT_DIALECT_COMMON_FLOW_H
#define PLEAT_DIALECT_COMMON_FLOW_H

#include "text/parser.h"

// The types at one end of a flow of values. One of the three lists is set.
typedef struct {
    const char *name; // In the plural, for errors.
    uint32_t count;
    const Use *operands;
    const Value *values;
    const Type *const *types;
} FlowEnd;

static inline FlowEnd flow_operands(const char *name, const Op *op, Span span) {
    return (FlowEnd){name, span.count, .operands = op_uses(op) + span.first};
}

static inline FlowEnd flow_operands_from(const char *name, const Op *op, uint32_t first) {
    return flow_operands(name, op, (Span){first, op->operand_count - first});
}

static inline FlowEnd flow_results(const char *name, const Op *op) {
    return (FlowEnd){name, op->result_count, .values = op->results};
}

// The block has at least `first` arguments.
static inline FlowEnd flow_arguments(const char *name, const Block *block, uint32_t first) {
    return (FlowEnd){name, block->arg_count - first, .values = block->args + first};
}

static inline FlowEnd flow_inputs(const char *name, const Type *function) {
    return (FlowEnd){name, function->input_count, .types = function->members};
}

static inline FlowEnd flow_outputs(const char *name, const Type *function) {
    return (FlowEnd){name, function->count - function->input_count,
                     .types = function->members + function->input_count};
}

// Fails at `op` unless the two ends have the same types.
void verify_flow(Context *ctx, const Op *op, FlowEnd from, FlowEnd to);

// Fails unless `block` starts with `count` arguments of this type.
void verify_induction_variables(Context *ctx, const Op *op, const Block *block, uint32_t count,
                                const Type *type);

// Fails unless a loop's inits, its results and its body's arguments from `first_argument` on agree.
void verify_carried_values(Context *ctx, const Op *op, Span inits, uint32_t first_argument);

// Fails if an entry block of the op has arguments.
void verify_no_arguments(Context *ctx, const Op *op);

// An op with these operands and nothing else, such as scf.yield.
Op *build_terminator(Builder *builder, unsigned kind, Value *const *values, uint32_t count);

// Moves all the ops of `block` to just before `before`.
void move_ops_before(Block *block, Op *before);

// Replaces the results of `op` with the last operands of `source`, and erases it.
void replace_with_last_operands(Op *op, const Op *source);

// Replaces `op` with the ops of `block`, whose arguments have been replaced. The results are the
// last operands of the block's terminator, which goes away.
void replace_with_block(Op *op, Block *block);

// (%i, %j), as arguments of type index.
void parse_induction_variables(Parser *parser, ArgumentList *arguments);

// (%a = %x, %b = %y): appends arguments without types, and their first values as operands.
void parse_assignments(Parser *parser, ArgumentList *arguments, OperandList *operands);

// Gives the last `operands->count` arguments these types, which must be as many.
void type_assignments(Parser *parser, ArgumentList *arguments, const OperandList *operands,
                      const TypeList *types);

// `keyword(%a = %x) -> (types)` if it is there: the operands of `group`, and the op's results.
void parse_carried_values(Parser *parser, OpState *state, const char *keyword, uint32_t group,
                          ArgumentList *arguments);

// Gives the operands of `group` and the op's results the types of a function's inputs and results.
void state_set_signature(Parser *parser, OpState *state, uint32_t group, const Type *function);

// An optional `-> types`, as the op's results.
void parse_arrow_results(Parser *parser, OpState *state);

// `%i, %j`: the first `count` arguments of the op's body.
void print_induction_variables(Printer *printer, const Op *op, uint32_t count);

// (%a = %x, %b = %y), for the last `count` arguments of the op's body and its last operands.
void print_assignments(Printer *printer, const Op *op, uint32_t count);

// ` -> (types)` for the op's results; nothing if it has none.
void print_result_list(Printer *printer, const Op *op);

// ` keyword(%a = %x) -> (types)`, with one assignment for each result; nothing if there is none.
void print_carried_values(Printer *printer, const Op *op, const char *keyword);

// ` {...}` for a region whose arguments have been printed. The terminator prints only if the op has
// results.
void print_body(Printer *printer, const Op *op, uint32_t region);

// What follows the condition and the result types of scf.if and affine.if: `{...} else {...}
// {attrs}`.
void parse_branches(Parser *parser, OpState *state);
void print_branches(Printer *printer, const Op *op);

// Checks what scf.if and affine.if require of their two regions.
void verify_branches(Context *ctx, Op *op);

#endif
