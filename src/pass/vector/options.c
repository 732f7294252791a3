#include "pass/vector/options.h"

#include <stdlib.h>

// A million ops take about a second and some hundred megabytes.
enum { DEFAULT_MAX_OPS = 1000000, MAX_NUMBER = 1000000000 };

// The widest vector registers of this processor. NEON, SSE and most others have 128 bits.
static int64_t host_vector_bits(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return 512;
    if (__builtin_cpu_supports("avx2"))
        return 256;
#endif
    return 128;
}

// Reads a number from 1 to MAX_NUMBER and steps over it. Returns 0 if there is none.
static int64_t read_size(const char **text) {
    if (**text < '0' || **text > '9')
        return 0;
    char *end;
    long long number = strtoll(*text, &end, 10);
    *text = end;
    return number > MAX_NUMBER ? 0 : number;
}

static int64_t parse_number(Context *ctx, const char *option, const char *text, int64_t otherwise) {
    if (!text)
        return otherwise;
    const char *at = text;
    int64_t number = read_size(&at);
    if (!number || *at)
        fail_at(ctx, NULL, "option '%s' takes a number from 1 to %d, not '%s'", option, MAX_NUMBER,
                text);
    return number;
}

static void parse_tile(Context *ctx, const char *text, UnrollOptions *options) {
    for (const char *at = text;; at++) {
        int64_t size = read_size(&at);
        if (!size || (*at && *at != 'x') || options->tile_rank == MAX_RANK)
            fail_at(ctx, NULL,
                    "option 'shape' takes 'native' or a tile such as 2x4, with up to %d sizes from "
                    "1 to %d, not '%s'",
                    MAX_RANK, MAX_NUMBER, text);
        options->tile[options->tile_rank++] = size;
        if (!*at)
            return;
    }
}

UnrollOptions parse_unroll_options(Context *ctx, const char *shape, const char *bits,
                                   const char *max_ops) {
    UnrollOptions options = {.bits = parse_number(ctx, "bits", bits, host_vector_bits()),
                             .max_ops = parse_number(ctx, "max-ops", max_ops, DEFAULT_MAX_OPS)};
    if (shape && strcmp(shape, "native") != 0)
        parse_tile(ctx, shape, &options);
    if (bits && options.tile_rank)
        fail_at(ctx, NULL, "option 'bits' goes with shape=native, not with shape=%s", shape);
    return options;
}
