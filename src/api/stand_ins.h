// Refusing a run that would have to make values up.
#ifndef PLEAT_API_STAND_INS_H
#define PLEAT_API_STAND_INS_H

#include "api/eval.h"

// Raises a failure at the first constant or global without data, or function without a body, that
// `entry` or a function that it refers to uses. It does not matter which branches a run takes.
void require_definitions(Context *ctx, const Op *entry);

// Raises a failure at the first argument that neither an input nor `shapes` gives a value.
void require_arguments(Context *ctx, const Entry *entry, const Inputs *inputs);

#endif
