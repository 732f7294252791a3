// pleat's C API: read MLIR text, run passes on it, and print it.
//
// A context owns all that is made in it, and frees it at the end. It serves one thread at a time;
// separate contexts share nothing. No function prints, exits or aborts: each that can fail returns
// a status, and pleat_error() then says why. Pointers are not NULL unless a comment allows it.
//
// No result depends on the calling thread's locale, rounding, flushing to zero or traps on floats.
// A callback finds those as the caller set them, and so does the caller afterwards.
#ifndef PLEAT_PLEAT_H
#define PLEAT_PLEAT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct PleatContext PleatContext;
typedef struct PleatModule PleatModule;
typedef struct PleatPipeline PleatPipeline;

typedef enum {
    PLEAT_OK,
    PLEAT_ERROR,         // The program is invalid, or cannot be treated as asked.
    PLEAT_BAD_ARGUMENT,  // Such as an unknown pass or a malformed option.
    PLEAT_OUT_OF_MEMORY, // The context can still be used, and destroyed.
    PLEAT_WRITE_FAILED,  // A PleatWrite returned false.
} PleatStatus;

// Such as "0.2.0".
const char *pleat_version(void);

// Contexts and errors

// Returns NULL if memory runs out.
PleatContext *pleat_context_create(void);

// Frees the context with its modules and pipelines. `context` may be NULL.
void pleat_context_destroy(PleatContext *context);

// Lets passes work on separate functions in up to `limit` threads, or with 0, in one a processor.
// A new context has a limit of 1. Threads start only where there is enough work, and end before the
// call that started them does. No result depends on them.
void pleat_set_threads(PleatContext *context, size_t limit);

typedef struct {
    const char *message; // The cause alone.
    const char *file;    // Given to pleat_read() or in a location; NULL if there is no place.
    size_t line, column; // From 1, in bytes; 0 if the error has no place.
    const char *report;  // Lines for a terminal: "file:line:column: error: ...", source and caret.
    const void *origin;  // Of the op at fault, if a builder gave it one.
} PleatError;

// Why the last call that failed in this context did. Valid until the next one fails.
const PleatError *pleat_error(const PleatContext *context);

// Takes a remark: something that a pass left as it was, and why. It has the form of an error, whose
// report says "remark:", and is valid during the call. The function must not use the context.
typedef void PleatRemarkHandler(void *user, const PleatError *remark);

// Has the remarks of each pass that succeeds given to `handler` when it ends: on the calling
// thread, in an order that does not depend on threads. Past 100, one more counts the rest. With
// NULL, as in a new context, they are dropped.
void pleat_set_remark_handler(PleatContext *context, PleatRemarkHandler *handler, void *user);

// The name among `count` that `word` is most likely a misspelling of, or NULL if `count` is 0.
const char *pleat_nearest_name(const char *word, const char *const *names, size_t count);

// How many bytes at the start of `text` are UTF-8 without control characters. A name in a module
// may hold any bytes; pleat's own messages and reports show the others escaped, as in \FF.
size_t pleat_printable_length(const char *text);

// Ops of other dialects

// Without any of these, such an op may do anything, and no pass enters its regions.
enum {
    PLEAT_OP_PURE = 1, // It neither touches memory nor has any other effect, and ends no block.
    // Its regions hold ordinary code: each block has a terminator, and a value is defined before it
    // is used. Passes rewrite that code, and may have it use more values from around the op.
    PLEAT_OP_ENTERABLE = 2,
    PLEAT_OP_FUNCTION = 4, // Its one region holds such code, which uses no value from outside.
};

typedef unsigned PleatOpTraits;

// Gives the traits of the ops of this name. `usual` are those that pleat knows of, as for util.func
// and gpu.launch. It must not use the context.
typedef PleatOpTraits PleatTraitChooser(void *user, const char *name, PleatOpTraits usual);

// Has `chooser` asked when the context first meets a name. It may be NULL.
void pleat_set_trait_chooser(PleatContext *context, PleatTraitChooser *chooser, void *user);

// Whether pleat has the ops of this dialect, such as "linalg".
bool pleat_knows_dialect(const PleatContext *context, const char *name);

// Reading and printing

// All zero is the default.
typedef struct {
    const char *name;    // The file's name in errors and locations; "<string>" if NULL.
    size_t lines_before; // The lines of that file that come before the text.
    bool borrow_text;    // Do not copy the text: it stays as it is until the context is destroyed.
    // The passes that will run, or NULL. With legalize-reshapes among them, the reader takes the
    // invalid reshapes which that pass repairs. Until it has, only pleat_check() takes the module.
    const PleatPipeline *pipeline;
} PleatReadOptions;

// Reads and verifies `size` bytes of MLIR text. `options` may be NULL. Sets `*module`, to NULL on
// failure.
PleatStatus pleat_read(PleatContext *context, const char *text, size_t size,
                       const PleatReadOptions *options, PleatModule **module);

// Checks the module again. Passes keep a module valid, so unless a builder has changed it, a
// failure is a fault in pleat.
PleatStatus pleat_verify(PleatModule *module);

// Makes a deep copy in the same context. Sets `*copy`, to NULL on failure.
PleatStatus pleat_clone(PleatModule *module, PleatModule **copy);

// Frees the module's ops and its copy of the text before the context ends. Types and attributes
// stay, once each, and so does a text that was the first to hold some large constant. `module` may
// be NULL.
void pleat_module_destroy(PleatModule *module);

// Takes the next `size` bytes of output. Returns false to stop with PLEAT_WRITE_FAILED.
typedef bool PleatWrite(void *user, const char *bytes, size_t size);

// A PleatWrite whose `user` is a FILE *.
bool pleat_write_file(void *file, const char *bytes, size_t size);

// All zero is the default.
typedef struct {
    bool generic;     // Print every op in the generic form.
    bool locations;   // Print each op's loc(...).
    bool local_scope; // Print attributes and locations in place, with no aliases.
    bool elide;       // Leave out the data of constants with more than `elide_above` elements.
    size_t elide_above;
} PleatPrintOptions;

// `options` may be NULL.
PleatStatus pleat_print(PleatModule *module, const PleatPrintOptions *options, PleatWrite *write,
                        void *user);

// Writes what is known of the sizes of each tensor, memref and integer in each function, under the
// names that pleat_print() gives them in the custom form. The text is for people, and may change in
// any version.
PleatStatus pleat_print_sizes(PleatModule *module, PleatWrite *write, void *user);

typedef struct {
    size_t functions; // With a body.
    size_t ops;       // At any depth, not counting the module itself.
    size_t reshapes;  // expand_shape, collapse_shape, reshape and memref.reinterpret_cast.
    size_t kernels;   // Structured linalg ops, named or generic.
} PleatCounts;

PleatCounts pleat_count(const PleatModule *module);

// Passes

typedef struct {
    const char *name;
    const char *choices; // Such as "never|always", the default first; NULL if the value is free.
    const char *help;
} PleatPassOption;

typedef struct {
    const char *name; // As on the command line, without dashes; "O" for -O.
    const char *help;
} PleatPass;

size_t pleat_pass_count(void);

// `index` is below pleat_pass_count(). The strings are static.
PleatPass pleat_pass(size_t index);

// Describes an option of pass `index`, from `position` 0 on. Returns false past the last one.
bool pleat_pass_option(size_t index, size_t position, PleatPassOption *option);

// Makes an empty list of passes. It can run on the modules of any context, in any threads at once,
// as long as its own context lives. Sets `*pipeline`, to NULL on failure.
PleatStatus pleat_pipeline_create(PleatContext *context, PleatPipeline **pipeline);

// Appends one pass. `options` is NULL, or such as "by=expansion", with spaces between several.
// legalize-reshapes goes before all other passes.
PleatStatus pleat_pipeline_add(PleatPipeline *pipeline, const char *name, const char *options);

// Appends passes in mlir-opt's syntax, such as "builtin.module(inline,func.func(cse))", or in a
// plain list, such as "O,fuse-reshapes{by=expansion}". Appends nothing on failure.
PleatStatus pleat_pipeline_parse(PleatPipeline *pipeline, const char *text);

size_t pleat_pipeline_length(const PleatPipeline *pipeline);

// The name of the pass at `step`, which is below the pipeline's length.
const char *pleat_pipeline_pass(const PleatPipeline *pipeline, size_t step);

// Runs the passes in order. A failure may leave the module half rewritten, so every later call on
// that module gives PLEAT_BAD_ARGUMENT.
PleatStatus pleat_apply(PleatModule *module, const PleatPipeline *pipeline);

// The same for one pass, for callers that look at the module between passes.
PleatStatus pleat_apply_step(PleatModule *module, const PleatPipeline *pipeline, size_t step);

// Parses `text` as pleat_pipeline_parse() does, and runs it. "O" does what `pleat opt -O` does.
PleatStatus pleat_apply_passes(PleatModule *module, const char *text);

#ifdef __cplusplus
}
#endif

#endif
