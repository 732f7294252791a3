// No shell takes part, and the compiler's words are fixed but for the path of its output.
#include "native/jit/compiler.h"

#include "native/jit/cache.h"
#include "native/jit/process.h"
#include "support/hash.h"
#include "support/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Kernels come vectorised, unrolled and hoisted, so a higher level would only take longer.
static const char *const options[] = {
    "-O1",
    "-fno-math-errno",
    "-fno-stack-protector",
    "-fno-asynchronous-unwind-tables",
    "-fPIC",
    "-fno-plt",
    "-shared",
    "-pipe",
    "-w",
    "-xc",
    "-",
    "-lm",
};

enum { MORE_WORDS = 7 }; // The program, the output in two, the target in three, and the end.

typedef struct {
    Unit *unit;
    const char *path, *temporary;
    pid_t process; // 0 unless it is running.
    int log;       // Takes what the compiler prints.
} Job;

typedef struct {
    Compiler *compiler;
    ARRAY(Job) jobs;
    SignalHold hold;
} Build;

static const char *compiler_name(void) {
    const char *name = environment_setting("PLEAT_CC");
    return name ? name : "cc";
}

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool find_compiler(char path[PATH_MAX]) {
    const char *name = compiler_name();
    if (strchr(name, '/'))
        return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX && is_program(path);
    for (const char *rest = environment_setting("PATH"); rest && *rest;) {
        int length = (int)strcspn(rest, ":");
        if (length && snprintf(path, PATH_MAX, "%.*s/%s", length, rest, name) < PATH_MAX &&
            is_program(path))
            return true;
        rest += length + (rest[length] == ':');
    }
    return false;
}

bool has_compiler(void) {
    char path[PATH_MAX];
    return find_compiler(path);
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(text, strlen(text), hash);
}

// An upgrade changes the compiler's file, and the target names every instruction that it may use.
void compiler_open(Compiler *compiler) {
    char path[PATH_MAX];
    struct stat status;
    if (!target_runs_here(compiler->target))
        fail_at(compiler->ctx, NULL, "this processor cannot run the target '%s'",
                compiler->target->name);
    if (!find_compiler(path) || stat(path, &status) != 0)
        fail_at(compiler->ctx, NULL,
                "the native engine needs a C compiler, but there is no '%s'; %s, or use "
                "--engine=reference",
                compiler_name(),
                strchr(compiler_name(), ' ')
                    ? "PLEAT_CC takes no arguments, so put them in a script"
                    : "install one, name it in PLEAT_CC");
    uint64_t hash = hash_word(hash_word(hash_text(0, path), status.st_size), status.st_mtime);
    for (size_t i = 0; i < LENGTH_OF(options); i++)
        hash = hash_text(hash, options[i]);
    hash = hash_word(hash, target_multiplies_bytes(compiler->target) +
                               target_multiplies_bf16(compiler->target));
    compiler->toolchain = hash_text(hash, compiler->target->name);
    compiler->program = arena_printf(compiler->arena, "%s", path);
}

static bool load(Compiler *compiler, Unit *unit, const char *path) {
    ARRAY_RESERVE(compiler->arena, compiler->libraries, compiler->libraries.count + 1);
    unit->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (unit->library)
        ARRAY_PUSH(compiler->arena, compiler->libraries, unit->library);
    return unit->library;
}

// Returns 0 or an errno.
static int spawn(const Build *build, Job *job, int source) {
    const Compiler *compiler = build->compiler;
    const char *words[LENGTH_OF(options) + MORE_WORDS] = {compiler->program, "-o", job->temporary};
    size_t count = 3;
    if (compiler->target->flag)
        words[count++] = compiler->target->flag;
    if (target_multiplies_bytes(compiler->target))
        words[count++] = "-mavx512vnni";
    if (target_multiplies_bf16(compiler->target))
        words[count++] = "-mavx512bf16";
    memcpy(words + count, options, sizeof options);
    return process_start(&job->process, words, source, job->log, &build->hold);
}

static void start_job(Build *build, Job *job) {
    Compiler *compiler = build->compiler;
    job->temporary = cache_temporary(&compiler->ctx->scratch, job->path);
    if (!job->temporary)
        fail_at(compiler->ctx, NULL,
                "cannot write to the cache '%s': %m; PLEAT_CACHE_DIR can name another",
                compiler->cache);
    Str text = job->unit->source;
    int source = open_memory_file("source");
    job->log = open_memory_file("log");
    bool is_ready =
        job->log >= 0 && pwrite(source, text.bytes, text.length, 0) == (ssize_t)text.length;
    int error = is_ready ? spawn(build, job, source) : errno;
    close(source);
    errno = error;
    if (error || !is_ready)
        fail_at(compiler->ctx, NULL, "cannot start the C compiler '%s': %m", compiler->program);
}

// The progress function is asked again and again, so that it can cancel a long compile.
static void await_job(Build *build, uint32_t position) {
    const Compiler *compiler = build->compiler;
    do {
        if (build->hold.caught ||
            (compiler->progress &&
             !compiler->progress(compiler->user, position, build->jobs.count)))
            fail_at(compiler->ctx, NULL, "the run was cancelled while it compiled");
    } while (!process_poll(build->jobs.items[position].process, &build->hold));
}

// A process that ignores SIGCHLD hears of no failure, and then only loading tells.
static void finish_job(Compiler *compiler, Job *job) {
    bool has_succeeded = process_collect(job->process);
    job->process = 0;
    if (!has_succeeded) {
        char log[FAILURE_MESSAGE_SIZE / 2];
        ssize_t length = pread(job->log, log, sizeof log, 0);
        fail_at(compiler->ctx, NULL,
                "the C compiler '%s' failed; pleat needs GCC 12 or Clang 14, or "
                "--engine=reference. It said:\n%.*s",
                compiler->program, length > 0 ? (int)length : 0, log);
    }
    if (!load(compiler, job->unit, job->temporary))
        fail_at(
            compiler->ctx, NULL, "cannot load what the C compiler '%s' made: %s", compiler->program,
            dlerror()); // NOLINT(concurrency-mt-unsafe): glibc and musl keep it for each thread.
    if (cache_publish(job->temporary, job->path))
        job->temporary = NULL;
    close(job->log);
    job->log = -1;
}

static void run_jobs(void *data) {
    Build *build = data;
    Compiler *compiler = build->compiler;
    uint32_t at_once = processor_count();
    for (uint32_t started = 0, done = 0; done < build->jobs.count; done++) {
        for (; started < build->jobs.count && started < done + at_once; started++)
            start_job(build, &build->jobs.items[started]);
        await_job(build, done);
        finish_job(compiler, &build->jobs.items[done]);
    }
}

void load_units(Compiler *compiler, Unit *units, uint32_t count) {
    Context *ctx = compiler->ctx;
    if (!compiler->cache)
        compiler->cache = cache_open(ctx, compiler->arena);
    Build build = {.compiler = compiler};
    for (Unit *unit = units; unit < units + count; unit++) {
        const char *path =
            cache_path(&ctx->scratch, compiler->cache, unit->source, compiler->toolchain);
        if (cache_holds(path) && load(compiler, unit, path))
            cache_touch(path);
        else
            ARRAY_PUSH(&ctx->scratch, build.jobs, (Job){unit, path, .log = -1});
    }
    build.hold = signals_hold();
    bool is_built = failure_catch(&ctx->failure, run_jobs, &build);
    FOR_EACH (job, build.jobs) {
        process_stop(job->process);
        if (job->temporary)
            unlink(job->temporary);
        if (job->log >= 0)
            close(job->log);
    }
    signals_release(&build.hold);
    if (!is_built)
        failure_propagate(&ctx->failure);
    if (build.jobs.count)
        cache_trim(&ctx->scratch, compiler->cache);
}

void compiler_close(Compiler *compiler) {
    FOR_EACH (library, compiler->libraries)
        dlclose(*library);
    compiler->libraries.count = 0;
}
