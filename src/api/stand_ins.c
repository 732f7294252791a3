#include "api/stand_ins.h"

#include "dialect/program/func.h"
#include "ir/dense.h"
#include "ir/describe.h"
#include "ir/symbols.h"

#define REMEDY "or let seeded values stand in with --stand-ins"

typedef struct {
    Context *ctx;
    Symbols symbols;
    ARRAY(const Op *) functions; // That were reached, the entry first.
    HashSet settled;             // Those, and the globals that are stored to before any load.
} Reach;

static bool is_same(const void *item, const void *key) {
    return item == key;
}

static bool is_settled(const Reach *reach, const Op *symbol) {
    return hash_set_find(&reach->settled, hash_pointer(0, symbol), is_same, symbol);
}

static void settle(Reach *reach, const Op *symbol) {
    if (!is_settled(reach, symbol))
        hash_set_add(&reach->ctx->scratch, &reach->settled, hash_pointer(0, symbol), (Op *)symbol);
}

static bool lacks_data(const Attr *value) {
    int64_t count;
    return value->kind == ATTR_RESOURCE && !dense_is_readable(value) &&
           !(type_is_ranked(value->type) && type_element_count(value->type, &count) && !count);
}

// `uninitialized` is no stand-in: the elements of such a global are undefined.
static void require_value(const Reach *reach, const Op *use, const Op *global) {
    const Attr *value =
        op_attr(global, global->kind == OP_MEMREF_GLOBAL ? STR("initial_value") : STR("value"));
    const char *name = symbol_name(global)->text;
    if (!value || value->kind == ATTR_OPAQUE)
        op_fail(reach->ctx, use, "uses @%s, which has no data; give it a value, " REMEDY, name);
    if (lacks_data(value))
        op_fail(reach->ctx, use, "uses @%s, which has no data for %s; add that, " REMEDY, name,
                attr_to_text(reach->ctx, value));
}

// A run shows what a function without a body or results is given, and that is all that it can do
// to the outputs, unless it writes to a memref. MLIR's printing functions do not.
static bool only_prints(const Op *function) {
    const Type *signature = function_type(function);
    bool takes_memory = false;
    for (uint32_t i = 0; i < signature->input_count; i++)
        takes_memory |= type_is_memref(signature->members[i]);
    return signature->count == signature->input_count &&
           (!takes_memory || strncmp(symbol_name(function)->text, "print", strlen("print")) == 0);
}

static void reach_function(Reach *reach, const Op *use, const Op *function) {
    if (op_body(function))
        ARRAY_PUSH(&reach->ctx->scratch, reach->functions, function);
    else if (!only_prints(function))
        op_fail(reach->ctx, use, "uses @%s, which has no body; define it, " REMEDY,
                symbol_name(function)->text);
    settle(reach, function);
}

// The symbol in the op's first property, unless that is missing or has been dealt with.
static const Op *open_symbol(Reach *reach, const Op *op) {
    const Op *symbol = symbol_lookup(&reach->symbols, op, op_props(op)[REFERENCED_SYMBOL]);
    return symbol && !is_settled(reach, symbol) ? symbol : NULL;
}

// Whether every run does this op, and before all that the walk has yet to visit.
static bool comes_first(const Reach *reach, const Op *op) {
    return reach->functions.count == 1 && op->block == op_body(reach->functions.items[0]);
}

static void visit_op(Reach *reach, const Op *op) {
    const Op *symbol;
    switch (op->kind) {
    case OP_FUNC_CALL:
    case OP_FUNC_CONSTANT:
        if ((symbol = open_symbol(reach, op)))
            reach_function(reach, op, symbol);
        break;
    case OP_MEMREF_GET_GLOBAL:
    case OP_ML_PROGRAM_GLOBAL_LOAD:
    case OP_ML_PROGRAM_GLOBAL_LOAD_CONST:
        if (op_result(op, 0)->uses && (symbol = open_symbol(reach, op)))
            require_value(reach, op, symbol);
        break;
    case OP_ML_PROGRAM_GLOBAL_STORE:
        if (comes_first(reach, op) && (symbol = open_symbol(reach, op)))
            settle(reach, symbol);
        break;
    case OP_ARITH_CONSTANT:
        if (op_result(op, 0)->uses && lacks_data(op_props(op)[CONSTANT_VALUE]))
            op_fail(reach->ctx, op, "has no data for %s; add that, " REMEDY,
                    attr_to_text(reach->ctx, op_props(op)[CONSTANT_VALUE]));
        break;
    default:
        break;
    }
}

static void visit_regions(Reach *reach, const Op *owner) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                visit_op(reach, op);
                visit_regions(reach, op);
            }
        }
    }
}

void require_definitions(Context *ctx, const Op *entry) {
    Reach reach = {ctx, .symbols.arena = &ctx->scratch};
    reach_function(&reach, entry, entry);
    for (uint32_t i = 0; i < reach.functions.count; i++)
        visit_regions(&reach, reach.functions.items[i]);
}

void require_arguments(Context *ctx, const Entry *entry, const Inputs *inputs) {
    for (uint32_t i = 0; i < inputs->parameters.count; i++) {
        const Value *argument = &op_body(entry->op)->args[i];
        if (!inputs_are_stated(inputs, i))
            op_fail(ctx, entry->op,
                    "@%s has no input for argument %u, which is %s; give one with --input, " REMEDY,
                    entry->name, i, type_text(ctx, argument->type));
    }
}
