#include "ir/op.h"

#include <stdio.h>

static void check_value_count(Context *ctx, Loc loc, uint32_t count) {
    if (count > MAX_VALUES_IN_LIST)
        fail_at(ctx, loc.at, "%u results or arguments are past the limit of %d", count,
                MAX_VALUES_IN_LIST);
}

Op *op_new(Context *ctx, const OpInfo *info, Loc loc, OpCounts counts) {
    check_value_count(ctx, loc, counts.results);
    size_t size = sizeof(Op) + counts.results * sizeof(Value) + counts.operands * sizeof(Use) +
                  info->prop_count * sizeof(Attr *) + counts.regions * sizeof(Region) +
                  counts.successors * sizeof(Block *);
    void **prefix = arena_alloc(ctx->op_arena, counts.prefix * sizeof(void *) + size);
    Op *op = (Op *)(prefix + counts.prefix);
    *op = (Op){.info = info,
               .loc = loc,
               .id = ctx->op_count++,
               .operand_count = counts.operands,
               .result_count = counts.results,
               .region_count = counts.regions,
               .successor_count = counts.successors,
               .kind = info->kind,
               .prop_count = (uint8_t)info->prop_count,
               .has_prefix = counts.prefix != 0};
    for (uint32_t i = 0; i < counts.results; i++)
        op->results[i] = (Value){.op = op, .id = ctx->value_count++, .position = i};
    for (uint32_t i = 0; i < counts.operands; i++)
        op_uses(op)[i] = (Use){.user = op};
    for (uint32_t i = 0; i < info->prop_count; i++)
        op_props(op)[i] = info->prop_defaults[i];
    for (uint32_t i = 0; i < counts.regions; i++)
        *op_region(op, i) = (Region){.owner = op};
    for (uint32_t i = 0; i < counts.successors; i++)
        op_successors(op)[i] = NULL;
    return op;
}

void use_set(Use *use, Value *value) {
    if (use->value) {
        *use->link = use->next;
        if (use->next)
            use->next->link = use->link;
    }
    use->value = value;
    if (value) {
        use->next = value->uses;
        use->link = &value->uses;
        if (use->next)
            use->next->link = &use->next;
        value->uses = use;
    }
}

void value_replace(Value *old, Value *replacement) {
    while (old != replacement && old->uses)
        use_set(old->uses, replacement);
}

bool op_is_unused(const Op *op) {
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op->results[i].uses)
            return false;
    return true;
}

void op_insert(Block *block, Op *before, Op *op) {
    op->block = block;
    op->next = before;
    op->previous = before ? before->previous : block->last;
    *(op->previous ? &op->previous->next : &block->first) = op;
    *(before ? &before->previous : &block->last) = op;
}

void op_detach(Op *op) {
    *(op->previous ? &op->previous->next : &op->block->first) = op->next;
    *(op->next ? &op->next->previous : &op->block->last) = op->previous;
    op->block = NULL;
}

static void drop_uses(Op *op) {
    for (uint32_t i = 0; i < op->operand_count; i++)
        op_set_operand(op, i, NULL);
    for (uint32_t i = 0; i < op->region_count; i++)
        FOR_BLOCKS (block, op_region(op, i))
            FOR_OPS (inner, block)
                drop_uses(inner);
}

void op_erase(Op *op) {
    drop_uses(op);
    if (op->block)
        op_detach(op);
}

void op_replace(Op *op, Value *replacement) {
    value_replace(op_result(op, 0), replacement);
    op_erase(op);
}

bool op_is_within(const Op *op, const Op *ancestor) {
    while (op && op != ancestor)
        op = op_parent(op);
    return op != NULL;
}

Block *block_new(Context *ctx, uint32_t arg_count, Loc loc) {
    check_value_count(ctx, loc, arg_count);
    Block *block = arena_alloc(ctx->op_arena, sizeof *block);
    *block = (Block){.args = arena_alloc(ctx->op_arena, arg_count * sizeof(Value)),
                     .arg_locs = arena_alloc(ctx->op_arena, arg_count * sizeof(Loc)),
                     .arg_count = arg_count,
                     .id = ctx->block_count++};
    for (uint32_t i = 0; i < arg_count; i++) {
        block->args[i] =
            (Value){.block = block, .id = ctx->value_count++, .position = i, .is_argument = true};
        block->arg_locs[i] = loc;
    }
    return block;
}

void region_append(Region *region, Block *block) {
    block->region = region;
    block->next = NULL;
    *(region->last ? &region->last->next : &region->first) = block;
    region->last = block;
}

void region_take(Region *into, Region *from) {
    while (from->first) {
        Block *block = from->first;
        from->first = block->next;
        region_append(into, block);
    }
    from->last = NULL;
}

static void number_op(Context *ctx, Op *op) {
    op->id = ctx->op_count++;
    for (uint32_t i = 0; i < op->result_count; i++)
        op->results[i].id = ctx->value_count++;
    for (uint32_t i = 0; i < op->region_count; i++) {
        FOR_BLOCKS (block, op_region(op, i)) {
            block->id = ctx->block_count++;
            for (uint32_t a = 0; a < block->arg_count; a++)
                block->args[a].id = ctx->value_count++;
            FOR_OPS (inner, block)
                number_op(ctx, inner);
        }
    }
}

void ir_number(Context *ctx, Op *root) {
    ctx->value_count = 0;
    ctx->op_count = 0;
    ctx->block_count = 0;
    number_op(ctx, root);
}

void op_fail(Context *ctx, const Op *op, const char *format, ...) {
    char message[FAILURE_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(message, sizeof message, format, args);
    va_end(args);
    failure_raise_from(&ctx->failure, op->loc.at, op->loc.attr, "'%s' op %s", op->info->name->text,
                       message);
}

void op_remark(Context *ctx, const Op *op, const char *format, ...) {
    char message[FAILURE_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(message, sizeof message, format, args);
    va_end(args);
    Remark remark = {op->loc.at,
                     arena_printf(&ctx->arena, "'%s' op %s", op->info->name->text, message)};
    ARRAY_PUSH(&ctx->arena, ctx->remarks, remark);
}
