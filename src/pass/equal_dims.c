#include "pass/equal_dims.h"

#include "dialect/arith/arith.h"
#include "dialect/common/mixed.h"
#include "dialect/ops.h"
#include "dialect/program/func.h"
#include "dialect/traits.h"
#include "ir/symbols.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    unsigned long argument, dim;
} ArgumentDim;

typedef ARRAY(ArgumentDim) ArgumentDims;

// Reads a number and the character after it. The end of the text counts as a comma.
static bool read_number(const char **text, char end, unsigned long *number) {
    char *rest;
    *number = strtoul(*text, &rest, 10);
    bool is_read = isdigit((unsigned char)**text) && (*rest == end || (end == ',' && !*rest));
    *text = rest + (*rest != '\0');
    return is_read;
}

static ArgumentDims parse_dims(Context *ctx, const char *text) {
    ArgumentDims dims = {0};
    bool is_read = true;
    for (const char *at = text; is_read && at && *at;) {
        ArgumentDim dim = {0};
        is_read = read_number(&at, ':', &dim.argument) && read_number(&at, ',', &dim.dim);
        ARRAY_PUSH(&ctx->scratch, dims, dim);
    }
    if (!is_read || (text && dims.count < 2))
        fail_at(ctx, NULL,
                "--equal-dims needs two or more dims, as in dims=1:2,3:0 for dim 2 of argument 1 "
                "and dim 0 of argument 3, not '%s'",
                text);
    return dims;
}

void check_equal_dims(Context *ctx, const char *dims) {
    parse_dims(ctx, dims);
}

static Op *find_function(Context *ctx, const Op *module, const char *name) {
    Op *found = NULL;
    FOR_OPS (op, op_body(module)) {
        if (!op_is_callable(op) ||
            !(name ? str_is(attr_text(op_props(op)[FUNC_NAME]), name) : symbol_is_public(op)))
            continue;
        if (found)
            op_fail(ctx, op,
                    "is a second public function; tell --equal-dims which with function=NAME");
        found = op;
    }
    if (!found && name)
        fail_at(ctx, NULL, "--equal-dims finds no function @%s with a body", name);
    if (!found)
        fail_at(ctx, NULL, "--equal-dims finds no public function; name one with function=NAME");
    return found;
}

static Value *build_argument_dim(Builder *builder, const Op *function, ArgumentDim dim) {
    const Block *entry = op_body(function);
    if (dim.argument >= entry->arg_count)
        op_fail(builder->ctx, function,
                "has no argument %lu for --equal-dims, but only %u from 0 on", dim.argument,
                entry->arg_count);
    Value *argument = &entry->args[dim.argument];
    const Type *type = argument->type;
    if ((type->kind != TYPE_TENSOR && type->kind != TYPE_MEMREF) || dim.dim >= type->rank ||
        type->shape[dim.dim] != DYNAMIC)
        op_fail(builder->ctx, function, "has no dynamic dim %lu in argument %lu for --equal-dims",
                dim.dim, dim.argument);
    return build_dim(builder, argument, (uint32_t)dim.dim);
}

void assert_equal_dims(Context *ctx, Op *module, const char *text, const char *name) {
    if (!text || op_parent(module))
        return;
    const Op *function = find_function(ctx, module, name);
    ArgumentDims dims = parse_dims(ctx, text);
    Builder builder = {ctx, op_body(function), op_body(function)->first, function->loc};
    ArgumentDim first = dims.items[0];
    Value *size = build_argument_dim(&builder, function, first);
    for (uint32_t i = 1; i < dims.count; i++) {
        ArgumentDim other = dims.items[i];
        Value *equal =
            build_cmpi(&builder, CMPI_EQ, size, build_argument_dim(&builder, function, other));
        Op *guard = build_op(&builder, OP_CF_ASSERT, (OpCounts){.operands = 1});
        op_set_operand(guard, 0, equal);
        const char *message = arena_printf(
            &ctx->scratch, "dim %lu of argument %lu must equal dim %lu of argument %lu", other.dim,
            other.argument, first.dim, first.argument);
        op_props(guard)[ASSERT_MESSAGE] = attr_string(ctx, str_of(message));
    }
}
