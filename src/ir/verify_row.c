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

ALWAYS_INLINE void check_count(Context *ctx, const Op *op, const Groups *groups, uint32_t count,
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

// The operands or the results of the op being checked, by their groups.
typedef struct {
    const Groups *groups;
    const Use *uses; // NULL for results.
    Span spans[MAX_GROUPS];
} Side;

static const Type *type_at(const Op *op, const Side *side, uint32_t position) {
    return side->uses ? side->uses[position].value->type : op->results[position].type;
}

static const char *noun_of(const Side *side) {
    return side->uses ? "operand" : "result";
}

// Also finds the spans. `sizes` is NULL unless the op records those of the groups.
ALWAYS_INLINE void check_constraints(Context *ctx, const Op *op, Side *side, uint32_t total,
                                     const int64_t *sizes) {
    uint32_t share = group_share(side->groups, total);
    uint32_t position = 0;
    for (uint32_t g = 0; g < side->groups->count; g++) {
        const Group *group = &side->groups->items[g];
        uint32_t count = sizes ? (uint32_t)sizes[g] : group->arity == ARITY_ONE ? 1 : share;
        if (count != 1 && group->arity != ARITY_MANY && (count || group->arity == ARITY_ONE))
            op_fail(ctx, op, "has %u values for its %s '%.*s', which takes one", count,
                    noun_of(side), STR_ARGS(group->name));
        side->spans[g] = (Span){position, count};
        for (; count--; position++) {
            const Type *type = type_at(op, side, position);
            if (type != group->only_type && !group_accepts(group, type))
                op_fail(ctx, op, "%s #%u ('%.*s') must be %.*s, but is %s", noun_of(side), position,
                        STR_ARGS(group->name), STR_ARGS(group->constraint_text),
                        type_text(ctx, type));
        }
    }
}

// `sides` is indexed by FieldKind. Returns NULL if the field is absent.
static const Type *type_of_field(const Op *op, const Side *sides, Field field) {
    if (field.kind == FIELD_PROP) {
        const Attr *attr = op_props(op)[field.position];
        return attr ? attr_value_type(attr) : NULL;
    }
    Span span = sides[field.kind].spans[field.position];
    return span.count ? type_at(op, &sides[field.kind], span.first) : NULL;
}

static void check_rule(Context *ctx, const Op *op, const Side *sides, Field field) {
    const Side *side = &sides[field.kind];
    const Group *group = &side->groups->items[field.position];
    Span span = side->spans[field.position];
    const Type *source = type_of_field(op, sides, group->source);
    if (!source || !span.count)
        return;
    const Type *wanted = group->rule ? group->rule->apply(ctx, source) : source;
    if (!wanted)
        op_fail(ctx, op, "cannot take %s as the type of '%.*s'", type_text(ctx, source),
                STR_ARGS(group->source_name));
    for (uint32_t i = span.first; i < span.first + span.count; i++)
        if (type_at(op, side, i) != wanted)
            op_fail(ctx, op, "%s #%u ('%.*s') must be %s to match '%.*s', but is %s", noun_of(side),
                    i, STR_ARGS(group->name), type_text(ctx, wanted), STR_ARGS(group->source_name),
                    type_text(ctx, type_at(op, side, i)));
}

static void check_types(Context *ctx, const Op *op) {
    const Signature *signature = op->info->signature;
    Side sides[FIELD_RESULT + 1];
    sides[FIELD_OPERAND].groups = &signature->operands;
    sides[FIELD_OPERAND].uses = op_uses(op);
    sides[FIELD_RESULT].groups = &signature->results;
    sides[FIELD_RESULT].uses = NULL;
    const int64_t *sizes =
        signature->has_segments ? op_props(op)[op->prop_count - 1]->integers : NULL;
    check_constraints(ctx, op, &sides[FIELD_OPERAND], op->operand_count, sizes);
    check_constraints(ctx, op, &sides[FIELD_RESULT], op->result_count, NULL);
    for (uint32_t i = 0; i < signature->ruled_count; i++)
        check_rule(ctx, op, sides, signature->ruled[i]);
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

static void check_parent(Context *ctx, const Op *op) {
    const Op *parent = op_parent(op);
    FOR_EACH (name, op->info->signature->parents)
        if (parent && parent->info->name == *name)
            return;
    op_fail(ctx, op, "must stand directly in one of: %s", op->info->def->parents);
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
    check_types(ctx, op);
    if (op_has(op, TRAIT_ELEMENTWISE))
        check_elementwise(ctx, op);
    check_regions(ctx, op);
    if (op->info->def->parents)
        check_parent(ctx, op);
}
