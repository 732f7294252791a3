// What the libFuzzer targets share. They see the public API alone.
#ifndef PLEAT_TESTS_FUZZ_TARGET_H
#define PLEAT_TESTS_FUZZ_TARGET_H

#include <pleat/eval.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Each target defines this. The context is fresh.
void fuzz(PleatContext *context, const char *bytes, size_t size);

// Ends the process, so that libFuzzer keeps the input.
_Noreturn void found_fault(const char *what, const char *detail);

// Whether `status` is PLEAT_OK. Anything else is a fault, but for a lack of memory.
bool succeeded(const PleatContext *context, PleatStatus status, const char *what);

// What a PleatWrite has been given. The caller frees `bytes`.
typedef struct {
    char *bytes;
    size_t size;
} Written;

// A PleatWrite whose `user` is a Written. Its bytes are followed by a 0.
bool write_to_memory(void *written, const char *bytes, size_t size);

// Prints the module, and finds a fault unless the text can be read and then prints the same.
// Affine expressions need not: as in MLIR, each reading may simplify them further.
void require_round_trip(PleatContext *context, PleatModule *module, PleatPrintOptions options);

#endif
