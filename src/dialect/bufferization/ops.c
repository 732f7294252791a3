// The table of the bufferization dialect, and its hooks.
#include "dialect/ops.h"
#include "dialect/common/folds.h"
#include "dialect/common/mixed.h"
#include "ir/signature.h"
#include "ir/verify.h"
#include "text/parser.h"

static void verify_alloc_tensor(Context *ctx, Op *op) {
    enum { SIZES, COPY };
    uint32_t size_count = op_operand_group(op, SIZES).count;
    if (!op_operand_group(op, COPY).count)
        verify_dynamic_sizes(ctx, op, op_result_type(op, 0), size_count);
    else if (size_count)
        op_fail(ctx, op, "takes its sizes from `copy`, so it needs no others");
}

enum { DEALLOC_MEMREFS, DEALLOC_CONDITIONS, DEALLOC_RETAINED };

static void infer_dealloc(Parser *parser, OpState *state) {
    for (uint32_t i = 0; i < state->operands[DEALLOC_RETAINED].count; i++)
        LIST_PUSH(parser, state->result_types[0], type_bool(parser->ctx));
}

static void verify_dealloc(Context *ctx, Op *op) {
    uint32_t memrefs = op_operand_group(op, DEALLOC_MEMREFS).count;
    uint32_t retained = op_operand_group(op, DEALLOC_RETAINED).count;
    if (op_operand_group(op, DEALLOC_CONDITIONS).count != memrefs)
        op_fail(ctx, op, "needs a condition for each of its %u memrefs", memrefs);
    if (op->result_count != retained)
        op_fail(ctx, op, "needs a result for each of the %u memrefs that it retains", retained);
}

// With `exactly`, a size that is dynamic in one type must be so in the other.
static void verify_contents(Context *ctx, const Op *op, const Type *a, const Type *b,
                            bool exactly) {
    verify_same_element(ctx, op, a, b);
    if (type_is_ranked(a) != type_is_ranked(b) || !shapes_are_compatible(a, b) ||
        (exactly && type_dynamic_dims(a) != type_dynamic_dims(b)))
        op_fail(ctx, op, "needs one shape in %s and %s", type_text(ctx, a), type_text(ctx, b));
}

// Up to LLVM 19, both conversions state the memref's type alone.
static void infer_tensor_of_buffer(Parser *parser, OpState *state) {
    if (state->result_types[0].count)
        return;
    const Type *buffer = state->operand_types[0].items[0];
    if (!type_is_memref(buffer))
        fail_expected(parser, "'to'");
    const Type *tensor =
        type_is_ranked(buffer)
            ? type_tensor(parser->ctx, buffer->shape, buffer->rank, buffer->element, NULL)
            : type_unranked_tensor(parser->ctx, buffer->element);
    bool gives_buffer = state->info->kind == OP_BUFFERIZATION_TO_BUFFER;
    state->operand_types[0].items[0] = gives_buffer ? tensor : buffer;
    LIST_PUSH(parser, state->result_types[0], gives_buffer ? buffer : tensor);
}

static void verify_same_contents(Context *ctx, Op *op) {
    verify_contents(ctx, op, op_operand_type(op, 0), op_result_type(op, 0), true);
}

static void verify_materialize(Context *ctx, Op *op) {
    const Type *dest = op_operand_type(op, 1);
    verify_contents(ctx, op, op_operand_type(op, 0), dest, false);
    if (type_is_memref(dest) && (op->result_count || !op_props(op)[MATERIALIZE_WRITABLE]))
        op_fail(ctx, op, "needs `writable` and no result, since it writes a memref");
    if (type_is_tensor(dest) && (!op->result_count || op_props(op)[MATERIALIZE_RESTRICT] ||
                                 op_props(op)[MATERIALIZE_WRITABLE]))
        op_fail(ctx, op, "needs a result and no `restrict` or `writable`, since it gives a tensor");
}

static bool allocates_or_frees(const Op *op) {
    return list_includes(
        "memref.alloc, memref.alloca, memref.realloc, memref.dealloc, bufferization.clone",
        attr_text(op->info->name));
}

// What an op of another dialect does is not known, so it may have the attribute.
static void verify_op_attr(Context *ctx, const Op *op, NamedAttr attr) {
    if (!str_is(attr_text(attr.name), "bufferization.manual_deallocation"))
        op_fail(ctx, op,
                "has the attribute %s, but on an op bufferization defines only manual_deallocation",
                attr_to_text(ctx, attr.name));
    if (op->kind && !allocates_or_frees(op))
        op_fail(ctx, op, "neither allocates nor frees a memref, so it cannot have %s",
                attr.name->text);
}

static void verify_argument_attr(Context *ctx, const Op *op, NamedAttr attr) {
    Str name = attr_text(attr.name);
    const Attr *value = attr.value;
    const char *needed = NULL;
    if (str_is(name, "bufferization.writable")) {
        if (!op_body(op))
            op_fail(ctx, op, "has no body, so no argument can have %s", name.bytes);
        if (value->kind != ATTR_INTEGER || value->type != type_bool(ctx))
            needed = "true or false";
    } else if (str_is(name, "bufferization.access")) {
        if (value->kind != ATTR_STRING ||
            !list_includes("none, read, write, read-write", attr_text(value)))
            needed = "\"none\", \"read\", \"write\" or \"read-write\"";
    } else if (str_is(name, "bufferization.buffer_layout")) {
        if (value->kind != ATTR_STRIDED && value->kind != ATTR_AFFINE_MAP &&
            value->kind != ATTR_OPAQUE)
            needed = "a memref's layout";
    } else {
        op_fail(ctx, op,
                "has %s on an argument, where bufferization defines only writable, access and "
                "buffer_layout",
                attr_to_text(ctx, attr.name));
    }
    if (needed)
        op_fail(ctx, op, "needs %s as %s, not %s", needed, name.bytes, attr_to_text(ctx, value));
}

static const OpDef ops[] = {
#include "dialect/bufferization/bufferization.def"
};

const Dialect bufferization_dialect = {.name = "bufferization",
                                       .ops = ops,
                                       .op_count = LENGTH_OF(ops),
                                       .verify_op_attr = verify_op_attr,
                                       .verify_argument_attr = verify_argument_attr};
