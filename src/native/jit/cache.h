// The directory of compiled libraries, which all of a user's runs share.
//
// A library is built under a name of its own and then renamed, so neither a kill nor a run beside
// this one can leave half of one under its key. A crash or a full disk still can, and loading such
// a file kills the process. So each ends with a hash of its contents and its name.
#ifndef PLEAT_NATIVE_JIT_CACHE_H
#define PLEAT_NATIVE_JIT_CACHE_H

#include "ir/context.h"

// Finds or makes the directory. Raises a failure unless it is the user's and nobody else can write
// to it, since what is in it gets to run.
const char *cache_open(Context *ctx, Arena *arena);

// Where the library of this source belongs. `toolchain` is a hash of all else that decides it.
const char *cache_path(Arena *arena, const char *directory, Str source, uint64_t toolchain);

// A new empty file to build that library in, or NULL with errno set.
const char *cache_temporary(Arena *arena, const char *path);

// Adds the hash to a finished library, and moves it to `path`. Returns false if it could not.
bool cache_publish(const char *temporary, const char *path);

// Whether `path` is a library as it was published under this name.
bool cache_holds(const char *path);

// Marks a library as used just now.
void cache_touch(const char *path);

// Removes the files that were used least recently, until the rest fit in the limit.
void cache_trim(Arena *scratch, const char *directory);

#endif
