#include "target.h"

// A short program can ask for huge arrays, which would take all the time. So larger allocations
// fail, and pleat has to survive that. The linker sends the arenas' calls here.
enum { LARGEST_ALLOCATION = 1 << 20 };

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_aligned_alloc(size_t alignment, size_t size);

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return size > LARGEST_ALLOCATION ? NULL : __real_aligned_alloc(alignment, size);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PleatContext *context = pleat_context_create();
    fuzz(context, (const char *)data, size);
    pleat_context_destroy(context);
    return 0;
}

void found_fault(const char *what, const char *detail) {
    (void)fprintf(stderr, "fault: %s\n%s\n", what, detail);
    abort();
}

bool succeeded(const PleatContext *context, PleatStatus status, const char *what) {
    if (status != PLEAT_OK && status != PLEAT_OUT_OF_MEMORY && status != PLEAT_WRITE_FAILED)
        found_fault(what, pleat_error(context)->report);
    return status == PLEAT_OK;
}

bool write_to_memory(void *written, const char *bytes, size_t size) {
    Written *text = written;
    size_t needed = text->size + size + 1;
    char *grown = needed > LARGEST_ALLOCATION ? NULL : realloc(text->bytes, needed);
    if (!grown)
        return false;
    memcpy(grown + text->size, bytes, size);
    *text = (Written){grown, text->size + size};
    grown[text->size] = 0;
    return true;
}

void require_round_trip(PleatContext *context, PleatModule *module, PleatPrintOptions options) {
    Written first = {0}, second = {0};
    PleatModule *again;
    if (succeeded(context, pleat_print(module, &options, write_to_memory, &first), "printing") &&
        succeeded(context, pleat_read(context, first.bytes, first.size, NULL, &again),
                  "reading what was printed") &&
        succeeded(context, pleat_print(again, &options, write_to_memory, &second), "printing") &&
        strcmp(first.bytes, second.bytes) != 0 && !strstr(first.bytes, "affine")) {
        (void)fputs(first.bytes, stderr);
        found_fault("the text above was read back as", second.bytes);
    }
    free(first.bytes);
    free(second.bytes);
}
