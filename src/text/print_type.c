// Types, and the memory of how types and attributes print.
#include "ir/float.h"
#include "text/writer.h"

// What was printed since `start`, if that is short and still in the buffer; else empty.
static Str kept_text(Writer *writer, const char *start, size_t flushes) {
    enum { LONGEST_KEPT = 512 };
    if (writer->flushes != flushes || writer->printer.at - start > LONGEST_KEPT)
        return (Str){0};
    size_t length = (size_t)(writer->printer.at - start);
    return (Str){arena_copy(&writer->arena, start, length), length};
}

// Prints one of `type` and `attr`, and keeps the text for the next time.
static void print_first_time(Writer *writer, const Type *type, const Attr *attr) {
    const char *start = writer->printer.at;
    size_t flushes = writer->flushes;
    if (is_truncated(writer))
        return;
    // Text is copied once for each level at which it is kept.
    enum { MOST_LEVELS_KEPT = 4 };
    writer->spelling_levels++;
    if (type)
        spell_type(&writer->printer, type);
    else
        spell_attr(&writer->printer, attr, TYPE_SHOWN);
    if (--writer->spelling_levels < MOST_LEVELS_KEPT && !writer->is_alone)
        (type ? type_memo(writer, type) : attr_memo(writer, attr))->text =
            kept_text(writer, start, flushes);
}

void print_type(Printer *printer, const Type *type) {
    Writer *writer = writer_of(printer);
    if (type->id < writer->types.count && writer->types.items[type->id].text.length)
        print_str(printer, writer->types.items[type->id].text);
    else if (writer->is_scanning)
        scan_type(writer, type);
    else
        print_first_time(writer, type, NULL);
}

void print_attr(Printer *printer, const Attr *attr) {
    Writer *writer = writer_of(printer);
    if (attr->id < writer->attrs.count && writer->attrs.items[attr->id].text.length)
        print_str(printer, writer->attrs.items[attr->id].text);
    else if (writer->is_scanning)
        scan_attr(writer, attr, false);
    else
        print_first_time(writer, NULL, attr);
}

void print_types(Printer *printer, const Type *const *types, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        print_comma(printer, i);
        print_type(printer, types[i]);
    }
}

void print_operand_types(Printer *printer, const Op *op, Span operands) {
    for (uint32_t i = 0; i < operands.count; i++) {
        print_comma(printer, i);
        print_type(printer, op_operand(op, operands.first + i)->type);
    }
}

void print_result_types(Printer *printer, const Op *op, Span results) {
    for (uint32_t i = 0; i < results.count; i++) {
        print_comma(printer, i);
        print_type(printer, op->results[results.first + i].type);
    }
}

static void print_arrow(Printer *printer, const Op *op, Span results) {
    bool is_bare = results.count == 1 && op->results[results.first].type->kind != TYPE_FUNCTION;
    print_text(printer, " -> ");
    if (!is_bare)
        print_text(printer, "(");
    print_result_types(printer, op, results);
    if (!is_bare)
        print_text(printer, ")");
}

void print_arrow_results(Printer *printer, const Op *op) {
    if (op->result_count)
        print_arrow(printer, op, all_results(op));
}

void print_signature(Printer *printer, const Op *op, Span operands, Span results) {
    print_text(printer, "(");
    print_operand_types(printer, op, operands);
    print_text(printer, ")");
    print_arrow(printer, op, results);
}

static void spell_shaped(Printer *printer, const Type *type) {
    print_text(printer, type_is_tensor(type)   ? "tensor<"
                        : type_is_memref(type) ? "memref<"
                                               : "vector<");
    if (!type_is_ranked(type))
        print_text(printer, "*x");
    for (uint32_t d = 0; d < type->rank; d++) {
        bool is_scalable = type->kind == TYPE_VECTOR && has_dim(type->scalable, d);
        if (is_scalable)
            print_text(printer, "[");
        print_static_integer(printer, type->shape[d]);
        if (is_scalable)
            print_text(printer, "]");
        print_text(printer, "x");
    }
    print_type(printer, type->element);
    if (type->layout) {
        print_text(printer, ", ");
        print_attr(printer, type->layout);
    }
    if (type->space) {
        print_text(printer, ", ");
        print_attr_briefly(printer, type->space);
    }
    print_text(printer, ">");
}

static void spell_function(Printer *printer, const Type *type) {
    const Type *const *results = type->members + type->input_count;
    uint32_t result_count = type->count - type->input_count;
    bool is_bare = result_count == 1 && results[0]->kind != TYPE_FUNCTION;
    print_text(printer, "(");
    print_types(printer, type->members, type->input_count);
    print_text(printer, is_bare ? ") -> " : ") -> (");
    print_types(printer, results, result_count);
    print_text(printer, is_bare ? "" : ")");
}

void spell_type(Printer *printer, const Type *type) {
    static const char *const integer_prefixes[] = {
        [SIGNLESS] = "i", [SIGNED] = "si", [UNSIGNED] = "ui"};
    switch (type->kind) {
    case TYPE_NONE:
        print_text(printer, "none");
        break;
    case TYPE_INDEX:
        print_text(printer, "index");
        break;
    case TYPE_INTEGER:
        print_text(printer, integer_prefixes[type->signedness]);
        print_unsigned(printer, type->width);
        break;
    case TYPE_FLOAT:
        print_text(printer, float_name(type->format));
        break;
    case TYPE_COMPLEX:
        print_text(printer, "complex<");
        print_type(printer, type->element);
        print_text(printer, ">");
        break;
    case TYPE_TUPLE:
        print_text(printer, "tuple<");
        print_types(printer, type->members, type->count);
        print_text(printer, ">");
        break;
    case TYPE_FUNCTION:
        spell_function(printer, type);
        break;
    case TYPE_OPAQUE:
        print_opaque(printer, '!', (Str){type->text, type->count}, type->mentions);
        break;
    default:
        spell_shaped(printer, type);
    }
}
