// Sharing the tasks of a kernel among OpenMP's threads.

// Gives each thread one run of tasks. If several fail, the first of them is reported.
SHARE_LINKAGE int share_tasks(Kernel *kernel, void *const *memory, i64 tasks, int threads,
                              i64 *culprit) {
    int parts = (int)least(threads, tasks);
    if (parts <= 1)
        return kernel(memory, 0, tasks, culprit);
#ifdef _OPENMP
    int first_failed = parts;
    int check = 0;
#pragma omp parallel for schedule(static, 1) num_threads(threads)
    for (int part = 0; part < parts; part++) {
        i64 value;
        int failed = kernel(memory, tasks * part / parts, tasks * (part + 1) / parts, &value);
        if (failed) {
#pragma omp critical
            if (part < first_failed) {
                first_failed = part;
                check = failed;
                *culprit = value;
            }
        }
    }
    return check;
#else
    return kernel(memory, 0, tasks, culprit);
#endif
}
