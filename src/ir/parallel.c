#include "ir/parallel.h"

#include "support/system.h"
#include "support/thread.h"

#include <stdatomic.h>

// Starting a thread and touching its fresh memory costs as much as a pass over about half as many.
enum { OPS_WORTH_A_THREAD = 4000 };

typedef struct {
    Op *const *ops;
    uint32_t count;
    OpTask *task;
    const void *data;
    atomic_uint next; // The first op that no worker has taken.
    pthread_mutex_t intern_lock;
    Remarks *remarks; // By op, while threads run.
} Job;

typedef struct {
    Context ctx;
    Arena ops;
    Job *job;
    Thread thread;
    uint32_t position; // Of the op that it took last.
    bool failed;
} Worker;

static void run_task(Context *ctx, const Job *job, uint32_t position) {
    ArenaMark mark = arena_mark(&ctx->scratch);
    ir_number(ctx, job->ops[position]);
    job->task(ctx, job->ops[position], job->data);
    arena_release(&ctx->scratch, mark);
}

// The largest op keeps one thread busy, so only the others can pay for more.
static uint32_t threads_that_pay(Context *ctx, const Job *job) {
    if (job->count < 2 || ctx->graph_log)
        return 1;
    uint32_t limit = ctx->thread_limit ? ctx->thread_limit : processor_count();
    limit = limit < job->count ? limit : job->count;
    uint64_t total = 0, largest = 0, threads = 1;
    for (uint32_t i = 0; i < job->count && threads < limit; i++) {
        ir_number(ctx, job->ops[i]);
        total += ctx->op_count;
        largest = ctx->op_count > largest ? ctx->op_count : largest;
        threads = 1 + (total - largest) / OPS_WORTH_A_THREAD;
    }
    return threads < limit ? (uint32_t)threads : limit;
}

// The copy has its own memory, failure and ids, and interns into `ctx`.
static void fork_context(Context *copy, Context *ctx, pthread_mutex_t *lock) {
    *copy = *ctx;
    copy->arena = copy->scratch = (Arena){.failure = &copy->failure};
    copy->failure.handler = NULL;
    copy->thread_limit = 1;
    copy->linalg_nests = (HashSet){0};
    copy->types = (Interner){.shared = &ctx->types, .lock = lock};
    copy->attrs = (Interner){.shared = &ctx->attrs, .lock = lock};
    copy->affine_exprs = (Interner){.shared = &ctx->affine_exprs, .lock = lock};
    copy->blobs = (Interner){.shared = &ctx->blobs, .lock = lock};
}

static void take_ops(void *data) {
    Worker *worker = data;
    Job *job = worker->job;
    while ((worker->position = atomic_fetch_add(&job->next, 1)) < job->count) {
        worker->ctx.remarks = (Remarks){0};
        run_task(&worker->ctx, job, worker->position);
        job->remarks[worker->position] = worker->ctx.remarks;
    }
}

// Ops are taken in order, so when one fails, all before it have been taken and will be finished.
static void work(void *data) {
    Worker *worker = data;
    worker->failed = !failure_catch(&worker->ctx.failure, take_ops, worker);
    if (worker->failed)
        atomic_store(&worker->job->next, worker->job->count);
}

static void run_in_threads(Context *ctx, Job *job, uint32_t count) {
    Worker *workers = ARENA_NEW(&ctx->scratch, Worker, count);
    job->remarks = ARENA_NEW(&ctx->scratch, Remarks, job->count);
    for (uint32_t i = 0; i < count; i++) {
        fork_context(&workers[i].ctx, ctx, &job->intern_lock);
        workers[i].ops = workers[i].ctx.arena;
        workers[i].ctx.op_arena = &workers[i].ops;
        workers[i].job = job;
        workers[i].thread = (Thread){work, .data = &workers[i]};
    }
    // The calling thread is the first worker. It also does the share of any that cannot start.
    uint32_t started = 1;
    while (started < count && thread_start(&workers[started].thread))
        started++;
    work(&workers[0]);
    for (uint32_t i = 1; i < started; i++)
        thread_join(&workers[i].thread);

    const Worker *first_failed = NULL;
    for (Worker *worker = workers; worker < workers + started; worker++) {
        arena_adopt(&ctx->arena, &worker->ctx.arena);
        arena_adopt(ctx->op_arena, &worker->ops);
        arena_free(&worker->ctx.scratch);
        if (worker->failed && (!first_failed || worker->position < first_failed->position))
            first_failed = worker;
    }
    if (first_failed)
        failure_copy(&ctx->failure, &first_failed->ctx.failure);
    for (uint32_t i = 0; i < job->count; i++)
        FOR_EACH (remark, job->remarks[i])
            ARRAY_PUSH(&ctx->arena, ctx->remarks, *remark);
}

void for_each_isolated(Context *ctx, Op *const *ops, uint32_t count, OpTask *task,
                       const void *data) {
    Job job = {ops, count, task, data, 0, PTHREAD_MUTEX_INITIALIZER, NULL};
    uint32_t threads = threads_that_pay(ctx, &job);
    if (threads > 1)
        run_in_threads(ctx, &job, threads);
    else
        for (uint32_t i = 0; i < count; i++)
            run_task(ctx, &job, i);
}
