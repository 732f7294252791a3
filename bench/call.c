// Times compiled programs through the C API.
//
//     bench_call                  one call of a tiny function
//     bench_call DECODER.mlir     100 tokens, with one thread and stand-ins for the weights
//
// A decoder takes a token and its caches, and gives scores and then the longer caches. Each open
// size starts as 1.
#include "cli/input.h"

#include <pleat/program.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { TOKENS = 100, TINY_CALLS = 1000000, MOST_ARRAYS = 256, MOST_DIMS = 8, ROOM = 16 << 20 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// Returns NULL, and says why, if it cannot.
static PleatProgram *compile(const char *text, size_t size) {
    PleatContext *context = pleat_context_create();
    PleatModule *module;
    PleatProgram *program = NULL;
    PleatRunOptions options = {.native.threads = 1, .stand_ins = true};
    double start = now();
    if (pleat_read(context, text, size, NULL, &module) || pleat_compile(module, &options, &program))
        (void)fputs(pleat_error(context)->report, stderr);
    else
        printf("compiled in %.3f s\n", now() - start);
    pleat_context_destroy(context);
    return program;
}

static int time_tiny_call(void) {
    static const char text[] = "func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {\n"
                               "  %y = arith.mulf %x, %x : tensor<?xf32>\n"
                               "  return %y : tensor<?xf32>\n"
                               "}\n";
    PleatProgram *program = compile(text, strlen(text));
    float y[4];
    PleatArray input = {"f32", 1, (int64_t[]){4}, .data = (float[]){1, 2, 3, 4}};
    PleatCall call = {&input, 1, &(PleatResult){y, .capacity = sizeof y}, .result_count = 1};
    double start = now();
    for (int i = 0; i < TINY_CALLS; i++)
        if (!program || pleat_call(program, &call))
            return 1;
    printf("a call takes %.0f ns\n", (now() - start) / TINY_CALLS * 1e9);
    pleat_program_free(program);
    return 0;
}

// Two sets of arrays, which take turns as the caches that are read and written.
static int decode(PleatProgram *program) {
    static int64_t sizes[2][MOST_ARRAYS][MOST_DIMS];
    static void *data[2][MOST_ARRAYS];
    const PleatSignature *signature = pleat_program_signature(program);
    size_t count = signature->input_count;
    if (count != signature->result_count || count > MOST_ARRAYS)
        return fputs("the function is no decoder\n", stderr), 1;
    PleatArray inputs[MOST_ARRAYS];
    PleatResult results[MOST_ARRAYS];
    for (size_t i = 0; i < count; i++) {
        const PleatArrayType *type = &signature->inputs[i];
        for (size_t d = 0; d < type->rank && d < MOST_DIMS; d++)
            sizes[0][i][d] = type->sizes[d] == PLEAT_ANY_SIZE ? 1 : type->sizes[d];
        for (int set = 0; set < 2; set++)
            data[set][i] = aligned_alloc(64, ROOM);
        memset(data[0][i], 0, ROOM / 64);
        inputs[i] = (PleatArray){type->element, type->rank, sizes[0][i], .data = data[0][i]};
    }
    for (int token = 1; token <= TOKENS; token++) {
        for (size_t i = 0; i < count; i++) {
            int set = i ? token % 2 : 1;
            results[i] = (PleatResult){data[set][i], ROOM, sizes[set][i]};
        }
        PleatCall call = {inputs, count, results, .result_count = count};
        double start = now();
        if (pleat_call(program, &call))
            return fprintf(stderr, "%s\n", call.message), 1;
        double seconds = now() - start;
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        if (token % (TOKENS / 10) == 0)
            printf("token %3d: %.3f ms, peak memory %.1f MiB\n", token, seconds * 1e3,
                   (double)usage.ru_maxrss / 1024);
        for (size_t i = 1; i < count; i++)
            inputs[i] = (PleatArray){inputs[i].element, inputs[i].rank, results[i].sizes,
                                     .data = results[i].data};
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 2)
        return time_tiny_call();
    Input input;
    PleatProgram *program = input_open(&input, argv[1]) ? compile(input.bytes, input.size) : NULL;
    int status = program ? decode(program) : 1;
    pleat_program_free(program);
    return status;
}
