// The walk over all ops, and the checks that concern more than one.
#include "ir/verify.h"

#include "ir/builder.h"
#include "ir/dominance.h"
#include "ir/signature.h"
#include "ir/symbols.h"

// A region that the walk is in.
typedef struct {
    const Op *op;       // The one in it that is, or holds, the op being checked.
    const Op *isolator; // The nearest isolated op around it.
    bool is_graph;
} Scope;

typedef struct {
    Context *ctx;
    uint32_t block_count;
    const Scope **scopes; // By block id, while the walk is in the block's region.
    Dominance *dominance; // By block id, in regions of several blocks.
    ARRAY(Op *) symbol_users, symbol_tables, respelled;
} Verifier;

static bool is_reachable(const Verifier *verifier, const Block *block) {
    return block == block->region->first || verifier->dominance[block->id].count;
}

static void check_operand(const Verifier *verifier, const Op *op, const Scope *here, uint32_t i) {
    Context *ctx = verifier->ctx;
    const Value *value = op_operand(op, i);
    const Block *block = value ? value_block(value) : NULL;
    bool is_numbered = block && block->id < verifier->block_count;
    const Scope *scope = is_numbered ? verifier->scopes[block->id] : NULL;
    if (!scope || scope->op->block->region != block->region)
        op_fail(ctx, op, "operand #%u is not defined in a region around it", i);
    if (scope->isolator != here->isolator)
        op_fail(ctx, op, "operand #%u is defined outside '%s', which is isolated; pass it in", i,
                here->isolator->info->name->text);
    const Block *user = scope->op->block;
    bool is_before = block == user
                         ? value->is_argument || value->op->id < scope->op->id || scope->is_graph
                         : dominates(verifier->dominance[block->id], verifier->dominance[user->id]);
    // As in MLIR, nothing is asked of code that cannot run.
    if (!is_before && is_reachable(verifier, op->block) &&
        (block == user || is_reachable(verifier, user)))
        op_fail(ctx, op, "operand #%u is used where its definition does not dominate", i);
}

static void check_successors(Context *ctx, const Op *op) {
    for (uint32_t i = 0; i < op->successor_count; i++) {
        const Block *successor = op_successors(op)[i];
        if (!successor || successor->region != op->block->region)
            op_fail(ctx, op, "successor #%u is not a block of its region", i);
        if (successor == successor->region->first)
            op_fail(ctx, op, "branches to the entry block, which can have no predecessor");
    }
}

static void check_block_end(Context *ctx, const Block *block) {
    const Op *owner = block->region->owner;
    const Op *last = block->last;
    if (last)
        check_successors(ctx, last);
    if (op_has(owner, TRAIT_NO_TERMINATOR) && !block->region->first->next)
        return;
    if (!last)
        op_fail(ctx, owner, "has an empty block, which needs at least a terminator");
    if (last->kind && !op_has(last, TRAIT_TERMINATOR))
        op_fail(ctx, last, "ends a block of '%s', but is no terminator", owner->info->name->text);
    if (!last->kind && op_has(last, TRAIT_PURE))
        op_fail(ctx, last, "ends a block of '%s', and so cannot be declared pure",
                owner->info->name->text);
}

static void check_symbol(Context *ctx, const Op *op) {
    const Attr *visibility = op_attr(op, STR("sym_visibility"));
    if (visibility && !list_includes("public, private, nested", attr_text(visibility)))
        op_fail(ctx, op, "has the visibility %s; use public, private or nested",
                attr_to_text(ctx, visibility));
    const Op *parent = op_parent(op);
    if (parent && parent->kind && !op_has(parent, TRAIT_SYMBOL_TABLE) && symbol_name(op))
        op_fail(ctx, op, "defines a symbol, but '%s' is no symbol table", parent->info->name->text);
}

void verify_discardable_attrs(Context *ctx, const Op *op, const Attr *dictionary, AttrPlace place) {
    for (uint32_t i = 0; dictionary && i < dictionary->count; i++) {
        NamedAttr attr = dictionary->entries[i];
        Str prefix = dialect_prefix(attr_text(attr.name));
        const Dialect *owner = prefix.length < attr.name->count ? dialect_named(ctx, prefix) : NULL;
        if (owner && place == ON_OP && owner->verify_op_attr)
            owner->verify_op_attr(ctx, op, attr);
        if (owner && place == ON_ARGUMENT && owner->verify_argument_attr)
            owner->verify_argument_attr(ctx, op, attr);
    }
}

static void check_region(Verifier *verifier, const Region *region, const Op *isolator);

// The op's operands and successors have been checked.
static void check_op(Verifier *verifier, Op *op, const Op *isolator) {
    Context *ctx = verifier->ctx;
    const OpDef *def = op->info->def;
    if (op->kind)
        verify_row(ctx, op);
    verify_discardable_attrs(ctx, op, op->attrs, ON_OP);
    if (op_has(op, TRAIT_SYMBOL))
        check_symbol(ctx, op);
    for (uint32_t i = 0; i < op->region_count; i++)
        check_region(verifier, op_region(op, i), op_has(op, TRAIT_ISOLATED) ? op : isolator);
    if (def->verify) {
        ArenaMark mark = arena_mark(&ctx->scratch);
        def->verify(ctx, op);
        arena_release(&ctx->scratch, mark);
    }
    if (def->verify_symbols && !ctx->is_part)
        ARRAY_PUSH(&ctx->scratch, verifier->symbol_users, op);
    if (def->respell)
        ARRAY_PUSH(&ctx->scratch, verifier->respelled, op);
    if (op_has(op, TRAIT_SYMBOL_TABLE))
        ARRAY_PUSH(&ctx->scratch, verifier->symbol_tables, op);
}

static void check_region(Verifier *verifier, const Region *region, const Op *isolator) {
    Context *ctx = verifier->ctx;
    bool has_branches = region->first != region->last;
    Scope scope = {NULL, isolator, !has_branches && op_has(region->owner, TRAIT_GRAPH)};
    FOR_BLOCKS (block, region) {
        check_block_end(ctx, block);
        verifier->scopes[block->id] = &scope;
    }
    if (has_branches)
        find_dominators(ctx, region, verifier->dominance);
    FOR_BLOCKS (block, region) {
        FOR_OPS (op, block) {
            scope.op = op;
            if (op->next && (op->successor_count || op_has(op, TRAIT_TERMINATOR)))
                op_fail(ctx, op, "must be the last op of its block");
            for (uint32_t i = 0; i < op->operand_count; i++)
                check_operand(verifier, op, &scope, i);
            check_op(verifier, op, isolator);
        }
    }
    FOR_BLOCKS (block, region)
        verifier->scopes[block->id] = NULL;
}

static void check_symbols(const Verifier *verifier) {
    Context *ctx = verifier->ctx;
    Symbols symbols = {.arena = &ctx->scratch};
    FOR_EACH (table, verifier->symbol_tables) {
        FOR_OPS (op, op_body(*table)) {
            const Attr *name = symbol_name(op);
            if (name && symbol_in_table(&symbols, *table, name) != op)
                op_fail(ctx, op, "redefines the symbol %s", attr_to_text(ctx, name));
        }
    }
    FOR_EACH (user, verifier->symbol_users)
        (*user)->info->def->verify_symbols(ctx, *user, &symbols);
}

void ir_verify(Context *ctx, Op *root) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    ir_number(ctx, root);
    Verifier verifier = {.ctx = ctx,
                         .block_count = ctx->block_count,
                         .scopes = ARENA_NEW(&ctx->scratch, const Scope *, ctx->block_count),
                         .dominance = ARENA_NEW(&ctx->scratch, Dominance, ctx->block_count)};
    check_op(&verifier, root, NULL);
    check_symbols(&verifier);
    FOR_EACH (op, verifier.respelled) {
        Builder builder = builder_before(ctx, *op);
        (*op)->info->def->respell(&builder, *op);
    }
    arena_release(&ctx->scratch, mark);
}
