// A public handle is a pointer to the record itself, under another name.
#ifndef PLEAT_API_HANDLES_H
#define PLEAT_API_HANDLES_H

#include "ir/affine.h"
#include "ir/op.h"

#include <pleat/op.h>

// Defines NAME_of_handle() and handle_of_NAME(). Like strchr(), they drop a `const`.
#define HANDLE(name, Record, Handle)                                                               \
    static inline Record *name##_of_handle(const Handle *handle) {                                 \
        return (Record *)handle;                                                                   \
    }                                                                                              \
    static inline Handle *handle_of_##name(const Record *record) {                                 \
        return (Handle *)record;                                                                   \
    }

HANDLE(op, Op, PleatOp)
HANDLE(region, Region, PleatRegion)
HANDLE(block, Block, PleatBlock)
HANDLE(value, Value, PleatValue)
HANDLE(use, Use, PleatUse)
HANDLE(type, Type, PleatType)
HANDLE(attr, Attr, PleatAttr)
HANDLE(expr, AffineExpr, PleatExpr)

#undef HANDLE

#endif
