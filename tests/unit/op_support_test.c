// Which of sizes, effects, fusion, evaluation and kernels know each op, against op_support.txt.
// After a change that is meant: op_support_test --print > tests/unit/op_support.txt
#include "analysis/effects/effects.h"
#include "analysis/sizes/sizes.h"
#include "dialect/scalar/scalar.h"
#include "eval/machine.h"
#include "ir/signature.h"
#include "kernel/lift/lifter.h"
#include "pass/fusion/lift.h"
#include "text_fixture.h"

#include <stdio.h>

static bool is_scalar(Context *ctx, const Op *op) {
    return scalar_of_kind(op->kind, type_index(ctx), type_index(ctx)).run;
}

static bool fusion_knows(const Op *op) {
    bool is_of_tensors = str_is(dialect_prefix(attr_text(op->info->name)), "tensor");
    return op_has(op, TRAIT_STRUCTURED | TRAIT_ELEMENTWISE | TRAIT_CONTROL_FLOW) ||
           (is_of_tensors && op_has(op, TRAIT_RESHAPE | TRAIT_CAST)) || can_lift_copy_op(op->kind);
}

static bool evaluation_knows(Context *ctx, const Op *op) {
    return find_runner(op) != run_scalar_op || is_scalar(ctx, op);
}

static bool kernels_know(Context *ctx, const Op *op) {
    return can_lift_kind(op->kind) || op_has(op, TRAIT_STRUCTURED | TRAIT_CONSTANT) ||
           (is_scalar(ctx, op) && op->info->signature->results.count == 1);
}

static const char *word_if(bool is_known, const char *word) {
    return is_known ? word : "-";
}

// Of an op with no operands, which is enough to ask about its kind.
static const char *row_of(Context *ctx, unsigned kind) {
    const Op *op = op_new(ctx, op_info(ctx, kind), (Loc){0}, (OpCounts){0});
    return arena_printf(
        &ctx->arena, "%-48s%-7s%-9s%-8s%-12s%s%s\n", op->info->name->text,
        word_if(sizes_have_rule(op), "sizes"), word_if(op_states_effects(op), "effects"),
        word_if(fusion_knows(op), "fusion"), word_if(evaluation_knows(ctx, op), "evaluation"),
        word_if(kernels_know(ctx, op), "kernels"),
        op_has(op, TRAIT_TERMINATOR) ? "  (a terminator: see its parent)" : "");
}

static void each_op_is_known_where_the_table_says(void **state) {
    FILE *table = fopen(OP_SUPPORT_TABLE, "r");
    assert_non_null(table);
    char line[200];
    for (unsigned kind = 1; kind < OP_KIND_COUNT; kind++) {
        const char *stated = fgets(line, sizeof line, table) ? line : "nothing\n";
        const char *found = row_of(*state, kind);
        if (strcmp(stated, found) != 0)
            fail_msg("the table has\n%sbut the code has\n%sIf that is meant, run "
                     "op_support_test --print > %s",
                     stated, found, OP_SUPPORT_TABLE);
    }
    assert_null(fgets(line, sizeof line, table));
    assert_int_equal(fclose(table), 0);
}

static int print_table(void) {
    Context ctx;
    context_init(&ctx);
    dialects_register(&ctx);
    bool is_written = true;
    for (unsigned kind = 1; kind < OP_KIND_COUNT; kind++)
        is_written &= fputs(row_of(&ctx, kind), stdout) >= 0;
    context_free(&ctx);
    return !is_written;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--print") == 0)
        return print_table();
    const struct CMUnitTest tests[] = {TEST(each_op_is_known_where_the_table_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
