// Builders, and the checks on what is passed through them.
#include "api/build.h"

#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "ir/describe.h"

static void create_module(Context *ctx, void *module) {
    Op *op = op_new(ctx, op_info(ctx, OP_BUILTIN_MODULE), (Loc){0}, (OpCounts){.regions = 1});
    region_append(op_region(op, 0), block_new(ctx, 0, (Loc){0}));
    ((PleatModule *)module)->ir.op = op;
}

PleatStatus pleat_module_create(PleatContext *context, PleatModule **module) {
    if (!(*module = module_new(context)))
        return PLEAT_OUT_OF_MEMORY;
    return module_keep_if(api_call_in(*module, PLEAT_ERROR, create_module, *module), module);
}

PleatStatus pleat_module_create_part(PleatContext *context, PleatModule **module) {
    PleatStatus status = pleat_module_create(context, module);
    if (status == PLEAT_OK)
        (*module)->is_part = true;
    return status;
}

PleatBuilder pleat_builder(PleatModule *module) {
    return (PleatBuilder){.module = module, .block = handle_of_block(op_body(module->ir.op))};
}

void pleat_insert_before(PleatBuilder *builder, PleatOp *op) {
    builder->block = pleat_op_block(op);
    builder->before = op;
}

void pleat_insert_at_end(PleatBuilder *builder, PleatBlock *block) {
    builder->block = block;
    builder->before = NULL;
}

PleatStatus pleat_finish(PleatBuilder *builder) {
    return builder->status == PLEAT_OK ? api_require_valid(builder->module) : builder->status;
}

typedef struct {
    PleatBuilder *builder;
    BuildBody *body;
    const void *request, *result;
} Call;

static void make_call(Context *ctx, void *data) {
    Call *call = data;
    if (call->builder->module->state == MODULE_BROKEN)
        fail_at(ctx, NULL, "a module cannot be changed during a pass, or after one failed on it");
    call->result = call->body(&(Build){ctx, call->builder, 0}, call->request);
}

void *build_call(PleatBuilder *builder, BuildBody *body, const void *request) {
    Call call = {builder, body, request, NULL};
    if (builder->status == PLEAT_OK)
        builder->status = api_call_in(builder->module, PLEAT_BAD_ARGUMENT, make_call, &call);
    return (void *)call.result;
}

void mark_changed(Build *build) {
    build->builder->module->state = MODULE_CHANGED;
}

// Types and attributes.

uint32_t take_count(Build *build, const void *items, size_t count, const char *what) {
    if (count > INT32_MAX)
        fail_at(build->ctx, NULL, "%zu %s are over the limit of %d", count, what, INT32_MAX);
    if (count && !items)
        fail_at(build->ctx, NULL, "the array of %s is NULL, but its count is %zu", what, count);
    return (uint32_t)count;
}

Str take_text(Build *build, const char *text, const char *what) {
    if (!text)
        fail_at(build->ctx, NULL, "%s is NULL", what);
    return str_of(text);
}

Str take_lasting_text(Build *build, const char *text) {
    size_t length = take_text(build, text, "the text").length;
    return (Str){arena_copy(&build->ctx->arena, text, length), length};
}

static void check_owner(Build *build, const void *record, const char *what) {
    if (!record || !arena_holds(&build->ctx->arena, record))
        fail_at(build->ctx, NULL, "%s is %s", what, record ? "of another context" : "NULL");
}

// Takes a part of what is being made. What the reader made counts as flat: it has its own limit.
static void take_depth(Build *build, const DepthTable *depths, uint32_t id) {
    if (id < depths->count && depths->items[id] > build->depth)
        build->depth = depths->items[id];
}

static void record_depth(Build *build, DepthTable *depths, uint32_t id) {
    check_nesting(build, build->depth + 1);
    *TABLE_AT(&build->ctx->arena, *depths, id) = (uint16_t)(build->depth + 1);
}

static PleatContext *context_of(const Build *build) {
    return build->builder->module->context;
}

const Type *take_type(Build *build, const PleatType *type) {
    check_owner(build, type, "a type");
    take_depth(build, &context_of(build)->type_depths, type_of_handle(type)->id);
    return type_of_handle(type);
}

const Attr *take_attr(Build *build, const PleatAttr *attr) {
    check_owner(build, attr, "an attribute");
    take_depth(build, &context_of(build)->attr_depths, attr_of_handle(attr)->id);
    return attr_of_handle(attr);
}

const AffineExpr *take_expr(Build *build, const PleatExpr *expr) {
    check_owner(build, expr, "an affine expression");
    return expr_of_handle(expr);
}

const Type *made_type(Build *build, const Type *type) {
    record_depth(build, &context_of(build)->type_depths, type->id);
    return type;
}

const Attr *made_attr(Build *build, const Attr *attr) {
    record_depth(build, &context_of(build)->attr_depths, attr->id);
    return attr;
}

void check_nesting(Build *build, size_t depth) {
    if (depth > MAX_NESTING)
        fail_at(build->ctx, NULL, "this would nest more than %d deep, which is the limit",
                MAX_NESTING);
}

const Type **take_types(Build *build, const PleatType *const *types, size_t count) {
    const Type **taken =
        ARENA_NEW(&build->ctx->scratch, const Type *, take_count(build, types, count, "types"));
    for (size_t i = 0; i < count; i++)
        taken[i] = take_type(build, types[i]);
    return taken;
}

const Attr *take_key(Build *build, const char *name) {
    if (!name || !*name)
        fail_at(build->ctx, NULL, "the name of an attribute cannot be NULL or empty");
    return attr_string(build->ctx, str_of(name));
}

const Attr *take_entries(Build *build, const PleatNamedAttr *entries, size_t count) {
    Context *ctx = build->ctx;
    NamedAttr *taken =
        ARENA_NEW(&ctx->scratch, NamedAttr, take_count(build, entries, count, "attributes"));
    for (size_t i = 0; i < count; i++)
        taken[i] =
            (NamedAttr){take_key(build, entries[i].name), take_attr(build, entries[i].value)};
    return checked_dictionary(ctx, NULL, taken, (uint32_t)count);
}

// Blocks and values.

uint32_t check_block(Build *build, const Block *block, BlockAccess access, const char *what) {
    const Op *owner = NULL;
    uint32_t depth = 0;
    for (; block && block->region; block = owner->block, depth++) {
        owner = block->region->owner;
        if (access == BLOCK_TO_CHANGE && linalg_has_implied_body(owner) && op_body(owner) &&
            op_body(owner)->is_implied)
            fail_at(build->ctx, NULL,
                    "%s is in the body of '%s', which its name implies; make a linalg.generic",
                    what, owner->info->name->text);
    }
    if (owner != build->builder->module->ir.op)
        fail_at(build->ctx, NULL, "%s is NULL, erased, or not inside the builder's module", what);
    return depth;
}

Value *take_value(Build *build, const PleatValue *value, const char *what) {
    check_block(build, block_of_handle(pleat_value_block(value)), BLOCK_TO_READ, what);
    return value_of_handle(value);
}

Builder take_position(Build *build, uint32_t *depth) {
    const PleatBuilder *builder = build->builder;
    Block *block = block_of_handle(builder->block);
    Op *before = op_of_handle(builder->before);
    *depth = check_block(build, block, BLOCK_TO_CHANGE, "the builder's block");
    if (before && before->block != block)
        fail_at(build->ctx, NULL, "the builder stands before an op that is not in its block");
    return (Builder){build->ctx, block, before, take_location(build)};
}

Loc take_location(Build *build) {
    const PleatBuilder *builder = build->builder;
    if (!builder->location)
        return builder->before && !builder->origin ? op_of_handle(builder->before)->loc
                                                   : (Loc){builder->origin, NULL};
    const Attr *location = take_attr(build, builder->location);
    if (location->kind != ATTR_LOCATION)
        fail_at(build->ctx, NULL, "the builder's location is %s, which is no location",
                attr_to_text(build->ctx, location));
    return (Loc){builder->origin, location};
}
