// Builds a function without any text, optimises it, and walks the result. From the root:
//
//   cc -Iinclude examples/build_ir.c build/libpleat.a -lm -pthread -o build_ir && ./build_ir
#include <pleat/build.h>

#include <stdio.h>
#include <stdlib.h>

// Applies a named elementwise op, such as linalg.exp, into a new tensor.
static PleatValue *apply(PleatBuilder *b, const char *name, PleatValue *input) {
    const PleatType *type = pleat_value_type(input);
    PleatOpSpec spec = {.name = "tensor.empty", .result_types = &type, .result_count = 1};
    PleatValue *operands[] = {input, pleat_op_result(pleat_make_op(b, &spec), 0)};
    spec.name = name;
    spec.operands = operands;
    spec.operand_count = 2;
    return pleat_op_result(pleat_make_op(b, &spec), 0);
}

// Collapses a matrix to a vector of this type.
static PleatValue *flatten(PleatBuilder *b, PleatValue *matrix, const PleatType *type) {
    const PleatType *i64 = pleat_integer_type(b, 64);
    const PleatAttr *dims[] = {pleat_integer_attr(b, i64, 0), pleat_integer_attr(b, i64, 1)};
    const PleatAttr *group = pleat_array_attr(b, dims, 2);
    PleatNamedAttr groups = {"reassociation", pleat_array_attr(b, &group, 1)};
    PleatOpSpec spec = {.name = "tensor.collapse_shape",
                        .operands = &matrix,
                        .operand_count = 1,
                        .result_types = &type,
                        .result_count = 1,
                        .properties = &groups,
                        .property_count = 1};
    return pleat_op_result(pleat_make_op(b, &spec), 0);
}

// gate(x: 6x4) = tanh(flatten(exp(x))). The builder keeps the first failure, so nothing is checked
// until the end.
static PleatStatus build(PleatModule *module) {
    PleatBuilder builder = pleat_builder(module);
    PleatBuilder *b = &builder;
    const PleatType *f32 = pleat_float_type(b, "f32");
    const PleatType *matrix = pleat_tensor_type(b, (int64_t[]){6, 4}, 2, f32);
    const PleatType *flat = pleat_tensor_type(b, (int64_t[]){24}, 1, f32);
    PleatNamedAttr properties[] = {
        {"sym_name", pleat_string_attr(b, "gate")},
        {"function_type", pleat_type_attr(b, pleat_function_type(b, &matrix, 1, &flat, 1))},
    };
    b->location = pleat_location_attr(b, "gate.py", 1, 1);
    PleatOp *function = pleat_make_op(
        b, &(PleatOpSpec){.name = "func.func", .properties = properties, .property_count = 2});
    PleatBlock *body = pleat_make_block(b, pleat_op_region(function, 0), &matrix, 1);

    b->location = pleat_location_attr(b, "gate.py", 2, 5);
    PleatValue *y = apply(b, "linalg.exp", pleat_block_argument(body, 0));
    y = apply(b, "linalg.tanh", flatten(b, y, flat));
    pleat_make_op(b, &(PleatOpSpec){.name = "func.return", .operands = &y, .operand_count = 1});
    return pleat_finish(b);
}

// Prints an op's name and result types, and below it the ops that it holds.
static void outline(PleatContext *context, const PleatOp *op, int depth) {
    printf("%*s%s", 2 * depth, "", pleat_op_name(op));
    for (size_t i = 0; i < pleat_op_result_count(op); i++) {
        putchar(' ');
        pleat_type_print(context, pleat_value_type(pleat_op_result(op, i)), pleat_write_file,
                         stdout);
    }
    putchar('\n');
    for (size_t i = 0; i < pleat_op_region_count(op); i++) {
        PleatBlock *block = pleat_region_first_block(pleat_op_region(op, i));
        for (; block; block = pleat_block_next(block))
            for (PleatOp *inner = pleat_block_first_op(block); inner; inner = pleat_op_next(inner))
                outline(context, inner, depth + 1);
    }
}

int main(void) {
    PleatContext *context = pleat_context_create();
    if (!context)
        return EXIT_FAILURE;
    PleatModule *module;
    bool done = pleat_module_create(context, &module) == PLEAT_OK && build(module) == PLEAT_OK &&
                pleat_apply_passes(module, "O") == PLEAT_OK;
    if (done)
        outline(context, pleat_module_op(module), 0);
    else
        fputs(pleat_error(context)->report, stderr);
    pleat_context_destroy(context);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
