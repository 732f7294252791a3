#include "output.h"

#include "command.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_NAME ".pleat-XXXXXX"

enum { MAX_LINKS = 40 }; // As many as Linux follows.
enum { READ_AND_WRITE = 0666, ALL_PERMISSIONS = 0777 };

// The outputs whose temporary files a fatal signal removes. A handler can be told in no other way.
static OutputFile *volatile unfinished;

static void remove_unfinished(int number) {
    for (const OutputFile *output = unfinished; output; output = output->older)
        unlink(output->temporary);
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_on_signal(OutputFile *output) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGBUS};
    output->older = unfinished;
    unfinished = output;
    for (size_t i = 0; i < LENGTH_OF(numbers); i++)
        if (signal(numbers[i], remove_unfinished) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

// Makes `path` the path of `name` as seen from the folder that holds `path`.
static bool replace_last_part(char path[PATH_MAX], const char *name) {
    const char *slash = strrchr(path, '/');
    size_t kept = slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0;
    size_t size = strlen(name) + 1;
    if (kept + size > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + kept, name, size);
    return true;
}

// Unlike realpath(), this also follows a link to a file that does not exist yet.
static bool follow_links(char target[PATH_MAX], const char *path) {
    char link[PATH_MAX];
    for (int i = 0; i < MAX_LINKS; i++) {
        if (!replace_last_part(target, path))
            return false;
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        path = link;
    }
    errno = ELOOP;
    return false;
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return READ_AND_WRITE & ~mask;
}

// `old` is the file to replace, or NULL.
static bool open_temporary(OutputFile *output, const struct stat *old) {
    if (!follow_links(output->target, output->name) || (old && access(output->target, W_OK) != 0))
        return false;
    memcpy(output->temporary, output->target, strlen(output->target) + 1);
    if (!replace_last_part(output->temporary, TEMPORARY_NAME))
        return false;
    output->file = mkostemp(output->temporary, O_CLOEXEC);
    if (output->file < 0)
        return false;
    remove_on_signal(output);
    // Not every user may give a file away, and not every file system has modes. The new file is
    // then the user's own and private, which loses nothing.
    if (old)
        (void)!fchown(output->file, old->st_uid, old->st_gid);
    fchmod(output->file, old ? old->st_mode & ALL_PERMISSIONS : new_file_mode());
    return true;
}

static bool is_standard_output(const struct stat *file) {
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev &&
           standard.st_ino == file->st_ino;
}

static bool open_path(OutputFile *output) {
    struct stat old;
    if (stat(output->name, &old) != 0)
        return errno == ENOENT && open_temporary(output, NULL);
    // Replacing the file behind /dev/stdout would lose what the shell has put there.
    if (is_standard_output(&old))
        return true;
    if (S_ISREG(old.st_mode))
        return open_temporary(output, &old);
    output->file = open(output->name, O_WRONLY | O_CLOEXEC);
    return output->file >= 0;
}

bool output_open(OutputFile *output, const char *path) {
    bool standard = strcmp(path, "-") == 0;
    *output = (OutputFile){.name = standard ? "<stdout>" : path, .file = STDOUT_FILENO};
    return standard || open_path(output) || report_errno("cannot write", path, errno);
}

bool output_write(void *output, const char *bytes, size_t size) {
    OutputFile *self = output;
    while (size && !self->error) {
        ssize_t written = write(self->file, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            self->error = errno;
        }
    }
    return !self->error;
}

bool output_end(OutputFile *output) {
    if (output->file != STDOUT_FILENO && close(output->file) != 0 && !output->error)
        output->error = errno;
    output->file = STDOUT_FILENO;
    return !output->error;
}

static bool settle(OutputFile *output, bool keep) {
    if (output->temporary[0]) {
        if (keep && rename(output->temporary, output->target) != 0)
            output->error = errno;
        if (!keep || output->error)
            unlink(output->temporary);
        unfinished = output->older;
    }
    return keep && !output->error;
}

bool outputs_close(OutputFile *outputs, size_t count, bool keep) {
    for (size_t i = 0; i < count; i++)
        keep = output_end(&outputs[i]) && keep;
    // A signal waits, so that it cannot come between two renames.
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    for (size_t i = count; i-- > 0;)
        keep = settle(&outputs[i], keep);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    // A reader that leaves early, as `head` does, wants no message.
    for (size_t i = 0; i < count; i++)
        if (outputs[i].error && outputs[i].error != EPIPE)
            report_errno("cannot write", outputs[i].name, outputs[i].error);
    return keep;
}

bool output_close(OutputFile *output, bool keep) {
    return outputs_close(output, 1, keep);
}
