// Arrays as the caller holds them, and as files and text.
#include "api/eval.h"
#include "array/npy.h"
#include "array/number.h"
#include "array/print.h"
#include "ir/describe.h"

#include <inttypes.h>

_Static_assert((int)PLEAT_UNINITIALISED == TAINT_UNINITIALISED && (int)PLEAT_POISON == TAINT_POISON,
               "the bits pass between the two as they are");

View view_of_array(Context *ctx, Heap *heap, const PleatArray *array) {
    const Type *element = read_type(ctx, str_of(arena_printf(&ctx->arena, "%s", array->element)));
    if (!is_storable(element))
        fail_at(ctx, NULL, "an array cannot have elements of type %s", type_text(ctx, element));
    bool is_valid = array->rank <= MAX_RANK;
    for (size_t d = 0; d < array->rank && is_valid; d++)
        is_valid = array->sizes[d] >= 0;
    if (!is_valid || count_elements(array->sizes, array->rank) > MAX_ELEMENTS) {
        fail_at(ctx, NULL,
                "an array has at most %d dims and %" PRId64 " elements, and no negative size",
                MAX_RANK, MAX_ELEMENTS);
    }
    View view = view_defined(heap, element, array->sizes, array->rank, array->data);
    if (!array->undefined)
        return view;
    view = view_clone(heap, &view);
    for (int64_t i = 0; i < view.buffer->count; i++)
        view.buffer->taints[i] = array->undefined[i] & TAINT_UNDEFINED;
    return view;
}

// The elements start a cache line, so that kernels can read them where they are at full speed.
PleatArray array_of_view(Context *ctx, Heap *heap, const View *view) {
    const Buffer *dense = view->buffer;
    if (dense->count != view_count(view) || !view_is_dense(view) || dense->taint_stride > 1)
        dense = view_clone(heap, view).buffer;
    uint8_t *undefined = NULL;
    for (int64_t i = 0; i < dense->count && dense->taint_stride; i++) {
        if (!(dense->taints[i] & TAINT_UNDEFINED))
            continue;
        if (!undefined)
            undefined = ARENA_NEW(&ctx->arena, uint8_t, dense->count);
        undefined[i] = dense->taints[i] & TAINT_UNDEFINED;
    }
    size_t size = dense->count * dense->element_size;
    uint8_t *data = cache_aligned(arena_alloc(&ctx->arena, size + CACHE_LINE));
    return (PleatArray){.element = arena_printf(&ctx->arena, "%s", type_text(ctx, dense->element)),
                        .rank = view->rank,
                        .sizes = ARENA_COPY(&ctx->arena, view->sizes, view->rank),
                        .data = memcpy(data, dense->bytes, size),
                        .undefined = undefined};
}

typedef struct {
    Str file;
    PleatArray *array;
} Loading;

static void load(Context *ctx, Session *session) {
    const Loading *loading = session->data;
    View view = npy_read(ctx, &session->given, loading->file);
    *loading->array = array_of_view(ctx, &session->given, &view);
}

PleatStatus pleat_npy_read(PleatContext *context, const void *bytes, size_t size,
                           PleatArray *array) {
    *array = (PleatArray){0};
    return session_call(context, NULL, PLEAT_ERROR, load, &(Loading){{bytes, size}, array});
}

typedef struct {
    const PleatArray *array;
    bool as_text;
    size_t limit;
    ApiWriter writer;
} Saving;

static void save(Context *ctx, Session *session) {
    Saving *saving = session->data;
    View view = view_of_array(ctx, &session->given, saving->array);
    if (saving->as_text)
        print_view(&view, saving->limit, api_sink(&saving->writer));
    else
        npy_write(ctx, &session->given, &view, api_sink(&saving->writer));
}

static PleatStatus save_array(PleatContext *context, Saving saving) {
    PleatStatus status = session_call(context, NULL, PLEAT_BAD_ARGUMENT, save, &saving);
    return saving.writer.has_failed ? PLEAT_WRITE_FAILED : status;
}

PleatStatus pleat_npy_write(PleatContext *context, const PleatArray *array, PleatWrite *write,
                            void *user) {
    return save_array(context, (Saving){array, .writer = {context, write, user, false}});
}

PleatStatus pleat_array_print(PleatContext *context, const PleatArray *array, size_t limit,
                              PleatWrite *write, void *user) {
    return save_array(context, (Saving){array, true, limit, {context, write, user, false}});
}
