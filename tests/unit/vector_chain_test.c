// Chains of up to four vector moves come out with their values, and as short as a search of all
// chains finds. The search moves lists of elements, and shares nothing with shape/index_map.h.
#include "dialect/ops.h"
#include "dialect/vector/vector.h"
#include "eval/noise.h"
#include "ir/verify.h"
#include "pass/passes.h"
#include "small_shapes.h"
#include "support/hash.h"
#include "text/text.h"

// Sizes are those that types state. No such size is a multiple of TRIED_VSCALE.
enum { MOST_RANK = 4, MOST_IN_SOURCE = 12, MOST_STATED = 24, TRIED_VSCALE = 5, MOST_SCALABLE = 8 };
enum { MOST_ELEMENTS = MOST_SCALABLE * TRIED_VSCALE, LONGEST = 4, CHAINS_PER_SOURCE = 400 };

typedef struct {
    uint8_t rank, scalable, sizes[2 * MOST_RANK];
} Shape;

// Each element is its position in the source.
typedef struct {
    Shape shape;
    uint8_t elements[MOST_ELEMENTS];
} Vector;

typedef struct {
    unsigned kind;
    Shape shape;
    uint8_t permutation[2 * MOST_RANK];
} Step;

typedef ARRAY(Step) Steps;

static int length_of(const Shape *shape, int dim) {
    return shape->sizes[dim] * (has_dim(shape->scalable, dim) ? TRIED_VSCALE : 1);
}

static int count_of(const Shape *shape) {
    int count = 1;
    for (int d = 0; d < shape->rank; d++)
        count *= length_of(shape, d);
    return count;
}

static bool broadcasts_to(const Shape *from, const Shape *to) {
    int added = to->rank - from->rank;
    for (int d = 0; d < from->rank; d++)
        if (length_of(from, d) != 1 &&
            (d + added < 0 || length_of(from, d) != length_of(to, d + added) ||
             has_dim(from->scalable, d) != has_dim(to->scalable, d + added)))
            return false;
    return true;
}

// A cast, and an extract of unit dims, leave the elements as they are.
static Vector take_step(const Vector *from, const Step *step) {
    Vector to = *from;
    to.shape = step->shape;
    if (step->kind != OP_VECTOR_BROADCAST && step->kind != OP_VECTOR_TRANSPOSE)
        return to;
    int64_t sizes[2 * MOST_RANK] = {0};
    int64_t strides[2 * MOST_RANK] = {0};
    int added = to.shape.rank - from->shape.rank;
    for (int d = 0; d < to.shape.rank; d++) {
        int dim = step->kind == OP_VECTOR_TRANSPOSE ? step->permutation[d] : d - added;
        sizes[d] = length_of(&to.shape, d);
        strides[d] = dim >= 0 && length_of(&from->shape, dim) > 1;
        while (strides[d] && ++dim < from->shape.rank)
            strides[d] *= length_of(&from->shape, dim);
    }
    for (int i = 0, count = count_of(&to.shape); i < count; i++)
        to.elements[i] = from->elements[offset_of(sizes, strides, to.shape.rank, i)];
    return to;
}

// All small shapes, and all steps from each.

typedef struct {
    Shape shape;
    Steps steps[4]; // Casts, broadcasts, transposes and extracts.
} Place;

typedef struct {
    Arena *arena;
    ARRAY(Place) places;
    HashSet by_shape;
} World;

static uint64_t hash_shape(const Shape *shape) {
    return hash_bytes(shape, sizeof *shape, 0);
}

static bool same_shape(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Shape)) == 0;
}

static const Place *place_of(const World *world, const Shape *shape) {
    return hash_set_find(&world->by_shape, hash_shape(shape), same_shape, shape);
}

static void list_transposes(Arena *arena, Place *place) {
    static const int64_t dims[] = {0, 1, 2, 3};
    const Shape *from = &place->shape;
    FOR_TUPLES (order, dims, from->rank, from->rank) {
        Step step = {OP_VECTOR_TRANSPOSE, {.rank = from->rank}, {0}};
        DimSet seen = 0;
        for (int d = 0; d < from->rank; d++) {
            step.permutation[d] = (uint8_t)order.items[d];
            step.shape.sizes[d] = from->sizes[order.items[d]];
            step.shape.scalable |= has_dim(from->scalable, step.permutation[d]) << d;
            seen |= dim_bit(step.permutation[d]);
        }
        if (seen == all_dims(from->rank))
            ARRAY_PUSH(arena, place->steps[2], step);
    }
}

static void list_steps(World *world, Place *place) {
    const Shape *from = &place->shape;
    FOR_EACH (other, world->places) {
        const Shape *to = &other->shape;
        bool same_count = count_of(from) == count_of(to) && !from->scalable == !to->scalable;
        if (same_count)
            ARRAY_PUSH(world->arena, place->steps[0], (Step){OP_VECTOR_SHAPE_CAST, *to, {0}});
        if (from->rank <= to->rank && broadcasts_to(from, to))
            ARRAY_PUSH(world->arena, place->steps[1], (Step){OP_VECTOR_BROADCAST, *to, {0}});
        if (same_count && to->rank && to->rank < from->rank && broadcasts_to(to, from))
            ARRAY_PUSH(world->arena, place->steps[3], (Step){OP_VECTOR_EXTRACT, *to, {0}});
    }
    list_transposes(world->arena, place);
}

static void make_world(World *world, bool scales) {
    static const int64_t sizes[] = {1, 2, 3, 4, 6, 8, 9, 12, 16, 18, 24};
    FOR_TUPLES (tuple, sizes, 0, MOST_RANK) {
        if (product_of(tuple.items, tuple.rank) > (scales ? MOST_SCALABLE : MOST_STATED))
            continue;
        Place place = {.shape.rank = (uint8_t)tuple.rank};
        for (size_t d = 0; d < tuple.rank; d++)
            place.shape.sizes[d] = (uint8_t)tuple.items[d];
        ARRAY_PUSH(world->arena, world->places, place);
        for (size_t d = 0; scales && d < tuple.rank; d++) {
            place.shape.scalable = (uint8_t)dim_bit(d);
            ARRAY_PUSH(world->arena, world->places, place);
        }
    }
    FOR_EACH (place, world->places) {
        list_steps(world, place);
        hash_set_add(world->arena, &world->by_shape, hash_shape(&place->shape), place);
    }
}

// The search.

typedef struct {
    Vector vector;
    const Vector *broadcast_from; // If the last step is a broadcast.
    int length;
} Reached;

static bool same_vector(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Vector)) == 0;
}

static Reached *find_reached(const HashSet *set, const Vector *vector) {
    return hash_set_find(set, hash_bytes(vector, sizeof *vector, 0), same_vector, vector);
}

// Finds all that fewer than LONGEST steps reach. It leaves out what pleat must not print: the cast
// of a broadcast that MLIR 22 takes for a broadcast.
static HashSet search_chains(const World *world, Arena *arena, const Vector *source) {
    HashSet set = {0};
    ARRAY(Reached *) queue = {0};
    Reached start = {*source, NULL, 0};
    ARRAY_PUSH(arena, queue, arena_copy(arena, &start, sizeof start));
    hash_set_add(arena, &set, hash_bytes(source, sizeof *source, 0), queue.items[0]);
    for (uint32_t i = 0; i < queue.count && queue.items[i]->length + 1 < LONGEST; i++) {
        const Reached *from = queue.items[i];
        const Place *place = place_of(world, &from->vector.shape);
        for (int kind = 0; kind < 3; kind++) {
            FOR_EACH (step, place->steps[kind]) {
                if (step->kind == OP_VECTOR_SHAPE_CAST && from->broadcast_from &&
                    broadcasts_to(&from->broadcast_from->shape, &step->shape))
                    continue;
                Reached next = {take_step(&from->vector, step),
                                step->kind == OP_VECTOR_BROADCAST ? &from->vector : NULL,
                                from->length + 1};
                if (find_reached(&set, &next.vector))
                    continue;
                ARRAY_PUSH(arena, queue, arena_copy(arena, &next, sizeof next));
                hash_set_add(arena, &set, hash_bytes(&next.vector, sizeof next.vector, 0),
                             ARRAY_LAST(queue));
            }
        }
    }
    return set;
}

// Chains as programs.

static const char *type_of(Arena *arena, const Shape *shape) {
    const char *text = "vector<";
    for (int d = 0; d < shape->rank; d++)
        text = has_dim(shape->scalable, d) ? arena_printf(arena, "%s[%d]x", text, shape->sizes[d])
                                           : arena_printf(arena, "%s%dx", text, shape->sizes[d]);
    return arena_printf(arena, "%sf32>", text);
}

static const char *list_of(Arena *arena, const uint8_t *items, int count) {
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = arena_printf(arena, "%s%s%d", text, i ? ", " : "", items[i]);
    return text;
}

static const char *op_of(Arena *arena, int operand, const Shape *shape, const Step *step) {
    const char *from = type_of(arena, shape);
    const char *to = type_of(arena, &step->shape);
    if (step->kind == OP_VECTOR_EXTRACT)
        return arena_printf(arena, "extract %%%d[%s] : %s from %s", operand,
                            list_of(arena, step->permutation, shape->rank - step->shape.rank), to,
                            from);
    if (step->kind == OP_VECTOR_TRANSPOSE)
        return arena_printf(arena, "transpose %%%d, [%s] : %s to %s", operand,
                            list_of(arena, step->permutation, shape->rank), from, to);
    return arena_printf(arena, "%s %%%d : %s to %s",
                        step->kind == OP_VECTOR_BROADCAST ? "broadcast" : "shape_cast", operand,
                        from, to);
}

// Returns the text of a random chain, and takes `vector` along it.
static const char *draw_chain(const World *world, Arena *arena, uint64_t *draws, int length,
                              Vector *vector) {
    const char *source = type_of(arena, &vector->shape);
    const char *body = "";
    for (int i = 0; i < length;) {
        uint64_t bits = noise_bits((Noise){0}, ++*draws);
        const Steps *steps = &place_of(world, &vector->shape)->steps[bits % 4];
        if (!steps->count)
            continue;
        const Step *step = &steps->items[bits / 4 % steps->count];
        body = arena_printf(arena, "%s  %%%d = vector.%s\n", body, i + 1,
                            op_of(arena, i, &vector->shape, step));
        *vector = take_step(vector, step);
        i++;
    }
    const char *result = type_of(arena, &vector->shape);
    return arena_printf(arena, "func.func @f(%%0: %s) -> %s {\n%s  return %%%d : %s\n}\n", source,
                        result, body, length, result);
}

static Vector value_of(const Value *value, const Vector *source) {
    const Op *op = value_op(value);
    if (!op)
        return *source;
    Step step = {op->kind, {(uint8_t)value->type->rank, (uint8_t)value->type->scalable, {0}}, {0}};
    assert_in_range(step.shape.rank, 0, LENGTH_OF(step.shape.sizes));
    for (int d = 0; d < step.shape.rank; d++) {
        step.shape.sizes[d] = (uint8_t)value->type->shape[d];
        if (op->kind == OP_VECTOR_TRANSPOSE)
            step.permutation[d] = (uint8_t)op_props(op)[VECTOR_PERMUTATION]->integers[d];
    }
    Vector operand = value_of(op_operand(op, 0), source);
    return take_step(&operand, &step);
}

// Returns how many ops are left.
static int fold_chain(Context *ctx, const char *text, const Vector *source, const Vector *result) {
    ctx->sources.count = 0;
    ARRAY_PUSH(&ctx->arena, ctx->sources, (Source){.name = "chain", .text = str_of(text)});
    Op *module = read_module(ctx, str_of(text)).op;
    Op *function = op_body(module)->first;
    ArenaMark mark = arena_mark(&ctx->scratch);
    ir_number(ctx, function);
    canonicalize_function(ctx, function);
    ir_verify(ctx, module);
    arena_release(&ctx->scratch, mark);
    Vector folded = value_of(op_operand(op_body(function)->last, 0), source);
    if (!same_vector(&folded, result))
        fail_msg("the values change in\n%s", text);
    int count = 0;
    for (const Op *op = op_body(function)->first; op->next; op = op->next)
        count++;
    return count;
}

typedef struct {
    const World *world;
    Context ctx;
    Shape source;
    uint64_t *draws;
} Trial;

static void try_chains(void *data) {
    Trial *trial = data;
    Context *ctx = &trial->ctx;
    Vector source = {trial->source, {0}};
    for (int i = 0; i < count_of(&source.shape); i++)
        source.elements[i] = (uint8_t)i;
    HashSet reached = search_chains(trial->world, &ctx->arena, &source);
    for (int i = 0; i < CHAINS_PER_SOURCE; i++) {
        int length = i % 8 == 0 ? 2 : i % 8 < 3 ? 3 : LONGEST;
        Vector result = source;
        const char *text = draw_chain(trial->world, &ctx->arena, trial->draws, length, &result);
        const Reached *shortest = find_reached(&reached, &result);
        int most = shortest && shortest->length < length ? shortest->length : length;
        // A scalable vector has no list of elements to stand in where a step has no index map.
        if (source.shape.scalable && most == LONGEST - 1)
            most = length;
        int count = fold_chain(ctx, text, &source, &result);
        if (count > most)
            fail_msg("%d ops are left, and %d would do, of\n%s", count, most, text);
    }
}

// A scalable source has that dim before its last, so that a chain may put it anywhere.
static void try_sources(bool scales) {
    Context home;
    context_init(&home);
    World world = {.arena = &home.arena};
    make_world(&world, scales);
    uint64_t draws = 0;
    FOR_EACH (place, world.places) {
        const Shape *shape = &place->shape;
        bool is_source = scales ? shape->scalable && !has_dim(shape->scalable, shape->rank - 1U)
                                : count_of(shape) <= MOST_IN_SOURCE;
        if (!is_source || shape->rank == MOST_RANK)
            continue;
        Trial trial = {.world = &world, .source = *shape, .draws = &draws};
        context_init(&trial.ctx);
        dialects_register(&trial.ctx);
        if (!failure_catch(&trial.ctx.failure, try_chains, &trial))
            fail_msg("%s", trial.ctx.failure.message);
        context_free(&trial.ctx);
    }
    context_free(&home);
}

static void fixed_chains_are_shortest(void **state) {
    (void)state;
    try_sources(false);
}

static void scalable_chains_are_shortest(void **state) {
    (void)state;
    try_sources(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_chains_are_shortest),
        cmocka_unit_test(scalable_chains_are_shortest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
