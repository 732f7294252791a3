// The text of the files in runtime/, which the build embeds and which generated code starts with.
#ifndef PLEAT_NATIVE_RUNTIME_H
#define PLEAT_NATIVE_RUNTIME_H

#include "native/runtime/launches.h"

extern const char runtime_launches[], runtime_scalars[], runtime_vectors[], runtime_vector_math[],
    runtime_threads[], runtime_openmp[], runtime_instructions[], runtime_host[], runtime_pool[],
    runtime_weights[], runtime_standalone[];

#endif
