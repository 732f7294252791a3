// The hooks of the vector ops that combine elements: contractions, products and reductions.
#include "dialect/vector/hooks.h"
#include "ir/affine.h"
#include "ir/describe.h"

#include <inttypes.h>

static void verify_combines(Context *ctx, const Op *op, const Attr *kind, const Type *element) {
    bool on_floats = kind->integer == COMBINE_MINNUMF || kind->integer == COMBINE_MAXNUMF ||
                     kind->integer == COMBINE_MINIMUMF || kind->integer == COMBINE_MAXIMUMF;
    bool on_both = kind->integer == COMBINE_ADD || kind->integer == COMBINE_MUL;
    bool is_integer = element->kind == TYPE_INTEGER || element->kind == TYPE_INDEX;
    if (element->kind == TYPE_FLOAT ? !on_floats && !on_both : on_floats || !is_integer)
        op_fail(ctx, op, "cannot combine elements of type %s by '%s'", type_text(ctx, element),
                combining_kind_enum.cases[kind->integer].name);
}

void verify_reduction(Context *ctx, Op *op) {
    const Type *vector = op_operand_type(op, 0);
    if (vector->rank > 1)
        op_fail(ctx, op, "needs a rank of at most 1, not %s; use vector.multi_reduction",
                type_text(ctx, vector));
    verify_combines(ctx, op, op_props(op)[REDUCTION_KIND], vector->element);
}

void verify_multi_reduction(Context *ctx, Op *op) {
    const Type *vector = op_operand_type(op, 0);
    verify_has_dims(ctx, op, vector);
    DimSet dims =
        verify_dims(ctx, op, op_props(op)[MULTI_REDUCTION_DIMS], vector->rank, "reduction_dims");
    verify_vector_type(ctx, op, "a result", op_result_type(op, 0),
                       vector_without_dims(ctx, vector, dims));
}

void verify_scan(Context *ctx, Op *op) {
    const Type *vector = op_operand_type(op, 0);
    const Type *initial = op_operand_type(op, 1);
    int64_t dim = op_props(op)[SCAN_DIM]->integer;
    if (dim < 0 || dim >= vector->rank)
        op_fail(ctx, op, "runs along dim %" PRId64 ", but the rank is %u", dim, vector->rank);
    const Type *slice = vector_without_dims(ctx, vector, dim_bit((uint32_t)dim));
    verify_vector_type(ctx, op, "an initial value", initial,
                       vector->rank > 1 ? slice : type_vector(ctx, NULL, 0, 0, slice));
    verify_combines(ctx, op, op_props(op)[REDUCTION_KIND], vector->element);
}

// vector.contract.

// {indexing_maps = ...} %lhs, %rhs, %acc : lhs type, rhs type into result type
void parse_contract(Parser *parser, OpState *state) {
    enum { LHS, RHS, ACC };
    parse_loop_dictionary(parser, state, &vector_iterator_enum);
    for (uint32_t group = LHS; group <= ACC; group++) {
        if (group != LHS)
            expect(parser, ",");
        parse_operand(parser, &state->operands[group]);
    }
    parse_attrs(parser, state);
    expect(parser, ":");
    // MLIR lets the accumulator's type follow those of the factors.
    for (uint32_t group = LHS; group == LHS || (group <= ACC && accept(parser, ",")); group++) {
        const Type *type = parse_type(parser);
        LIST_PUSH(parser, state->operand_types[group], type);
    }
    expect(parser, "into");
    parse_types(parser, &state->result_types[0]);
}

void print_contract(Printer *printer, const Op *op) {
    print_text(printer, " {");
    print_loop_entries(printer, op);
    print_text(printer, ", kind = ");
    print_attr(printer, op_props(op)[CONTRACT_KIND]);
    print_text(printer, "} ");
    print_operands(printer, op, all_operands(op));
    print_attrs(printer, op, ALL_PROPS);
    print_text(printer, " : ");
    print_operand_types(printer, op, (Span){0, 2});
    print_text(printer, " into ");
    print_type(printer, op_result_type(op, 0));
}

// The sizes of the loops, from the first `operand_count` operands, which must agree.
static VectorShape contract_loops(Context *ctx, const Op *op, uint32_t operand_count) {
    VectorShape loops = {.rank = op_props(op)[PROP_ITERATOR_TYPES]->count};
    for (uint32_t i = 0; i < operand_count; i++) {
        const Attr *map = op_props(op)[PROP_INDEXING_MAPS]->items[i];
        const Type *type = op_operand_type(op, i);
        for (uint32_t d = 0; d < map->count; d++) {
            uint32_t loop = (uint32_t)map->results[d]->value;
            if (loops.shape[loop] && loops.shape[loop] != type->shape[d])
                op_fail(ctx, op, "runs loop d%u over %" PRId64 " elements, unlike dim %u of %s",
                        loop, loops.shape[loop], d, type_text(ctx, type));
            loops.shape[loop] = type->shape[d];
            loops.scalable |= has_dim(type->scalable, d) ? dim_bit(loop) : 0;
        }
    }
    return loops;
}

const Type *contract_mask_type(Context *ctx, const Op *op) {
    VectorShape loops = contract_loops(ctx, op, 2);
    return vector_of_shape(ctx, &loops, type_bool(ctx));
}

// Returns the loops that the map of an operand lists.
static DimSet verify_contract_map(Context *ctx, const Op *op, uint32_t operand) {
    const Attr *map = op_props(op)[PROP_INDEXING_MAPS]->items[operand];
    const Type *type = op_operand_type(op, operand);
    uint32_t loop_count = verify_loop_count(ctx, op);
    uint32_t rank = type->kind == TYPE_VECTOR ? type->rank : 0;
    DimSet dims;
    if (map->dim_count != loop_count || map->count != rank || !map_listed_dims(map, &dims))
        op_fail(ctx, op, "needs map %u to list %u of its %u loops, not %s", operand, rank,
                loop_count, attr_to_text(ctx, map));
    return dims;
}

void verify_contract(Context *ctx, Op *op) {
    verify_map_count(ctx, op);
    const Type *lhs = op_operand_type(op, 0);
    const Type *acc = op_operand_type(op, 2);
    verify_same_element(ctx, op, lhs, op_operand_type(op, 1));
    if (lhs->element->kind == TYPE_INTEGER && lhs->element->signedness != SIGNLESS)
        op_fail(ctx, op, "needs signless integers, not %s", type_text(ctx, lhs->element));
    DimSet left = verify_contract_map(ctx, op, 0);
    DimSet right = verify_contract_map(ctx, op, 1);
    verify_contract_map(ctx, op, 2);
    DimSet loops = all_dims(verify_loop_count(ctx, op));
    DimSet contracted = left & right & iterator_reductions(op_props(op)[PROP_ITERATOR_TYPES]);
    if (!contracted || (left | right) != loops)
        op_fail(ctx, op, "needs each loop in one of its factors, and a reduction in both");
    if (contracted == loops ? acc->kind == TYPE_VECTOR : acc->kind != TYPE_VECTOR)
        op_fail(ctx, op, "needs a scalar result exactly when it contracts all loops");
    contract_loops(ctx, op, 3);
    verify_combines(ctx, op, op_props(op)[CONTRACT_KIND], type_scalar(acc));
}

// vector.outerproduct.

void parse_outer_attrs(Parser *parser, OpState *state, const uint8_t *fields) {
    (void)fields;
    parse_attrs(parser, state);
}

// With an accumulator MLIR shows the kind even at its default.
void print_outer_attrs(Printer *printer, const Op *op, const uint8_t *fields) {
    (void)fields;
    enum { WITH_ACCUMULATOR = 3 };
    if (op->operand_count == WITH_ACCUMULATOR)
        print_attrs_showing(printer, op, ALL_PROPS);
    else
        print_attrs(printer, op, 0);
}

// NULL unless `lhs` has rank 1, and `rhs` has too or is a scalar.
static const Type *outer_product_type(Context *ctx, const Type *lhs, const Type *rhs) {
    if (lhs->kind != TYPE_VECTOR || lhs->rank != 1 || type_scalar(rhs) != lhs->element)
        return NULL;
    if (rhs == lhs->element)
        return lhs;
    if (rhs->kind != TYPE_VECTOR || rhs->rank != 1 || (lhs->scalable && !rhs->scalable))
        return NULL;
    VectorShape shape = {0};
    vector_shape_append(&shape, lhs, 0);
    vector_shape_append(&shape, rhs, 0);
    return vector_of_shape(ctx, &shape, lhs->element);
}

static const Type *checked_outer_product_type(Context *ctx, Loc loc, const Type *lhs,
                                              const Type *rhs) {
    const Type *type = outer_product_type(ctx, lhs, rhs);
    if (!type)
        fail_at(ctx, loc.at,
                "%s and %s have no outer product: it takes a vector of rank 1, and its element or "
                "another such vector, which is scalable if the first is",
                type_text(ctx, lhs), type_text(ctx, rhs));
    return type;
}

void infer_outerproduct(Parser *parser, OpState *state) {
    const Type *type =
        checked_outer_product_type(parser->ctx, state->loc, state->operand_types[0].items[0],
                                   state->operand_types[1].items[0]);
    LIST_PUSH(parser, state->result_types[0], type);
}

void verify_outerproduct(Context *ctx, Op *op) {
    const Type *type =
        checked_outer_product_type(ctx, op->loc, op_operand_type(op, 0), op_operand_type(op, 1));
    verify_vector_type(ctx, op, "a result", op_result_type(op, 0), type);
    verify_combines(ctx, op, op_props(op)[REDUCTION_KIND], type->element);
}
