// Optimises a small program through the C API, and prints it. From the root of the repository:
//
//   cc -Iinclude examples/optimize.c build/libpleat.a -lm -pthread -o optimize && ./optimize
#include <pleat/pleat.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Two elementwise ops, with a reshape between them and another after them.
static const char program[] =
    "func.func @gate(%x: tensor<?x64xf32>, %n: index) -> tensor<?x64xf32> {\n"
    "  %exp = math.exp %x : tensor<?x64xf32>\n"
    "  %heads = tensor.expand_shape %exp [[0], [1, 2]] output_shape [%n, 4, 16]\n"
    "      : tensor<?x64xf32> into tensor<?x4x16xf32>\n"
    "  %tanh = math.tanh %heads : tensor<?x4x16xf32>\n"
    "  %y = tensor.collapse_shape %tanh [[0], [1, 2]] : tensor<?x4x16xf32> into tensor<?x64xf32>\n"
    "  return %y : tensor<?x64xf32>\n"
    "}\n";

static PleatStatus optimize(PleatContext *context) {
    PleatReadOptions options = {.name = "gate.mlir"};
    PleatModule *module;
    PleatStatus status = pleat_read(context, program, strlen(program), &options, &module);
    if (status != PLEAT_OK)
        return status;

    size_t reshapes = pleat_count(module).reshapes;
    status = pleat_apply_passes(module, "O");
    if (status != PLEAT_OK)
        return status;

    printf("// reshapes: %zu before, %zu after\n", reshapes, pleat_count(module).reshapes);
    return pleat_print(module, NULL, pleat_write_file, stdout);
}

int main(void) {
    PleatContext *context = pleat_context_create();
    if (!context)
        return EXIT_FAILURE;
    PleatStatus status = optimize(context);
    if (status != PLEAT_OK)
        fputs(pleat_error(context)->report, stderr);
    pleat_context_destroy(context);
    return status == PLEAT_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
