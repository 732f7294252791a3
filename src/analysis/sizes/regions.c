// The sizes of what loops and branches yield, found by visiting their blocks ahead of time.
#include "analysis/sizes/state.h"
#include "dialect/ops.h"
#include "dialect/scf/scf.h"

// Each level of lookahead visits a block at most MAX_GUESSES times, so these keep the time linear.
enum { MAX_LOOKAHEAD = 3, MAX_GUESSES = 2 };

static DimSet dynamic_dims(const Value *value) {
    return has_sizes(value) ? type_dynamic_dims(value->type) : 0;
}

// Visits a block in the scope that was just opened for it.
static void look_ahead(Sizes *sizes, Block *block) {
    define_args(sizes, block);
    sizes->lookahead++;
    FOR_OPS (op, block)
        sizes_visit(sizes, op);
    sizes->lookahead--;
}

static bool can_look_ahead(const Sizes *sizes, const Block *block) {
    return sizes->lookahead < MAX_LOOKAHEAD && block && block->last &&
           block->last->kind == OP_SCF_YIELD;
}

// The sizes that one result is thought to have.
typedef struct {
    Size *shape;
    DimSet dims; // Those of its dynamic dims for which the guess still stands.
} Guess;

static Guess guess_like(Sizes *sizes, Value *model) {
    Guess guess = {NULL, dynamic_dims(model)};
    if (guess.dims) {
        guess.shape = ARENA_NEW(&sizes->ctx->scratch, Size, model->type->rank);
        sizes_of_shape(sizes, model, guess.shape);
    }
    return guess;
}

static void define_as_guessed(Sizes *sizes, Value *value, Guess guess) {
    if (!guess.dims)
        return;
    Size shape[MAX_RANK];
    for (uint32_t d = 0; d < value->type->rank; d++)
        shape[d] = has_dim(guess.dims, d) ? guess.shape[d] : UNKNOWN_SIZE;
    define_shape(sizes, value, shape);
}

// Drops the guesses that a visited block's results do not bear out. Returns whether all stand.
static bool check_guesses(Sizes *sizes, const Op *yield, Guess *guesses) {
    bool all_stand = true;
    for (uint32_t i = 0; i < yield->operand_count; i++) {
        Value *yielded = op_operand(yield, i);
        for (uint32_t d = 0; guesses[i].dims && d < yielded->type->rank; d++) {
            if (has_dim(guesses[i].dims, d) &&
                !size_equal(sizes->algebra, guesses[i].shape[d], sizes_of_dim(sizes, yielded, d))) {
                guesses[i].dims &= ~dim_bit(d);
                all_stand = false;
            }
        }
    }
    return all_stand;
}

// By induction: sizes that come out of the body as they went in never change.
static bool guesses_are_invariant(Sizes *sizes, Op *loop, Guess *guesses) {
    Block *body = op_body(loop);
    bool hold = false;
    for (uint32_t round = 0; !hold && round < MAX_GUESSES && can_look_ahead(sizes, body); round++) {
        sizes_suppose(sizes);
        for (uint32_t i = 0; i < loop->result_count; i++)
            define_as_guessed(sizes, loop_carried_arg(op_result(loop, i)), guesses[i]);
        look_ahead(sizes, body);
        hold = check_guesses(sizes, body->last, guesses);
        sizes_leave(sizes);
    }
    return hold;
}

void infer_loop(Sizes *sizes, Op *loop) {
    Guess *guesses = ARENA_NEW(&sizes->ctx->scratch, Guess, loop->result_count);
    for (uint32_t i = 0; i < loop->result_count; i++)
        guesses[i] = guess_like(sizes, loop_init_use(op_result(loop, i))->value);
    if (loop->kind == OP_SCF_FORALL || guesses_are_invariant(sizes, loop, guesses))
        for (uint32_t i = 0; i < loop->result_count; i++)
            define_as_guessed(sizes, op_result(loop, i), guesses[i]);
}

void define_carried_args(Sizes *sizes, Block *body) {
    const Op *loop = body->region->owner;
    for (uint32_t i = 0; i < loop->result_count; i++) {
        Value *result = op_result(loop, i);
        Guess invariant = guess_like(sizes, result);
        if (invariant.dims)
            invariant.dims &= ~value_sizes(sizes, result)->origins;
        define_as_guessed(sizes, loop_carried_arg(op_result(loop, i)), invariant);
    }
}

// A result has the sizes on which both branches agree.
void infer_branches(Sizes *sizes, Op *branches) {
    Block *first = op_body(branches);
    Block *second = op_region(branches, 1)->first;
    if (!can_look_ahead(sizes, first) || !can_look_ahead(sizes, second))
        return;
    Guess *guesses = ARENA_NEW(&sizes->ctx->scratch, Guess, branches->result_count);
    sizes_suppose(sizes);
    look_ahead(sizes, first);
    for (uint32_t i = 0; i < branches->result_count; i++)
        guesses[i] = guess_like(sizes, op_operand(first->last, i));
    sizes_leave(sizes);

    sizes_suppose(sizes);
    look_ahead(sizes, second);
    check_guesses(sizes, second->last, guesses);
    sizes_leave(sizes);
    for (uint32_t i = 0; i < branches->result_count; i++)
        define_as_guessed(sizes, op_result(branches, i), guesses[i]);
}
