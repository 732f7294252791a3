// Making and changing IR without text.
//
// Every call goes through a builder, which keeps its first failure. From then on, calls do nothing
// and return NULL, so it is enough to check once, with pleat_finish(). The call that failed has
// left the module as it was: set `status` to PLEAT_OK to go on.
//
// A module may be invalid between changes. It is verified before a pass, the printer or a run next
// sees it. Verifying may replace an op by one that MLIR accepts, which ends that op's handle.
// All that is passed in is copied, and an array may be NULL if its count is 0.
#ifndef PLEAT_BUILD_H
#define PLEAT_BUILD_H

#include <pleat/op.h>

#ifdef __cplusplus
extern "C" {
#endif

// Makes an empty module. Sets `*module`, to NULL on failure.
PleatStatus pleat_module_create(PleatContext *context, PleatModule **module);

// The same for a part of a program, such as one function, which may refer to symbols that it lacks.
// Passes then assume the worst of those, and inline nothing. It cannot be run.
PleatStatus pleat_module_create_part(PleatContext *context, PleatModule **module);

// Its owner may read and set every field.
typedef struct {
    PleatModule *module;
    PleatBlock *block; // Where ops go:
    PleatOp *before;   // before this op of the block, or with NULL, at its end.
    // Given to new ops and block arguments. With NULL they take that of `before`, if there is one.
    const PleatAttr *location;
    PleatStatus status; // pleat_error() says why, if it is not PLEAT_OK.
    // A location that pleat only hands on: to the ops that it makes of a new op, and to errors and
    // remarks. It is NULL, or an address of the caller's that lies in no text that was read.
    const void *origin;
} PleatBuilder;

// A builder that stands at the end of the module.
PleatBuilder pleat_builder(PleatModule *module);

void pleat_insert_before(PleatBuilder *builder, PleatOp *op);
void pleat_insert_at_end(PleatBuilder *builder, PleatBlock *block);

// Returns the builder's failure if it has one, and otherwise verifies the module.
PleatStatus pleat_finish(PleatBuilder *builder);

// Types

// The inverse of pleat_type_info(), for all kinds but tuples, functions and those of dialects.
const PleatType *pleat_make_type(PleatBuilder *builder, const PleatTypeInfo *info);

// Short for the commonest of those. The integer is signless, and the float's name such as "f32".
const PleatType *pleat_index_type(PleatBuilder *builder);
const PleatType *pleat_integer_type(PleatBuilder *builder, size_t width);
const PleatType *pleat_float_type(PleatBuilder *builder, const char *name);
const PleatType *pleat_tensor_type(PleatBuilder *builder, const int64_t *sizes, size_t rank,
                                   const PleatType *element);

const PleatType *pleat_function_type(PleatBuilder *builder, const PleatType *const *inputs,
                                     size_t input_count, const PleatType *const *results,
                                     size_t result_count);

// Any type, such as "!quant.uniform<i8:f32, 0.5>".
const PleatType *pleat_parse_type(PleatBuilder *builder, const char *text);

// Attributes

const PleatAttr *pleat_unit_attr(PleatBuilder *builder);

// `value` must fit the type; that of a ui64 is taken as its bits.
const PleatAttr *pleat_integer_attr(PleatBuilder *builder, const PleatType *type, int64_t value);

// Rounds to the nearest value of a type of at most 64 bits.
const PleatAttr *pleat_float_attr(PleatBuilder *builder, const PleatType *type, double value);

const PleatAttr *pleat_string_attr(PleatBuilder *builder, const char *text);
const PleatAttr *pleat_type_attr(PleatBuilder *builder, const PleatType *type);

// @name
const PleatAttr *pleat_symbol_attr(PleatBuilder *builder, const char *name);

const PleatAttr *pleat_array_attr(PleatBuilder *builder, const PleatAttr *const *items,
                                  size_t count);
const PleatAttr *pleat_dictionary_attr(PleatBuilder *builder, const PleatNamedAttr *entries,
                                       size_t count);

// array<i64: ...>, or the same with a `width` of 1, 8, 16 or 32.
const PleatAttr *pleat_integers_attr(PleatBuilder *builder, size_t width, const int64_t *integers,
                                     size_t count);

// A constant of a static shaped type. The `size` bytes hold every element, or one for all:
// in row-major order, little-endian, each in whole bytes.
const PleatAttr *pleat_dense_attr(PleatBuilder *builder, const PleatType *type, const void *bytes,
                                  size_t size);

// A constant whose data stays with the caller.
typedef struct {
    const PleatType *type;
    const void *handle; // Not NULL. It stands for the data, and pleat_attr_info() gives it back.
    // Every element, as for pleat_dense_attr(). They stay as they are until the context is
    // destroyed. With NULL, no pass reads or rewrites them.
    const void *bytes;
    size_t size;
    const char *name; // With one, it is a dense_resource. A constant without bytes needs one.
} PleatBorrowed;

// Takes no time for the data. A pass may give the constant another shape, with the same handle. One
// without a name that is small, or whose elements are all equal, is copied and has no handle.
const PleatAttr *pleat_borrowed_attr(PleatBuilder *builder, const PleatBorrowed *borrowed);

// A memref's layout. The strides and the offset may be PLEAT_DYNAMIC.
const PleatAttr *pleat_strided_attr(PleatBuilder *builder, const int64_t *strides, size_t rank,
                                    int64_t offset);

// "linalg.iterator_type" and "parallel" give #linalg.iterator_type<parallel>. An enum that MLIR's
// generic form shows as an integer, such as a predicate of arith.cmpf, is that integer.
const PleatAttr *pleat_enum_attr(PleatBuilder *builder, const char *name, const char *case_name);

// The inverse of pleat_expr_info(), but for simplifying as MLIR does.
const PleatExpr *pleat_make_expr(PleatBuilder *builder, const PleatExprInfo *info);

const PleatAttr *pleat_map_attr(PleatBuilder *builder, size_t dim_count, size_t symbol_count,
                                const PleatExpr *const *results, size_t count);

// A location, which errors about an op then give as their place.
const PleatAttr *pleat_location_attr(PleatBuilder *builder, const char *file, size_t line,
                                     size_t column);

// Any attribute, such as "#arith.fastmath<nnan,ninf>" or "loc(\"conv1\")".
const PleatAttr *pleat_parse_attr(PleatBuilder *builder, const char *text);

// Ops and blocks

// An op as `pleat opt --mlir-print-op-generic` shows it. All but the name may be zero.
typedef struct {
    const char *name; // Of any dialect.
    PleatValue *const *operands;
    size_t operand_count;
    const PleatType *const *result_types;
    size_t result_count;
    const PleatNamedAttr *properties; // Those with a default may be left out.
    size_t property_count;
    const PleatNamedAttr *attributes; // Discardable, unless the op has a property of that name.
    size_t attribute_count;
    // Short for the property operandSegmentSizes. A named linalg op needs neither, nor does an op
    // whose optional operands are all absent.
    const size_t *group_sizes;
    size_t group_count;
    size_t region_count; // An op of a known dialect gets at least those that it needs.
    PleatBlock *const *successors;
    size_t successor_count;
    PleatOpTraits traits; // Of an op of another dialect, in the place of those of its name.
    // A named linalg op gets no body, and the caller makes it. If that body computes something
    // other than the name implies, verifying turns the op into a linalg.generic.
    bool writes_body;
    // An op of this module that gives the name, traits, properties, attributes and group sizes, in
    // the place of those above. That is several times as fast, and checks the rest only when the
    // module is verified.
    const PleatOp *like;
    void *handle; // For pleat_op_unchanged().
} PleatOpSpec;

// Inserts an op, whose regions are empty. A named linalg op gets the body and the maps that its
// name implies; that body and its properties cannot be changed. Wrong counts, types or properties
// are refused at once, unless the op has regions to fill.
PleatOp *pleat_make_op(PleatBuilder *builder, const PleatOpSpec *spec);

// Appends a block to the region, and puts the builder at its end.
PleatBlock *pleat_make_block(PleatBuilder *builder, PleatRegion *region,
                             const PleatType *const *argument_types, size_t count);

// A value that stands for one that is defined further on, until pleat_replace_uses() puts that in
// its place. A module that still uses it is invalid.
PleatValue *pleat_make_placeholder(PleatBuilder *builder, const PleatType *type);

// Changes

// The new value must have the type of the old.
void pleat_set_operand(PleatBuilder *builder, PleatOp *op, size_t position, PleatValue *value);

// Makes all uses of `value` use `replacement`, but for those by the replacement's own op.
void pleat_replace_uses(PleatBuilder *builder, PleatValue *value, PleatValue *replacement);

// Sets the property of this name, or else a discardable attribute. A NULL `value` removes it.
void pleat_set_attribute(PleatBuilder *builder, PleatOp *op, const char *name,
                         const PleatAttr *value);

// Moves the op, with all that it holds, to where the builder stands.
void pleat_move_op(PleatBuilder *builder, PleatOp *op);

// Erases an op whose results are unused, with all that it holds. A builder that stood before it
// then stands before the next.
void pleat_erase_op(PleatBuilder *builder, PleatOp *op);

#ifdef __cplusplus
}
#endif

#endif
