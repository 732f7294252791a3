// Making ops and blocks.
#include "api/build.h"
#include "api/original.h"
#include "dialect/linalg/linalg.h"
#include "ir/signature.h"
#include "ir/verify.h"
#include "support/nearest.h"

static const OpInfo *take_info(Build *build, const PleatOpSpec *spec) {
    if (spec->like) {
        check_block(build, op_of_handle(spec->like)->block, BLOCK_TO_READ, "the op to be like");
        return op_of_handle(spec->like)->info;
    }
    Str name = take_text(build, spec->name, "the name of an op");
    if (!name.length)
        fail_at(build->ctx, NULL, "the name of an op cannot be empty");
    const OpInfo *info = op_info_named(build->ctx, name);
    if (!info)
        fail_unknown_op(build->ctx, NULL, name, name);
    return spec->traits && !info->kind
               ? op_info_with_traits(build->ctx, info, foreign_traits(spec->traits))
               : info;
}

static OpCounts take_counts(Build *build, const PleatOpSpec *spec, const OpInfo *info) {
    const Groups *regions = &info->signature->regions;
    size_t least_regions = regions->count - regions->variable_count;
    size_t region_count = spec->region_count > least_regions ? spec->region_count : least_regions;
    return (OpCounts){
        .operands = take_count(build, spec->operands, spec->operand_count, "operands"),
        .results = take_count(build, spec->result_types, spec->result_count, "result types"),
        .regions = take_count(build, spec, region_count, "regions"),
        .successors = take_count(build, spec->successors, spec->successor_count, "successors"),
        .prefix = spec->handle ? original_length(info, (uint32_t)spec->result_count) : 0,
    };
}

static _Noreturn void fail_no_property(Context *ctx, const Op *op, const Attr *name) {
    Nearest nearest = {.word = attr_text(name)};
    for (uint32_t i = 0; i < op->prop_count; i++)
        nearest_offer(&nearest, op->info->signature->props[i].name->text);
    if (!nearest.name)
        op_fail(ctx, op, "has no properties; give '%s' as an attribute", name->text);
    op_fail(ctx, op, "has no property '%s'; the nearest is '%s'", name->text, nearest.name);
}

static void set_properties(Build *build, Op *op, const PleatOpSpec *spec) {
    if (!spec->property_count)
        return;
    const Attr *properties = take_entries(build, spec->properties, spec->property_count);
    if (!op->kind) {
        op_props(op)[UNKNOWN_OP_PROPS] = properties;
        return;
    }
    for (uint32_t i = 0; i < properties->count; i++) {
        NamedAttr entry = properties->entries[i];
        int prop = signature_prop(op->info->signature, entry.name);
        if (prop < 0)
            fail_no_property(build->ctx, op, entry.name);
        op_props(op)[prop] = entry.value;
    }
}

static void set_attributes(Build *build, Op *op, const PleatOpSpec *spec) {
    if (!spec->attribute_count)
        return;
    const Attr *attrs = take_entries(build, spec->attributes, spec->attribute_count);
    op->attrs = attrs;
    for (uint32_t i = 0; op->kind && i < op->prop_count; i++) {
        const Attr *name = op->info->signature->props[i].name;
        const Attr *value = dictionary_get(attrs, attr_text(name));
        if (value) {
            op_props(op)[i] = value;
            op->attrs = dictionary_with(build->ctx, op->attrs, name, NULL);
        }
    }
}

static _Noreturn void fail_groups(Context *ctx, const Op *op) {
    const Signature *signature = op->info->signature;
    if (!signature->has_segments)
        op_fail(ctx, op, "takes no group_sizes");
    const char *names = "";
    for (uint32_t g = 0; g < signature->operands.count; g++)
        names = arena_printf(&ctx->scratch, "%s%s%.*s", names, g ? ", " : "",
                             STR_ARGS(signature->operands.items[g].name));
    op_fail(ctx, op, "needs %u group_sizes that add up to its %u operands: %s",
            signature->operands.count, op->operand_count, names);
}

static void set_segments(Build *build, Op *op, const PleatOpSpec *spec) {
    const Signature *signature = op->info->signature;
    uint32_t given = take_count(build, spec->group_sizes, spec->group_count, "group sizes");
    if (!given && (!signature->has_segments || op_props(op)[op->prop_count - 1]))
        return;
    if (given && (!signature->has_segments || given != signature->operands.count))
        fail_groups(build->ctx, op);
    uint32_t sizes[MAX_GROUPS] = {0};
    uint32_t left = op->operand_count;
    for (uint32_t g = 0; g < signature->operands.count; g++) {
        size_t size = signature->operands.items[g].arity == ARITY_ONE;
        if (given)
            size = spec->group_sizes[g];
        else if (linalg_has_implied_body(op)) // The inputs, and one init.
            size = g == 0 && left ? left - 1 : 1;
        if (size > left)
            fail_groups(build->ctx, op);
        sizes[g] = (uint32_t)size;
        left -= sizes[g];
    }
    if (left)
        fail_groups(build->ctx, op);
    op_set_segments(build->ctx, op, sizes);
}

// A region that has a block gets no implied one.
static Op *upgraded(Context *ctx, Op *op, bool writes_body) {
    if (!op->info->def->upgrade)
        return op;
    if (writes_body)
        op_region(op, 0)->first = op->block;
    Builder builder = builder_before(ctx, op);
    op = op->info->def->upgrade(&builder, op);
    if (writes_body)
        op_region(op, 0)->first = NULL;
    return op;
}

// An op is made in a block of its own, with any that it needs before it, until it is known to be
// sound. A failure then leaves nothing in the module.
typedef struct {
    Build *build;
    const PleatOpSpec *spec;
    Block stage;
    Loc loc;
    Op *op;
} Making;

static void stage_op(void *data) {
    Making *making = data;
    Build *build = making->build;
    const PleatOpSpec *spec = making->spec;
    const OpInfo *info = take_info(build, spec);
    Op *op = op_new(build->ctx, info, making->loc, take_counts(build, spec, info));
    op_insert(&making->stage, NULL, op);
    for (uint32_t i = 0; i < op->operand_count; i++)
        op_set_operand(op, i, take_value(build, spec->operands[i], "an operand"));
    for (uint32_t i = 0; i < op->result_count; i++)
        op->results[i].type = take_type(build, spec->result_types[i]);
    for (uint32_t i = 0; i < op->successor_count; i++) {
        op_successors(op)[i] = block_of_handle(spec->successors[i]);
        check_block(build, op_successors(op)[i], BLOCK_TO_READ, "a successor");
    }
    if (spec->like) {
        const Op *like = op_of_handle(spec->like);
        memcpy(op_props(op), op_props(like), op->prop_count * sizeof(Attr *));
        op->attrs = like->attrs;
    } else {
        set_properties(build, op, spec);
        set_attributes(build, op, spec);
        set_segments(build, op, spec);
    }
    op = upgraded(build->ctx, op, spec->writes_body && linalg_has_implied_body(op));
    if (op->kind && !spec->like && (!op->region_count || op_body(op)))
        verify_row(build->ctx, op);
    if (op->has_prefix)
        record_original(op, spec->handle);
    making->op = op;
}

static const void *make_op(Build *build, const void *spec) {
    uint32_t depth;
    Builder position = take_position(build, &depth);
    Making making = {build, spec, {.region = position.block->region}, position.loc, NULL};
    bool is_sound = failure_catch(&build->ctx->failure, stage_op, &making);
    FOR_OPS (op, &making.stage) {
        if (is_sound)
            op_insert(position.block, position.before, op);
        else
            op_erase(op);
    }
    if (!is_sound)
        failure_propagate(&build->ctx->failure);
    mark_changed(build);
    return making.op;
}

PleatOp *pleat_make_op(PleatBuilder *builder, const PleatOpSpec *spec) {
    return build_call(builder, make_op, spec);
}

typedef struct {
    Region *region;
    const PleatType *const *types;
    size_t count;
} BlockRequest;

static const void *make_block(Build *build, const void *data) {
    const BlockRequest *request = data;
    Block probe = {.region = request->region};
    check_nesting(build, check_block(build, &probe, BLOCK_TO_CHANGE, "the new block"));
    const Type **types = take_types(build, request->types, request->count);
    Block *block = block_new(build->ctx, (uint32_t)request->count, take_location(build));
    for (uint32_t i = 0; i < block->arg_count; i++)
        block->args[i].type = types[i];
    region_append(request->region, block);
    mark_changed(build);
    pleat_insert_at_end(build->builder, handle_of_block(block));
    return block;
}

PleatBlock *pleat_make_block(PleatBuilder *builder, PleatRegion *region,
                             const PleatType *const *argument_types, size_t count) {
    return build_call(builder, make_block,
                      &(BlockRequest){region_of_handle(region), argument_types, count});
}

// It is the argument of a block that lies in the module's region, but is none of its blocks.
static const void *make_placeholder(Build *build, const void *type) {
    Block *block = block_new(build->ctx, 1, (Loc){0});
    block->region = op_region(build->builder->module->ir.op, 0);
    block->id = PLACEHOLDER_BLOCK;
    block->args[0].type = take_type(build, type);
    return block->args;
}

PleatValue *pleat_make_placeholder(PleatBuilder *builder, const PleatType *type) {
    return build_call(builder, make_placeholder, type);
}
