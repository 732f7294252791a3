// Ops, blocks and regions.
#include "text/format.h"
#include "text/writer.h"

void print_operands(Printer *printer, const Op *op, Span operands) {
    for (uint32_t i = 0; i < operands.count; i++) {
        print_comma(printer, i);
        print_value(printer, op_operand(op, operands.first + i));
    }
}

void print_typed_operands(Printer *printer, const Op *op, Span operands) {
    if (!operands.count)
        return;
    print_operands(printer, op, operands);
    print_text(printer, " : ");
    print_operand_types(printer, op, operands);
}

void print_mixed(Printer *printer, const Op *op, const Attr *constants, uint32_t first) {
    for (uint32_t i = 0; i < constants->count; i++) {
        print_comma(printer, i);
        if (constants->integers[i] == DYNAMIC)
            print_value(printer, op_operand(op, first++));
        else
            print_integer(printer, constants->integers[i]);
    }
}

// The properties in `shown` and the entries of `attrs`, which may be NULL, in one sorted {...}.
static void print_merged(Printer *printer, const Op *op, PropSet shown, const Attr *attrs) {
    const Signature *signature = op->info->signature;
    uint32_t attr_count = attrs ? attrs->count : 0;
    uint32_t next_attr = 0;
    uint32_t count = 0;
    print_text(printer, "{");
    for (uint32_t i = 0; i <= op->prop_count; i++) {
        uint32_t prop = i < op->prop_count ? signature->props_by_name[i] : MAX_PROPS;
        if (prop < MAX_PROPS && !(shown & PROP(prop)))
            continue;
        const Attr *name = prop < MAX_PROPS ? signature->props[prop].name : NULL;
        while (
            next_attr < attr_count &&
            (!name || str_compare(attr_text(attrs->entries[next_attr].name), attr_text(name)) < 0))
            print_entry(printer, attrs->entries[next_attr++], count++);
        if (name)
            print_entry(printer, (NamedAttr){name, op_props(op)[prop]}, count++);
    }
    print_text(printer, "}");
}

static void print_remaining(Printer *printer, const Op *op, PropSet elided, Str prefix) {
    const Signature *signature = op->info->signature;
    PropSet shown = 0;
    for (uint32_t i = 0; i + signature->has_segments < op->prop_count; i++)
        if (op_props(op)[i] && op_props(op)[i] != signature->props[i].fallback)
            shown |= PROP(i) & ~elided;
    if (!shown && !op->attrs)
        return;
    print_str(printer, prefix);
    print_merged(printer, op, shown, op->attrs);
}

void print_attrs(Printer *printer, const Op *op, PropSet elided) {
    print_remaining(printer, op, elided, STR(" "));
}

void print_attrs_with_keyword(Printer *printer, const Op *op, PropSet elided) {
    print_remaining(printer, op, elided, STR(" attributes "));
}

static PropSet present_props(const Op *op) {
    PropSet present = 0;
    for (uint32_t i = 0; i < op->prop_count; i++)
        present |= op_props(op)[i] ? PROP(i) : 0;
    return present;
}

void print_attrs_showing(Printer *printer, const Op *op, PropSet shown) {
    shown &= op->kind ? present_props(op) : 0;
    if (!shown && !op->attrs)
        return;
    print_text(printer, " ");
    print_merged(printer, op, shown, op->attrs);
}

static void print_properties(Printer *printer, const Op *op) {
    PropSet present = present_props(op);
    if (!present)
        return;
    print_text(printer, " <");
    if (op->kind)
        print_merged(printer, op, present, NULL);
    else
        print_attr(printer, op_props(op)[UNKNOWN_OP_PROPS]);
    print_text(printer, ">");
}

// Shows a region's entry block even if it is empty.
enum { REGION_GENERIC = 1 << 7 };

// MLIR finds the aliases of a generic op in another order than it prints them.
static void scan_generic(Writer *writer, const Op *op) {
    for (uint32_t i = 0; i < op->region_count; i++)
        scan_region(writer, op_region(op, i), REGION_WHOLE);
    print_signature(&writer->printer, op, all_operands(op), all_results(op));
    print_merged(&writer->printer, op, present_props(op), op->attrs);
}

static void print_generic(Printer *printer, const Op *op) {
    print_attr(printer, op->info->name);
    print_text(printer, "(");
    print_operands(printer, op, all_operands(op));
    print_text(printer, ")");
    for (uint32_t i = 0; i < op->successor_count; i++) {
        print_text(printer, i ? ", " : "[");
        print_successor(printer, op_successors(op)[i]);
    }
    if (op->successor_count)
        print_text(printer, "]");
    print_properties(printer, op);
    for (uint32_t i = 0; i < op->region_count; i++) {
        print_text(printer, i ? ", " : " (");
        print_region(printer, op_region(op, i), REGION_GENERIC);
    }
    if (op->region_count)
        print_text(printer, ")");
    if (op->attrs) {
        print_text(printer, " ");
        print_attr(printer, op->attrs);
    }
    print_text(printer, " : ");
    print_signature(printer, op, all_operands(op), all_results(op));
}

static void print_op_name(Writer *writer, const Op *op) {
    Str name = attr_text(op->info->name);
    if (writer->default_dialect && name.bytes[0] == writer->default_dialect[0]) {
        Str prefix = dialect_prefix(name);
        Str rest = {name.bytes + prefix.length + 1, name.length - prefix.length - 1};
        if (str_is(prefix, writer->default_dialect) && !memchr(rest.bytes, '.', rest.length))
            name = rest;
    }
    print_str(&writer->printer, name);
}

void print_op(Writer *writer, const Op *op) {
    Printer *printer = &writer->printer;
    const OpDef *def = op->info->def;
    bool is_generic =
        writer->options.generic || (def->needs_generic_form && def->needs_generic_form(op));
    if (!is_generic && (def->format || def->print)) {
        print_op_name(writer, op);
        (def->format ? print_formatted : def->print)(printer, op);
    } else if (writer->is_scanning) {
        scan_generic(writer, op);
    } else {
        print_generic(printer, op);
    }
    print_trailing_location(printer, op->loc, true);
}

void print_inline_op(Printer *printer, const Op *op) {
    print_op(writer_of(printer), op);
}

void print_argument_name(Printer *printer, const Value *argument) {
    print_value(printer, argument);
    print_trailing_location(printer, argument->block->arg_locs[argument->position], false);
}

void print_argument(Printer *printer, const Value *argument, const Attr *attrs) {
    print_value(printer, argument);
    print_text(printer, ": ");
    print_type(printer, argument->type);
    // As in MLIR, these attributes get no aliases of their own.
    if (attrs && attrs->count && !writer_of(printer)->is_scanning) {
        print_text(printer, " ");
        print_attr(printer, attrs);
    }
    print_trailing_location(printer, argument->block->arg_locs[argument->position], false);
}

// The blocks of a region have consecutive ids.
static uint32_t block_number(const Block *block) {
    return block->id - block->region->first->id;
}

void print_successor(Printer *printer, const Block *block) {
    print_text(printer, "^bb");
    print_unsigned(printer, block_number(block));
}

typedef ARRAY(const Block *) BlockList;

// For each block by its number, with one item for each edge.
static BlockList *find_predecessors(Arena *arena, const Region *region) {
    BlockList *lists = ARENA_NEW(arena, BlockList, block_number(region->last) + 1);
    FOR_BLOCKS (block, region)
        for (uint32_t i = 0; block->last && i < block->last->successor_count; i++)
            ARRAY_PUSH(arena, lists[block_number(op_successors(block->last)[i])], block);
    return lists;
}

static void print_predecessors(Printer *printer, const BlockList *predecessors) {
    print_text(printer, "  // ");
    if (predecessors->count > 1) {
        print_unsigned(printer, predecessors->count);
        print_text(printer, " preds: ");
    } else {
        print_text(printer, predecessors->count ? "pred: " : "no predecessors");
    }
    for (uint32_t i = 0; i < predecessors->count; i++) {
        print_comma(printer, i);
        print_successor(printer, predecessors->items[i]);
    }
}

static void print_block_header(Printer *printer, const Block *block) {
    print_newline(printer);
    print_successor(printer, block);
    for (uint32_t i = 0; i < block->arg_count; i++) {
        print_text(printer, i ? ", " : "(");
        print_argument(printer, &block->args[i], NULL);
    }
    print_text(printer, block->arg_count ? "):" : ":");
}

bool is_hidden_terminator(const Op *op, unsigned style) {
    return (style & REGION_HIDE_TERMINATOR) && op_has(op, TRAIT_TERMINATOR) && !op->attrs &&
           !op->operand_count && !op->result_count && !op->successor_count &&
           !(op->region_count && op_body(op) && op_body(op)->first);
}

static void print_block_ops(Writer *writer, const Block *block, unsigned style) {
    writer->indent++;
    FOR_OPS (op, block) {
        if (!op->next && is_hidden_terminator(op, style))
            break;
        print_newline(&writer->printer);
        print_result_names(&writer->printer, op);
        print_op(writer, op);
    }
    writer->indent--;
}

static void print_blocks(Writer *writer, const Region *region, unsigned style) {
    Printer *printer = &writer->printer;
    const Block *entry = region->first;
    if ((entry->arg_count && !(style & REGION_HIDE_ARGUMENTS)) ||
        (!entry->first && (style & REGION_GENERIC)))
        print_block_header(printer, entry);
    print_block_ops(writer, entry, style);
    if (!entry->next)
        return;
    const BlockList *predecessors = find_predecessors(&writer->arena, region);
    for (const Block *block = entry->next; block; block = block->next) {
        print_block_header(printer, block);
        print_predecessors(printer, &predecessors[block_number(block)]);
        print_block_ops(writer, block, REGION_WHOLE);
    }
}

void print_region(Printer *printer, const Region *region, unsigned style) {
    Writer *writer = writer_of(printer);
    if (writer->is_scanning) {
        scan_region(writer, region, style);
        return;
    }
    const char *outer_dialect = writer->default_dialect;
    writer->default_dialect = region->owner->info->def->default_dialect;
    print_text(printer, "{");
    if (region->first)
        print_blocks(writer, region, style);
    print_newline(printer);
    print_text(printer, "}");
    writer->default_dialect = outer_dialect;
}
