// The op table's schema. Each op is declared once, as a row in its dialect's `.def` file.
#ifndef PLEAT_IR_OP_TABLE_H
#define PLEAT_IR_OP_TABLE_H

#include "ir/attr.h"

typedef struct Builder Builder;
typedef struct Parser Parser;
typedef struct Printer Printer;

// An op with none of the first four traits may do anything, so no pass moves or removes it.
typedef enum {
    TRAIT_PURE = 1 << 0,           // Touches no memory. Its result may still be undefined.
    TRAIT_READS = 1 << 1,          // Only reads memory.
    TRAIT_ALLOCATES = 1 << 2,      // Only allocates its result.
    TRAIT_EFFECTS_INSIDE = 1 << 3, // Does what its regions do, and uses its memref operands.
    TRAIT_TERMINATOR = 1 << 4,
    TRAIT_ISOLATED = 1 << 5,    // Its regions use no value from outside.
    TRAIT_CONSTANT = 1 << 6,    // Its result is its first property.
    TRAIT_COMMUTATIVE = 1 << 7, // In its two operands.
    TRAIT_ELEMENTWISE = 1 << 8, // A scalar op that also maps over vectors and tensors.
    TRAIT_STRUCTURED = 1 << 9,  // Has a LinalgView.
} OpTraits;

typedef struct {
    const char *name;
    OpTraits traits;
    // Checks what the row cannot state, with op_fail().
    void (*verify)(Context *ctx, Op *op);
    // Simplifies `op` in place, or replaces its results and erases it. `builder` stands just before
    // the op. Returns whether anything changed. A fold that needs size analysis belongs in a pass.
    bool (*fold)(Builder *builder, Op *op);
} OpDef;

// What a context knows of an op's name: its row, compiled. Ops of other dialects have one too.
struct OpInfo {
    const Attr *name; // A string.
    const OpDef *def;
    const Attr *const *prop_defaults; // What each property of a new op holds; may be NULL each.
    OpTraits traits;
    uint16_t kind;
    uint16_t prop_count;
};

// `kind` is an OpKind of dialect/ops.h.
const OpInfo *op_info(Context *ctx, unsigned kind);

#endif
