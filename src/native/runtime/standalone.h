// How a standalone file prepares a workspace and makes calls in it. From its first aligned byte on,
// a workspace holds a Workspace, the registers, the pool's tables, the packed constants and the
// pool. Preparing uses the last as scratch memory.

typedef struct {
    const Instruction *code;
    const Launch *launches, *preparing;
    int preparing_count;
    const int64_t *registers; // As each call starts.
    size_t register_count;
    void (*supply)(int64_t *registers, intptr_t weights); // Sets those of constants and globals.
    const char *const *failures;                          // By requirement.
    Register prepared, scratch;
    size_t most_blocks;
    size_t registers_start, tables_start, prepared_start, pool_start;
    size_t least_size; // Of a workspace that can be prepared.
} Standalone;

typedef struct {
    const Standalone *prepared_for;
    intptr_t weights;
    int64_t pool_size;
} Workspace;

typedef struct {
    Pool pool; // Comes first, since Host.user is taken for either.
    const Launch *launches;
    int threads;
} StandaloneCall;

static int host_launch(Host *host, int first, int end, int is_shared) {
    const StandaloneCall *call = host->user;
    Fault fault = run_launches(call->launches + first, end - first, host->registers,
                               is_shared ? call->threads : 1);
    host->registers[CULPRIT_REGISTER] = fault.culprit;
    return fault.check;
}

// The only callout asks for the addresses of the results, which are set from the start.
static int host_call(Host *host, int callout) {
    return 0;
}

static char *workspace_part(void *workspace, size_t start) {
    return (char *)workspace + -(uintptr_t)workspace % POOL_ALIGNMENT + start;
}

static const char *failure_of(const Standalone *s, const int64_t *registers, int end) {
    static _Thread_local char message[256];
    if (end <= 0)
        return end == CALL_DONE         ? NULL
               : end == CALL_OVERFLOWED ? "a size overflows"
                                        : "the workspace is too small for these sizes";
    requirement_text(s->failures[end - 1], registers, message, sizeof message);
    return message;
}

// Returns the registers, which lack only the arguments; NULL if the workspace is not prepared.
static int64_t *start_call(const Standalone *s, void *workspace) {
    const Workspace *head = workspace ? (Workspace *)workspace_part(workspace, 0) : NULL;
    if (!head || head->prepared_for != s)
        return NULL;
    int64_t *registers = (int64_t *)workspace_part(workspace, s->registers_start);
    memcpy(registers, s->registers, s->register_count * sizeof *registers);
    s->supply(registers, head->weights);
    registers[s->prepared] = (intptr_t)workspace_part(workspace, s->prepared_start);
    return registers;
}

static const char *finish_call(const Standalone *s, void *workspace, int threads) {
    const Workspace *head = (Workspace *)workspace_part(workspace, 0);
    StandaloneCall call = {
        pool_start((PoolRange *)workspace_part(workspace, s->tables_start), s->most_blocks,
                   (intptr_t)workspace_part(workspace, s->pool_start), head->pool_size),
        s->launches, threads};
    Host host = {s->code, (int64_t *)workspace_part(workspace, s->registers_start), UINT64_MAX,
                 &call};
    return failure_of(s, host.registers, run_host(&host));
}

static const char *refuse_weights(const void *weights, size_t size, size_t own_size,
                                  uint64_t own_hash) {
    if (!weights || size != own_size)
        return "the weights have the wrong size: they are cut, or were written for other code";
    if ((uintptr_t)weights % sizeof(int64_t))
        return "the weights are not aligned to 8 bytes";
    if (weights_hash(weights, size) != own_hash)
        return "the weights are damaged, or were written for other code";
    return NULL;
}

// If there is a `refusal` of the weights, the workspace is left unprepared.
static const char *prepare_workspace(const Standalone *s, void *workspace, size_t size, int threads,
                                     const void *weights, const char *refusal) {
    if (!workspace || size < s->least_size)
        return "the workspace is too small";
    Workspace *head = (Workspace *)workspace_part(workspace, 0);
    uint64_t room = size - POOL_ALIGNMENT - s->pool_start;
    *head = (Workspace){refusal ? NULL : s, (intptr_t)weights,
                        room < LARGEST_POOL ? (int64_t)room : LARGEST_POOL};
    if (refusal)
        return refusal;
    int64_t *registers = start_call(s, workspace);
    registers[s->scratch] = (intptr_t)workspace_part(workspace, s->pool_start);
    run_launches(s->preparing, s->preparing_count, registers, threads);
    return NULL;
}

// Runs `sizing_code`, which starts no kernels, and sets the size of the workspace.
static const char *measure_call(const Standalone *s, const Instruction *sizing_code,
                                int64_t *registers, PoolRange *tables, size_t *size) {
    Pool pool = pool_start(tables, s->most_blocks, POOL_ALIGNMENT, LARGEST_POOL);
    Host host = {sizing_code, registers, UINT64_MAX, &pool};
    int end = run_host(&host);
    size_t needed = POOL_ALIGNMENT + s->pool_start + (size_t)pool.peak;
    *size = needed > s->least_size ? needed : s->least_size;
    return end == CALL_OUT_OF_MEMORY ? "these sizes need more memory than there can be"
                                     : failure_of(s, registers, end);
}
