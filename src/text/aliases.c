// Which types and attributes print as aliases, under what names, and in what order.
//
// MLIR numbers them in the order in which the ops print them, shallow ones first. The definitions
// come before the ops, so that order is found by printing into nothing. Only an op that holds
// something new needs that.
#include "ir/location.h"
#include "text/decimal.h"
#include "text/writer.h"

#include <stdlib.h>

// Each includes those before it.
typedef enum {
    REACH_NONE,
    REACH_MEASURED, // Its depth is known.
    REACH_DEFERRED, // The location of an op prints it.
    REACH_PRINTED,
} Reach;

// In the order in which they are defined at one depth.
typedef enum {
    STEM_TUPLE,
    STEM_DISTINCT,
    STEM_EXTERN,
    STEM_LOC,
    STEM_MAP,
    STEM_SET,
    STEM_NONE
} Stem;

static const char *const stems[] = {"!tuple", "#distinct", "#extern", "#loc", "#map", "#set"};

// As in MLIR, a tuple with more members than this gets an alias.
enum { LONGEST_PLAIN_TUPLE = 16 };

// A type or an attribute.
typedef struct {
    const Type *type;
    const Attr *attr;
} Node;

struct Definition {
    Node node;
    Str name;  // Empty until it is numbered, unless opaque text mentions it.
    Stem stem; // STEM_NONE if only such text uses the name.
    uint32_t depth, order;
};

ALWAYS_INLINE Memo *memo_of(Writer *writer, Node node) {
    return node.type ? type_memo(writer, node.type) : attr_memo(writer, node.attr);
}

static Stem stem_of(Node node) {
    if (node.type)
        return node.type->kind == TYPE_TUPLE && node.type->count > LONGEST_PLAIN_TUPLE ? STEM_TUPLE
                                                                                       : STEM_NONE;
    switch (node.attr->kind) {
    case ATTR_AFFINE_MAP:
        return STEM_MAP;
    case ATTR_INTEGER_SET:
        return STEM_SET;
    case ATTR_LOCATION:
        return STEM_LOC;
    case ATTR_OPAQUE:
        return str_is(attr_text(node.attr), "ml_program.extern") ? STEM_EXTERN : STEM_NONE;
    case ATTR_DISTINCT:
        return node.attr->items[0]->kind == ATTR_UNIT ? STEM_NONE : STEM_DISTINCT;
    default:
        return STEM_NONE;
    }
}

static bool is_kept(const Writer *writer, Str name) {
    return writer->kept_names.count && find_record(&writer->kept_names, name);
}

bool is_kept_name(const Writer *writer, const Attr *name) {
    return is_kept(writer, attr_text(name));
}

static void define(Writer *writer, Definition definition) {
    definition.order = writer->definitions.count;
    ARRAY_PUSH(&writer->arena, writer->definitions, definition);
}

// The mentioned attribute has been visited, and has this depth.
static void keep_name(Writer *writer, NamedAttr mention, uint32_t depth) {
    Str name = attr_text(mention.name);
    if (is_kept(writer, name))
        return;
    record_named(&writer->arena, &writer->kept_names, name, sizeof name);
    uint32_t own = attr_memo(writer, mention.value)->definition;
    if (own && !writer->definitions.items[own - 1].name.length)
        writer->definitions.items[own - 1].name = name;
    else
        define(writer, (Definition){{.attr = mention.value}, name, STEM_NONE, depth + 1, 0});
}

typedef struct {
    Writer *writer;
    Reach reach;
    uint32_t depth; // The greatest among the children so far.
} Visit;

static uint32_t visit_node(Writer *writer, Node node, Reach reach);

static void deepen(Visit *visit, uint32_t depth) {
    if (visit->depth < depth)
        visit->depth = depth;
}

static void visit_type(Visit *visit, const Type *type) {
    if (type)
        deepen(visit, visit_node(visit->writer, (Node){.type = type}, visit->reach));
}

static void visit_attr(Visit *visit, const Attr *attr) {
    if (attr)
        deepen(visit, visit_node(visit->writer, (Node){.attr = attr}, visit->reach));
}

static void visit_mentions(Visit *visit, const Attr *mentions) {
    for (uint32_t i = 0; mentions && i < mentions->count; i++) {
        NamedAttr mention = mentions->entries[i];
        if (mention.value->kind == ATTR_RESOURCE && !mention.value->type)
            continue;
        uint32_t depth = visit_node(visit->writer, (Node){.attr = mention.value}, visit->reach);
        deepen(visit, depth + 1);
        if (visit->reach >= REACH_DEFERRED)
            keep_name(visit->writer, mention, depth);
    }
}

static void visit_inside_type(Visit *visit, const Type *type) {
    if (type->kind == TYPE_OPAQUE) {
        visit_mentions(visit, type->mentions);
    } else if (type->kind == TYPE_TUPLE || type->kind == TYPE_FUNCTION) {
        for (uint32_t i = 0; i < type->count; i++)
            visit_type(visit, type->members[i]);
    } else {
        visit_type(visit, type->element);
        visit_attr(visit, type->layout);
        visit_attr(visit, type->space);
    }
}

static void visit_inside_attr(Visit *visit, const Attr *attr) {
    if (attr->kind == ATTR_ARRAY || attr->kind == ATTR_DISTINCT || attr->kind == ATTR_LOCATION) {
        for (uint32_t i = 0; i < attr->count; i++)
            visit_attr(visit, attr->items[i]);
    } else if (attr->kind == ATTR_DICTIONARY) {
        for (uint32_t i = 0; i < attr->count; i++)
            visit_attr(visit, attr->entries[i].value);
    } else if (attr->kind != ATTR_ENUM) {
        if (attr->kind == ATTR_OPAQUE)
            visit_mentions(visit, attr->mentions);
        visit_type(visit, attr->type);
    }
}

// Returns the node's depth.
static uint32_t visit_node(Writer *writer, Node node, Reach reach) {
    Memo *memo = memo_of(writer, node);
    if (memo->reach >= reach || (memo->reach && !memo->depth))
        return memo->depth;
    Stem stem = stem_of(node);
    if (stem != STEM_NONE && reach >= REACH_DEFERRED && !memo->definition) {
        define(writer, (Definition){.node = node, .stem = stem});
        memo->definition = writer->definitions.count;
    }
    Visit visit = {writer, reach, 0};
    if (node.type)
        visit_inside_type(&visit, node.type);
    else
        visit_inside_attr(&visit, node.attr);
    memo = memo_of(writer, node);
    memo->reach = reach;
    memo->depth = (uint16_t)(visit.depth ? visit.depth + 1 : stem != STEM_NONE);
    writer->has_aliased_types |= node.type && memo->depth;
    if (memo->definition)
        writer->definitions.items[memo->definition - 1].depth = memo->depth;
    return memo->depth;
}

void scan_type(Writer *writer, const Type *type) {
    visit_node(writer, (Node){.type = type}, REACH_PRINTED);
}

void scan_attr(Writer *writer, const Attr *attr, bool is_deferrable) {
    visit_node(writer, (Node){.attr = attr}, is_deferrable ? REACH_DEFERRED : REACH_PRINTED);
}

// Whether printing the node could bring up an alias that is not yet known to be printed.
ALWAYS_INLINE bool is_new(Writer *writer, Node node) {
    const Memo *memo = memo_of(writer, node);
    if (!memo->reach)
        return visit_node(writer, node, REACH_MEASURED) != 0;
    return memo->depth && memo->reach < REACH_PRINTED;
}

static bool holds_anything_new(Writer *writer, const Op *op) {
    bool found = false;
    for (uint32_t i = 0; op->attrs && i < op->attrs->count; i++)
        found |= is_new(writer, (Node){.attr = op->attrs->entries[i].value});
    for (uint32_t i = 0; i < op->prop_count; i++)
        found |= op_props(op)[i] && is_new(writer, (Node){.attr = op_props(op)[i]});
    for (uint32_t i = 0; i < op->result_count; i++)
        found |= is_new(writer, (Node){.type = op->results[i].type});
    for (uint32_t i = 0; i < op->operand_count && writer->has_aliased_types; i++)
        found |= is_new(writer, (Node){.type = op_operand(op, i)->type});
    return found;
}

static void scan_op(Writer *writer, const Op *op) {
    print_trailing_location(&writer->printer, op->loc, true);
    // Only an op's own printer knows which of its regions have their locations printed.
    if (holds_anything_new(writer, op) || (op->region_count && writer->options.debug_info)) {
        print_op(writer, op);
        return;
    }
    for (uint32_t i = 0; i < op->region_count; i++)
        scan_region(writer, op_region(op, i), REGION_WHOLE);
}

void scan_region(Writer *writer, const Region *region, unsigned style) {
    FOR_BLOCKS (block, region) {
        for (uint32_t i = 0; i < block->arg_count && !(style & REGION_HIDE_ARGUMENTS); i++) {
            scan_type(writer, block->args[i].type);
            print_trailing_location(&writer->printer, block->arg_locs[i], false);
        }
        FOR_OPS (op, block)
            if (op->next || !is_hidden_terminator(op, style))
                scan_op(writer, op);
        style = REGION_WHOLE;
    }
}

static int compare_definitions(const void *first, const void *second) {
    const Definition *a = first;
    const Definition *b = second;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    if (a->stem != b->stem)
        return a->stem < b->stem ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

// #map, #map1, #map2 and so on.
static Str next_name(Writer *writer, Stem stem, uint32_t *counter) {
    char text[sizeof "#distinct" + INTEGER_SIZE];
    Str name = {text, 0};
    do {
        char *end = stpcpy(text, stems[stem]);
        name.length = (size_t)((*counter ? decimal_of_integer(*counter, end) : end) - text);
        ++*counter;
    } while (is_kept(writer, name));
    name.bytes = arena_copy(&writer->arena, text, name.length);
    return name;
}

void find_aliases(Writer *writer, const Op *op) {
    writer->is_scanning = true;
    scan_op(writer, op);
    flush_output(writer);
    writer->is_scanning = false;
    if (writer->definitions.count)
        qsort(writer->definitions.items, writer->definitions.count, sizeof(Definition),
              compare_definitions);
    uint32_t counters[STEM_NONE] = {0};
    FOR_EACH (definition, writer->definitions) {
        if (definition->stem == STEM_NONE)
            continue;
        if (!definition->name.length)
            definition->name = next_name(writer, definition->stem, &counters[definition->stem]);
        memo_of(writer, definition->node)->text = definition->name;
    }
}

void print_alias_definitions(Writer *writer, bool deferred) {
    Printer *printer = &writer->printer;
    FOR_EACH (definition, writer->definitions) {
        Node node = definition->node;
        bool is_deferred = definition->stem != STEM_NONE || memo_of(writer, node)->depth;
        if (deferred != (is_deferred && memo_of(writer, node)->reach == REACH_DEFERRED))
            continue;
        print_str(printer, definition->name);
        print_text(printer, " = ");
        if (node.type)
            spell_type(printer, node.type);
        else
            spell_attr(printer, node.attr, TYPE_SHOWN);
        print_text(printer, "\n");
    }
}
