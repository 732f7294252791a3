// Inlining goes from callers down to callees, and only into functions that are known to stay. So it
// copies no op that is not part of the result, and a chain of calls costs its length.
#include "pass/inline.h"

#include "analysis/effects/effects.h"
#include "dialect/common/flow.h"
#include "dialect/ops.h"
#include "dialect/program/cf.h"
#include "dialect/program/func.h"
#include "dialect/traits.h"
#include "ir/keep.h"
#include "ir/location.h"
#include "ir/symbols.h"

enum {
    // With the ops of its callees. A `where` on broadcast operands has about 20.
    MAX_SMALL_OPS = 100,
    // All copies together hold at most FREE_OPS, plus GROWTH_PER_OP for each op of the module.
    FREE_OPS = 1 << 19,
    GROWTH_PER_OP = 8,
    // Of regions and of call-site locations together, far below what the reader accepts.
    MAX_INLINED_DEPTH = 200,
    // That copies add to the stack of one function. A call would have given them back at once.
    MAX_STACK_BYTES = 1 << 16,
};

typedef struct {
    Op *op;
    uint32_t depth;
} Call;

typedef struct {
    Op *op;
    ARRAY(Call) calls; // In the order of the text.
    uint32_t calls_followed;
    uint64_t op_count;
    uint64_t expanded_count; // With what inlining its calls would add, up to UINT32_MAX.
    uint32_t depth;
    bool is_opaque;       // It holds an unknown op.
    bool is_affine;       // It holds affine ops, whose symbols must be at the top of a function.
    uint64_t stack_bytes; // Each op counts for at most just over MAX_STACK_BYTES.
    bool is_called, is_open, is_measured, is_recursive, stays;
} Function;

typedef struct {
    Context *ctx;
    const Op *module;
    bool only_small;
    Symbols symbols;
    ARRAY(Function) functions; // The func.func ops that have a body.
    ARRAY(Function *) by_op;
    ARRAY(Function *) staying;                  // Those whose calls are yet to be inlined.
    ARRAY(bool) attrs_searched, types_searched; // By id.
    uint64_t ops_left;
    ValueMap copies;
    LineIndex lines;
} Inliner;

static Function *function_named(Inliner *inliner, const Attr *name) {
    const Op *op = symbol_in_table(&inliner->symbols, inliner->module, name);
    return op && op->id < inliner->by_op.count ? inliner->by_op.items[op->id] : NULL;
}

static Function *callee_of(Inliner *inliner, const Op *call) {
    return function_named(inliner, op_props(call)[CALL_CALLEE]->items[0]);
}

// Surveying.

static void survey_regions(Context *ctx, Function *function, const Op *owner, uint32_t depth,
                           bool is_open) {
    function->depth = depth > function->depth ? depth : function->depth;
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                function->op_count++;
                function->is_opaque |= op->kind == OP_UNREGISTERED || op_has(op, TRAIT_SYMBOL);
                function->is_affine |= op_is_of_dialect(op, &affine_dialect);
                int64_t bytes = op_stack_bytes(op);
                function->stack_bytes += bytes < MAX_STACK_BYTES ? bytes : MAX_STACK_BYTES + 1;
                if (op->kind == OP_FUNC_CALL && is_open)
                    ARRAY_PUSH(&ctx->scratch, function->calls, (Call){op, depth});
                if (op->region_count)
                    survey_regions(ctx, function, op, depth + 1,
                                   is_open && op_has_open_regions(op));
            }
        }
    }
}

static bool is_private(const Function *function) {
    const Attr *visibility = op_props(function->op)[FUNC_VISIBILITY];
    return visibility && str_is(attr_text(visibility), "private");
}

static bool has_one_block(const Function *function) {
    const Block *body = op_body(function->op);
    return !body->next && body->last->kind == OP_FUNC_RETURN;
}

static bool wants_inlined(const Inliner *inliner, const Function *function) {
    if (function->is_opaque || function->is_recursive || op_props(function->op)[FUNC_NO_INLINE] ||
        op_is_kept(function->op))
        return false;
    return !inliner->only_small ||
           (function->expanded_count <= MAX_SMALL_OPS && is_private(function) &&
            has_one_block(function) && !function->op->attrs);
}

static void count_expanded_ops(Inliner *inliner, Function *function) {
    uint64_t count = function->op_count;
    FOR_EACH (call, function->calls) {
        const Function *callee = callee_of(inliner, call->op);
        count += callee && wants_inlined(inliner, callee) ? callee->expanded_count : 0;
    }
    function->expanded_count = count < UINT32_MAX ? count : UINT32_MAX;
}

// Searches the calls depth first. Each cycle has a call back to a function that is still open; with
// those functions left as calls, inlining the others comes to an end.
static void measure(Inliner *inliner, Function *root) {
    ARRAY(Function *) path = {0};
    root->is_open = true;
    ARRAY_PUSH(&inliner->ctx->scratch, path, root);
    while (path.count) {
        Function *caller = ARRAY_LAST(path);
        if (caller->calls_followed == caller->calls.count) {
            count_expanded_ops(inliner, caller);
            caller->is_open = false;
            caller->is_measured = true;
            path.count--;
            continue;
        }
        Function *callee = callee_of(inliner, caller->calls.items[caller->calls_followed++].op);
        if (!callee)
            continue;
        callee->is_called = true;
        callee->is_recursive |= callee->is_open;
        if (!callee->is_open && !callee->is_measured) {
            callee->is_open = true;
            ARRAY_PUSH(&inliner->ctx->scratch, path, callee);
        }
    }
}

// Finding the functions that stay.

static void keep(Inliner *inliner, Function *function) {
    if (function && !function->stays) {
        function->stays = true;
        ARRAY_PUSH(&inliner->ctx->scratch, inliner->staying, function);
    }
}

// Another dialect's attribute or type is only text, in which any `@name` may be a reference.
static void keep_mentioned(Inliner *inliner, const char *text) {
    while ((text = strchr(text, '@'))) {
        bool is_quoted = *++text == '"';
        text += is_quoted;
        Str name = {text, strcspn(text, is_quoted ? "\"" : " \t\r\n,:<>()[]{}=\"@")};
        keep(inliner, function_named(inliner, attr_string(inliner->ctx, name)));
    }
}

static void keep_named_in(Inliner *inliner, const Attr *attr);

static void keep_named_in_type(Inliner *inliner, const Type *type) {
    if (!type || *TABLE_AT(&inliner->ctx->scratch, inliner->types_searched, type->id))
        return;
    inliner->types_searched.items[type->id] = true;
    if (type->kind == TYPE_OPAQUE)
        keep_mentioned(inliner, type->text);
    else if (type->kind == TYPE_TUPLE || type->kind == TYPE_FUNCTION)
        for (uint32_t i = 0; i < type->count; i++)
            keep_named_in_type(inliner, type->members[i]);
    keep_named_in_type(inliner, type->element);
    keep_named_in(inliner, type->encoding); // Or its layout, or the aliases that it mentions.
    keep_named_in(inliner, type->space);
}

static void keep_named_in(Inliner *inliner, const Attr *attr) {
    if (!attr || *TABLE_AT(&inliner->ctx->scratch, inliner->attrs_searched, attr->id))
        return;
    inliner->attrs_searched.items[attr->id] = true;
    if (attr->kind != ATTR_ENUM)
        keep_named_in_type(inliner, attr->type);
    if (attr->kind == ATTR_OPAQUE)
        keep_named_in(inliner, attr->mentions);
    if (attr->kind == ATTR_SYMBOL)
        keep(inliner, function_named(inliner, attr->items[0]));
    else if (attr->kind == ATTR_OPAQUE)
        keep_mentioned(inliner, attr->text);
    else if (attr->kind == ATTR_DICTIONARY)
        for (uint32_t i = 0; i < attr->count; i++)
            keep_named_in(inliner, attr->entries[i].value);
    else if (attr->kind == ATTR_ARRAY || attr->kind == ATTR_DISTINCT)
        for (uint32_t i = 0; i < attr->count; i++)
            keep_named_in(inliner, attr->items[i]);
}

static void keep_referenced(Inliner *inliner, const Op *op) {
    keep_named_in(inliner, op->attrs);
    for (uint32_t i = 0; i < op->prop_count; i++)
        keep_named_in(inliner, op_props(op)[i]);
    for (uint32_t i = 0; i < op->result_count; i++)
        keep_named_in_type(inliner, op_result_type(op, i));
    for (uint32_t i = 0; i < op->region_count; i++) {
        FOR_BLOCKS (block, op_region(op, i)) {
            for (uint32_t a = 0; a < block->arg_count; a++)
                keep_named_in_type(inliner, block->args[a].type);
            FOR_OPS (inner, block)
                keep_referenced(inliner, inner);
        }
    }
}

// Copying.

static const Attr *location_of(Inliner *inliner, Loc loc) {
    return loc_attr(inliner->ctx, &inliner->ctx->scratch, &inliner->lines, loc);
}

static void add_call_site(Inliner *inliner, Loc *loc, const Attr *site) {
    const Attr *pair[] = {location_of(inliner, *loc), site};
    loc->attr = attr_location(inliner->ctx, LOCATION_CALLSITE, pair, LENGTH_OF(pair));
}

static void add_call_sites(Inliner *inliner, const Op *owner, const Attr *site) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            for (uint32_t a = 0; a < block->arg_count; a++)
                add_call_site(inliner, &block->arg_locs[a], site);
            FOR_OPS (op, block) {
                add_call_site(inliner, &op->loc, site);
                add_call_sites(inliner, op, site);
            }
        }
    }
}

// Moves what follows the call into a block of its own, whose arguments replace the call's results.
static Block *split_after(Context *ctx, Op *call) {
    Block *rest = block_new(ctx, call->result_count, call->loc);
    for (uint32_t i = 0; i < call->result_count; i++) {
        rest->args[i].type = call->results[i].type;
        value_replace(op_result(call, i), &rest->args[i]);
    }
    for (Op *op; (op = call->next);) {
        op_detach(op);
        op_insert(rest, NULL, op);
    }
    return rest;
}

// The blocks of `body`, but for its entry, go after that of the call. Each return becomes a branch.
static void splice_blocks(Context *ctx, Op *call, Region *body) {
    Block *home = call->block;
    Block *rest = split_after(ctx, call);
    FOR_BLOCKS (block, body) {
        Op *exit = block->last;
        block->region = home->region;
        if (exit->kind == OP_FUNC_RETURN) {
            Builder builder = builder_before(ctx, exit);
            build_branch(&builder, rest, exit, (Span){0, exit->operand_count});
            op_erase(exit);
        }
    }
    move_ops_before(body->first, call);
    op_erase(call);
    rest->region = home->region;
    rest->next = home->next;
    body->last->next = rest;
    home->next = body->first->next;
    if (home->region->last == home)
        home->region->last = rest;
}

// Any block but the first of a function may run again and again, and take more stack each time.
static bool has_room_on_stack(const Function *caller, const Op *call, const Function *callee) {
    return callee->stack_bytes == 0 ||
           (call->block == op_body(caller->op) && !caller->is_recursive &&
            caller->stack_bytes + callee->stack_bytes <= MAX_STACK_BYTES);
}

static bool can_inline(const Inliner *inliner, const Function *caller, Call call,
                       const Function *callee) {
    if (!callee || !wants_inlined(inliner, callee) || op_props(call.op)[CALL_NO_INLINE] ||
        op_is_kept(call.op) || (inliner->only_small && call.op->attrs) ||
        !has_room_on_stack(caller, call.op, callee))
        return false;
    if (op_parent(call.op)->kind != OP_FUNC_FUNC && (callee->is_affine || !has_one_block(callee)))
        return false;
    return callee->expanded_count <= inliner->ops_left && callee->op_count <= inliner->ops_left &&
           call.depth + callee->depth < MAX_INLINED_DEPTH;
}

// The calls in the copy join those that `caller` has yet to consider.
static void inline_call(Inliner *inliner, Function *caller, Call call, const Function *callee) {
    Context *ctx = inliner->ctx;
    inliner->ops_left -= callee->op_count;
    Builder builder = builder_before(ctx, call.op);
    Op *copy = build_clone(&builder, callee->op, &inliner->copies);
    op_detach(copy);
    survey_regions(ctx, caller, copy, call.depth + 1, true);
    add_call_sites(inliner, copy, location_of(inliner, call.op->loc));
    Block *entry = op_body(copy);
    for (uint32_t i = 0; i < entry->arg_count; i++)
        value_replace(&entry->args[i], op_operand(call.op, i));
    if (has_one_block(callee))
        replace_with_block(call.op, entry);
    else
        splice_blocks(ctx, call.op, op_region(copy, 0));
}

// The last call goes first, so that splitting a block moves each op once.
static void inline_into(Inliner *inliner, Function *caller) {
    while (caller->calls.count) {
        Call call = ARRAY_POP(caller->calls);
        const Function *callee = callee_of(inliner, call.op);
        if (can_inline(inliner, caller, call, callee))
            inline_call(inliner, caller, call, callee);
    }
    keep_referenced(inliner, caller->op);
}

// Returns whether any of them could be inlined or removed.
static bool list_functions(Inliner *inliner) {
    Arena *arena = &inliner->ctx->scratch;
    FOR_OPS (op, op_body(inliner->module))
        if (op_is_callable(op))
            ARRAY_PUSH(arena, inliner->functions, (Function){.op = op});
    bool has_private = false;
    FOR_EACH (function, inliner->functions)
        has_private |= is_private(function);
    if (inliner->only_small && !has_private)
        return false;
    FOR_EACH (function, inliner->functions) {
        *TABLE_AT(arena, inliner->by_op, function->op->id) = function;
        survey_regions(inliner->ctx, function, function->op, 0, true);
    }
    return true;
}

static void keep_roots(Inliner *inliner) {
    FOR_EACH (function, inliner->functions) {
        bool may_go =
            !inliner->only_small || (function->is_called && wants_inlined(inliner, function));
        if (!is_private(function) || !may_go || op_is_kept(function->op))
            keep(inliner, function);
    }
    keep_named_in(inliner, inliner->module->attrs);
    FOR_OPS (op, op_body(inliner->module))
        if (!op_is_callable(op))
            keep_referenced(inliner, op);
}

static void inline_module(Context *ctx, Op *module, bool only_small) {
    Inliner inliner = {.ctx = ctx,
                       .module = module,
                       .only_small = only_small,
                       .symbols = {.arena = &ctx->scratch},
                       .ops_left = FREE_OPS + (uint64_t)GROWTH_PER_OP * ctx->op_count};
    if (ctx->is_part || !list_functions(&inliner))
        return;
    FOR_EACH (function, inliner.functions)
        if (!function->is_measured)
            measure(&inliner, function);
    keep_roots(&inliner);
    while (inliner.staying.count)
        inline_into(&inliner, ARRAY_POP(inliner.staying));
    FOR_EACH (function, inliner.functions)
        if (!function->stays)
            op_erase(function->op);
}

void inline_calls(Context *ctx, Op *module) {
    inline_module(ctx, module, false);
}

void inline_small_functions(Context *ctx, Op *module) {
    inline_module(ctx, module, true);
}
