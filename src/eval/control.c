// The ops of builtin, func, cf and ub.
#include "dialect/program/cf.h"
#include "eval/access.h"
#include "eval/layout.h"

#include "ir/describe.h"

enum { MAX_PRINTED = 1 << 16 };

void add_printed(Machine *m, const Type *type, const View *view) {
    if (m->printed.count == MAX_PRINTED)
        stop_run(m, STOP_LIMIT, "prints more than the limit of %d values", MAX_PRINTED);
    require_memory(m, view);
    Output printed = {OUTPUT_PRINTED, m->printed.count, .type = type, .view = copy_of(m, view)};
    printed.view.buffer->references++;
    ARRAY_PUSH(&m->heap->arena, m->printed, printed);
}

void record_printed(Machine *m, const Value *value) {
    View view = boxed_value(m, value);
    add_printed(m, value->type, &view);
}

// A result with dynamic sizes has those of the last argument of its type, as a destination does.
static void declared_sizes(Machine *m, const Op *op, const Op *function, const Type *type,
                           int64_t *sizes) {
    if (!type_is_shaped(type) || (type_is_ranked(type) && !type_dynamic_dims(type))) {
        type_sizes(type, sizes);
        return;
    }
    for (uint32_t i = op->operand_count; i-- > 0 && type_is_ranked(type);) {
        if (op_operand(op, i)->type == type) {
            memcpy(sizes, view_operand(m, op, i)->sizes, type->rank * sizeof *sizes);
            return;
        }
    }
    UNSUPPORTED(m, "@%s has no body, so the sizes of its result %s are unknown",
                symbol_name(function)->text, type_text(m->ctx, type));
}

// A function without a body stands for some function of its arguments. If it has no results, its
// point is what it is given, which counts as printed.
static void call_declared(Machine *m, const Op *op, const Op *function, uint32_t first) {
    uint32_t count = op->operand_count - first;
    View *arguments = heap_alloc(m->heap, count * sizeof(View));
    bool skips = false;
    if (m->call->is_checked)
        ARRAY_PUSH(&m->heap->arena, m->call->notes.callees, symbol_name(function));
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = boxed_value(m, op_operand(op, first + i));
        require_memory(m, &arguments[i]);
        if (may_skip(m, view_count(&arguments[i]))) {
            skips = true;
            continue;
        }
        charge_elements(m, view_count(&arguments[i]));
        if (op->result_count == 0)
            add_printed(m, op_operand(op, first + i)->type, &arguments[i]);
    }
    Noise noise = noise_named(m->call->noise, symbol_name(function));
    for (uint32_t i = 0; i < op->result_count; i++) {
        const Type *type = op_result(op, i)->type;
        int64_t sizes[MAX_RANK];
        declared_sizes(m, op, function, type, sizes);
        View result = type->kind == TYPE_MEMREF ? new_memref(m, type, sizes, type->rank)
                      : skips ? new_splat(m, type, (Element){.taint = TAINT_UNINITIALISED}, sizes)
                              : new_view(m, type, sizes, type_rank(type));
        if (!skips)
            noise_respond(noise_fork(noise, i), arguments, count, &result);
        bind_view(m, op_result(op, i), &result);
    }
    heap_free(m->heap, arguments, count * sizeof(View));
}

static void call_function(Machine *m, const Op *op, Op *function, uint32_t first) {
    if (!op_body(function)) {
        call_declared(m, op, function, first);
        return;
    }
    push_operands(m, op, first, op->operand_count - first);
    run_function(m, function);
    pop_results(m, op);
}

Op *named_symbol(Machine *m, const Op *op) {
    void **memo = op_memo(m, op);
    if (!*memo)
        *memo = symbol_lookup(&m->interpreter->symbols, op, op_props(op)[REFERENCED_SYMBOL]);
    if (!*memo)
        UNSUPPORTED(m, "%s is not in the module",
                    attr_to_text(m->ctx, op_props(op)[REFERENCED_SYMBOL]));
    return *memo;
}

static void run_call(Machine *m, const Op *op) {
    call_function(m, op, named_symbol(m, op), 0);
}

static void run_function_constant(Machine *m, const Op *op) {
    datum_of(m, op_result(op, 0))->function = named_symbol(m, op);
}

static void run_indirect_call(Machine *m, const Op *op) {
    call_function(m, op, datum_of(m, op_operand(op, 0))->function, 1);
}

static void run_conversion_cast(Machine *m, const Op *op) {
    bool keeps_types = op->operand_count == op->result_count;
    for (uint32_t i = 0; i < op->operand_count && keeps_types; i++)
        keeps_types = op_operand(op, i)->type == op_result(op, i)->type;
    if (!keeps_types)
        UNSUPPORTED(m, "a cast between types has no meaning of its own");
    run_identity(m, op);
}

// What it takes for a comparison to come out as `wanted`. See arith.cmpi for the predicates.
static void demand_comparison(Machine *m, const Op *op, bool wanted) {
    enum { EQ, NE, SLT, SLE, SGT, SGE, ORDERS = 4 };
    static const int64_t opposites[] = {NE, EQ, SGE, SGT, SLE, SLT};
    const Type *type = op_operand(op, 0)->type;
    int64_t left = integer_of(type, element_operand(m, op, 0).scalar);
    int64_t right = integer_of(type, element_operand(m, op, 1).scalar);
    int64_t predicate = op_props(op)[COMPARE_PREDICATE]->integer;
    predicate -= predicate > SGE ? ORDERS : 0;
    predicate = wanted ? predicate : opposites[predicate];
    if (predicate == EQ || predicate == NE) {
        demand(m, predicate == EQ ? RELATION_EQUAL : RELATION_DIFFERS, left, right);
        return;
    }
    int64_t lesser = predicate <= SLE ? left : right;
    int64_t greater = predicate <= SLE ? right : left;
    bool is_strict = predicate == SLT || predicate == SGT;
    demand(m, RELATION_AT_MOST, lesser, greater - (is_strict && greater > INT64_MIN));
}

// Follows a condition that did not come out as `wanted` back to a comparison that is to blame.
static void demand_condition(Machine *m, const Value *condition, bool wanted) {
    for (const Op *cause; (cause = value_op(condition));) {
        if (cause->kind == OP_ARITH_CMPI || cause->kind == OP_INDEX_CMP) {
            demand_comparison(m, cause, wanted);
            return;
        }
        if (cause->kind != OP_ARITH_ANDI && cause->kind != OP_ARITH_ORI &&
            cause->kind != OP_ARITH_XORI)
            return;
        bool first = element_operand(m, cause, 0).scalar.bits;
        bool blames_first = cause->kind == OP_ARITH_XORI || first != wanted;
        wanted = cause->kind == OP_ARITH_XORI ? !first : wanted;
        condition = op_operand(cause, !blames_first);
    }
}

// An assertion that can only fail is the end of a guard, whose branch has the condition.
static void demand_assertion(Machine *m, const Op *op) {
    const Op *maker = value_op(op_operand(op, 0));
    const Op *branch = op_parent(op);
    if (maker && op_has(maker, TRAIT_CONSTANT) && branch->kind == OP_SCF_IF)
        demand_condition(m, op_operand(branch, 0), op->block->region != op_region(branch, 0));
    else
        demand_condition(m, op_operand(op, 0), true);
}

static void run_assert(Machine *m, const Op *op) {
    if (integer_operand(m, op, 0) || (element_operand(m, op, 0).taint & TAINT_UNDEFINED))
        return;
    demand_assertion(m, op);
    m->call->stop.is_assertion = true;
    TRAP(m, "failed: %s", attr_to_text(m->ctx, op_props(op)[ASSERT_MESSAGE]));
}

const Block *take_branch(Machine *m, const Op *op) {
    uint32_t chosen = 0;
    if (op->kind != OP_CF_BR) {
        const Type *type = op_operand(op, 0)->type;
        if (!scalar_type_fits(type))
            UNSUPPORTED(m, "it switches on %s", type_text(m->ctx, type));
        chosen = branch_taken(op, wrap_to_width(integer_operand(m, op, 0), type->width));
    }
    Span operands = branch_operands(op, chosen);
    push_operands(m, op, operands.first, operands.count);
    return op_successors(op)[chosen];
}

static void run_poison(Machine *m, const Op *op) {
    const Type *type = op_result(op, 0)->type;
    int64_t sizes[MAX_RANK];
    if (type_is_shaped(type) &&
        (type_is_memref(type) || !type_is_ranked(type) || type_dynamic_dims(type)))
        UNSUPPORTED(m, "a poison %s has no sizes or no memory", type_text(m->ctx, type));
    type_sizes(type, sizes);
    View poison = new_splat(m, type, (Element){.taint = TAINT_POISON}, sizes);
    set_result(m, op, &poison);
}

const OpRunner control_runners[] = {
    {OP_BUILTIN_UNREALIZED_CONVERSION_CAST, run_conversion_cast},
    {OP_FUNC_CALL, run_call},
    {OP_FUNC_CALL_INDIRECT, run_indirect_call},
    {OP_FUNC_CONSTANT, run_function_constant},
    {OP_CF_ASSERT, run_assert},
    {OP_UB_POISON, run_poison},
    {0},
};
