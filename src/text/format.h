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
//                         its first field, or the one marked `$name^`, is neither empty nor
//                         default.
//   anything else         Keywords and punctuation. `\\{` and `\\}` are braces.
//
// The space before $attrs, $attributes and an optional part prints only when they do. A space ends
// a name, and so does `~`, which prints nothing: "$dest~($operands)" is not a directive.
#ifndef PLEAT_TEXT_FORMAT_H
#define PLEAT_TEXT_FORMAT_H

#include "ir/op.h"

#endif
