// Branches between the blocks of a region.
#ifndef PLEAT_DIALECT_PROGRAM_CF_H
#define PLEAT_DIALECT_PROGRAM_CF_H

#include "dialect/ops.h"
#include "ir/builder.h"

// The operands that a verified cf.br, cf.cond_br or cf.switch passes to one of its successors. For
// a switch, this takes time in proportion to `successor`.
Span branch_operands(const Op *op, uint32_t successor);

// The successor that a verified cf.cond_br or cf.switch takes when its first operand has these
// bits, zero-extended from at most 64.
uint32_t branch_taken(const Op *op, uint64_t bits);

// The bits that lead a cf.switch to successor `position` + 1.
uint64_t branch_case_value(const Op *op, uint32_t position);

// A cf.br that passes some of the operands of `source`.
Op *build_branch(Builder *builder, Block *dest, const Op *source, Span passed);

#endif
