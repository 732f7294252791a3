// Compiling a function once, and calling it often.
//
//     PleatProgram *program;
//     pleat_compile(module, NULL, &program);
//     PleatArray x = {"f32", 2, (int64_t[]){rows, 64}, data};
//     PleatResult y = {output, sizeof output};
//     PleatCall call = {&x, 1, &y, 1};
//     if (pleat_call(program, &call) != PLEAT_OK)
//         puts(call.message);
//
// The conventions of pleat.h hold here.
#ifndef PLEAT_PROGRAM_H
#define PLEAT_PROGRAM_H

#include <pleat/eval.h>

#ifdef __cplusplus
extern "C" {
#endif

// Machine code for a function, with its constants. It needs neither its module nor its context.
typedef struct PleatProgram PleatProgram;

// Compiles the entry with the native engine, for all the sizes that its types allow and `shapes`
// does not fix. `options` may be NULL. Gives PLEAT_ERROR for a function that prints, or that calls
// one without a body.
PleatStatus pleat_compile(PleatModule *module, const PleatRunOptions *options,
                          PleatProgram **program);

// The kernels and the host code that pleat_compile() starts from, for people to read. The text is
// in memory of the context, and its form may change.
PleatStatus pleat_describe_kernels(PleatModule *module, const PleatRunOptions *options,
                                   const char **text);

// `program` may be NULL, and no call of it may be running.
void pleat_program_free(PleatProgram *program);

#define PLEAT_ANY_SIZE INT64_MIN

typedef struct {
    const char *element; // As in a PleatArray.
    size_t element_size;
    size_t rank;
    const int64_t *sizes; // Each may be PLEAT_ANY_SIZE.
    bool is_written;      // Of an argument: it is a memref that calls may write to.
} PleatArrayType;

typedef struct {
    size_t input_count, result_count;
    const PleatArrayType *inputs, *results;
} PleatSignature;

// It lives as long as the program.
const PleatSignature *pleat_program_signature(const PleatProgram *program);

// The caller's memory for a result, which gets its elements as in a PleatArray.
typedef struct {
    void *data;      // Aligned to its elements; fastest if aligned to 64 bytes.
    size_t capacity; // In bytes.
    int64_t *sizes;  // Gets those of the result, even if it does not fit. May be NULL.
} PleatResult;

// Gives memory of `size` bytes to the result at this position, or returns NULL.
typedef void *PleatAllocate(void *user, size_t position, size_t size);

enum { PLEAT_MESSAGE_SIZE = 256 };

typedef struct {
    // They are read in place. An index may be given as an i64, and `undefined` is ignored.
    const PleatArray *inputs;
    size_t input_count;
    PleatResult *results;
    size_t result_count;
    PleatAllocate *allocate; // For a result that does not fit. May be NULL.
    void *user;

    // Why the call failed. The file lives as long as the program, and may be NULL.
    const char *file;
    size_t line, column;
    char message[PLEAT_MESSAGE_SIZE];

    // Is asked with `user` about 20 times a second, though a running kernel ends first. Returns
    // false to stop the call with PLEAT_ERROR. May be NULL.
    bool (*goes_on)(void *user);
} PleatCall;

// Runs the function. Gives PLEAT_BAD_ARGUMENT if an input is not of its type, if a result does not
// fit, or if memory that is written overlaps another array. Gives PLEAT_ERROR if the function's ops
// do not accept the sizes, or if it traps.
//
// It keeps its temporaries for the next call, and so allocates nothing unless the sizes grow.
// Several threads may call one program at once. Calls that write to a global, which keeps its value
// from one to the next, then take turns.
PleatStatus pleat_call(PleatProgram *program, PleatCall *call);

#ifdef __cplusplus
}
#endif

#endif
