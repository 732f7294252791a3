// The op table's schema. Each op is declared once, as a row in its dialect's `.def` file:
//
//   OP(TENSOR_EXTRACT, "tensor.extract", .traits = TRAIT_PURE,
//      .operands = "tensor: ranked_tensor, indices*: index",
//      .results = "%extracted: any = element(tensor)",
//      .format = "$tensor[$indices] $attrs : $type(tensor)", .verify = verify_extract)
//
// A row is compiled when its op is first used. text/format.h describes `.format`.
//
// OPERANDS AND RESULTS are groups, `name: constraint` or `name: constraint = rule`.
//   name        Holds one value; `name?` at most one; `name*` any number. Operands with two such
//               groups get `operandSegmentSizes` as a last property; results share out equally.
//               A result group `%name` also gives its name to its values in print.
//   constraint  Alternatives, split by `|`, from: any none index i1 i8 i16 i32 i64 f16 bf16 f32 f64
//               signless integer float complex tuple function opaque vector tensor ranked_tensor
//               memref ranked_memref shaped. `vector<i1|index>` constrains the elements too, and
//               `like<float>` is a float, or a vector or tensor of them.
//   rule        `other` is the type of that group or property; `element(other)` its element, of a
//               complex too; `bool(other)` is i1 in its shape; a dialect may add more. The reader
//               infers what the text omits from rules and from constraints that are one type.
//
// PROPERTIES are `name: kind`. `name?` may be absent, and a `unit` always may. After `name: kind =
// default`, every new op holds the default; after `name?: kind = default` it only goes unprinted.
//   kind        any unit bool i32 i64 index integer float typed (whatever has a type) elements
//               string symbol_name (a string, written @name) symbol (@a) symbol_path (@a::@b) type
//               function_type map set dictionary i64s i32s bools (array<i64: ...> and so on) array
//               array<kind>, or the name of an EnumDef.
//   default     A case of the enum, an integer, true, false or [].
//
// Code reads a property as op_props(op)[CONCAT_DIM]. A line below the rows names that position:
//
//   PROP_AT(CONCAT_DIM, 0, "dim", "tensor.concat")
//
// The strings list what rows call the property, and the ops that have it there. A dialect stands
// for each of its ops that has such a property. op_table_test holds each line against the rows.
//
// REGIONS are `name: any`, `name: block` (exactly one) or `name: optional_block`. SUCCESSORS are
// bare names. The last of either may be `name*`.
#ifndef PLEAT_IR_OP_TABLE_H
#define PLEAT_IR_OP_TABLE_H

#include "ir/attr.h"

typedef struct Builder Builder;
typedef struct Format Format;
typedef struct OpState OpState;
typedef struct Parser Parser;
typedef struct Printer Printer;
typedef struct Symbols Symbols;

// An op with none of the TRAITS_OF_EFFECTS may do anything, so no pass moves or removes it. One
// that has some does only that, and what its row says of its operands.
typedef enum {
    TRAIT_PURE = 1 << 0,           // Touches no memory. Its result may still be undefined.
    TRAIT_READS = 1 << 1,          // Reads memory that no operand names.
    TRAIT_ALLOCATES = 1 << 2,      // Allocates its result.
    TRAIT_EFFECTS_INSIDE = 1 << 3, // Does what its regions do.
    TRAIT_TERMINATOR = 1 << 4,
    TRAIT_ISOLATED = 1 << 5,    // Its regions use no value from outside.
    TRAIT_CONSTANT = 1 << 6,    // Its result is its first property.
    TRAIT_COMMUTATIVE = 1 << 7, // In its two operands.
    // A scalar op that also maps over vectors and tensors, whose shapes are verified to agree.
    TRAIT_ELEMENTWISE = 1 << 8,
    TRAIT_STRUCTURED = 1 << 9,     // Has a LinalgView.
    TRAIT_NO_TERMINATOR = 1 << 10, // Its blocks need none.
    TRAIT_GRAPH = 1 << 11,         // In its regions a use may come before the definition.
    TRAIT_SYMBOL_TABLE = 1 << 12,
    TRAIT_SYMBOL = 1 << 13,       // Has the properties `sym_name` and `sym_visibility`.
    TRAIT_AFFINE_SCOPE = 1 << 14, // The values at the top of its regions are affine symbols.
    TRAIT_WRITES = 1 << 15,       // Writes memory that no operand names.
    TRAIT_ABORTS = 1 << 16,       // May stop the program.
    TRAIT_SIGNALS = 1 << 17,      // Has an effect outside memory, such as output.
    TRAIT_ACCESSES = 1 << 18,     // Follows from a row's `reads`, `writes` or `frees`.
    TRAIT_OPEN_REGIONS = 1 << 19, // Passes may rewrite the ops in its regions.
    // A loop or a branch. Its regions are open and hold ordinary code. Its last operands, the last
    // arguments of its regions and its results are the values that it carries.
    TRAIT_CONTROL_FLOW = 1 << 20,
    // Its result has the elements of its first operand, a tensor or a memref, in the same order.
    TRAIT_RESHAPE = 1 << 21,
    TRAIT_REASSOCIATES = 1 << 22,  // A reshape that merges or splits groups of dims.
    TRAIT_CAST = 1 << 23,          // Only changes what the type of a tensor or a memref tells.
    TRAIT_DIM = 1 << 24,           // Gives the size of one dim of a tensor or a memref.
    TRAIT_NAMES_SHAPE = 1 << 25,   // Nothing may ever store a result of the shape that it gives.
    TRAIT_INSERTS_SLICE = 1 << 26, // Puts its first operand into a box of its second.
    // Runs its body in order for each value of one counter, and carries values through it.
    TRAIT_COUNTED_LOOP = 1 << 27,
    // A loop whose bounds are plain integers, and whose body may update carried tensors by tiles.
    TRAIT_TILING_LOOP = 1 << 28,
    TRAIT_CONDITIONAL = 1 << 29, // Its operands choose at most one region, which runs once.
    TRAIT_STACK_SCOPE = 1 << 30, // It may hold a memref.alloca.
    TRAITS_OF_EFFECTS = TRAIT_PURE | TRAIT_READS | TRAIT_ALLOCATES | TRAIT_EFFECTS_INSIDE |
                        TRAIT_WRITES | TRAIT_ABORTS | TRAIT_SIGNALS | TRAIT_ACCESSES,
} OpTraits;

// What an op does with a memref or a tensor.
typedef enum {
    OPERAND_ESCAPES,  // It goes where it cannot be followed.
    OPERAND_MEASURED, // Only its shape counts.
    OPERAND_VIEWED,   // The first result shares its elements.
    OPERAND_READ,
    OPERAND_WRITTEN, // Maybe also read. For a tensor, a result is the update.
    OPERAND_FREED,
} OperandRole;

static inline bool role_changes_memory(OperandRole role) {
    return role >= OPERAND_WRITTEN;
}

typedef struct {
    uint16_t kind; // An OpKind of dialect/ops.h.
    const char *name;
    OpTraits traits;
    const char *operands, *results, *props, *regions, *successors;
    // The operand groups that have each OperandRole, as "source, shape". A structured op needs
    // none.
    const char *measures, *views, *reads, *writes, *frees;
    const char *parents;         // The ops that may hold it, as "scf.for, scf.if"; NULL for any.
    uint16_t terminator;         // The kind that ends each block, and that the text may leave out.
    const char *default_dialect; // Whose ops drop their prefix in its regions.

    // The custom form: a format, or both hooks (text/parser.h, text/printer.h), or neither.
    const char *format;
    void (*parse)(Parser *parser, OpState *state);
    void (*print)(Printer *printer, const Op *op);
    // Whether MLIR could not read back the custom form of this op, which then prints as generic.
    bool (*needs_generic_form)(const Op *op);
    // After the custom form is read, fills in what neither the text nor a rule gives.
    void (*infer)(Parser *parser, OpState *state);
    // Rewrites the unverified op of an older MLIR, just read in either form and still unused.
    // `builder` stands before it. Returns `op`, or what replaces it once it is erased.
    Op *(*upgrade)(Builder *builder, Op *op);
    // These call name_value() on the op's results, and on the arguments of one of its regions.
    void (*name_results)(Printer *printer, const Op *op);
    void (*name_arguments)(Printer *printer, const Region *region);

    // Checks what the row cannot state, with op_fail(). The ops inside have been verified; the op
    // itself and the ops around it have been checked against their rows.
    void (*verify)(Context *ctx, Op *op);
    // Checks the symbols that the op refers to, once all ops are verified. See ir/symbols.h.
    void (*verify_symbols)(Context *ctx, Op *op, Symbols *symbols);
    // Once everything is verified, rewrites a valid op that MLIR would refuse into ops that it
    // takes. `builder` stands just before the op, which the hook may erase.
    void (*respell)(Builder *builder, Op *op);
    // Whether MLIR's verifier refuses this constant as an operand, though it takes any other value.
    bool (*refuses_constant)(const Op *op, uint32_t operand, int64_t constant);
    // Simplifies `op` in place, or replaces its results and erases it. `builder` stands just before
    // the op. Returns whether anything changed. A fold that needs size analysis belongs in a pass.
    bool (*fold)(Builder *builder, Op *op);
} OpDef;

typedef struct {
    const char *name;
    int64_t value;
} EnumCase;

struct EnumDef {
    const char *name; // As rows call it.
    // With "arith.fastmath" it is the ATTR_ENUM #arith.fastmath<fast>, which a format writes as
    // <fast>. With NULL it is an integer of `width` bits, which a format writes as a bare keyword.
    const char *mnemonic;
    uint32_t width;
    const char *separator; // What is printed between bit flags; NULL if the cases exclude another.
    const EnumCase *cases; // Ends with a zeroed case. One of several flags prints in their place.
    bool is_bare; // With a mnemonic: #index<cmp_predicate eq>, and a bare keyword in a format.
};

static inline bool enum_has_brackets(const EnumDef *def) {
    return def->mnemonic && !def->is_bare;
}

// A piece of syntax that formats write as `$name(a, b)`. `fields` gives the position of each
// argument among the row's operands, results, properties, regions or successors. A property that is
// an argument stays out of `$attrs`.
typedef struct {
    const char *name;
    void (*parse)(Parser *parser, OpState *state, const uint8_t *fields);
    void (*print)(Printer *printer, const Op *op, const uint8_t *fields);
} Directive;

// A rule that rows write as `= name(other)`. Returns NULL if it does not apply to `other`.
typedef struct {
    const char *name;
    const Type *(*apply)(Context *ctx, const Type *other);
} TypeRule;

// Any row may use any dialect's enums, directives and rules. Each list may be NULL, and ends with
// NULL or a zeroed item.
typedef struct {
    const char *name;
    const OpDef *ops; // Of consecutive kinds.
    uint32_t op_count;
    const EnumDef *const *enums;
    const Directive *directives;
    const TypeRule *rules;
    const char *opaque; // Its types and other attributes, kept as text: "!token, #extern".
    // These check a discardable attribute with its prefix: on any op, and on an argument of the
    // function `op`. Without a hook, all are valid.
    void (*verify_op_attr)(Context *ctx, const Op *op, NamedAttr attr);
    void (*verify_argument_attr)(Context *ctx, const Op *op, NamedAttr attr);
} Dialect;

enum { MAX_GROUPS = 8, MAX_PROPS = 12 };

typedef struct Signature Signature;

// What a context knows of an op's name: its row, compiled. Ops of other dialects have one too, of
// kind 0, with an empty row and one property: whatever stood between `<` and `>`.
struct OpInfo {
    const Attr *name; // A string.
    const OpDef *def;
    const Attr *const *prop_defaults; // What each property of a new op holds; may be NULL each.
    const Signature *signature;       // See ir/signature.h.
    const Format *format;             // NULL until the custom form is first read or printed.
    OpTraits traits;
    uint16_t kind;
    uint16_t prop_count;
};

enum { UNKNOWN_OP_PROPS }; // The position of that one property.

// Makes these dialects, a static list that ends in NULL, the ones that the context knows. Their
// kinds run from 1 on. See dialects_register().
void op_table_init(Context *ctx, const Dialect *const *dialects);

// `kind` is an OpKind of dialect/ops.h.
const OpInfo *op_info(Context *ctx, unsigned kind);

// Whether op_info() was ever asked for this kind. If not, the context holds no such op.
bool op_table_has_met(const Context *ctx, unsigned kind);

// The op of this full name; NULL if its dialect is known and has no such op.
const OpInfo *op_info_named(Context *ctx, Str name);

// The same op of another dialect, with other traits than its name has.
const OpInfo *op_info_with_traits(Context *ctx, const OpInfo *info, OpTraits traits);

// Whether the context may hold ops of other dialects.
bool op_table_has_met_foreign(const Context *ctx);

// What comes before the first dot of a name, or all of it.
Str dialect_prefix(Str name);

// These return NULL if there is none. An enum also answers to its mnemonic.
const Dialect *dialect_named(const Context *ctx, Str name);
const EnumDef *enum_named(const Context *ctx, Str name);
const Directive *directive_named(const Context *ctx, Str name);
const TypeRule *type_rule_named(const Context *ctx, Str name);
const EnumCase *enum_case_named(const EnumDef *def, Str name);

// An ATTR_ENUM or an integer, as `def` asks.
const Attr *enum_attr(Context *ctx, const EnumDef *def, int64_t value);

// Some consecutive operands or results of an op.
typedef struct {
    uint32_t first, count;
} Span;

// The values of the row's group at this position. The op has been checked against its row.
Span op_operand_group(const Op *op, uint32_t group);
Span op_result_group(const Op *op, uint32_t group);

// Records the size of each operand group, where the row needs that to tell them apart.
void op_set_segments(Context *ctx, Op *op, const uint32_t *sizes);

// The property or discardable attribute of this name, or NULL. Hot paths use op_props().
const Attr *op_attr(const Op *op, Str name);

#endif
