// Running a pass on the modules and functions that it applies to.
#ifndef PLEAT_PASS_MANAGER_H
#define PLEAT_PASS_MANAGER_H

#include "pass/pipeline.h"

// `module` is a verified builtin.module. Ids mean nothing afterwards: see ir_number().
void run_pass(Context *ctx, Op *module, const PassStep *step);

#endif
