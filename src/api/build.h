// What the functions of pleat/build.h share: the call through a builder, and the checks on what the
// caller passes in. The reader makes the same checks on text, and the verifier relies on them.
#ifndef PLEAT_API_BUILD_H
#define PLEAT_API_BUILD_H

#include "api/api.h"
#include "ir/builder.h"
#include "text/checks.h"

#include <pleat/build.h>

// One call through a builder. The functions below raise a failure for what they do not take.
typedef struct {
    Context *ctx;
    PleatBuilder *builder;
    uint32_t depth; // Of the deepest type or attribute that was taken so far.
} Build;

typedef const void *BuildBody(Build *build, const void *request);

// Returns what `body` does. Gives NULL if that raises a failure, or the builder already has one.
void *build_call(PleatBuilder *builder, BuildBody *body, const void *request);

// Counts are 32 bits inside. `items` may be NULL only if there are none.
uint32_t take_count(Build *build, const void *items, size_t count, const char *what);

Str take_text(Build *build, const char *text, const char *what);

// A copy that lives as long as the context, as the reader needs.
Str take_lasting_text(Build *build, const char *text);

// These refuse NULL, and what another context made.
const Type *take_type(Build *build, const PleatType *type);
const Attr *take_attr(Build *build, const PleatAttr *attr);
const AffineExpr *take_expr(Build *build, const PleatExpr *expr);

// The result is in the scratch arena.
const Type **take_types(Build *build, const PleatType *const *types, size_t count);

// The name of an attribute, as a string.
const Attr *take_key(Build *build, const char *name);

// A dictionary, whose names must differ.
const Attr *take_entries(Build *build, const PleatNamedAttr *entries, size_t count);

// These return what was made of the parts that were taken, unless it nests too deep to be printed.
const Type *made_type(Build *build, const Type *type);
const Attr *made_attr(Build *build, const Attr *attr);

// The id of the block whose argument a placeholder is. No numbering reaches it.
#define PLACEHOLDER_BLOCK UINT32_MAX

// Where a block lies.
typedef enum {
    BLOCK_TO_READ,   // In the builder's module.
    BLOCK_TO_CHANGE, // And not in the body that a linalg op's name implies.
} BlockAccess;

// Returns how many regions are around the block. `what` lies in it; it is NULL if that was erased.
uint32_t check_block(Build *build, const Block *block, BlockAccess access, const char *what);

// A value of the builder's module.
Value *take_value(Build *build, const PleatValue *value, const char *what);

// The location for new ops and arguments.
Loc take_location(Build *build);

// Where the builder stands, with that location. `*depth` is set as by check_block().
Builder take_position(Build *build, uint32_t *depth);

void check_nesting(Build *build, size_t depth);

// Records that the module must be verified again.
void mark_changed(Build *build);

#endif
