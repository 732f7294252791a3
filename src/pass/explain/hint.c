#include "pass/explain/hint.h"

#include "dialect/linalg/linalg.h"
#include "dialect/ops.h"
#include "dialect/traits.h"
#include "ir/functions.h"
#include "pass/fusion/gathers.h"

// These keep explaining linear.
enum { MAX_HINTS = 64, MAX_ARGUMENTS = 1024 };

static TermList terms_of(const SizeAlgebra *algebra, const Size *size) {
    TermList terms = size->factor == 1 && size_symbols(algebra, *size).count == 1
                         ? size_terms(algebra, size->symbols)
                         : (TermList){0};
    return terms.count ? terms : (TermList){size, 1};
}

// The one term of `size` that `other` lacks.
static bool find_own_term(SizeAlgebra *algebra, Size size, Size other, Size *own) {
    TermList terms = terms_of(algebra, &size);
    TermList others = terms_of(algebra, &other);
    uint32_t count = 0;
    for (uint32_t i = 0; i < terms.count; i++) {
        bool is_shared = false;
        for (uint32_t k = 0; k < others.count; k++)
            is_shared |= size_equal(algebra, terms.items[i], others.items[k]);
        if (!is_shared)
            *own = terms.items[i];
        count += !is_shared;
    }
    return count == 1;
}

static bool find_argument_dim(Sizes *sizes, Size size, Hint *hint, uint32_t side) {
    const Block *entry = op_body(hint->function);
    for (uint32_t i = 0; i < entry->arg_count && i < MAX_ARGUMENTS; i++) {
        Value *argument = &entry->args[i];
        for (uint32_t d = 0; argument->type->kind == TYPE_TENSOR && d < argument->type->rank; d++) {
            if (argument->type->shape[d] != DYNAMIC ||
                !size_equal(sizes_algebra(sizes), sizes_of_dim(sizes, argument, d), size))
                continue;
            hint->arguments[side] = i;
            hint->dims[side] = d;
            return true;
        }
    }
    return false;
}

static bool has_dim_at(const Hint *hint, const Hint *other, uint32_t side) {
    for (uint32_t i = 0; i < 2; i++)
        if (hint->arguments[i] == other->arguments[side] && hint->dims[i] == other->dims[side])
            return true;
    return false;
}

static void add_hint(Context *ctx, Hints *hints, Hint hint) {
    uint32_t count = 0;
    for (uint32_t i = hints->count; i-- > 0 && hints->items[i].function == hint.function; count++) {
        Hint *known = &hints->items[i];
        if (has_dim_at(known, &hint, 0) && has_dim_at(known, &hint, 1)) {
            known->kernel_count++;
            return;
        }
    }
    if (count < MAX_HINTS)
        ARRAY_PUSH(&ctx->scratch, *hints, hint);
}

void find_hints(Context *ctx, Sizes *sizes, Op *op, Hints *hints) {
    if (op->kind != OP_LINALG_GENERIC)
        return;
    Hint hint = {.function = op, .kernel = op, .kernel_count = 1};
    while (!op_is_function(hint.function))
        hint.function = op_parent(hint.function);
    if (!op_is_callable(hint.function))
        return;
    SizeAlgebra *algebra = sizes_algebra(sizes);
    FOR_OPS (gather, op_body(op)) {
        for (uint32_t i = 1; gather->kind == OP_TENSOR_EXTRACT && i < gather->operand_count; i++) {
            GuardedIndex index;
            Size terms[2];
            if (read_guarded_index(ctx, sizes, op, op_operand(gather, i), &index) &&
                find_own_term(algebra, index.tested, index.extent, &terms[0]) &&
                find_own_term(algebra, index.extent, index.tested, &terms[1]) &&
                find_argument_dim(sizes, terms[0], &hint, 0) &&
                find_argument_dim(sizes, terms[1], &hint, 1))
                add_hint(ctx, hints, hint);
        }
    }
}
