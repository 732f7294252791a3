#include "array/print.h"

#include "array/number.h"

enum { SHOWN_AT_EACH_END = 3 };

typedef struct {
    const View *view;
    bool abridges;
    Sink sink;
    int64_t indices[MAX_RANK];
} Listing;

static void put(const Listing *listing, const char *text) {
    listing->sink.write(listing->sink.data, text, strlen(text));
}

static void put_separator(const Listing *listing, uint32_t dim) {
    bool is_innermost = dim + 1 == listing->view->rank;
    put(listing, is_innermost ? ", " : ",\n");
    for (uint32_t d = 0; d <= dim && !is_innermost; d++)
        put(listing, " ");
}

static void print_dim(Listing *listing, uint32_t dim) {
    const View *view = listing->view;
    if (dim == view->rank) {
        put(listing, element_text(view->buffer->element, view_read(view, listing->indices)).text);
        return;
    }
    int64_t resume = view->sizes[dim] - SHOWN_AT_EACH_END;
    put(listing, "[");
    for (int64_t i = 0; i < view->sizes[dim]; i++) {
        if (i)
            put_separator(listing, dim);
        if (listing->abridges && i == SHOWN_AT_EACH_END && i < resume) {
            put(listing, "...");
            put_separator(listing, dim);
            i = resume;
        }
        listing->indices[dim] = i;
        print_dim(listing, dim + 1);
    }
    put(listing, "]");
}

void print_view(const View *view, size_t limit, Sink sink) {
    Listing listing = {view, (size_t)view_count(view) > limit, .sink = sink};
    if (view_count(view) == 0)
        put(&listing, "[]");
    else
        print_dim(&listing, 0);
    put(&listing, "\n");
}
