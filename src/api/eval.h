// What the functions of pleat/eval.h share.
#ifndef PLEAT_API_EVAL_H
#define PLEAT_API_EVAL_H

#include "api/api.h"
#include "check/search.h"
#include "native/jit/engine.h"

#include <pleat/eval.h>

#define DEFAULT_STEPS ((uint64_t)1 << 28)

// The memory of one public call, which is freed however that ends.
typedef struct {
    PleatContext *context;
    PleatRunOptions options;
    Arena arena;                // For the engines.
    Heap given, runs;           // For what lasts through the runs of a function, and for one run.
    Engine *reference, *engine; // The second is the one that the options ask for.
    const char *function;       // The name of the one that is running.
    void *data;
} Session;

typedef void SessionBody(Context *ctx, Session *session);

// The native engine, which from then on is the session's `engine`.
Engine *session_native(Session *session);

// Runs `body` as api_call() would. `options` may be NULL.
PleatStatus session_call(PleatContext *context, const PleatRunOptions *options,
                         PleatStatus on_error, SessionBody *body, void *data);

// A search for inputs of `function`. `default_steps` applies if the options give no limit.
Search session_search(Session *session, Op *function, Inputs *inputs, uint64_t default_steps);

// A function with a body, or another symbol.
typedef struct {
    Op *op;
    const char *name; // After the names of the modules that hold it, as in "inner::f".
} Entry;

typedef ARRAY(Entry) Entries;

// Whether the op is a function with a body.
bool is_entry(const Op *op);

// Those in the module and the modules inside it, in the scratch arena; and the same for all
// entries.
Entries list_symbols(Context *ctx, const Op *module, bool (*is_wanted)(const Op *op));
Entries list_entries(Context *ctx, const Op *module);

// Raises a failure if there is none of this name. `where` is what to call the module.
const Entry *find_entry(Context *ctx, const Entries *entries, const char *name, const char *where);

// The one with this name, or for NULL the only one, the only public one, or else @main.
const Entry *choose_entry(Context *ctx, const Entries *entries, const char *name);

// The session's options for the native engine. Raises a failure if they are wrong.
NativeOptions native_options(Context *ctx, Session *session);

// Sets `*copy` to a copy of the module after -O, or to NULL if the options say otherwise.
PleatStatus optimised_copy(PleatModule *module, const PleatRunOptions *options, PleatModule **copy);

// The entry's counterpart in such a copy; NULL if that is NULL.
Op *optimised_entry(Session *session, const PleatModule *copy);

// Repeats the last call of the session's native engine. The result is in the context.
const PleatTiming *time_last_call(Context *ctx, Session *session);

// The view may read the array in place. The array is a copy, in the context.
View view_of_array(Context *ctx, Heap *heap, const PleatArray *array);
PleatArray array_of_view(Context *ctx, Heap *heap, const View *view);

#endif
