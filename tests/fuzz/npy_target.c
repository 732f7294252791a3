// Any bytes are refused, or give an array that can be printed, and that survives being saved.
#include "target.h"

enum { PRINTED_ELEMENTS = 100 };

static bool save(PleatContext *context, const PleatArray *array, Written *file) {
    return succeeded(context, pleat_npy_write(context, array, write_to_memory, file), "saving");
}

void fuzz(PleatContext *context, const char *bytes, size_t size) {
    PleatArray array, again;
    if (pleat_npy_read(context, bytes, size, &array) != PLEAT_OK)
        return;
    Written text = {0}, first = {0}, second = {0};
    succeeded(context, pleat_array_print(context, &array, PRINTED_ELEMENTS, write_to_memory, &text),
              "printing");
    if (save(context, &array, &first) &&
        succeeded(context, pleat_npy_read(context, first.bytes, first.size, &again),
                  "reading what was saved") &&
        save(context, &again, &second) &&
        (first.size != second.size || memcmp(first.bytes, second.bytes, first.size) != 0))
        found_fault("saving and reading changed the array", text.bytes);
    free(text.bytes);
    free(first.bytes);
    free(second.bytes);
}
