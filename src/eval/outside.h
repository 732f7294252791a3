// What stands outside a function's own ops, for an engine that runs those in another way: the data
// of constants and globals, functions without a body, and printing. All is as the reference engine
// has it, and in the call's heap.
#ifndef PLEAT_EVAL_OUTSIDE_H
#define PLEAT_EVAL_OUTSIDE_H

#include "eval/engine.h"

typedef struct Machine Machine;

Machine *outside_of(Engine *reference, Call *call);

// These are dense, and last through the call. A global that is written becomes an output.
View outside_constant(Machine *m, const Op *constant);
View outside_global(Machine *m, const Op *definition, bool is_written);

// Makes this the value of a global, which becomes an output.
void outside_store(Machine *m, const Op *definition, const View *value);

// A new dense value of the type.
View outside_value(Machine *m, const Type *type, const int64_t *sizes, uint32_t rank);

void outside_print(Machine *m, const Type *type, const View *view);

// Sets the results of a function without a body.
void outside_respond(Machine *m, const Op *callee, const View *arguments, const View *results);

// Adds to the call's outputs the globals beside the function that ran, and what was printed.
void outside_finish(Machine *m, const Op *function);

#endif
