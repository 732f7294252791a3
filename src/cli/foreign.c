#include "foreign.h"

#include <string.h>

static bool is_listed(const char *list, const char *name) {
    for (size_t length; *list; list += length + strspn(list + length, ", ")) {
        length = strcspn(list, ", ");
        if (length == strlen(name) && memcmp(list, name, length) == 0)
            return true;
    }
    return false;
}

static PleatOpTraits choose_traits(void *user, const char *name, PleatOpTraits traits) {
    static const PleatOpTraits by_flag[] = {PLEAT_OP_PURE, PLEAT_OP_FUNCTION, PLEAT_OP_ENTERABLE};
    const ForeignOps *foreign = user;
    for (size_t i = 0; i < foreign->count; i++) {
        int flag = foreign->arguments[i].flag - foreign->first_flag;
        if (flag >= 0 && flag < FOREIGN_FLAG_COUNT && is_listed(foreign->arguments[i].value, name))
            traits |= by_flag[flag];
    }
    return traits;
}

void declare_foreign_ops(PleatContext *context, ForeignOps *foreign) {
    pleat_set_trait_chooser(context, choose_traits, foreign);
}
