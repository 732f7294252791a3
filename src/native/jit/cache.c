#include "native/jit/cache.h"

#include "support/hash.h"
#include "support/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PREFIX "kernels-"

enum { DEFAULT_LIMIT_MIB = 256, MIB = 1 << 20 };

static bool make_directory(const char *path) {
    return mkdir(path, S_IRWXU) == 0 || errno == EEXIST;
}

// A user without a home that can be written gets a directory under /tmp.
static const char *default_directory(Arena *arena) {
    const char *parent = environment_setting("XDG_CACHE_HOME");
    if (!parent && environment_setting("HOME"))
        parent = arena_printf(arena, "%s/.cache", environment_setting("HOME"));
    const char *directory = parent ? arena_printf(arena, "%s/pleat", parent) : NULL;
    if (directory && make_directory(parent) && make_directory(directory))
        return directory;
    return arena_printf(arena, "/tmp/pleat-%u", (unsigned)geteuid());
}

const char *cache_open(Context *ctx, Arena *arena) {
    const char *directory = environment_setting("PLEAT_CACHE_DIR");
    if (!directory)
        directory = default_directory(arena);
    char resolved[PATH_MAX];
    struct stat status;
    if (!make_directory(directory) || !realpath(directory, resolved) ||
        stat(resolved, &status) != 0)
        fail_at(ctx, NULL, "cannot make the cache '%s': %m; PLEAT_CACHE_DIR can name another",
                directory);
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH)))
        fail_at(ctx, NULL,
                "the cache '%s' must be a directory that is yours and that no one else can write "
                "to; PLEAT_CACHE_DIR can name another",
                directory);
    return arena_printf(arena, "%s", resolved);
}

const char *cache_path(Arena *arena, const char *directory, Str source, uint64_t toolchain) {
    return arena_printf(arena, "%s/" PREFIX "%016" PRIx64 "%016" PRIx64 ".so", directory,
                        hash_bytes(source.bytes, source.length, toolchain),
                        hash_bytes(source.bytes, source.length, ~toolchain));
}

const char *cache_temporary(Arena *arena, const char *path) {
    char *temporary = arena_printf(arena, "%s.XXXXXX", path);
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return NULL;
    close(file);
    return temporary;
}

// Of the first `size` bytes, for a library at `path`. Returns false if they cannot be read.
static bool hash_file(int file, off_t size, const char *path, uint64_t *hash) {
    enum { CHUNK_SIZE = 16 << 10 };
    const char *name = strrchr(path, '/');
    *hash = hash_bytes(name, strlen(name), 0);
    for (off_t at = 0; at < size; at += CHUNK_SIZE) {
        char chunk[CHUNK_SIZE];
        ssize_t length = size - at < CHUNK_SIZE ? size - at : CHUNK_SIZE;
        if (pread(file, chunk, length, at) != length)
            return false;
        *hash = hash_bytes(chunk, length, *hash);
    }
    return true;
}

// Returns -1 unless it is a regular file. Opening a pipe must not wait for its other end.
static int open_library(const char *path, int access, off_t *size) {
    int file = open(path, access | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        *size = status.st_size;
        return file;
    }
    if (file >= 0)
        close(file);
    return -1;
}

bool cache_publish(const char *temporary, const char *path) {
    off_t size;
    int file = open_library(temporary, O_RDWR, &size);
    if (file < 0)
        return false;
    uint64_t hash;
    bool is_sealed =
        hash_file(file, size, path, &hash) && pwrite(file, &hash, sizeof hash, size) == sizeof hash;
    rmdir(path); // Renaming replaces anything else.
    return close(file) == 0 && is_sealed && rename(temporary, path) == 0;
}

bool cache_holds(const char *path) {
    off_t size;
    int file = open_library(path, O_RDONLY, &size);
    if (file < 0)
        return false;
    uint64_t stated;
    uint64_t hash;
    size -= sizeof stated;
    bool is_whole = size > 0 && pread(file, &stated, sizeof stated, size) == sizeof stated &&
                    hash_file(file, size, path, &hash) && hash == stated;
    close(file);
    return is_whole;
}

void cache_touch(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}

typedef struct {
    const char *path;
    struct timespec used;
    off_t size;
} Entry;

typedef struct {
    Arena *arena;
    const char *directory;
    DIR *stream;
    ARRAY(Entry) entries;
} Survey;

static void list_entries(void *data) {
    Survey *survey = data;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this stream.
    for (const struct dirent *file; (file = readdir(survey->stream));) {
        struct stat status;
        if (strncmp(file->d_name, PREFIX, strlen(PREFIX)) != 0 ||
            fstatat(dirfd(survey->stream), file->d_name, &status, 0) != 0)
            continue;
        const char *path = arena_printf(survey->arena, "%s/%s", survey->directory, file->d_name);
        ARRAY_PUSH(survey->arena, survey->entries, (Entry){path, status.st_mtim, status.st_size});
    }
}

static int newest_first(const void *a, const void *b) {
    struct timespec x = ((const Entry *)a)->used;
    struct timespec y = ((const Entry *)b)->used;
    return x.tv_sec != y.tv_sec ? (x.tv_sec < y.tv_sec) - (x.tv_sec > y.tv_sec)
                                : (x.tv_nsec < y.tv_nsec) - (x.tv_nsec > y.tv_nsec);
}

// A library that another run has loaded stays mapped there. One that it is still building has a
// name that is not yet a key, and is spared unless a killed run left it long ago.
void cache_trim(Arena *scratch, const char *directory) {
    enum { LONGEST_BUILD_SECONDS = 3600 };
    const char *limit = environment_setting("PLEAT_CACHE_MIB");
    double room = (double)(limit ? strtoull(limit, NULL, 10) : DEFAULT_LIMIT_MIB) * MIB;
    Survey survey = {scratch, directory, .stream = opendir(directory)};
    if (!survey.stream)
        return;
    bool is_listed = failure_catch(scratch->failure, list_entries, &survey);
    closedir(survey.stream);
    if (!is_listed || !survey.entries.count)
        return;
    qsort(survey.entries.items, survey.entries.count, sizeof(Entry), newest_first);
    time_t now = time(NULL);
    FOR_EACH (entry, survey.entries) {
        room -= (double)entry->size;
        bool is_finished = strcmp(strrchr(entry->path, '.'), ".so") == 0;
        if (is_finished ? room < 0 : now - entry->used.tv_sec > LONGEST_BUILD_SECONDS)
            unlink(entry->path);
    }
}
