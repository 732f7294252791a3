#include "target.h"

#include <sanitizer/asan_interface.h>

// A short program can ask for a huge array. pleat must then see its allocation fail.
const char *__asan_default_options(void) {
    return "allocator_may_return_null=1:max_allocation_size_mb=64:quarantine_size_mb=32";
}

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
    char *grown = realloc(text->bytes, text->size + size + 1);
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
