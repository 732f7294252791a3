// Any bytes are refused, or give a module that survives printing in both forms.
#include "target.h"

void fuzz(PleatContext *context, const char *bytes, size_t size) {
    // With the text borrowed, AddressSanitizer sees a read past its end.
    PleatReadOptions options = {.borrow_text = true};
    PleatModule *module;
    if (pleat_read(context, bytes, size, &options, &module) != PLEAT_OK)
        return;
    require_round_trip(context, module, (PleatPrintOptions){0});
    require_round_trip(context, module, (PleatPrintOptions){.generic = true, .locations = true});
}
