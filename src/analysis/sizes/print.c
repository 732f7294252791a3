#include "analysis/sizes/print.h"

#include "analysis/effects/effects.h"
#include "analysis/sizes/state.h"
#include "dialect/traits.h"
#include "ir/functions.h"
#include "ir/symbols.h"
#include "support/printable.h"

static const char *const function_names[] = {
    [ADD] = "add",
    [SUBTRACT] = "sub",
    [MULTIPLY] = "mul",
    [MINIMUM] = "min",
    [MAXIMUM] = "max",
    [DIVIDE] = "div",
    [DIVIDE_DOWN] = "floordiv",
    [DIVIDE_UP] = "ceildiv",
    [REMAINDER] = "rem",
    [MODULO] = "mod",
    [WRAP] = "wrap",
};

SizePrinter sizes_printer(Sizes *sizes) {
    return (SizePrinter){sizes->algebra, &sizes->ctx->scratch, .functions = function_names};
}

typedef struct {
    Context *ctx;
    Sink sink;
    Sizes *sizes;
    SizePrinter printer;
    const char **names; // By value id.
    int indent;
} Listing;

static void print_line(const Listing *listing, const char *start, const char *rest) {
    sink_printf(listing->ctx, listing->sink, "%*s%s%s\n", listing->indent, "", start, rest);
}

static void print_new_symbols(Listing *listing) {
    SizeLines lines = spell_new_symbols(&listing->printer);
    FOR_EACH (line, lines)
        print_line(listing, "  where ", *line);
}

static void print_learnt(Listing *listing, const Op *teacher, SizeMark mark) {
    SizeLines lines = spell_learnt(&listing->printer, mark);
    FOR_EACH (line, lines)
        print_line(listing, teacher->info->name->text,
                   arena_printf(&listing->ctx->scratch, " shows %s", *line));
    print_new_symbols(listing);
}

// What follows the value's name; NULL if the analysis has nothing to say of it.
static const char *spell_facts(Listing *listing, Value *value) {
    Arena *arena = &listing->ctx->scratch;
    Sizes *sizes = listing->sizes;
    if (has_sizes(value)) {
        Size shape[MAX_RANK];
        sizes_of_shape(sizes, value, shape);
        return arena_printf(arena, ": %s",
                            spell_sizes(&listing->printer, shape, value->type->rank));
    }
    bool holds;
    if (value->type->kind == TYPE_INTEGER && value->type->width == 1)
        return !sizes_decide(sizes, value, &holds) ? NULL : holds ? " = true" : " = false";
    if (!type_is_countable(value->type))
        return NULL;
    Integer integer = integer_of(sizes, value);
    const char *formula = spell_size(&listing->printer, integer.size);
    Range of_formula = size_range(sizes->algebra, integer.size);
    Range range = range_meet(integer.range, of_formula);
    // The line of a new symbol follows, with its range.
    bool is_new_symbol = listing->printer.explained < listing->printer.listed.count &&
                         integer.size.factor == 1 &&
                         size_symbols(sizes->algebra, integer.size).count == 1;
    bool is_plain =
        size_is_static(integer.size) || (is_new_symbol && range_is_within(of_formula, range));
    return arena_printf(arena, " = %s%s", formula, is_plain ? "" : spell_range(arena, range));
}

static void print_values(Listing *listing, Value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const char *facts = spell_facts(listing, &values[i]);
        if (facts)
            print_line(listing, listing->names[values[i].id], facts);
        print_new_symbols(listing);
    }
}

static void print_regions(Listing *listing, const Op *op);

static void print_op_facts(Listing *listing, Op *op) {
    Sizes *sizes = listing->sizes;
    bool was_contradicted = sizes_contradict(sizes);
    SizeMark mark = size_mark(sizes->algebra);
    // Entering a loop teaches this in any case, and it outlasts the body.
    if (op_has(op, TRAIT_TILING_LOOP)) {
        sizes_learn(sizes, op);
        print_learnt(listing, op, mark);
    }
    if (op_has_open_regions(op))
        print_regions(listing, op);
    mark = size_mark(sizes->algebra);
    sizes_visit(sizes, op);
    print_learnt(listing, op, mark);
    print_values(listing, op->results, op->result_count);
    if (sizes_contradict(sizes) && !was_contradicted)
        print_line(listing, op->info->name->text, " shows that no valid run gets here");
}

static void print_regions(Listing *listing, const Op *op) {
    for (uint32_t i = 0; i < op->region_count; i++) {
        FOR_BLOCKS (block, op_region(op, i)) {
            if (!op_is_function(op) || block != op_body(op))
                print_line(listing, "in a block of ", op->info->name->text);
            listing->indent += 2;
            uint32_t explained = listing->printer.explained;
            SizeMark mark = size_mark(listing->sizes->algebra);
            sizes_enter(listing->sizes, block);
            print_learnt(listing, op, mark);
            print_values(listing, block->args, block->arg_count);
            FOR_OPS (inner, block)
                print_op_facts(listing, inner);
            sizes_leave(listing->sizes);
            forget_explained(&listing->printer, explained);
            listing->indent -= 2;
        }
    }
}

typedef struct {
    const Value *value;
    const char *name;
} NamedValue;

typedef ARRAY(NamedValue) NamedValues;

static void collect_names(Arena *arena, const Op *op, const char **names, NamedValues *named) {
    for (uint32_t i = 0; i < op->region_count; i++) {
        FOR_BLOCKS (block, op_region(op, i)) {
            for (const Value *arg = block->args; arg != block->args + block->arg_count; arg++)
                ARRAY_PUSH(arena, *named, (NamedValue){arg, names[arg->id]});
            FOR_OPS (inner, block) {
                for (uint32_t k = 0; k < inner->result_count; k++)
                    ARRAY_PUSH(arena, *named,
                               (NamedValue){&inner->results[k], names[inner->results[k].id]});
                collect_names(arena, inner, names, named);
            }
        }
    }
}

// The analysis wants the function numbered on its own, so `names`, by the ids that the values have
// in the module, are carried over.
static void print_function(Context *ctx, Op *function, const char **names, Sink sink) {
    Arena *arena = &ctx->scratch;
    ArenaMark mark = arena_mark(arena);
    NamedValues named = {0};
    collect_names(arena, function, names, &named);
    ir_number(ctx, function);
    Listing listing = {ctx, sink, sizes_new(ctx),
                       .names = ARENA_NEW(arena, const char *, ctx->value_count)};
    FOR_EACH (entry, named)
        listing.names[entry->value->id] = entry->name;
    listing.printer = sizes_printer(listing.sizes);
    listing.printer.shows_ranges = true;
    print_line(&listing, "sizes of @", printable_text(arena, function_name(function)));
    print_regions(&listing, function);
    arena_release(arena, mark);
}

static void print_functions(Context *ctx, const Op *owner, const char **names, Sink sink) {
    Units units = {0};
    find_units(ctx, owner, &units);
    FOR_EACH (function, units.functions) {
        print_function(ctx, *function, names, sink);
        print_functions(ctx, *function, names, sink);
    }
    FOR_EACH (module, units.modules)
        print_functions(ctx, *module, names, sink);
}

void print_sizes(Context *ctx, Op *module, Sink sink) {
    print_functions(ctx, module, printed_value_names(ctx, module), sink);
    ir_number(ctx, module);
}
