#include "dialect/common/iterators.h"

#include "ir/affine.h"
#include "ir/describe.h"

enum { PARALLEL, REDUCTION };

const EnumCase iterator_cases[] = {{"parallel", PARALLEL}, {"reduction", REDUCTION}, {0}};

const Attr *attr_iterators(Context *ctx, const EnumDef *def, uint32_t count, DimSet reductions) {
    const Attr *parallel = attr_enum(ctx, def, PARALLEL);
    const Attr *reduction = reductions ? attr_enum(ctx, def, REDUCTION) : NULL;
    const Attr *items[MAX_RANK];
    items[0] = parallel;
    for (uint32_t i = 0; i < count; i++)
        items[i] = has_dim(reductions, i) ? reduction : parallel;
    return attr_array(ctx, items, count);
}

static _Noreturn void fail_too_many_loops(Context *ctx, const char *at) {
    fail_at(ctx, at, "an op may have at most %d loops", MAX_RANK);
}

static const Attr *iterators_of_strings(Context *ctx, const char *at, const EnumDef *def,
                                        const Attr *strings) {
    if (!strings || strings->kind != ATTR_ARRAY)
        fail_at(ctx, at, "expected an array `iterator_types` in this dictionary");
    if (strings->count > MAX_RANK)
        fail_too_many_loops(ctx, at);
    DimSet reductions = 0;
    for (uint32_t i = 0; i < strings->count; i++) {
        const Attr *item = strings->items[i];
        Str text = item->kind == ATTR_STRING ? attr_text(item) : STR("");
        if (str_is(text, "reduction"))
            reductions |= dim_bit(i);
        else if (!str_is(text, "parallel"))
            fail_at(ctx, at, "an iterator type is \"parallel\" or \"reduction\", not %s",
                    attr_to_text(ctx, item));
    }
    return attr_iterators(ctx, def, strings->count, reductions);
}

// The reader remembers each spelling of a dictionary, so this seldom looks at its entries' text.
void parse_loop_dictionary(Parser *parser, OpState *state, const EnumDef *def) {
    const char *start = parser->at;
    const Attr *dictionary = parse_attr(parser);
    if (dictionary->kind != ATTR_DICTIONARY)
        fail_at(parser->ctx, start, "expected {indexing_maps = [...], iterator_types = [...]}");
    for (uint32_t i = 0; i < dictionary->count; i++)
        state_set_attr(parser, state, dictionary->entries[i].name, dictionary->entries[i].value);
    state->props[PROP_ITERATOR_TYPES] =
        iterators_of_strings(parser->ctx, start, def, state->props[PROP_ITERATOR_TYPES]);
}

void print_loop_entries(Printer *printer, const Op *op) {
    const Attr *iterators = op_props(op)[PROP_ITERATOR_TYPES];
    print_text(printer, "indexing_maps = ");
    print_attr(printer, op_props(op)[PROP_INDEXING_MAPS]);
    print_text(printer, ", iterator_types = [");
    for (uint32_t i = 0; i < iterators->count; i++) {
        print_comma(printer, i);
        if (iterators->items[i]->integer == PARALLEL)
            print_text(printer, "\"parallel\"");
        else
            print_text(printer, "\"reduction\"");
    }
    print_text(printer, "]");
}

uint32_t verify_loop_count(Context *ctx, const Op *op) {
    uint32_t count = op_props(op)[PROP_ITERATOR_TYPES]->count;
    if (count > MAX_RANK)
        fail_too_many_loops(ctx, op->loc.at);
    return count;
}

void verify_map_count(Context *ctx, const Op *op) {
    uint32_t count = op_props(op)[PROP_INDEXING_MAPS]->count;
    if (count != op->operand_count)
        op_fail(ctx, op, "needs an indexing map for each of its %u operands, but has %u",
                op->operand_count, count);
}

bool map_listed_dims(const Attr *map, DimSet *dims) {
    *dims = 0;
    for (uint32_t i = 0; i < map->count; i++) {
        const AffineExpr *index = map->results[i];
        if (index->kind != AFFINE_DIM || index->value >= MAX_RANK ||
            has_dim(*dims, (uint32_t)index->value))
            return false;
        *dims |= dim_bit((uint32_t)index->value);
    }
    return !map->symbol_count;
}
