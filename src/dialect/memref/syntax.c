// The custom forms of memref ops that no format can state.
#include "dialect/memref/hooks.h"
#include "ir/affine.h"
#include "text/parser.h"
#include "text/printer.h"

// memref.alloca_scope -> (index) { ... }
void parse_alloca_scope(Parser *parser, OpState *state) {
    if (accept(parser, "->"))
        parse_result_types(parser, &state->result_types[0]);
    parse_region(parser, state, NULL);
    parse_attrs(parser, state);
}

void print_alloca_scope(Printer *printer, const Op *op) {
    print_text(printer, " "); // MLIR prints two spaces here.
    if (op->result_count) {
        print_text(printer, " -> (");
        print_result_types(printer, op, all_results(op));
        print_text(printer, ")");
    }
    print_text(printer, " ");
    print_region(printer, op_region(op, 0), REGION_HIDE_ARGUMENTS | REGION_HIDE_TERMINATOR);
    print_attrs(printer, op, 0);
}

// memref.global "private" constant @name : memref<2xf32> = dense<1.0>
void parse_memref_global(Parser *parser, OpState *state) {
    Context *ctx = parser->ctx;
    const Attr **props = state->props;
    if (parser->next == '"')
        props[MEMREF_GLOBAL_VISIBILITY] = parse_string(parser);
    if (accept(parser, "constant"))
        props[MEMREF_GLOBAL_CONSTANT] = attr_unit(ctx);
    props[MEMREF_GLOBAL_NAME] = parse_symbol_name(parser);
    expect(parser, ":");
    const char *at = parser->at;
    const Type *type = parse_type(parser);
    if (type->kind != TYPE_MEMREF || type_dynamic_dims(type))
        fail_at(ctx, at, "a memref.global needs a memref of static shape");
    props[MEMREF_GLOBAL_TYPE] = attr_type(ctx, type);
    if (accept(parser, "=")) {
        const Type *tensor = type_tensor(ctx, type->shape, type->rank, type->element, NULL);
        props[MEMREF_GLOBAL_VALUE] =
            accept(parser, "uninitialized") ? attr_unit(ctx) : parse_attr_of_type(parser, tensor);
    }
    parse_attrs(parser, state);
}

void print_memref_global(Printer *printer, const Op *op) {
    const Attr **props = op_props(op);
    if (props[MEMREF_GLOBAL_VISIBILITY]) {
        print_text(printer, " ");
        print_string(printer, attr_text(props[MEMREF_GLOBAL_VISIBILITY]));
    }
    print_text(printer, props[MEMREF_GLOBAL_CONSTANT] ? " constant " : " ");
    print_symbol_name(printer, props[MEMREF_GLOBAL_NAME]);
    print_text(printer, " : ");
    print_type(printer, props[MEMREF_GLOBAL_TYPE]->type);
    const Attr *value = props[MEMREF_GLOBAL_VALUE];
    if (value && value->kind == ATTR_UNIT) {
        print_text(printer, " = uninitialized");
    } else if (value) {
        print_text(printer, " = ");
        print_attr_without_type(printer, value);
    }
    print_attrs(printer, op, ALL_PROPS & ~PROP(MEMREF_GLOBAL_ALIGNMENT));
}

enum { DMA_MEMREFS = 3 }; // The source, the target and the tag.

// memref.dma_start %source[%i], %target[%j], %count, %tag[%k], %stride, %n : three memref types
void parse_dma_start(Parser *parser, OpState *state) {
    OperandList *operands = &state->operands[0];
    uint32_t positions[DMA_MEMREFS];
    for (uint32_t i = 0; i < DMA_MEMREFS; i++) {
        if (i == DMA_MEMREFS - 1) {
            parse_operand(parser, operands);
            expect(parser, ",");
        }
        positions[i] = operands->count;
        parse_operand(parser, operands);
        FOR_LIST (parser, "[", "]")
            parse_operand(parser, operands);
        if (i < DMA_MEMREFS - 1)
            expect(parser, ",");
    }
    while (accept(parser, ","))
        parse_operand(parser, operands);
    for (uint32_t i = 0; i < operands->count; i++)
        LIST_PUSH(parser, state->operand_types[0], type_index(parser->ctx));
    for (uint32_t i = 0; i < DMA_MEMREFS; i++) {
        expect(parser, i ? "," : ":");
        state->operand_types[0].items[positions[i]] = parse_type(parser);
    }
}

void print_dma_start(Printer *printer, const Op *op) {
    const Type *types[DMA_MEMREFS];
    uint32_t memrefs = 0;
    print_text(printer, " ");
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Value *operand = op_operand(op, i);
        print_comma(printer, i);
        print_value(printer, operand);
        if (operand->type->kind != TYPE_MEMREF)
            continue;
        types[memrefs++] = operand->type;
        print_text(printer, "[");
        print_operands(printer, op, (Span){i + 1, operand->type->rank});
        print_text(printer, "]");
        i += operand->type->rank;
    }
    print_text(printer, " : ");
    print_types(printer, types, memrefs);
}

void infer_distinct_objects(Parser *parser, OpState *state) {
    (void)parser;
    state->result_types[0] = state->operand_types[0];
}

static const Attr *parse_either(Parser *parser, const char *if_true, const char *if_false) {
    bool value = accept(parser, if_true);
    if (!value && !accept(parser, if_false))
        fail_expected(parser,
                      arena_printf(&parser->ctx->scratch, "'%s' or '%s'", if_true, if_false));
    return attr_bool(parser->ctx, value);
}

// read, locality<3>, data
static void parse_prefetch_hints(Parser *parser, OpState *state, const uint8_t *fields) {
    state->props[fields[0]] = parse_either(parser, "write", "read");
    expect(parser, ",");
    expect(parser, "locality");
    expect(parser, "<");
    parse_prop(parser, state, fields[1]);
    expect(parser, ">");
    expect(parser, ",");
    state->props[fields[2]] = parse_either(parser, "data", "instr");
}

static void print_prefetch_hints(Printer *printer, const Op *op, const uint8_t *fields) {
    print_text(printer, op_props(op)[fields[0]]->integer ? "write" : "read");
    print_text(printer, ", locality<");
    print_prop(printer, op, fields[1]);
    print_text(printer, op_props(op)[fields[2]]->integer ? ">, data" : ">, instr");
}

// The types of the base and the offset, then half of the rest for the sizes and half for the
// strides.
static void parse_metadata_types(Parser *parser, OpState *state, const uint8_t *fields) {
    (void)fields;
    const char *at = parser->at;
    TypeList types = {0};
    parse_types(parser, &types);
    if (types.count % 2)
        fail_at(parser->ctx, at,
                "expected types for a base, an offset, and as many sizes as strides, found %u",
                types.count);
    for (uint32_t i = 0; i < types.count; i++) {
        uint32_t group = i < 2 ? i : 2 + (i > types.count / 2);
        LIST_PUSH(parser, state->result_types[group], types.items[i]);
    }
}

static void print_metadata_types(Printer *printer, const Op *op, const uint8_t *fields) {
    (void)fields;
    print_result_types(printer, op, all_results(op));
}

// (d0, d1) -> (d1, d0)
static void parse_permutation(Parser *parser, OpState *state, const uint8_t *fields) {
    state->props[fields[0]] = parse_bare_map(parser);
}

static void print_permutation(Printer *printer, const Op *op, const uint8_t *fields) {
    print_bare_map(printer, op_props(op)[fields[0]]);
}

const Directive memref_directives[] = {
    {"prefetch_hints", parse_prefetch_hints, print_prefetch_hints},
    {"metadata_types", parse_metadata_types, print_metadata_types},
    {"dim_order", parse_permutation, print_permutation},
    {0},
};
