// Running a function, and checking that two modules compute the same.
//
// The conventions of pleat.h hold here. A callback must not call pleat on the same context.
#ifndef PLEAT_EVAL_H
#define PLEAT_EVAL_H

#include <pleat/pleat.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Is told now and then that `done` of the `total` ops of a function have run. Returns false to
// cancel that run.
typedef bool PleatProgress(void *user, const char *function, size_t done, size_t total);

typedef enum {
    PLEAT_REFERENCE_ENGINE, // Interprets each op by its definition.
    PLEAT_NATIVE_ENGINE,    // Compiles kernels for the inputs' sizes with the system's C compiler.
} PleatEngine;

// Whether there is a C compiler for the native engine: $PLEAT_CC, or else `cc` on the path.
bool pleat_has_native_engine(void);

// All zero is the default.
typedef struct {
    // Runs each op as it is written. Otherwise a run works on a copy of the module after
    // --channels-last and --fewest-reshapes, and both a run and a check fuse kernels and choose
    // faster forms of convolutions. A run whose sizes depend on data skips those passes.
    bool unoptimised;
    size_t threads;          // 0 for one a processor.
    const char *target;      // "avx512", "avx2" or "portable"; NULL for the best of this processor.
    double bench_seconds;    // If positive, a run repeats its call for about this long, to time it.
    PleatProgress *progress; // Counts compiled files instead of ops.
    bool any_size; // Runs the code that pleat_compile() makes, and none made for the inputs' sizes.
} PleatNativeOptions;

// All zero is the default.
typedef struct {
    const char *entry; // The name of a function, without the @.
    // One item for each argument, such as "tensor<4x6xf32>, index=3, tensor<8xf32>=0..5", or
    // numbered items for some, such as "1: index=3". What it leaves open is chosen so that the
    // function accepts it.
    const char *shapes;
    uint64_t seed;
    // A step is one op on scalars, or on 128 elements. 0 stands for 2^28 in a check, and for no
    // limit in a run.
    uint64_t max_steps;
    PleatProgress *progress;
    void *user; // For `progress`, and for the native engine's.
    PleatEngine engine;
    PleatNativeOptions native;
    // Lets seeded values stand in for a constant without data, a function without a body, and an
    // argument without an input when others have one. Otherwise each is an error that names it. A
    // check and a timed run imply this.
    bool stand_ins;
} PleatRunOptions;

// Checking

// In the order of the exit statuses of `pleat check`.
typedef enum {
    PLEAT_SAME,      // On the inputs that were tried.
    PLEAT_DIFFERENT, // Or AFTER traps where BEFORE does not.
    PLEAT_NO_VERDICT,
} PleatVerdict;

typedef struct {
    const char *function; // Or a public global that is lost.
    PleatVerdict verdict;
    size_t trials;           // The sets of inputs on which both sides agreed.
    const char *reason;      // The first difference, or why there is no verdict; else NULL.
    const char *shapes;      // As `shapes`, this gives the inputs in question again. May be NULL.
    const PleatError *error; // Why one side stopped, or NULL.
    const char *note; // What limits the worth of the verdict, such as a size that could only be 1.
    bool is_lost;     // The symbol is public in BEFORE and not in AFTER, so nothing was run.
} PleatFinding;

// The finding does not outlast the call.
typedef void PleatReport(void *user, const PleatFinding *finding);

// All zero is the default.
typedef struct {
    PleatRunOptions run; // Without an entry, each public function and global of BEFORE.
    // How far a computed float may move, relative to its magnitude or else its array's typical one.
    // 0 asks for the same bits. Without `has_tolerance` it suits the precision of the arithmetic,
    // and grows where the direction of rounding moves BEFORE further.
    bool has_tolerance;
    double tolerance;
    bool before_on_reference; // Whatever engine runs AFTER. This checks the engine too.
    PleatReport *report;      // Is given the finding for each function; may be NULL.
    void *user;
    // A function of which one run takes the reference engine more than a few seconds goes to the
    // native engine, and its finding has a note. This does nothing if `max_steps` is given.
    bool native_if_large;
} PleatCheckOptions;

// Compares two modules of one context. `options` may be NULL. `*verdict` is PLEAT_DIFFERENT if that
// holds for any function, PLEAT_SAME if that holds for all, and otherwise PLEAT_NO_VERDICT. Gives
// PLEAT_BAD_ARGUMENT if there is no function to compare. `before` may have been read for
// legalize-reshapes, which has not run on it.
PleatStatus pleat_check(PleatModule *before, PleatModule *after, const PleatCheckOptions *options,
                        PleatVerdict *verdict);

// Arrays

typedef enum { PLEAT_UNINITIALISED = 1, PLEAT_POISON = 2 } PleatUndefined;

// Elements in row-major order, little-endian, each in whole bytes. A scalar has rank 0.
typedef struct {
    const char *element; // Its type in MLIR, such as "f32", "ui8" or "complex<f64>".
    size_t rank;
    const int64_t *sizes;
    const void *data;
    const uint8_t *undefined; // The PleatUndefined bits of each element; NULL if all are defined.
} PleatArray;

// Reads `size` bytes in NumPy's .npy format, into memory of the context.
PleatStatus pleat_npy_read(PleatContext *context, const void *bytes, size_t size,
                           PleatArray *array);

// An element type that NumPy lacks, such as bf16 or i4, is written as the next wider one.
PleatStatus pleat_npy_write(PleatContext *context, const PleatArray *array, PleatWrite *write,
                            void *user);

// Prints nested lists. If there are more than `limit` elements, shows the ends of each dim only.
PleatStatus pleat_array_print(PleatContext *context, const PleatArray *array, size_t limit,
                              PleatWrite *write, void *user);

// Running

typedef struct {
    const char *name; // Such as "result 0", "argument 2", "global @g" or "printed value 0".
    PleatArray array;
} PleatOutput;

// All the launches in a call of one compiled kernel, or of a band of them that run slice by slice.
typedef struct {
    double seconds;
    size_t launches;
    const char *op;    // The name of the first op that it was made for.
    const char *loops; // Their extents and their tiling, for people to read.
    const char *file;  // Of that op, or NULL.
    size_t line, column;
} PleatKernelTime;

// Of one call, without compiling and without packing constants.
typedef struct {
    size_t calls;
    size_t threads;         // 1 for a call that is too short for more.
    double best, median;    // In seconds.
    size_t workspace_bytes; // That all temporaries share.
    size_t peak_bytes;      // Of the whole process, since it started its program.
    size_t launches;
    size_t kernel_count;
    const PleatKernelTime *kernels; // The slowest hundred, in order.
} PleatTiming;

// In memory of the context.
typedef struct {
    const PleatTiming *timing; // NULL unless the native engine was asked for it.
    const char *function;
    const char *shapes; // What was chosen, as `shapes` would give it; NULL if nothing was open.
    size_t count;
    const PleatOutput *outputs; // The results, the memory that was written, and what was printed.
} PleatOutputs;

// Runs the entry: by default the only function, the only public one, or else @main. The first
// `input_count` arguments are `inputs`. They are read in place, fastest if aligned to 64 bytes, and
// never written. Without inputs, the arguments are drawn from the seed. With some, each other one,
// or any whose `element` is NULL, needs a value in `shapes`, or `stand_ins`. `options` may be NULL.
// A trap gives PLEAT_ERROR.
PleatStatus pleat_run(PleatModule *module, const PleatRunOptions *options, const PleatArray *inputs,
                      size_t input_count, PleatOutputs *outputs);

// In memory of the context.
typedef struct {
    const char *source, *header;
} PleatCode;

// Writes the entry as C, with the kernels that the native engine would compile, and all constants.
// `options` may be NULL. Sizes and indices that its `shapes` leave open become arguments. Its
// `max_steps` limits the search for the workspace's size, and 0 stands for 2^28. The public names
// start with `name`, or with "model".
PleatStatus pleat_emit_c(PleatModule *module, const PleatRunOptions *options, const char *name,
                         PleatCode *code);

// In memory of the context.
typedef struct {
    const void *bytes;
    size_t size; // 0 if the source holds all constants.
} PleatWeights;

// The same, but constants of more than 256 KiB in all are left out of the source. Write them to a
// file whose path is that of the source followed by ".weights".
PleatStatus pleat_emit_c_and_weights(PleatModule *module, const PleatRunOptions *options,
                                     const char *name, PleatCode *code, PleatWeights *weights);

#ifdef __cplusplus
}
#endif

#endif
