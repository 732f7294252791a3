// The notation in which a row gives its op's custom form, for the reader and the printer alike.
//
// A format is the text after the op's name, spaced as it prints. A space follows the name unless
// the format starts with a bracket.
//
//   "$lhs, $rhs {fastmath$fastmath} $attrs : $type(result)"
//   "($sizes) $attrs : $type(result)"
//   "$attrs {$operands : $type(operands)}"
//
//   $name                 The row's operands, property, regions or successors of that name. A
//                         property of one type drops it: 4, [1, 2], <fast>. A unit prints nothing.
//   $type(group)          The types of some operands or results.
//   $signature            (all operand types) -> all result types
//   $signature(in, out)   The same, of two groups.
//   $mixed(group, i64s)   [4, %n], from operands and an array that is DYNAMIC in their places.
//   $attrs                {...} with the attributes that stand nowhere else, if there are any.
//   $attributes           The same, after the keyword `attributes`.
//   $name(a, b)           A dialect's Directive; the arguments are optional.
//   {...}                 An optional part, which is read if its first item is there. It prints if
//                         its first field, or one marked `$name^`, is neither empty nor default.
//   anything else         Keywords and punctuation. `\\{` and `\\}` are braces.
//
// The space before $attrs, $attributes and an optional part prints only when they do. A space ends
// a name, and so does `~`, which prints nothing: "$dest~($operands)" is not a directive.
#ifndef PLEAT_TEXT_FORMAT_H
#define PLEAT_TEXT_FORMAT_H

#include "ir/op.h"
#include "ir/signature.h"

typedef enum {
    STEP_TOKEN,
    STEP_FIELD,
    STEP_TYPES,
    STEP_SIGNATURE, // Of two groups, or without fields, of all.
    STEP_MIXED,
    STEP_ATTRS,
    STEP_ATTRIBUTES,
    STEP_DIRECTIVE,
    STEP_OPTIONAL, // The `span` steps that follow; its fields are those of its anchor.
} StepKind;

enum { MAX_STEP_FIELDS = 8 };

typedef struct {
    StepKind kind;
    bool space_before;
    uint8_t span;
    uint8_t field_count;
    uint8_t kinds[MAX_STEP_FIELDS]; // FieldKinds.
    uint8_t positions[MAX_STEP_FIELDS];
    Str token;
    const Directive *directive;
} FormatStep;

struct Format {
    ARRAY(FormatStep) steps;
    uint32_t props; // The PropSet of those that the format places.
};

// The compiled format of an op whose row has one. Raises an error if it is malformed.
const Format *format_of(Context *ctx, const OpInfo *info);

void parse_formatted(Parser *parser, OpState *state);
void print_formatted(Printer *printer, const Op *op);

#endif
