// Running a function: all that the checker and `pleat run` ask of an engine.
#ifndef PLEAT_EVAL_ENGINE_H
#define PLEAT_EVAL_ENGINE_H

#include "array/view.h"
#include "eval/noise.h"

// Something that a call leaves behind. A scalar is a view of rank 0.
typedef enum { OUTPUT_RESULT, OUTPUT_ARGUMENT, OUTPUT_GLOBAL, OUTPUT_PRINTED } OutputKind;

typedef struct {
    OutputKind kind;
    uint32_t position;  // Among the results, the arguments or the printed values.
    const Attr *symbol; // The name of a global.
    const Type *type;
    View view;
    const View *initial; // Of a global that a checked call wrote; else NULL.
} Output;

// Whether it is memory that the call left alone.
static inline bool output_is_unwritten(const Output *output) {
    bool is_memory = output->kind == OUTPUT_ARGUMENT || output->kind == OUTPUT_GLOBAL;
    return is_memory && !output->view.buffer->writes;
}

typedef enum {
    RELATION_NONE,
    RELATION_EQUAL,    // have == want
    RELATION_LAYOUT,   // The same, for two strides or offsets.
    RELATION_AT_MOST,  // have <= want
    RELATION_WITHIN,   // 0 <= have < want
    RELATION_MULTIPLE, // have is a multiple of want
    RELATION_DIFFERS,  // have != want
} Relation;

// A condition on two numbers that an op needs to hold.
typedef struct {
    Relation relation;
    int64_t have, want;
} Demand;

typedef enum {
    STOP_NONE,
    STOP_UNSUPPORTED, // The engine cannot run the program, whatever the inputs.
    STOP_LIMIT,       // The inputs need too many steps or elements.
    STOP_TRAP,        // The program did what has no meaning, or failed an assertion.
} StopKind;

enum { PLACE_LENGTH = 8 };

// Why a call failed, for the search for inputs that work. An engine may leave all but `kind` zero.
typedef struct {
    StopKind kind;
    bool is_assertion; // The trap is one that the program asks for.
    Demand unmet;
    uint64_t steps;               // That came before it.
    uint32_t place[PLACE_LENGTH]; // Greater, word by word, for a call that got further in the text.
} Stop;

// Is told now and then how many of the function's top-level ops are done. Returns false to stop.
typedef bool ProgressFunction(void *user, size_t done, size_t total);

// A step is one op on scalars, or on this many elements.
enum { STEP_ELEMENTS = 128 };

// A dry run still computes arrays this small, since they may be lists of sizes.
enum { DRY_RUN_ELEMENTS = MAX_RANK };

// A constant or a global whose data is dense_resource<__elided__>.
typedef struct {
    const Op *holder;
    const Type *type;
} Elided;

// What a check wants to know of a call besides its outputs. The lists are in the heap.
typedef struct {
    ARRAY(const Attr *) callees; // The name at each call of a function without a body.
    ARRAY(Elided) elided;        // Those that it read.
    uint64_t stack_bytes;        // The most that its allocas held at once.
    bool assumes_fast_math;      // Some op may ignore NaN, infinities or the sign of zero.
    bool lowers_otherwise;       // `as_lowered` would change what some op does.
    bool had_close_call; // A comparison or a rounding to an integer hung on the last bits of a
                         // computed float.
} Notes;

typedef struct {
    Heap *heap;
    Op *function;
    const View *arguments; // Stay young in the heap. Only those of memrefs are written.
    Noise noise;           // For the data and the functions that the text only declares.
    bool dry_run;          // Only sizes matter: large ops may leave their results uninitialised.
    bool is_unlegalized;   // The function may hold collapses that are no views; see shadow.h.
    bool is_checked;       // Keep what only a check needs.
    // Where upstream's lowering departs from an op's definition, follow that. For the reference
    // engine only.
    bool as_lowered;
    bool seeks_close_calls; // For its notes, which takes time.
    const Op *altered;      // One of `notes.elided` that gets other data than the rest; or NULL.
    uint64_t step_limit;
    ProgressFunction *progress; // May be NULL.
    void *user;

    // In the heap: the results, the memref arguments, the globals it wrote, and what it printed.
    ARRAY(Output) outputs;
    Notes notes;
    uint64_t steps;
    double skipped_steps; // Roughly what a dry run has spared itself.
    Stop stop;
} Call;

typedef struct Engine Engine;

struct Engine {
    // Runs a function of a verified module that does not change while the engine lives. Fills in
    // the outputs, or describes the stop and raises a failure.
    void (*run)(Engine *engine, Call *call);
};

// The interpreter that follows the ops' definitions. It lives in `arena`, and renumbers the
// functions that it runs.
Engine *reference_engine(Context *ctx, Arena *arena);

// Runs `body`, which makes the arguments of `call` and runs it, and returns whether it ended. If
// not, `call->stop` and ctx->failure say why. Passes on a failure to get memory.
bool call_catching(Context *ctx, Call *call, void (*body)(void *), void *data);

#endif
