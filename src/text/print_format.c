// Printing a custom form by its format.
#include "text/format.h"
#include "text/writer.h"

void print_prop(Printer *printer, const Op *op, uint32_t position) {
    const Prop *prop = &op->info->signature->props[position];
    const Attr *attr = op_props(op)[position] ? op_props(op)[position] : prop->fallback;
    if (!attr || prop->kind == PROP_UNIT)
        return;
    switch (prop->is_array ? PROP_ANY : prop->kind) {
    case PROP_BOOL:
    case PROP_I32:
    case PROP_I64:
    case PROP_INDEX:
    case PROP_STRING:
        print_attr_without_type(printer, attr);
        break;
    case PROP_SYMBOL_NAME:
        print_symbol_name(printer, attr);
        break;
    case PROP_I64S:
    case PROP_I32S:
    case PROP_BOOLS:
        print_i64s(printer, attr);
        break;
    case PROP_ENUM:
        print_text(printer, enum_has_brackets(prop->enum_def) ? "<" : "");
        print_enum(printer, prop->enum_def, attr->integer);
        print_text(printer, enum_has_brackets(prop->enum_def) ? ">" : "");
        break;
    default:
        print_attr(printer, attr);
    }
}

// The operands, results, regions or successors that a field of the step names.
static Span span_of_field(const Op *op, const FormatStep *step, uint32_t field) {
    const Signature *signature = op->info->signature;
    uint32_t position = step->positions[field];
    switch (step->kinds[field]) {
    case FIELD_OPERAND:
        return op_operand_group(op, position);
    case FIELD_RESULT:
        return op_result_group(op, position);
    case FIELD_REGION:
        return group_span(&signature->regions, position, op->region_count);
    default:
        return group_span(&signature->successors, position, op->successor_count);
    }
}

// Whether any field of the step is neither empty nor at its default.
static bool has_content(const Op *op, const FormatStep *step) {
    for (uint32_t i = 0; i < step->field_count; i++) {
        if (step->kinds[i] == FIELD_PROP) {
            const Attr *attr = op_props(op)[step->positions[i]];
            if (attr && attr != op->info->signature->props[step->positions[i]].fallback)
                return true;
            continue;
        }
        Span span = span_of_field(op, step, i);
        if (span.count && (step->kinds[i] != FIELD_REGION || op_region(op, span.first)->first))
            return true;
    }
    return false;
}

static void print_field(Printer *printer, const Op *op, const FormatStep *step) {
    if (step->kinds[0] == FIELD_PROP) {
        print_prop(printer, op, step->positions[0]);
        return;
    }
    Span span = span_of_field(op, step, 0);
    unsigned style = op->info->def->terminator ? REGION_HIDE_TERMINATOR : REGION_WHOLE;
    for (uint32_t i = 0; i < span.count; i++) {
        print_comma(printer, i);
        if (step->kinds[0] == FIELD_OPERAND)
            print_value(printer, op_operand(op, span.first + i));
        else if (step->kinds[0] == FIELD_REGION)
            print_region(printer, op_region(op, span.first + i), style);
        else
            print_successor(printer, op_successors(op)[span.first + i]);
    }
}

static void print_step(Printer *printer, const Op *op, const FormatStep *step) {
    switch (step->kind) {
    case STEP_TOKEN:
        print_str(printer, step->token);
        break;
    case STEP_FIELD:
        print_field(printer, op, step);
        break;
    case STEP_TYPES:
        if (step->kinds[0] == FIELD_OPERAND)
            print_operand_types(printer, op, span_of_field(op, step, 0));
        else
            print_result_types(printer, op, span_of_field(op, step, 0));
        break;
    case STEP_SIGNATURE:
        if (step->field_count)
            print_signature(printer, op, span_of_field(op, step, 0), span_of_field(op, step, 1));
        else
            print_signature(printer, op, all_operands(op), all_results(op));
        break;
    case STEP_MIXED:
        print_text(printer, "[");
        print_mixed(printer, op, op_props(op)[step->positions[1]],
                    span_of_field(op, step, 0).first);
        print_text(printer, "]");
        break;
    case STEP_ATTRS:
        print_attrs(printer, op, op->info->format->props);
        break;
    case STEP_ATTRIBUTES:
        print_attrs_with_keyword(printer, op, op->info->format->props);
        break;
    case STEP_DIRECTIVE:
        step->directive->print(printer, op, step->positions);
        break;
    case STEP_OPTIONAL:
        break;
    }
}

void print_formatted(Printer *printer, const Op *op) {
    const Format *format = format_of(printer->ctx, op->info);
    FOR_EACH (step, format->steps) {
        if (step->kind == STEP_OPTIONAL && !has_content(op, step)) {
            step += step->span;
            continue;
        }
        if (step->space_before)
            print_text(printer, " ");
        print_step(printer, op, step);
    }
}
