// What stands behind the public handles, and the one way from a public function into the library.
#ifndef PLEAT_API_API_H
#define PLEAT_API_API_H

#include "api/handles.h"
#include "ir/dense.h"
#include "ir/location.h"
#include "pass/pipeline.h"
#include "support/mode.h"
#include "text/text.h"

#include <pleat/fusion.h>
#include <pleat/vector.h>

// An error's report shows this much of the file's name, and of the source line.
enum { REPORT_NAME_SIZE = 4096, REPORT_LINE_SIZE = 200 };

// An error or a remark, with the text that it points to.
typedef struct {
    PleatError error;
    char message[FAILURE_MESSAGE_SIZE];
    char report[REPORT_NAME_SIZE + FAILURE_MESSAGE_SIZE + 3 * REPORT_LINE_SIZE];
} Diagnostic;

// How deep each type or attribute that a builder made nests, by id.
typedef ARRAY(uint16_t) DepthTable;

struct PleatContext {
    Context ir;
    DepthTable type_depths, attr_depths;
    PleatFusionFilter *fusion_filter;
    void *fusion_user;
    PleatTileChooser *tile_chooser;
    void *tile_user;
    PleatRemarkHandler *remark_handler;
    void *remark_user;
    PleatTraitChooser *trait_chooser;
    void *trait_user;
    ARRAY(Resource *) borrowed; // By the id of the blob.
    PleatModule *modules;
    ThreadMode own_mode;         // In which the library computes.
    const ThreadMode *host_mode; // That of the caller, during a call.
    Diagnostic last;             // The error is kept in place, since it may be that memory ran out.
};

typedef enum {
    MODULE_VALID,
    MODULE_TO_LEGALIZE, // It may hold reshapes that only a legalizing pass can take.
    MODULE_CHANGED,     // By a builder, since it was verified.
    MODULE_BROKEN,      // A pass failed on it.
} ModuleState;

struct PleatModule {
    PleatContext *context;
    Module ir;
    ModuleState state;
    bool is_part;
    Arena ops;
    const char *text;          // That of its Source, or NULL.
    PleatModule *next, **link; // Among those of the context.
};

struct PleatPipeline {
    PleatContext *context;
    Pipeline steps;
};

typedef void ApiBody(Context *ctx, void *data);

// Runs `body` in the library's own mode, and releases its scratch memory. If it raises a failure,
// sets pleat_error() and returns `on_error`, or PLEAT_OUT_OF_MEMORY.
PleatStatus api_call(PleatContext *context, PleatStatus on_error, ApiBody *body, void *data);

// Runs a statement that calls back into the host, within api_call(), in the host's mode.
#define IN_HOST_MODE(context, ...)                                                                 \
    do {                                                                                           \
        ThreadMode interrupted = mode_switch((context)->host_mode);                                \
        __VA_ARGS__;                                                                               \
        mode_switch(&interrupted);                                                                 \
    } while (0)

// api_call() for a body that makes or changes the ops of `module`.
PleatStatus api_call_in(PleatModule *module, PleatStatus on_error, ApiBody *body, void *data);

// A module without ops. Returns NULL and sets pleat_error() if memory runs out.
PleatModule *module_new(PleatContext *context);

// Destroys `*module` and sets it to NULL unless `status` is PLEAT_OK. Returns `status`.
PleatStatus module_keep_if(PleatStatus status, PleatModule **module);

// Keeps the Source of this text for as long as the module. `text` may be NULL.
void module_share_text(PleatModule *module, const char *text);

OpTraits foreign_traits(PleatOpTraits traits);

// Refuses a part of a program, which cannot be run. Otherwise as api_require_valid().
PleatStatus api_require_whole(PleatModule *module);

// Verifies a module that is not known to be valid.
PleatStatus api_require_valid(PleatModule *module);

// The same, but also takes a module that is, or turns out to be, MODULE_TO_LEGALIZE.
PleatStatus api_require_sound(PleatModule *module);

// api_call_in() for a body that works on `module`, which is refused unless it is valid.
PleatStatus api_call_on(PleatModule *module, PleatStatus on_error, ApiBody *body, void *data);

typedef struct {
    PleatContext *context;
    PleatWrite *write;
    void *user;
    bool has_failed;
} ApiWriter;

// Passes output to the caller's function, and raises a failure if that refuses it.
Sink api_sink(ApiWriter *writer);

// Sets pleat_error() to a message that has no place in a source, and returns `status`.
PleatStatus api_refuse(PleatContext *context, PleatStatus status, const char *message);

// Sets pleat_error() to `message`, about what stands at `loc`.
void api_set_error(PleatContext *context, Loc loc, const char *message);

// The first position in `location`, which may be NULL.
PleatPosition api_position_in(const Attr *location);

// Gives the remarks of the pass that has just run to the handler.
void api_deliver_remarks(PleatContext *context);

#endif
