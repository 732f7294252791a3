// What the size analysis knows, as text. docs/canonicalize.md shows the format.
#ifndef PLEAT_ANALYSIS_SIZES_PRINT_H
#define PLEAT_ANALYSIS_SIZES_PRINT_H

#include "analysis/sizes/sizes.h"
#include "shape/size_print.h"
#include "text/text.h"

// A printer for the sizes of this analysis, in the scratch arena.
SizePrinter sizes_printer(Sizes *sizes);

// Analyses each function in a verified module, and writes the facts of its values under the names
// that they have in the custom form. Renumbers the IR.
void print_sizes(Context *ctx, Op *module, Sink sink);

#endif
