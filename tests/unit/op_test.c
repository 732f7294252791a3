// The edits of ir/op.h and ir/builder.h, on ops that belong to no dialect.
#include "ir/builder.h"

#include <cmocka.h>

static const OpInfo plain_info;

// root { ^body(%arg): }
typedef struct {
    Context ctx;
    Op *root;
    Block *body;
    Value *arg;
} Fixture;

static Block *add_block(Fixture *f, Op *owner, uint32_t arg_count) {
    Block *block = block_new(&f->ctx, arg_count, (Loc){0});
    region_append(op_region(owner, 0), block);
    return block;
}

// Appends an op with one result and one empty region, and with `operand` unless that is NULL.
static Op *add_op(Fixture *f, Block *block, Value *operand) {
    OpCounts counts = {.operands = operand != NULL, .results = 1, .regions = 1};
    Op *op = op_new(&f->ctx, &plain_info, (Loc){0}, counts);
    if (operand)
        op_set_operand(op, 0, operand);
    op_insert(block, NULL, op);
    return op;
}

static int set_up(void **state) {
    Fixture *f = *state = test_malloc(sizeof *f);
    context_init(&f->ctx);
    f->root = op_new(&f->ctx, &plain_info, (Loc){0}, (OpCounts){.regions = 1});
    f->body = add_block(f, f->root, 1);
    f->arg = &f->body->args[0];
    return 0;
}

static int tear_down(void **state) {
    context_free(&((Fixture *)*state)->ctx);
    test_free(*state);
    return 0;
}

// Also checks every link of the list.
static uint32_t count_uses(const Value *value) {
    uint32_t count = 0;
    FOR_USES (use, value) {
        assert_ptr_equal(*use->link, use);
        assert_ptr_equal(op_operand(use->user, use_position(use)), value);
        count++;
    }
    return count;
}

static void assert_order(const Block *block, Op *const *ops, size_t count) {
    size_t at = 0;
    FOR_OPS (op, block) {
        assert_true(at < count);
        assert_ptr_equal(op, ops[at++]);
        assert_ptr_equal(op->block, block);
    }
    assert_int_equal(at, count);
    FOR_OPS_REVERSED (op, block)
        assert_ptr_equal(op, ops[--at]);
    assert_int_equal(at, 0);
}

static void use_lists_follow_every_change_of_operand(void **state) {
    enum { VALUES = 3, OPERANDS = 12 };
    Fixture *f = *state;
    Value *values = block_new(&f->ctx, VALUES, (Loc){0})->args;
    Op *user = op_new(&f->ctx, &plain_info, (Loc){0}, (OpCounts){.operands = OPERANDS});
    for (uint64_t step = 1; step < 1000; step++) {
        uint64_t random = hash_word(0, step);
        uint64_t chosen = random / OPERANDS % (VALUES + 1);
        op_set_operand(user, random % OPERANDS, chosen < VALUES ? &values[chosen] : NULL);
        for (Value *value = values; value < values + VALUES; value++) {
            uint32_t expected = 0;
            for (uint32_t i = 0; i < OPERANDS; i++)
                expected += op_operand(user, i) == value;
            assert_int_equal(count_uses(value), expected);
            assert_int_equal(value_has_one_use(value), expected == 1);
        }
    }
}

static void ops_move_to_any_place_in_a_block(void **state) {
    Fixture *f = *state;
    Op *a = add_op(f, f->body, NULL);
    Op *b = add_op(f, f->body, NULL);
    Op *c = add_op(f, f->body, NULL);
    op_detach(c);
    op_insert(f->body, a, c);
    assert_order(f->body, (Op *[]){c, a, b}, 3);
    op_detach(c);
    op_insert(f->body, b, c);
    assert_order(f->body, (Op *[]){a, c, b}, 3);
    FOR_OPS (op, f->body)
        op_erase(op);
    assert_null(f->body->first);
    assert_null(f->body->last);
}

static void replacing_an_op_moves_its_uses_and_drops_those_inside(void **state) {
    Fixture *f = *state;
    Op *old = add_op(f, f->body, f->arg);
    add_op(f, add_block(f, old, 0), f->arg);
    Op *user = add_op(f, f->body, op_result(old, 0));
    assert_int_equal(count_uses(f->arg), 2);
    assert_false(op_is_unused(old));

    op_replace(old, f->arg);
    assert_true(op_is_unused(old));
    assert_null(old->block);
    assert_ptr_equal(op_operand(user, 0), f->arg);
    assert_order(f->body, &user, 1);
    value_replace(f->arg, f->arg);
    assert_int_equal(count_uses(f->arg), 1);
}

static void taken_blocks_belong_to_their_new_op(void **state) {
    Fixture *f = *state;
    Op *from = add_op(f, f->body, NULL);
    Op *into = add_op(f, f->body, NULL);
    Block *own = add_block(f, into, 0);
    Op *inner = add_op(f, add_block(f, from, 0), NULL);
    assert_true(op_is_within(inner, from));

    region_take(op_region(into, 0), op_region(from, 0));
    assert_null(op_body(from));
    assert_ptr_equal(own->next, inner->block);
    assert_ptr_equal(op_parent(inner), into);
    assert_false(op_is_within(inner, from));
    assert_true(op_is_within(inner, f->root));
}

static void numbering_follows_the_text(void **state) {
    Fixture *f = *state;
    Op *outer = add_op(f, f->body, NULL);
    Op *last = add_op(f, f->body, NULL);
    Op *inner = add_op(f, add_block(f, outer, 1), NULL);
    ir_number(&f->ctx, f->root);
    Op *ops[] = {f->root, outer, inner, last};
    for (size_t i = 0; i < LENGTH_OF(ops); i++)
        assert_int_equal(ops[i]->id, i);
    Value *values[] = {f->arg, outer->results, inner->block->args, inner->results, last->results};
    for (size_t i = 0; i < LENGTH_OF(values); i++)
        assert_int_equal(values[i]->id, i);
    assert_int_equal(add_op(f, f->body, NULL)->id, LENGTH_OF(ops));
}

// outer(%arg) { ^first: branch(%later) [^second]  ^second: %later = op(%arg) }
static void a_clone_refers_to_its_own_values_and_blocks(void **state) {
    Fixture *f = *state;
    Op *other = add_op(f, f->body, NULL);
    Op *outer = add_op(f, f->body, f->arg);
    Block *first = add_block(f, outer, 0);
    Op *later = add_op(f, add_block(f, outer, 0), f->arg);
    Op *branch = op_new(&f->ctx, &plain_info, (Loc){0}, (OpCounts){.operands = 1, .successors = 1});
    op_set_operand(branch, 0, op_result(later, 0));
    op_successors(branch)[0] = later->block;
    op_insert(first, NULL, branch);

    ValueMap map = {0};
    value_map_set(&f->ctx, &map, f->arg, op_result(other, 0));
    Builder builder = builder_before(&f->ctx, outer);
    Op *copy = build_clone(&builder, outer, &map);
    assert_order(f->body, (Op *[]){other, copy, outer}, 3);

    Op *branch_copy = op_body(copy)->first;
    Op *later_copy = op_body(copy)->next->first;
    assert_ptr_equal(op_successors(branch_copy)[0], later_copy->block);
    assert_ptr_equal(op_operand(branch_copy, 0), op_result(later_copy, 0));
    assert_ptr_equal(value_map_get(&map, op_result(outer, 0)), op_result(copy, 0));
    assert_int_equal(count_uses(op_result(other, 0)), 2);
    assert_int_equal(count_uses(f->arg), 2);
    assert_int_equal(count_uses(op_result(later, 0)), 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(use_lists_follow_every_change_of_operand),
        TEST(ops_move_to_any_place_in_a_block),
        TEST(replacing_an_op_moves_its_uses_and_drops_those_inside),
        TEST(taken_blocks_belong_to_their_new_op),
        TEST(numbering_follows_the_text),
        TEST(a_clone_refers_to_its_own_values_and_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
