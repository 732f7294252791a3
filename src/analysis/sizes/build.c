// Getting a size at run time: which values yield it, where they may be used, and the ops that
// combine them.
//
// A size is available where sources can be multiplied to give its symbols. A source of 32 * q
// yields q by an exact division. Each source is filed under one symbol of its normal form.
#include "analysis/sizes/state.h"
#include "dialect/arith/arith.h"
#include "dialect/common/mixed.h"
#include "dialect/ops.h"

// These bound the time of one search: the sources that it tries, how deeply it takes sums apart,
// and how far it looks back from an op that was not visited.
enum { MAX_TRIES = 256, MAX_SUM_DEPTH = 4, MAX_UNVISITED = 64 };

// Visited ops have rising even stamps. What is built before one has the odd stamp below it.
enum { BLOCK_START = 0, BLOCK_END = UINT32_MAX, NOW = UINT32_MAX };

// A place in a block, after the ops with lower stamps.
typedef struct {
    const Block *block;
    uint32_t stamp;
    uint32_t time; // The stamp of the op there if it has been visited, and else NOW.
} Point;

static void set_stamp(Sizes *sizes, const Op *op, uint32_t stamp) {
    OpSizes *entry = op_sizes(sizes, op);
    entry->stamp = stamp;
    entry->stamped_in = current_scope(sizes);
}

// 0 if the op has none.
static uint32_t stamp_of(Sizes *sizes, const Op *op) {
    const OpSizes *entry = op_sizes(sizes, op);
    return scope_is_open(sizes, entry->stamped_in) ? entry->stamp : 0;
}

void stamp_op(Sizes *sizes, const Op *op) {
    if (!stamp_of(sizes, op))
        set_stamp(sizes, op, sizes->clock += 2);
}

static Point point_before(Sizes *sizes, const Op *op) {
    uint32_t stamp = stamp_of(sizes, op);
    uint32_t time = stamp ? stamp : NOW;
    const Op *earlier = op->previous;
    for (uint32_t i = 0; !stamp && earlier && i < MAX_UNVISITED; i++, earlier = earlier->previous) {
        uint32_t found = stamp_of(sizes, earlier);
        stamp = found && found % 2 == 0 ? found + 1 : 0;
    }
    return (Point){op->block, stamp, time};
}

static Point point_of(Sizes *sizes, const Builder *builder) {
    return builder->before ? point_before(sizes, builder->before)
                           : (Point){builder->block, BLOCK_END, NOW};
}

static bool dominates(Sizes *sizes, const Value *value, Point point) {
    const Block *home = value_block(value);
    while (home && point.block) {
        if (point.block == home) {
            uint32_t stamp = value->is_argument ? 0 : stamp_of(sizes, value->op);
            return value->is_argument || (stamp && stamp < point.stamp);
        }
        const Region *region = point.block->region;
        if (!region || !region->owner)
            return false;
        if (region->first == home)
            return true;
        point = point_before(sizes, region->owner);
    }
    return false;
}

static bool can_read(Sizes *sizes, const SizeSource *source, Point point) {
    return source->since <= point.time && dominates(sizes, source->value, point);
}

// Where a source's value is made, as of when it may first be used.
static Point point_of_source(Sizes *sizes, const SizeSource *source) {
    const Op *op = value_op(source->value);
    Point point = op ? point_before(sizes, op) : (Point){source->value->block, BLOCK_START, 0};
    point.time = source->since > point.time ? source->since : point.time;
    return point;
}

struct SourceLink {
    SizeSource source;
    ScopeId scope;
    SourceLink *next;
};

// The sources under a symbol, newest first. Those of closed scopes can only be at the front.
static SourceLink **sources_of(Sizes *sizes, Monomial symbol) {
    SourceLink **first = TABLE_AT(&sizes->ctx->scratch, sizes->sources, (uint32_t)symbol);
    while (*first && !scope_is_open(sizes, (*first)->scope))
        *first = (*first)->next;
    return first;
}

// A search for sources whose symbols multiply to those of a size.
typedef struct {
    Sizes *sizes;
    Point point;
    uint32_t tries;
} Search;

typedef struct {
    const SizeSource *sources[MAX_DEGREE];
    uint32_t count;
} Recipe;

static bool find_recipe(Search *search, Size size, uint32_t sum_depth, Recipe *recipe);

static bool is_usable(Search *search, const SizeSource *source, uint32_t sum_depth) {
    if (source->value)
        return can_read(search->sizes, source, search->point);
    TermList terms = size_terms(search->sizes->algebra, source->size.symbols);
    bool usable = sum_depth < MAX_SUM_DEPTH;
    for (uint32_t i = 0; usable && i < terms.count; i++) {
        Recipe recipe;
        usable = find_recipe(search, terms.items[i], sum_depth + 1, &recipe);
    }
    return usable;
}

static bool extend_recipe(Search *search, Size rest, uint32_t sum_depth, Recipe *recipe) {
    SizeAlgebra *algebra = search->sizes->algebra;
    SymbolList symbols = size_symbols(algebra, rest);
    for (uint32_t i = symbols.count; i--;) {
        const SourceLink *link = *sources_of(search->sizes, symbols.items[i]);
        for (; link && search->tries < MAX_TRIES; link = link->next) {
            search->tries++;
            Size given = {1, size_normal(algebra, link->source.size).symbols};
            Size left;
            if (size_is_static(given) || !size_divide(algebra, rest, given, &left) ||
                !is_usable(search, &link->source, sum_depth))
                continue;
            recipe->sources[recipe->count++] = &link->source;
            if (extend_recipe(search, left, sum_depth, recipe))
                return true;
            recipe->count--;
        }
    }
    return symbols.count == 0;
}

static bool find_recipe(Search *search, Size size, uint32_t sum_depth, Recipe *recipe) {
    recipe->count = 0;
    return extend_recipe(search, size_normal(search->sizes->algebra, size), sum_depth, recipe);
}

static bool is_available(Sizes *sizes, Size size, Point point) {
    Recipe recipe;
    return find_recipe(&(Search){sizes, point, 0}, size, 0, &recipe);
}

bool sizes_available(Sizes *sizes, Size size, const Op *op) {
    return size_is_static(size) || is_available(sizes, size, point_before(sizes, op));
}

bool sizes_available_to(Sizes *sizes, Size size, const Builder *builder) {
    return size_is_static(size) || is_available(sizes, size, point_of(sizes, builder));
}

static bool is_redundant(Sizes *sizes, SizeSource source, const SourceLink *rivals) {
    if (!source.value) {
        for (uint32_t i = 0; rivals && i < MAX_TRIES; i++, rivals = rivals->next)
            if (!rivals->source.value && size_same(rivals->source.size, source.size))
                return true;
        return false;
    }
    const Op *op = value_op(source.value);
    return (op && !op->block) || is_available(sizes, source.size, point_of_source(sizes, &source));
}

bool add_source(Sizes *sizes, SizeSource source) {
    SymbolList symbols = size_symbols(sizes->algebra, size_normal(sizes->algebra, source.size));
    if (!symbols.count)
        return false;
    Monomial youngest = symbols.items[symbols.count - 1];
    if (is_redundant(sizes, source, *sources_of(sizes, youngest)))
        return false;
    SourceLink **first = sources_of(sizes, youngest);
    SourceLink link = {source, current_scope(sizes), *first};
    *first = ARENA_COPY(&sizes->ctx->scratch, &link, 1);
    return true;
}

void move_sources(Sizes *sizes, Monomial symbol) {
    const SourceLink *link = *sources_of(sizes, symbol);
    for (uint32_t i = 0; link && i < MAX_TRIES; i++, link = link->next) {
        add_source(sizes, link->source);
        if (link->source.value)
            offer_value(sizes, link->source);
    }
}

// An index value that holds a size.
typedef struct {
    SizeSource source;
    ScopeId scope;
} Computed;

static uint64_t hash_size(Size size) {
    return hash_word(hash_word(0, (uint64_t)size.factor), size.symbols);
}

static bool has_size(const void *item, const void *size) {
    return size_same(((const Computed *)item)->source.size, *(const Size *)size);
}

static Value *computed_value(Sizes *sizes, Size size, Point point) {
    const Computed *known = hash_set_find(&sizes->computed, hash_size(size), has_size, &size);
    return known && scope_is_open(sizes, known->scope) && can_read(sizes, &known->source, point)
               ? known->source.value
               : NULL;
}

// One that reads a derived dim would keep that tensor alive.
static void note_computed(Sizes *sizes, SizeSource source) {
    Size size = source.size = size_normal(sizes->algebra, source.size);
    const Op *op = value_op(source.value);
    if (size_is_static(size) || source.value->type->kind != TYPE_INDEX ||
        value_sizes(sizes, source.value)->reads_derived_dim ||
        (op && (!op->block || computed_value(sizes, size, point_of_source(sizes, &source)))))
        return;
    Computed *known = hash_set_find(&sizes->computed, hash_size(size), has_size, &size);
    if (!known) {
        known = ARENA_NEW(&sizes->ctx->scratch, Computed, 1);
        hash_set_add(&sizes->ctx->scratch, &sizes->computed, hash_size(size), known);
    }
    *known = (Computed){source, current_scope(sizes)};
}

void sizes_spell_afresh(Sizes *sizes) {
    sizes->spells_afresh = true;
}

void offer_value(Sizes *sizes, SizeSource source) {
    if (!sizes->spells_afresh)
        note_computed(sizes, source);
}

// Offers what was just built, if it has a known place: before a visited op.
static Value *offer_built(Sizes *sizes, const Builder *builder, Size size, Value *index) {
    uint32_t next = builder->before ? stamp_of(sizes, builder->before) : 0;
    const Op *op = value_op(index);
    if (next && op && op->next == builder->before && !stamp_of(sizes, op)) {
        set_stamp(sizes, op, (next - 1) | 1);
        note_computed(sizes, (SizeSource){.size = size, .value = index});
    }
    return index;
}

static Value *build_product(Sizes *sizes, Builder *builder, Size size, uint32_t sum_depth);

static Value *build_sum(Sizes *sizes, Builder *builder, TermList terms, uint32_t sum_depth) {
    Value *sum = NULL;
    uint32_t first = size_is_static(terms.items[0]); // The constant goes last.
    for (uint32_t i = 0; i < terms.count; i++) {
        Size term = terms.items[(first + i) % terms.count];
        bool subtract = sum && term.factor < 0;
        term.factor = subtract ? -term.factor : term.factor;
        Value *value = build_product(sizes, builder, term, sum_depth + 1);
        sum = sum ? build_binary(builder, subtract ? OP_ARITH_SUBI : OP_ARITH_ADDI, sum, value)
                  : value;
    }
    return sum;
}

static Value *build_source(Sizes *sizes, Builder *builder, const SizeSource *source,
                           uint32_t sum_depth) {
    Size size = size_normal(sizes->algebra, source->size);
    Value *value = computed_value(sizes, size, point_of(sizes, builder));
    if (value)
        return value;
    value = source->value;
    if (!value)
        value =
            build_sum(sizes, builder, size_terms(sizes->algebra, source->size.symbols), sum_depth);
    else if (has_sizes(value))
        value = build_dim(builder, value, source->dim);
    else if (value->type->kind != TYPE_INDEX)
        value = build_value(builder, OP_ARITH_INDEX_CAST, type_index(builder->ctx), &value, 1);
    return offer_built(sizes, builder, size, value);
}

static Value *build_scaled(Builder *builder, unsigned kind, Value *value, int64_t constant) {
    return constant == 1
               ? value
               : build_binary(builder, kind, value, build_index_constant(builder, constant));
}

static Value *build_product(Sizes *sizes, Builder *builder, Size size, uint32_t sum_depth) {
    size = size_normal(sizes->algebra, size);
    if (size_is_static(size))
        return build_index_constant(builder, size.factor);
    Point point = point_of(sizes, builder);
    Value *product = computed_value(sizes, size, point);
    if (product)
        return product;
    Recipe recipe;
    if (!find_recipe(&(Search){sizes, point, 0}, size, sum_depth, &recipe))
        fail_at(builder->ctx, builder->loc.at,
                "internal error: a rewrite needs a size that cannot be computed here");
    int64_t factor = size.factor;
    for (uint32_t i = 0; i < recipe.count; i++) {
        int64_t given = size_normal(sizes->algebra, recipe.sources[i]->size).factor;
        int64_t common = size_gcd(factor, given);
        factor /= common;
        Value *part = build_source(sizes, builder, recipe.sources[i], sum_depth);
        part = build_scaled(builder, OP_ARITH_DIVSI, part, given / common);
        product = product ? build_binary(builder, OP_ARITH_MULI, part, product) : part;
    }
    Value *scaled = build_scaled(builder, OP_ARITH_MULI, product, factor);
    // These products are at most the size itself. The terms of a sum may be larger.
    if (sizes->spells_afresh && !sum_depth && (scaled != product || recipe.count > 1))
        promise_no_overflow(builder->ctx, scaled->op);
    if (sizes->spells_afresh && !sum_depth && recipe.count == 2)
        promise_no_overflow(builder->ctx, product->op);
    return offer_built(sizes, builder, size, scaled);
}

Mixed build_size(Sizes *sizes, Builder *builder, Size size) {
    size = size_normal(sizes->algebra, size);
    return size_is_static(size) ? mixed_constant(size.factor)
                                : mixed_value(build_product(sizes, builder, size, 0));
}

Mixed build_size_of_dim(Sizes *sizes, Builder *builder, Value *shaped, uint32_t dim) {
    Size size = sizes_of_dim(sizes, shaped, dim);
    return sizes_available_to(sizes, size, builder) ? build_size(sizes, builder, size)
                                                    : mixed_value(build_dim(builder, shaped, dim));
}
