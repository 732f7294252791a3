// Every row and format is well formed, and a malformed one is refused.
#include "text/format.h"
#include "text_fixture.h"

static unsigned count_steps(const Format *format, StepKind kind) {
    unsigned count = 0;
    FOR_EACH (step, format->steps)
        count += step->kind == kind;
    return count;
}

// How often the format prints the field itself, or hands it to a directive.
static unsigned count_places(const Format *format, FieldKind kind, uint32_t position) {
    unsigned count = 0;
    FOR_EACH (step, format->steps)
        if (step->kind == STEP_FIELD || step->kind == STEP_MIXED || step->kind == STEP_DIRECTIVE)
            for (uint32_t i = 0; i < step->field_count; i++)
                count += step->kinds[i] == kind && step->positions[i] == position;
    return count;
}

static void check_places(const OpInfo *info, FieldKind kind, const Groups *groups) {
    bool has_directives = count_steps(info->format, STEP_DIRECTIVE);
    for (uint32_t g = 0; g < groups->count; g++)
        if (count_places(info->format, kind, g) != 1 && !has_directives)
            fail_msg("'%s' must print '%.*s' once", info->def->name,
                     STR_ARGS(groups->items[g].name));
}

static void check_format(Context *ctx, const OpInfo *info) {
    const Format *format = format_of(ctx, info);
    check_places(info, FIELD_OPERAND, &info->signature->operands);
    check_places(info, FIELD_REGION, &info->signature->regions);
    check_places(info, FIELD_SUCCESSOR, &info->signature->successors);
    unsigned dictionaries = count_steps(format, STEP_ATTRS) + count_steps(format, STEP_ATTRIBUTES);
    if (dictionaries != 1 && !count_steps(format, STEP_DIRECTIVE))
        fail_msg("'%s' must print its attributes once", info->def->name);
}

static void check_rows(void *data) {
    Context *ctx = data;
    for (unsigned kind = 1; kind < OP_KIND_COUNT; kind++) {
        const OpInfo *info = op_info(ctx, kind);
        const OpDef *def = info->def;
        assert_int_equal(def->kind, kind);
        assert_ptr_equal(op_info_named(ctx, str_of(def->name)), info);
        assert_int_equal(!def->parse, !def->print);
        assert_false(def->format && def->parse);
        FOR_EACH (parent, info->signature->parents)
            assert_non_null(op_info_named(ctx, attr_text(*parent)));
        if (def->format)
            check_format(ctx, info);
    }
}

static void every_row_compiles_and_its_format_loses_nothing(void **state) {
    Context *ctx = *state;
    if (!failure_catch(&ctx->failure, check_rows, ctx))
        fail_msg("%s", ctx->failure.message);
}

typedef struct {
    const char *id;
    uint32_t position;
    const char *names, *ops;
} PropName;

static const PropName prop_names[] = {
#undef OP
#undef PROP_AT
#define OP(...)
#define PROP_AT(id, ...) {#id, __VA_ARGS__},
#include "dialect/all.def"
};

// Where the op has a property of one of these names; -1 if it has none.
static int find_prop(const OpInfo *info, const char *names) {
    for (int i = 0; i < info->signature->prop_count; i++)
        if (list_includes(names, attr_text(info->signature->props[i].name)))
            return i;
    return -1;
}

// Whether an op, or all those of a dialect that have the property and at least one, bear it out.
static bool holds_for(Context *ctx, const PropName *prop, Str item) {
    bool is_found = false;
    for (unsigned kind = 1; kind < OP_KIND_COUNT; kind++) {
        const OpInfo *info = op_info(ctx, kind);
        Str name = attr_text(info->name);
        int position = find_prop(info, prop->names);
        if (position < 0 || !(str_equal(name, item) || str_equal(dialect_prefix(name), item)))
            continue;
        if ((uint32_t)position != prop->position)
            return false;
        is_found = true;
    }
    return is_found;
}

static bool agrees_with_rows(Context *ctx, const PropName *prop) {
    for (const char *at = prop->ops; *at; at += strspn(at, ", ")) {
        Str item = {at, strcspn(at, ",")};
        if (!holds_for(ctx, prop, item))
            return false;
        at += item.length;
    }
    return true;
}

static void each_named_position_is_that_of_its_property(void **state) {
    for (size_t i = 0; i < LENGTH_OF(prop_names); i++)
        if (!agrees_with_rows(*state, &prop_names[i]))
            fail_msg("%s is not the position of '%s' in %s", prop_names[i].id, prop_names[i].names,
                     prop_names[i].ops);
}

static void a_wrong_position_is_found(void **state) {
    assert_true(agrees_with_rows(*state, &(PropName){"", 1, "static_high", "tensor.pad"}));
    assert_false(agrees_with_rows(*state, &(PropName){"", 0, "static_high", "tensor.pad"}));
    assert_false(agrees_with_rows(*state, &(PropName){"", 0, "dim", "tensor.concat, tensor.pad"}));
    assert_false(agrees_with_rows(*state, &(PropName){"", 0, "kind", "vector"}));
}

typedef struct {
    Context *ctx;
    OpDef def;
} Compilation;

static void compile_row(void *data) {
    Compilation *compilation = data;
    OpInfo info = {.def = &compilation->def};
    info.signature = signature_compile(compilation->ctx, info.def);
    format_of(compilation->ctx, &info);
}

static void a_malformed_row_is_refused(void **state) {
    static const struct {
        OpDef def;
        const char *message;
    } rows[] = {
        {{.operands = "x: flaot"}, "an unknown constraint: 'flaot'"},
        {{.operands = "x: vector<flaot>"}, "an unknown constraint: 'flaot'"},
        {{.operands = "x"}, "no constraint for: 'x'"},
        {{.results = "x: any = y"}, "a rule whose source has no type: 'y'"},
        {{.results = "x: any = half(x)"}, "an unknown rule: 'half'"},
        {{.props = "p: number"}, "an unknown kind of property"},
        {{.props = "p: string = true"}, "a default of the wrong kind"},
        {{.regions = "body: blocks"}, "an unknown kind of region"},
        {{.format = "$x"}, "an unknown name"},
        {{.props = "p: i64", .format = "$type(p)"}, "the wrong kind of name"},
        {{.format = "{to}"}, "an optional part with no field"},
        {{.format = "to}"}, "a stray brace"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH_OF(rows); i++) {
        Compilation compilation = {ctx, rows[i].def};
        compilation.def.name = "a.b";
        assert_false(failure_catch(&ctx->failure, compile_row, &compilation));
        assert_contains(ctx->failure.message, rows[i].message);
    }
}

static void constraints_accept_what_they_name(void **state) {
    static const struct {
        const char *operand, *accepted, *refused;
    } cases[] = {
        {"x: signless|index", "i7", "si7"},
        {"x: like<float>", "tensor<*xbf16>", "memref<f32>"},
        {"x: like<i1>", "i1", "vector<2xi8>"},
        {"x: vector<i1|index>", "vector<2xindex>", "index"},
        {"x: ranked_memref<vector>", "memref<2xvector<2xi8>>", "memref<*xvector<2xi8>>"},
        {"x: complex<float>", "complex<f16>", "complex<i8>"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        const Signature *signature = signature_compile(ctx, &(OpDef){.operands = cases[i].operand});
        const Group *group = signature->operands.items;
        assert_true(group_accepts(group, read_type(ctx, str_of(cases[i].accepted))));
        assert_false(group_accepts(group, read_type(ctx, str_of(cases[i].refused))));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_row_compiles_and_its_format_loses_nothing),
        TEST(each_named_position_is_that_of_its_property),
        TEST(a_wrong_position_is_found),
        TEST(a_malformed_row_is_refused),
        TEST(constraints_accept_what_they_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
