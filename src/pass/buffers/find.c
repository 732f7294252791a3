// Splitting blocks into runs.
//
// A run does all its work where its last member stands, and reads its buffers as if nothing else
// could change them. That is the program's meaning if
//
// - no other op among its members touches memory that the run writes, or writes what a member
//   above it reads;
// - once a buffer is written, no other buffer of its alias class is used;
// - a member reads what it writes only at the same point, so the order of its points cannot show.
//
// An op that would break this ends the run, and may start the next.
#include "analysis/effects/effects.h"
#include "analysis/pinning/pinning.h"
#include "dialect/common/iterators.h"
#include "dialect/memref/memref.h"
#include "dialect/ops.h"
#include "ir/dense.h"
#include "ir/symbols.h"
#include "pass/buffers/raise.h"
#include "pass/buffers/views.h"
#include "pass/memref/reinterpret.h"
#include "pass/simplify/branches.h"

// Of a member, with the loads in its body.
enum { MAX_TOUCHES = 128 };

// How many uses of a view are looked at to see whether it would go with a run.
enum { MAX_VIEW_USES = 16 };

// A function looks up globals only in a module of so many ops, and so many more for each of its
// own. That keeps a module of many functions linear.
enum { FREE_SYMBOLS = 512, SYMBOLS_PER_OP = 16 };

// Memory that may be reached through several memrefs. The fields hold for `run` alone.
typedef struct {
    const Run *run;
    uint32_t number;
    const Value *written; // The memref through which the run writes it, if any.
    uint32_t buffer_count;
    bool is_watched; // An op among the members uses it.
} AliasClass;

typedef struct {
    Value *root;
    Lifetime lifetime;
    const Op *constant; // The memref.global, if the root is a constant.
    AliasClass own;
} Root;

// One memref that an op uses.
typedef struct {
    const Use *use;
    Value *start; // Of its path.
    bool is_whole, writes;
    Root *root;
    AliasClass *alias_class;
} Touch;

typedef struct {
    uint32_t count;
    Touch items[MAX_TOUCHES];
    bool has_asserts;
} Touches;

typedef struct {
    Context *ctx;
    Raiser raiser;
    Symbols symbols;            // Without an arena if globals are not looked up.
    ARRAY(Root *) roots;        // By value id.
    ARRAY(const Run *) counted; // By the id of a view: the last run whose cost had it.
    AliasClass shared;          // All that the function cannot tell apart.
    Run *run;                   // The open one, or NULL.
    bool has_asserts;           // In its members.
    uint32_t dealloc_count;     // Of its deallocs, those before its last member.
    RunList runs;
} Finder;

// Memory.

// The end of a very long chain of views, which may be of any buffer.
static bool is_untraced(const Root *root) {
    return !root->root->is_argument && op_is_memref_view(root->root->op);
}

static Root *root_of(Finder *finder, Value *memref) {
    Context *ctx = finder->ctx;
    Value *value = memref_root(memref, NULL);
    Root **slot = TABLE_AT(&ctx->scratch, finder->roots, value->id);
    if (*slot)
        return *slot;
    Root *root = *slot = ARENA_NEW(&ctx->scratch, Root, 1);
    root->root = value;
    if (!is_untraced(root))
        root->lifetime = root_lifetime(ctx, value);
    const Op *get = value_op_of_kind(value, OP_MEMREF_GET_GLOBAL);
    const Op *global = get && finder->symbols.arena
                           ? symbol_lookup(&finder->symbols, get, op_props(get)[REFERENCED_SYMBOL])
                           : NULL;
    if (global && global->kind == OP_MEMREF_GLOBAL && op_props(global)[MEMREF_GLOBAL_CONSTANT])
        root->constant = global;
    return root;
}

static bool is_local(const Root *root, const Block *block) {
    return root_kind(root->root) == ROOT_FRESH && root->root->op->block == block;
}

// A buffer of the same block is new each time, so only an escape above the op counts.
static AliasClass *class_at(Finder *finder, Root *root, const Op *op) {
    bool is_apart = root_kind(root->root) == ROOT_FRESH || root_is_noalias(root->root);
    bool is_hidden = root->lifetime.escape == NEVER_ESCAPES ||
                     (is_local(root, op->block) && root->lifetime.escape > op->id);
    return root->constant || (is_apart && is_hidden) ? &root->own : &finder->shared;
}

static AliasClass *in_run(Finder *finder, AliasClass *alias_class) {
    if (alias_class->run != finder->run)
        *alias_class = (AliasClass){finder->run, .number = finder->run->class_count++};
    return alias_class;
}

static const Value *written_through(const Finder *finder, const AliasClass *alias_class) {
    return alias_class->run == finder->run ? alias_class->written : NULL;
}

// Members.

static bool is_number(const Type *type) {
    return type->kind >= TYPE_INDEX && type->kind <= TYPE_COMPLEX;
}

static bool add_touch(Finder *finder, const Op *member, const Use *use, Touches *touches) {
    const Type *type = use->value->type;
    Layout layout;
    if (type->kind != TYPE_MEMREF || !is_number(type->element) || touches->count == MAX_TOUCHES ||
        !memref_layout(type, &layout))
        return false;
    Path path = trace_path(&finder->raiser.plain, use->value);
    Root *root = root_of(finder, path.start);
    bool writes = use_role(use) == OPERAND_WRITTEN;
    touches->items[touches->count++] =
        (Touch){use, path.start, path.is_whole, writes, root, class_at(finder, root, member)};
    if (is_untraced(root) || type->space != touches->items[0].use->value->type->space)
        return false;
    // Attributes may give a buffer a purpose that a run cannot see.
    const Op *origin = value_op(root->root);
    return !writes || !(root->constant || (origin && op_is_annotated(origin)) ||
                        memref_overlaps_itself(path.start->type));
}

static bool is_plain_load(const Op *op) {
    return op->kind == OP_MEMREF_LOAD && !op->attrs && !op_props(op)[MEMORY_ALIGNMENT] &&
           (!op_props(op)[ACCESS_NONTEMPORAL] || !op_props(op)[ACCESS_NONTEMPORAL]->integer);
}

static bool scan_body(Finder *finder, const Op *member, const Op *owner, Touches *touches) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        FOR_BLOCKS (block, op_region(owner, i)) {
            FOR_OPS (op, block) {
                bool loads = is_plain_load(op);
                touches->has_asserts |= op->kind == OP_CF_ASSERT;
                if (loads ? !add_touch(finder, member, op_uses(op), touches)
                          : op->kind != OP_CF_ASSERT && op_own_effects(op) != EFFECT_NONE)
                    return false;
                for (uint32_t k = loads; k < op->operand_count; k++)
                    if (!is_number(op_operand_type(op, k)))
                        return false;
                if (op_is_kept(op) || op->kind == OP_MEMREF_GET_GLOBAL ||
                    (op->region_count && op->kind != OP_SCF_IF) ||
                    !scan_body(finder, member, op, touches))
                    return false;
            }
        }
    }
    return true;
}

// Whether a kernel reads through `read` just the element that it writes through `write`.
static bool is_in_place(Context *ctx, const Touch *read, const Touch *write) {
    const Op *op = write->use->user;
    if (read->writes || read->use->user != op || !op_has(op, TRAIT_STRUCTURED))
        return false;
    LinalgView view = linalg_view(ctx, op);
    uint32_t position = use_position(write->use);
    bool is_same = read->use->value == write->use->value ||
                   (read->start == write->start && read->is_whole && write->is_whole);
    return is_same && view.maps[use_position(read->use)] == view.maps[position] &&
           operand_is_pointwise(op, &view, position);
}

// Returns false if the op can be a member of no run.
static bool read_member(Finder *finder, const Op *op, Touches *touches) {
    touches->count = 0;
    touches->has_asserts = false;
    bool is_kernel = op_has(op, TRAIT_STRUCTURED) && !op->result_count;
    if ((!is_kernel && op->kind != OP_MEMREF_COPY) || op_is_annotated(op) ||
        (op->kind == OP_LINALG_GENERIC && op_props(op)[GENERIC_LIBRARY_CALL]) ||
        !user_allows_rewrite(finder->ctx, op))
        return false;
    bool writes = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (!is_number(op_operand_type(op, i)) && !add_touch(finder, op, &op_uses(op)[i], touches))
            return false;
        writes |= use_role(&op_uses(op)[i]) == OPERAND_WRITTEN;
    }
    if (!writes || !scan_body(finder, op, op, touches))
        return false;
    for (const Touch *write = touches->items; write < touches->items + touches->count; write++)
        for (uint32_t i = 0; write->writes && i < touches->count; i++)
            if (&touches->items[i] != write &&
                touches->items[i].alias_class == write->alias_class &&
                !is_in_place(finder->ctx, &touches->items[i], write))
                return false;
    return true;
}

static bool can_join(const Finder *finder, const Touches *touches) {
    for (const Touch *touch = touches->items; touch < touches->items + touches->count; touch++) {
        const Value *written = written_through(finder, touch->alias_class);
        if ((written && written != touch->start) || touch->start->type->space != finder->run->space)
            return false;
    }
    return true;
}

static RunBuffer *buffer_for(Finder *finder, const Touch *touch) {
    Context *ctx = finder->ctx;
    RunBuffer **slot = TABLE_AT(&ctx->scratch, finder->raiser.buffer_of, touch->start->id);
    if (*slot)
        return *slot;
    RunBuffer *buffer = *slot = ARENA_NEW(&ctx->scratch, RunBuffer, 1);
    *buffer = (RunBuffer){touch->start, &touch->root->lifetime,
                          .alias_class = in_run(finder, touch->alias_class)->number};
    touch->alias_class->buffer_count++;
    const Op *global = touch->root->constant;
    if (global && touch->start == touch->root->root && op_props(global)[MEMREF_GLOBAL_VALUE] &&
        !op_is_annotated(global) && !op_is_annotated(touch->start->op))
        buffer->uniform = dense_splat_value(ctx, op_props(global)[MEMREF_GLOBAL_VALUE]);
    ARRAY_PUSH(&ctx->scratch, finder->run->buffers, buffer);
    return buffer;
}

static void add_member(Finder *finder, Op *op, const Touches *touches) {
    Context *ctx = finder->ctx;
    if (!finder->run) {
        finder->run = ARENA_NEW(&ctx->scratch, Run, 1);
        finder->run->space = touches->items[0].start->type->space;
        finder->has_asserts = false;
    }
    ARRAY_PUSH(&ctx->scratch, finder->run->members, op);
    cost_add(&finder->run->cost, op);
    finder->has_asserts |= touches->has_asserts;
    finder->dealloc_count = finder->run->deallocs.count;
    for (const Touch *touch = touches->items; touch < touches->items + touches->count; touch++) {
        RunBuffer *buffer = buffer_for(finder, touch);
        if (!touch->writes)
            continue;
        touch->alias_class->written = touch->start;
        buffer->is_written = true;
        buffer->is_overwritten |= touch->is_whole && use_covers(ctx, touch->use);
    }
}

// Other ops.

// An op that is passed runs before all members, those above it too.
static bool try_to_pass_use(Finder *finder, const Use *use) {
    OperandRole role = use_role(use);
    if (role == OPERAND_VIEWED || role == OPERAND_MEASURED)
        return !op_is_annotated(use->user);
    if (role != OPERAND_READ && role != OPERAND_WRITTEN)
        return false;
    Root *root = root_of(finder, use->value);
    AliasClass *alias_class = in_run(finder, class_at(finder, root, use->user));
    if (is_untraced(root) || alias_class->written ||
        (role == OPERAND_WRITTEN && alias_class->buffer_count))
        return false;
    alias_class->is_watched = true;
    return true;
}

// Whether the open run can go on past an op that is no member.
static bool try_to_pass(Finder *finder, Op *op) {
    if (op->kind == OP_MEMREF_DEALLOC) {
        ARRAY_PUSH(&finder->ctx->scratch, finder->run->deallocs, op);
        return true;
    }
    // An atomic update may be how another thread learns that the members above it are done.
    if (op->region_count || !op_states_effects(op) || op->kind == OP_MEMREF_ATOMIC_RMW ||
        op_has(op, TRAIT_TERMINATOR | TRAIT_READS | TRAIT_WRITES | TRAIT_SIGNALS))
        return false;
    // What follows an assert may rely on it.
    bool is_harmless = op_is_memref_view(op) || op_has(op, TRAIT_ALLOCATES) ||
                       op->kind == OP_MEMREF_GET_GLOBAL || op->kind == OP_MEMREF_DIM ||
                       op_is_speculatable(op);
    if (finder->has_asserts && !is_harmless)
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_tensor(op_operand_type(op, i)) ||
            (type_is_memref(op_operand_type(op, i)) && !try_to_pass_use(finder, &op_uses(op)[i])))
            return false;
    return true;
}

// Closing a run.

// The first id past the op and those inside it.
static uint32_t id_after(const Op *op) {
    while (op->region_count && op_region(op, op->region_count - 1)->last)
        op = op_region(op, op->region_count - 1)->last->last;
    return op->id + 1;
}

// Whether an access in `block` replaces all that the root holds, without a look at it.
static bool discards_contents(Finder *finder, const Root *root, const Use *access,
                              const Block *block) {
    const Op *op = access->user;
    const Use *next = lifetime_next_access(&root->lifetime, op->id + 1);
    if (op->block != block || !use_overwrites(finder->ctx, access) ||
        (next && next->user->id < id_after(op)))
        return false;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (type_is_memref(op_operand_type(op, i)) && &op_uses(op)[i] != access &&
            (root_of(finder, op_operand(op, i)) == root ||
             is_untraced(root_of(finder, op_operand(op, i)))))
            return false;
    Path path = trace_path(&finder->raiser.plain, access->value);
    return path.start == root->root && path.is_whole;
}

// Works out who else sees what the buffer holds before and after the run. One from outside the
// block may carry values from one iteration of a loop to the next, or be shared with other threads.
static void classify(Finder *finder, RunBuffer *buffer) {
    const Op *first = finder->run->members.items[0], *last = ARRAY_LAST(finder->run->members);
    Root *root = root_of(finder, buffer->memref);
    const Lifetime *lifetime = &root->lifetime;
    buffer->starts_defined = true;
    buffer->is_result = buffer->is_written;
    if (buffer->memref != root->root || root_kind(root->root) != ROOT_FRESH ||
        op_is_annotated(root->root->op) || class_at(finder, root, last) != &root->own)
        return;
    const Use *earliest = lifetime_next_access(lifetime, 0);
    const Use *next = lifetime_next_access(lifetime, id_after(last));
    bool is_first_use = earliest->user->id >= first->id && !root->own.is_watched;
    bool is_dead;
    if (is_local(root, last->block)) {
        buffer->starts_defined = !is_first_use;
        is_dead = !next || discards_contents(finder, root, next, last->block);
    } else {
        is_dead = is_first_use && !next && discards_contents(finder, root, earliest, last->block);
    }
    if (!is_dead || lifetime->escape != NEVER_ESCAPES)
        return;
    buffer->is_result = false;
    buffer->is_private =
        !buffer->starts_defined && !next && !lifetime->is_measured && root->own.buffer_count == 1;
    buffer->is_scratch = !buffer->is_private && !memref_overlaps_itself(buffer->memref->type);
}

// Adds the reshapes that lead to a memref to the run's cost, as far as nothing else uses them.
static void count_views(Finder *finder, Value *memref) {
    Run *run = finder->run;
    uint32_t first = run->members.items[0]->id, end = id_after(ARRAY_LAST(run->members));
    const Value *start = trace_path(&finder->raiser.plain, memref).start;
    for (uint32_t step = 0; step < MAX_PATH && memref != start; step++) {
        const Op *view = value_op(memref);
        if (!view || !op_is_memref_view(view))
            return;
        const Run **counted = TABLE_AT(&finder->ctx->scratch, finder->counted, view->id);
        uint32_t budget = MAX_VIEW_USES;
        FOR_USES (use, memref) {
            const Op *user = use->user;
            if (!budget-- || (!op_is_memref_view(user) && (user->id < first || user->id >= end)))
                return;
        }
        if (*counted != run)
            cost_add(&run->cost, view);
        *counted = run;
        memref = op_operand(view, 0);
    }
}

static void close_run(Finder *finder) {
    Run *run = finder->run;
    if (!run)
        return;
    run->deallocs.count = finder->dealloc_count;
    bool has_dead_buffer = false;
    FOR_EACH (item, run->buffers) {
        RunBuffer *buffer = *item;
        classify(finder, buffer);
        has_dead_buffer |= buffer->is_written && !buffer->is_result;
        if (buffer->is_private)
            cost_add(&run->cost, buffer->memref->op);
    }
    FOR_EACH (member, run->members)
        for (uint32_t i = 0; i < (*member)->operand_count; i++)
            if (type_is_memref(op_operand_type(*member, i)))
                count_views(finder, op_operand(*member, i));
    if (run->members.count > 1 || run->cost.reshapes || has_dead_buffer) {
        raise_run(&finder->raiser, run);
        ARRAY_PUSH(&finder->ctx->scratch, finder->runs, run);
    }
    FOR_EACH (buffer, run->buffers)
        finder->raiser.buffer_of.items[(*buffer)->memref->id] = NULL;
    finder->run = NULL;
}

// The walk.

static void find_in_regions(Finder *finder, const Op *owner);

static void visit(Finder *finder, Op *op) {
    Touches touches;
    if (read_member(finder, op, &touches)) {
        if (finder->run && !can_join(finder, &touches))
            close_run(finder);
        add_member(finder, op, &touches);
    } else if (finder->run && !try_to_pass(finder, op)) {
        close_run(finder);
    }
}

static void find_in_block(Finder *finder, Block *block) {
    FOR_OPS (op, block) {
        visit(finder, op);
        if (op_has_open_regions(op) && !op_has(op, TRAIT_STRUCTURED) && !op_is_kept(op))
            find_in_regions(finder, op);
    }
    close_run(finder);
}

static void find_in_regions(Finder *finder, const Op *owner) {
    for (uint32_t i = 0; i < owner->region_count; i++) {
        const Region *region = op_region(owner, i);
        if (region->first == region->last) {
            if (region->first)
                find_in_block(finder, region->first);
            continue;
        }
        DominatorOrder reachable = order_by_dominance(finder->ctx, region);
        FOR_EACH (place, reachable)
            find_in_block(finder, place->block);
    }
}

static bool is_small_beside(const Op *module, uint64_t op_count) {
    uint64_t budget = FREE_SYMBOLS + SYMBOLS_PER_OP * op_count;
    for (const Op *op = op_body(module)->first; op && budget; op = op->next)
        budget--;
    return budget > 0;
}

RunList find_runs(Context *ctx, Op *function) {
    Finder finder = {ctx, .raiser.ctx = ctx};
    if (op_table_has_met(ctx, OP_MEMREF_GET_GLOBAL) &&
        is_small_beside(op_parent(function), ctx->op_count))
        finder.symbols.arena = &ctx->scratch;
    finder.raiser.plain = build_views_for_casts(ctx, function);
    find_in_regions(&finder, function);
    return finder.runs;
}
