// Checking one op against its row.
#include "ir/signature.h"
#include "ir/verify.h"

const Type *attr_value_type(const Attr *attr) {
    switch (attr->kind) {
    case ATTR_INTEGER:
    case ATTR_FLOAT:
    case ATTR_STRING:
    case ATTR_DENSE:
    case ATTR_DENSE_TEXT:
    case ATTR_RESOURCE:
    case ATTR_SPARSE:
    case ATTR_OPAQUE:
        return attr->type;
    default:
        return NULL;
    }
}

bool shapes_are_compatible(const Type *a, const Type *b) {
    if (!type_is_shaped(a) || !type_is_shaped(b))
        return type_is_shaped(a) == type_is_shaped(b);
    if (!type_is_ranked(a) || !type_is_ranked(b))
        return true;
    if (a->rank != b->rank)
        return false;
    for (uint32_t d = 0; d < a->rank; d++)
        if (a->shape[d] != b->shape[d] && a->shape[d] != DYNAMIC && b->shape[d] != DYNAMIC)
            return false;
    return true;
}

static void check_props(Context *ctx, const Op *op) {
    for (uint32_t i = 0; i < op->prop_count; i++) {
        const Prop *prop = &op->info->signature->props[i];
        const Attr *value = op_props(op)[i];
        if (!value && !prop->is_optional)
            op_fail(ctx, op, "requires the attribute '%s'", prop->name->text);
        if (value && value != prop->fallback && !prop_accepts(prop, value))
            op_fail(ctx, op, "attribute '%s' must be of kind %.*s, but is %s", prop->name->text,
                    STR_ARGS(prop->kind_text), attr_to_text(ctx, value));
    }
}

static void check_count(Context *ctx, const Op *op, const Groups *groups, uint32_t count,
                        const char *noun) {
    uint32_t fixed = groups->count - groups->variable_count;
    if (count == fixed)
        return;
    if (count < fixed || !groups->variable_count)
        op_fail(ctx, op, "needs %s%u %s%s, but has %u", groups->variable_count ? "at least " : "",
                fixed, noun, fixed == 1 ? "" : "s", count);
    if (groups->variable_count > 1 && (count - fixed) % groups->variable_count)
        op_fail(ctx, op, "has %u %ss, which do not make %u lists of one length after the first %u",
                count, noun, groups->variable_count, fixed);
}

static void check_segments(Context *ctx, const Op *op) {
    const Attr *sizes = op_props(op)[op->prop_count - 1];
    uint32_t group_count = op->info->signature->operands.count;
    bool fits = sizes->count == group_count;
    int64_t total = 0;
    for (uint32_t i = 0; i < sizes->count; i++) {
        fits &= sizes->integers[i] >= 0;
        total += sizes->integers[i];
    }
    if (!fits || total != op->operand_count)
        op_fail(ctx, op, "needs 'operandSegmentSizes' to split %u operands into %u groups, not %s",
                op->operand_count, group_count, attr_to_text(ctx, sizes));
}

static Span span_of(const Op *op, Field field) {
    return field.kind == FIELD_OPERAND ? op_operand_group(op, field.position)
                                       : op_result_group(op, field.position);
}

static const Type *type_at(const Op *op, FieldKind kind, uint32_t position) {
    return kind == FIELD_OPERAND ? op_operand(op, position)->type : op->results[position].type;
}

static const Groups *groups_of(const Op *op, FieldKind kind) {
    return kind == FIELD_OPERAND ? &op->info->signature->operands : &op->info->signature->results;
}

static const char *noun_of(FieldKind kind) {
    return kind == FIELD_OPERAND ? "operand" : "result";
}

static void check_constraints(Context *ctx, const Op *op, FieldKind kind) {
    const Groups *groups = groups_of(op, kind);
    for (uint8_t g = 0; g < groups->count; g++) {
        const Group *group = &groups->items[g];
        Span span = groups->variable_count ? span_of(op, (Field){kind, g}) : (Span){g, 1};
        if (span.count != 1 && group->arity != ARITY_MANY &&
            (span.count || group->arity == ARITY_ONE))
            op_fail(ctx, op, "has %u values for its %s '%.*s', which takes one", span.count,
                    noun_of(kind), STR_ARGS(group->name));
        for (uint32_t i = span.first; i < span.first + span.count; i++) {
            const Type *type = type_at(op, kind, i);
            if (type != group->only_type && !group_accepts(group, type))
                op_fail(ctx, op, "%s #%u ('%.*s') must be %.*s, but is %s", noun_of(kind), i,
                        STR_ARGS(group->name), STR_ARGS(group->constraint_text),
                        type_text(ctx, type));
        }
    }
}

static void check_rule(Context *ctx, const Op *op, const Group *group, FieldKind kind, Span span) {
    const Type *source = NULL;
    Str source_name;
    if (group->source.kind == FIELD_PROP) {
        const Attr *attr = op_props(op)[group->source.position];
        source = attr ? attr_value_type(attr) : NULL;
        source_name = attr_text(op->info->signature->props[group->source.position].name);
    } else {
        Span others = span_of(op, group->source);
        source = others.count ? type_at(op, group->source.kind, others.first) : NULL;
        source_name = groups_of(op, group->source.kind)->items[group->source.position].name;
    }
    if (!source || !span.count)
        return;
    const Type *wanted = group->rule ? group->rule->apply(ctx, source) : source;
    if (!wanted)
        op_fail(ctx, op, "cannot take %s as the type of '%.*s'", type_text(ctx, source),
                STR_ARGS(source_name));
    for (uint32_t i = span.first; i < span.first + span.count; i++)
        if (type_at(op, kind, i) != wanted)
            op_fail(ctx, op, "%s #%u ('%.*s') must be %s to match '%.*s', but is %s", noun_of(kind),
                    i, STR_ARGS(group->name), type_text(ctx, wanted), STR_ARGS(source_name),
                    type_text(ctx, type_at(op, kind, i)));
}

static void check_rules(Context *ctx, const Op *op, FieldKind kind) {
    const Groups *groups = groups_of(op, kind);
    for (uint8_t g = 0; g < groups->count; g++)
        if (groups->items[g].source.kind != FIELD_NONE)
            check_rule(ctx, op, &groups->items[g], kind, span_of(op, (Field){kind, g}));
}

static bool is_mapped_alike(const Type *a, const Type *b) {
    bool same_container =
        a->kind == b->kind && (a->kind != TYPE_VECTOR || a->scalable == b->scalable);
    return a == b || (same_container && shapes_are_compatible(a, b));
}

// Scalar operands may stand beside vectors or tensors; all else has one shape.
static void check_elementwise(Context *ctx, const Op *op) {
    const Type *shape = NULL;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const Type *type = op_operand(op, i)->type;
        if (type->kind != TYPE_VECTOR && !type_is_tensor(type))
            continue;
        if (shape && !is_mapped_alike(shape, type))
            op_fail(ctx, op, "needs operands of one shape, but has %s and %s",
                    type_text(ctx, shape), type_text(ctx, type));
        shape = type;
    }
    for (uint32_t i = 0; i < op->result_count && op->operand_count; i++) {
        const Type *type = op->results[i].type;
        if (shape ? !is_mapped_alike(shape, type)
                  : type->kind == TYPE_VECTOR || type_is_tensor(type))
            op_fail(ctx, op, "needs a result in the shape of %s, but has %s",
                    type_text(ctx, shape ? shape : op_operand(op, 0)->type), type_text(ctx, type));
    }
}

static void check_regions(Context *ctx, const Op *op) {
    const Groups *groups = &op->info->signature->regions;
    uint16_t terminator = op->info->def->terminator;
    for (uint32_t i = 0; i < op->region_count; i++) {
        const Group *group = &groups->items[i < groups->count ? i : groups->count - 1U];
        const Region *region = op_region(op, i);
        if (region->first ? region->first->next && !group->allows_blocks : group->needs_block)
            op_fail(ctx, op, "needs %s one block in region #%u ('%.*s')",
                    group->needs_block ? "exactly" : "at most", i, STR_ARGS(group->name));
        FOR_BLOCKS (block, region)
            if (terminator && (!block->last || block->last->kind != terminator))
                op_fail(ctx, op, "needs region #%u ('%.*s') to end with '%s'", i,
                        STR_ARGS(group->name), op_info(ctx, terminator)->name->text);
    }
}

void verify_row(Context *ctx, const Op *op) {
    const Signature *signature = op->info->signature;
    check_props(ctx, op);
    if (signature->has_segments)
        check_segments(ctx, op);
    else
        check_count(ctx, op, &signature->operands, op->operand_count, "operand");
    check_count(ctx, op, &signature->results, op->result_count, "result");
    check_count(ctx, op, &signature->regions, op->region_count, "region");
    check_count(ctx, op, &signature->successors, op->successor_count, "successor");
    check_constraints(ctx, op, FIELD_OPERAND);
    check_constraints(ctx, op, FIELD_RESULT);
    check_rules(ctx, op, FIELD_OPERAND);
    check_rules(ctx, op, FIELD_RESULT);
    if (op_has(op, TRAIT_ELEMENTWISE))
        check_elementwise(ctx, op);
    check_regions(ctx, op);
    const char *parents = op->info->def->parents;
    const Op *parent = op_parent(op);
    if (parents && !(parent && list_includes(parents, attr_text(parent->info->name))))
        op_fail(ctx, op, "must stand directly in one of: %s", parents);
}
