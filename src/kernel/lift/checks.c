// What host code checks, and the end of a block at an op that always fails.
#include "kernel/lift/lifter.h"

#include <stdio.h>

Size obligation_holds(Lifter *l, Obligation obligation, Size have, Size want) {
    Formulas *f = l->f;
    switch (obligation) {
    case MUST_HOLD:
        return formula_normal(f, have);
    case MUST_EQUAL:
        return formula_apply(f, HOST_EQUAL, have, want);
    case MUST_NOT_PASS:
        return formula_at_most(f, have, want);
    case MUST_LIE_BELOW:
        return formula_apply(f, HOST_LEAST, formula_at_most(f, size_constant(0), have),
                             formula_apply(f, HOST_LESS, have, want));
    case MUST_DIVIDE:
        return formula_apply(f, HOST_EQUAL, have,
                             formula_multiply(f, formula_apply(f, HOST_DIVIDE, have, want), want));
    default:
        return formula_not(f, formula_apply(f, HOST_EQUAL, have, want));
    }
}

uint32_t new_requirement(Lifter *l, Obligation obligation, Size have, Size want, const char *format,
                         ...) {
    char text[FAILURE_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(text, sizeof text, format, args);
    va_end(args);
    Requirement requirement = {l->f->op, arena_printf(l->arena, "%s", text), obligation,
                               host_value(l->host, have), host_value(l->host, want)};
    return host_add_requirement(l->host, requirement);
}

static void fail_if_reached(Lifter *l, uint32_t requirement) {
    host_add(l->host, (Instruction){HOST_REQUIRE, (int32_t)requirement, .a = ZERO_REGISTER});
    l->is_unreachable = true;
}

void end_block(Lifter *l, uint32_t requirement) {
    fail_if_reached(l, requirement);
    fail_at(l->ctx, NULL, "the block ends");
}

void require_host(Lifter *l, Size holds, Size excuse, uint32_t requirement) {
    holds = formula_apply(l->f, HOST_MOST, holds, excuse);
    if (size_is(holds, 0))
        end_block(l, requirement);
    if (size_is(holds, 1))
        return;
    Register tested = host_value(l->host, holds);
    host_add(l->host, (Instruction){HOST_REQUIRE, (int32_t)requirement, .a = tested});
    formula_assume(l->f, holds, true);
}

const char *sizes_text(Lifter *l, const Size *sizes, uint32_t rank) {
    const char *text = rank ? NUMBER(l, sizes[0]) : "a scalar";
    for (uint32_t d = 1; d < rank; d++)
        text = arena_printf(l->arena, "%sx%s", text, NUMBER(l, sizes[d]));
    return text;
}

void require_sizes_fit(Lifter *l, Size *sizes, uint32_t rank) {
    for (uint32_t d = 0; d < rank; d++) {
        REQUIRE_SIZE(l, MUST_NOT_PASS, size_constant(0), sizes[d],
                     "gives dim %u the negative size %s", d, NUMBER(l, sizes[d]));
        sizes[d] = formula_normal(l->f, sizes[d]);
    }
}

void require_like(Lifter *l, const Strided *view, const Strided *other, const char *what) {
    if (view->rank != other->rank)
        ALWAYS_FAIL(l, "has a value of rank %u, but %s has rank %u", view->rank, what, other->rank);
    for (uint32_t d = 0; d < view->rank; d++)
        REQUIRE_SIZE(l, MUST_EQUAL, view->sizes[d], other->sizes[d],
                     "has a value that is %s, but %s is %s", sizes_text(l, view->sizes, view->rank),
                     what, sizes_text(l, other->sizes, other->rank));
}

void require_within(Lifter *l, Size excuse, Size index, const Strided *view, uint32_t dim) {
    REQUIRE_UNLESS(l, excuse, MUST_LIE_BELOW, index, view->sizes[dim],
                   "is out of bounds: index %s in dim %u, whose size is %s", NUMBER(l, index), dim,
                   NUMBER(l, view->sizes[dim]));
}

void require_kernels(Lifter *l) {
    l->needs_data = l->only_checks;
    if (l->only_checks)
        fail_at(l->ctx, NULL, "sizes depend on data");
}

void start_over(Lifter *l) {
    l->starts_over = true;
    fail_at(l->ctx, NULL, "lifting starts over");
}

bool lift_in_scope(Lifter *l, void (*body)(void *), void *data) {
    end_segment(l);
    Lifter outer = *l;
    const Op *op = l->f->op;
    host_enter(l->host);
    bool has_ended = failure_catch(&l->ctx->failure, body, data);
    if (l->f->has_overflowed)
        fail_if_reached(l, new_requirement(l, MUST_HOLD, size_constant(0), size_constant(0),
                                           "makes a size that overflows"));
    l->f->has_overflowed = false;
    if (!has_ended && !l->is_unreachable)
        failure_propagate(&l->ctx->failure);
    if (!has_ended) {
        l->segment = ARENA_NEW(l->arena, Segment, 1);
        l->unviewed.count = 0;
        l->is_unreachable = false;
        l->frame = outer.frame;
        l->tensors = outer.tensors;
        l->depth = outer.depth;
    }
    l->f->op = op;
    end_segment(l);
    host_leave(l->host);
    return has_ended;
}

void lift_if_holds(Lifter *l, Size condition, void (*body)(void *), void *data) {
    if (size_is_static(condition)) {
        if (condition.factor)
            body(data);
        return;
    }
    end_segment(l);
    uint32_t skip = host_jump_unless(l->host, condition);
    lift_in_scope(l, body, data);
    host_land(l->host, skip);
}
