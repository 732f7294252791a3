// The names of values, as MLIR gives them.
//
// A region is named before the regions inside it, which continue its numbers. In the custom form
// each of those starts from the same numbers; in the generic form they count on, the last first.
#include "ir/signature.h"
#include "text/writer.h"

struct Hint {
    Str name;
    Str text; // `%name`, which the `_` for a number follows.
    bool is_in_use;
};

// A value with this number has none in print.
enum { NO_NUMBER = INT32_MAX };

static const Hint plain_hint = {.text = {"%", 1}};
static const Hint argument_hint = {.text = {"%arg", 4}};

static Hint *hint_for(Writer *writer, Str name) {
    Hint *hint = find_record(&writer->hints, name);
    if (!hint) {
        const char *text = arena_printf(&writer->arena, "%%%.*s_", STR_ARGS(name));
        hint = record_named(&writer->arena, &writer->hints, (Str){text + 1, name.length},
                            sizeof *hint);
        hint->text = (Str){text, name.length + 1};
    }
    return hint;
}

void name_value(Printer *printer, const Value *value, Str name) {
    Writer *writer = writer_of(printer);
    PrintedName *printed = &writer->names.items[value->id];
    if (!name.length) {
        *printed = (PrintedName){&plain_hint, writer->counters.value++, 0};
        return;
    }
    Hint *hint = hint_for(writer, name);
    *printed = (PrintedName){hint, hint->is_in_use ? writer->counters.conflict++ : NO_NUMBER, 0};
    if (!hint->is_in_use)
        ARRAY_PUSH(&writer->arena, writer->hints_in_use, hint);
    hint->is_in_use = true;
}

static void give_ids(Writer *writer, Value *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        values[i].id = writer->names.count;
        ARRAY_PUSH(&writer->arena, writer->names, (PrintedName){0});
    }
}

static void apply_hints(Writer *writer, const Op *op) {
    if (op->info->def->name_results)
        op->info->def->name_results(&writer->printer, op);
    const Groups *groups = &op->info->signature->results;
    for (uint32_t g = 0; g < groups->count; g++) {
        if (!groups->items[g].names_values)
            continue;
        Span span = op_result_group(op, g);
        if (span.count)
            name_value(&writer->printer, op_result(op, span.first), groups->items[g].name);
    }
}

static void name_results(Writer *writer, Op *op) {
    give_ids(writer, op->results, op->result_count);
    if (!writer->options.generic)
        apply_hints(writer, op);
    PrintedName *names = &writer->names.items[op->results[0].id];
    if (!names[0].hint)
        name_value(&writer->printer, op->results, (Str){0});
    for (uint32_t i = 1; i < op->result_count; i++) {
        if (names[i].hint)
            continue;
        names[i - 1].member += !names[i - 1].member;
        names[i] = names[i - 1];
        names[i].member++;
    }
}

static void name_block(Writer *writer, Block *block) {
    block->id = writer->printer.ctx->block_count++;
    for (uint32_t i = 0; i < block->arg_count; i++) {
        PrintedName *name = &writer->names.items[block->args[i].id];
        if (name->hint)
            continue;
        if (block == block->region->first)
            *name = (PrintedName){&argument_hint, writer->counters.argument++, 0};
        else
            name_value(&writer->printer, &block->args[i], (Str){0});
    }
    FOR_OPS (op, block) {
        if (op->result_count)
            name_results(writer, op);
        for (uint32_t i = 0; i < op->region_count; i++)
            ARRAY_PUSH(&writer->arena, writer->unnamed_regions, op_region(op, i));
    }
}

static void name_region(Writer *writer, Region *region) {
    NameCounters counters = writer->counters;
    uint32_t hints = writer->hints_in_use.count;
    uint32_t regions = writer->unnamed_regions.count;
    FOR_BLOCKS (block, region)
        give_ids(writer, block->args, block->arg_count);
    const OpDef *def = region->owner->info->def;
    if (def->name_arguments && region->first && !writer->options.generic)
        def->name_arguments(&writer->printer, region);
    FOR_BLOCKS (block, region)
        name_block(writer, block);
    while (writer->unnamed_regions.count > regions)
        name_region(writer, ARRAY_POP(writer->unnamed_regions));
    while (writer->hints_in_use.count > hints)
        ARRAY_POP(writer->hints_in_use)->is_in_use = false;
    if (!writer->options.generic)
        writer->counters = counters;
}

void name_values(Writer *writer, Op *root) {
    Context *ctx = writer->printer.ctx;
    ARRAY_RESERVE(&writer->arena, writer->names, ctx->value_count);
    ctx->block_count = 0;
    for (uint32_t i = root->region_count; i--;)
        name_region(writer, op_region(root, i));
    ctx->value_count = writer->names.count;
}

// What stands before the number.
static Str name_stem(const PrintedName *name) {
    const Hint *hint = name->hint;
    bool has_underscore =
        hint != &plain_hint && hint != &argument_hint && name->number != NO_NUMBER;
    return (Str){hint->text.bytes, hint->text.length + has_underscore};
}

const char *spell_name(Arena *arena, const PrintedName *name) {
    Str stem = name_stem(name);
    return arena_printf(arena, "%.*s%s%s", STR_ARGS(stem),
                        name->number == NO_NUMBER ? "" : arena_printf(arena, "%u", name->number),
                        name->member ? arena_printf(arena, "#%u", name->member - 1) : "");
}

static void print_group_name(Printer *printer, const PrintedName *name) {
    if (name->hint == &plain_hint)
        print_text(printer, "%");
    else
        print_str(printer, name_stem(name));
    if (name->number != NO_NUMBER)
        print_unsigned(printer, name->number);
}

void print_value(Printer *printer, const Value *value) {
    const PrintedName *name = &writer_of(printer)->names.items[value->id];
    print_group_name(printer, name);
    if (name->member) {
        print_text(printer, "#");
        print_unsigned(printer, name->member - 1);
    }
}

void print_result_names(Printer *printer, const Op *op) {
    if (!op->result_count)
        return;
    const PrintedName *names = &writer_of(printer)->names.items[op->results[0].id];
    for (uint32_t first = 0, end; first < op->result_count; first = end) {
        for (end = first + 1; end < op->result_count && names[end].member > 1;)
            end++;
        print_comma(printer, first);
        print_group_name(printer, &names[first]);
        if (end - first > 1) {
            print_text(printer, ":");
            print_unsigned(printer, end - first);
        }
    }
    print_text(printer, " = ");
}
