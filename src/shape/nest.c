#include "shape/nest.h"

#include <assert.h>

// Every product here is part of the size of an array that the caller knows not to overflow.
static Size times(const Nest *nest, Size a, Size b) {
    Size product = a;
    bool fits = size_multiply(nest->algebra, a, b, &product);
    assert(fits);
    (void)fits;
    return product;
}

static uint32_t position_of(const Axes *axes, uint32_t loop) {
    uint32_t at = 0;
    while (at < axes->count && axes->loops[at] != loop)
        at++;
    return at;
}

static void insert_after(Axes *axes, uint32_t loop, uint32_t inserted) {
    uint32_t at = position_of(axes, loop);
    if (at == axes->count)
        return;
    for (uint32_t i = axes->count++; i > at + 1; i--)
        axes->loops[i] = axes->loops[i - 1];
    axes->loops[at + 1] = (uint8_t)inserted;
}

Axes axes_without(const Axes *axes, DimSet loops) {
    Axes rest = {.multiples = axes->multiples};
    for (uint32_t i = 0; i < axes->count; i++)
        if (!has_dim(loops, axes->loops[i]))
            axes_append(&rest, axes->loops[i]);
    return rest;
}

static uint32_t new_loop(Nest *nest, Loop loop) {
    uint32_t id = (uint32_t)__builtin_ctzll(~nest->live);
    nest->live |= dim_bit(id);
    *TABLE_AT(nest->arena, nest->loops, id) = loop;
    return id;
}

uint32_t nest_add_loop(Nest *nest, Loop loop) {
    uint32_t id = new_loop(nest, loop);
    if (loop.kind != LOOP_WINDOW)
        axes_append(&nest->order, id);
    return id;
}

void nest_drop_loops(Nest *nest, DimSet loops) {
    nest->live &= ~loops;
    nest->order = axes_without(&nest->order, loops);
}

DimSet nest_loops_of_kind(const Nest *nest, LoopKind kind) {
    DimSet loops = 0;
    for (uint32_t id = 0; id < nest->loops.count; id++)
        if (nest_loop(nest, id)->kind == kind)
            loops |= dim_bit(id);
    return loops & nest->live;
}

Size nest_axis_extent(const Nest *nest, const Axes *axes, uint32_t position) {
    uint32_t id = axes->loops[position];
    const Loop *loop = nest_loop(nest, id);
    return loop->kind == LOOP_RAGGED ? times(nest, loop->extent, axes->multiples[id])
                                     : loop->extent;
}

Size nest_stride(const Nest *nest, const Axes *axes, uint32_t loop) {
    Size stride = size_constant(1);
    for (uint32_t i = axes->count - 1U; axes->loops[i] != loop; i--)
        stride = times(nest, stride, nest_axis_extent(nest, axes, i));
    return stride;
}

uint32_t nest_split(Nest *nest, uint32_t loop, Size inner) {
    Loop *major = nest_loop(nest, loop);
    LoopKind kind = major->kind == LOOP_RAGGED ? LOOP_PARALLEL : major->kind;
    bool divides = size_divide(nest->algebra, major->extent, inner, &major->extent);
    assert(divides);
    (void)divides;
    uint32_t minor = new_loop(nest, (Loop){.extent = inner, .kind = kind});
    insert_after(&nest->order, loop, minor);
    FOR_EACH (operand, nest->operands)
        insert_after(*operand, loop, minor);
    return minor;
}

// What stands next to a loop in every operand that has it: a loop's id, or one of these.
enum { NOT_SEEN = MAX_LOOPS, NOT_ONE_LOOP };

typedef struct {
    uint8_t before[MAX_LOOPS], after[MAX_LOOPS];
} Neighbours;

static void note_neighbour(uint8_t *known, uint32_t seen) {
    *known = *known == NOT_SEEN || *known == seen ? (uint8_t)seen : NOT_ONE_LOOP;
}

static void note_neighbours(Neighbours *neighbours, const Axes *axes) {
    for (uint32_t i = 0; i < axes->count; i++) {
        uint32_t loop = axes->loops[i];
        note_neighbour(&neighbours->before[loop], i > 0 ? axes->loops[i - 1] : NOT_ONE_LOOP);
        note_neighbour(&neighbours->after[loop],
                       i + 1 < axes->count ? axes->loops[i + 1] : NOT_ONE_LOOP);
    }
}

static bool can_merge(const Loop *major, const Loop *minor) {
    if (major->is_rigid || minor->is_rigid)
        return false;
    // Whole rows below a sliced dim join it: rows 2 to 4 of 6x8 are elements 16 to 32 of 48.
    return minor->kind == LOOP_PARALLEL
               ? major->kind == LOOP_PARALLEL || major->kind == LOOP_RAGGED
               : minor->kind == LOOP_REDUCTION && major->kind == LOOP_REDUCTION;
}

void nest_coalesce(Nest *nest) {
    if (nest->order.count < 2)
        return;
    Neighbours neighbours;
    memset(&neighbours, NOT_SEEN, sizeof neighbours);
    FOR_EACH (operand, nest->operands)
        note_neighbours(&neighbours, *operand);
    Axes reductions = axes_without(&nest->order, ~nest_loops_of_kind(nest, LOOP_REDUCTION));
    note_neighbours(&neighbours, &reductions);

    DimSet merged = 0;
    for (uint32_t i = 0; i < nest->order.count; i++) {
        uint32_t id = nest->order.loops[i];
        Loop *major = nest_loop(nest, id);
        while (!has_dim(merged, id)) {
            uint32_t minor = neighbours.after[id];
            if (minor >= MAX_LOOPS || neighbours.before[minor] != id ||
                !can_merge(major, nest_loop(nest, minor)))
                break;
            major->extent = times(nest, major->extent, nest_loop(nest, minor)->extent);
            merged |= dim_bit(minor);
            uint32_t next = neighbours.after[id] = neighbours.after[minor];
            if (next < MAX_LOOPS && neighbours.before[next] == minor)
                neighbours.before[next] = (uint8_t)id;
        }
    }
    if (!merged)
        return;
    FOR_EACH (operand, nest->operands)
        **operand = axes_without(*operand, merged);
    nest_drop_loops(nest, merged);
}

// Takes loops from the minor end of the first `*count` axes until they span `extent`.
static bool take_span(Nest *nest, const Axes *axes, uint32_t *count, Size extent) {
    while (!size_is(extent, 1)) {
        if (*count == 0)
            return false;
        uint32_t id = axes->loops[*count - 1];
        const Loop *loop = nest_loop(nest, id);
        Size rest;
        if (loop->kind == LOOP_WINDOW)
            return false;
        if (size_divide(nest->algebra, extent, loop->extent, &rest)) {
            extent = rest;
            --*count;
            continue;
        }
        if (loop->is_rigid || nest_is_full(nest) ||
            !size_divide(nest->algebra, loop->extent, extent, &rest))
            return false;
        nest_split(nest, id, extent);
        break;
    }
    return true;
}

bool nest_align(Nest *nest, const Axes *axes, const Nest *other, const Axes *other_axes,
                Binding *binding) {
    uint32_t count = axes->count;
    uint32_t taken = 0;
    for (uint32_t i = other_axes->count; i-- > 0;) {
        uint32_t id = other_axes->loops[i];
        if (other->loops.items[id].is_rigid ||
            !take_span(nest, axes, &count, nest_loop(other, id)->extent))
            return false;
        Axes *part = &binding->parts[id];
        *part = (Axes){0};
        for (uint32_t at = count; at < axes->count - taken; at++)
            axes_append(part, axes->loops[at]);
        taken += part->count;
    }
    return count == 0;
}

Axes axes_bound(const Axes *axes, const Binding *binding) {
    Axes bound = {0};
    for (uint32_t i = 0; i < axes->count; i++) {
        const Axes *part = &binding->parts[axes->loops[i]];
        for (uint32_t k = 0; k < part->count; k++)
            axes_append(&bound, part->loops[k]);
    }
    return bound;
}

CutPlace nest_locate(const Nest *nest, const Axes *axes, Size cut) {
    for (uint32_t i = axes->count; i-- > 0;) {
        uint32_t id = axes->loops[i];
        Size rest;
        if (!size_divide(nest->algebra, cut, nest_axis_extent(nest, axes, i), &rest)) {
            const Loop *loop = nest_loop(nest, id);
            bool fits = !loop->is_rigid && size_divide(nest->algebra, loop->extent, cut, &rest);
            return (CutPlace){fits ? CUT_INSIDE_LOOP : CUT_NOWHERE, id, cut};
        }
        if (size_is(rest, 1))
            return (CutPlace){.kind = CUT_BETWEEN_LOOPS, .loop = id};
        cut = rest;
    }
    return (CutPlace){.kind = CUT_NOWHERE, .loop = axes->loops[0]};
}

bool cuts_fit(SizeAlgebra *algebra, Size a, Size b) {
    Size quotient;
    return size_divide(algebra, a, b, &quotient) || size_divide(algebra, b, a, &quotient);
}

uint32_t shape_cuts(SizeAlgebra *algebra, SizeShape shape, Size *cuts, Size *total) {
    uint32_t count = 0;
    *total = size_constant(1);
    for (uint32_t d = shape.rank; d-- > 0;) {
        if (size_is(shape.sizes[d], 1))
            continue;
        if (!size_is(*total, 1))
            cuts[count++] = *total;
        size_multiply(algebra, *total, shape.sizes[d], total);
    }
    return count;
}

bool shape_has_cut(SizeAlgebra *algebra, const Size *shape, uint32_t rank, Size cut) {
    Size below = size_constant(1);
    while (!size_same(below, cut))
        if (rank == 0 || !size_multiply(algebra, below, shape[--rank], &below))
            return false;
    return true;
}

Digit nest_digit(const Nest *nest, const Axes *axes, Size stride, Size extent) {
    // Loops that lie wholly below the stride only make the remainder of the division.
    uint32_t end = axes->count;
    Size rest;
    while (end > 0 &&
           size_divide(nest->algebra, stride, nest_axis_extent(nest, axes, end - 1), &rest)) {
        stride = rest;
        end--;
    }
    // Loops that step by a multiple of stride * extent leave the digit alone.
    Size period = times(nest, stride, extent);
    Size span = size_constant(1);
    uint32_t start = end;
    while (start > 0 && !size_divide(nest->algebra, span, period, &rest))
        span = times(nest, span, nest_axis_extent(nest, axes, --start));

    Digit digit = {.divisor = stride,
                   .modulus = size_same(span, period) ? size_constant(0) : extent};
    while (start < end)
        axes_append(&digit.axes, axes->loops[start++]);
    return digit;
}
