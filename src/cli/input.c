#include "input.h"

#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// A hint that POSIX lacks.
#ifndef MAP_POPULATE
#define MAP_POPULATE 0
#endif

enum { FIRST_CAPACITY = 256 << 10 };

static bool read_to_end(Input *input, int file) {
    for (size_t capacity = 0;;) {
        if (input->size == capacity) {
            capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
            char *larger = realloc(input->bytes, capacity);
            if (!larger)
                return false;
            input->bytes = larger;
        }
        ssize_t count = read(file, input->bytes + input->size, capacity - input->size);
        if (count > 0)
            input->size += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return count == 0;
    }
}

// A mapping shares the pages of the file's cache, where reading would clear and fill new ones.
static bool load(Input *input, int file) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return false;
    if (file == STDIN_FILENO || !S_ISREG(status.st_mode) || status.st_size == 0)
        return read_to_end(input, file);
    size_t size = (size_t)status.st_size;
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
    if (bytes == MAP_FAILED)
        return false;
    *input = (Input){input->name, bytes, size, true};
    return true;
}

bool input_open(Input *input, const char *path) {
    bool standard = strcmp(path, "-") == 0;
    *input = (Input){.name = standard ? "<stdin>" : path};
    int file = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    bool loaded = file >= 0 && load(input, file);
    if (!loaded) {
        report_errno("cannot read", input->name, errno);
        input_close(input);
    }
    if (file >= 0 && !standard)
        close(file);
    return loaded;
}

PleatModule *input_read_module(Input *input, const char *path, PleatContext *context,
                               const PleatPipeline *pipeline) {
    if (!input_open(input, path))
        return NULL;
    PleatReadOptions options = {.name = input->name, .borrow_text = true, .pipeline = pipeline};
    PleatModule *module;
    PleatStatus status = pleat_read(context, input->bytes, input->size, &options, &module);
    return succeeded(context, status) ? module : NULL;
}

void input_close(Input *input) {
    if (input->mapped)
        munmap(input->bytes, input->size);
    else
        free(input->bytes);
    *input = (Input){0};
}
