// What a syntax hook prints with. A hook starts just after the op's name, and prints the spaces.
//
// It may run more than once for an op, and must print the same each time.
#ifndef PLEAT_TEXT_PRINTER_H
#define PLEAT_TEXT_PRINTER_H

#include "ir/op.h"

// The part of the writer's state that hooks see.
struct Printer {
    Context *ctx;
    char *at, *end; // The room left in the buffer.
};

void print_overflowing(Printer *printer, Str text);

ALWAYS_INLINE void print_str(Printer *printer, Str text) {
    if (text.length >= (size_t)(printer->end - printer->at)) {
        print_overflowing(printer, text);
        return;
    }
    memcpy(printer->at, text.bytes, text.length);
    printer->at += text.length;
}

ALWAYS_INLINE void print_text(Printer *printer, const char *text) {
    print_str(printer, str_of(text));
}

// The comma before item `position` of a list, unless it is the first.
static inline void print_comma(Printer *printer, size_t position) {
    if (position)
        print_text(printer, ", ");
}

void print_integer(Printer *printer, int64_t value);
// In quotes, with escapes.
void print_string(Printer *printer, Str text);
// @name, from a string attribute.
void print_symbol_name(Printer *printer, const Attr *name);
// Starts a line at the op's indentation, which print_indent() changes by some levels.
void print_newline(Printer *printer);
void print_indent(Printer *printer, int levels);

// Types and attributes. Lists are split by commas.

void print_type(Printer *printer, const Type *type);
void print_types(Printer *printer, const Type *const *types, uint32_t count);
void print_operand_types(Printer *printer, const Op *op, Span operands);
void print_result_types(Printer *printer, const Op *op, Span results);
// ` -> type` or ` -> (types)` for the op's results; nothing if it has none.
void print_arrow_results(Printer *printer, const Op *op);
// (operand types) -> result types
void print_signature(Printer *printer, const Op *op, Span operands, Span results);

void print_attr(Printer *printer, const Attr *attr);
void print_attr_without_type(Printer *printer, const Attr *attr);
// (d0) -> (d0), without affine_map<> or an alias.
void print_bare_map(Printer *printer, const Attr *map);
// [1, 2], from a dense array.
void print_i64s(Printer *printer, const Attr *array);
// A bare case, or flags.
void print_enum(Printer *printer, const EnumDef *def, int64_t value);
// A property, as a format's `$name` writes it.
void print_prop(Printer *printer, const Op *op, uint32_t position);

// Positions among a row's properties.
typedef uint32_t PropSet;
#define PROP(position) ((PropSet)1 << (position))
#define ALL_PROPS (~(PropSet)0)

// ` {...}` with the discardable attributes and the properties, except those in `elided`, those at
// their default and the segment sizes. Prints nothing if none is left.
void print_attrs(Printer *printer, const Op *op, PropSet elided);
// The same, as ` attributes {...}`.
void print_attrs_with_keyword(Printer *printer, const Op *op, PropSet elided);
// The same with the properties in `shown`, even at their defaults.
void print_attrs_showing(Printer *printer, const Op *op, PropSet shown);
// {...} with these entries, in this order.
void print_entries(Printer *printer, const NamedAttr *entries, uint32_t count);

// Values.

static inline Span all_operands(const Op *op) {
    return (Span){0, op->operand_count};
}

static inline Span all_results(const Op *op) {
    return (Span){0, op->result_count};
}

void print_value(Printer *printer, const Value *value);
void print_operands(Printer *printer, const Op *op, Span operands);
// `%a, %b : f32, f32`, or nothing.
void print_typed_operands(Printer *printer, const Op *op, Span operands);
// `4, %n`, without brackets: the DYNAMIC items of `constants` are the operands from `first` on.
void print_mixed(Printer *printer, const Op *op, const Attr *constants, uint32_t first);
// `%i + 1, symbol(%n)`, without brackets: the dims, then the symbols, are operands from `first`.
void print_affine_operands(Printer *printer, const Op *op, const Attr *map, uint32_t first);
void print_affine_expr_of_operands(Printer *printer, const Op *op, const AffineExpr *expr,
                                   uint32_t first_dim, uint32_t first_symbol);

// For the hooks that name values. A result starts a group that runs to the next named one.
// `name` is empty for a number, or else a valid name that no number could have been added to make:
// not `cst_0` or `arg1`.
void name_value(Printer *printer, const Value *value, Str name);

// Regions and successors.

// %name, and the location if asked for.
void print_argument_name(Printer *printer, const Value *argument);
// %name: type, then the dictionary `attrs` unless it is NULL or empty, and maybe the location.
void print_argument(Printer *printer, const Value *argument, const Attr *attrs);

typedef enum {
    REGION_WHOLE = 0,
    REGION_HIDE_ARGUMENTS = 1 << 0,  // Of the entry block: the op has printed them.
    REGION_HIDE_TERMINATOR = 1 << 1, // Unless it has operands, results, regions or attributes.
} RegionStyle;

// {...}, with no space before it. `style` is a set of RegionStyle.
void print_region(Printer *printer, const Region *region, unsigned style);
// An op of a region that its owner prints inline, without the names of its results.
void print_inline_op(Printer *printer, const Op *op);
void print_successor(Printer *printer, const Block *block);

// See parse_function().
void print_function(Printer *printer, const Op *op);

#endif
