// system.h on Linux, with glibc or musl.
#include "support/system.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// Numbers of the kernel's interface. musl comes without the kernel's headers, and a C library may
// be older than the kernel that it runs on.
enum { PRIVATE_FUTEX_WAIT = 128, PRIVATE_FUTEX_WAKE = 129 };
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

uint32_t processor_count(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (uint32_t)CPU_COUNT(&set) : 1;
}

size_t physical_memory(void) {
    long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (size_t)pages * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

// getrusage() would count what the process held before its exec, which was its parent's.
size_t peak_memory(void) {
    enum { LINE_SIZE = 256, KIB = 1024 };
    static const char key[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return 0;
    size_t peak = 0;
    for (char line[LINE_SIZE]; !peak && fgets(line, sizeof line, status);)
        if (strncmp(line, key, strlen(key)) == 0)
            peak = strtoull(line + strlen(key), NULL, 10) * KIB;
    (void)fclose(status);
    return peak;
}

void prefer_huge_pages(void *memory, size_t size) {
    madvise(memory, size, MADV_HUGEPAGE);
}

void prefault_pages(void *memory, size_t size) {
    madvise(memory, size, MADV_POPULATE_WRITE);
}

void sleep_on(atomic_uint *word, unsigned value) {
    syscall(SYS_futex, word, PRIVATE_FUTEX_WAIT, value, NULL);
}

void wake_sleepers(atomic_uint *word) {
    syscall(SYS_futex, word, PRIVATE_FUTEX_WAKE, INT_MAX);
}

int open_memory_file(const char *label) {
    return memfd_create(label, MFD_CLOEXEC);
}

const char *environment_setting(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}
