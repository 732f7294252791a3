// The text of the files in runtime/, which the build embeds and which generated code starts with.
#ifndef PLEAT_NATIVE_RUNTIME_H
#define PLEAT_NATIVE_RUNTIME_H

#include <stdint.h>

extern const char runtime_scalars[], runtime_vectors[], runtime_threads[];

// As those files declare them.
typedef int KernelFunction(void *const *memory, int64_t begin, int64_t end, int64_t *culprit);
typedef int ShareFunction(KernelFunction *kernel, void *const *memory, int64_t tasks, int threads,
                          int64_t *culprit);

#endif
