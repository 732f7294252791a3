// A view as nested lists, one innermost list a line.
#ifndef PLEAT_ARRAY_PRINT_H
#define PLEAT_ARRAY_PRINT_H

#include "array/view.h"
#include "text/text.h"

// With more than `limit` elements, leaves out the middle of each long dim.
void print_view(const View *view, size_t limit, Sink sink);

#endif
