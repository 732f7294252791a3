// What pleat needs of the operating system beyond POSIX. Another system needs its own linux.c.
#ifndef PLEAT_SUPPORT_SYSTEM_H
#define PLEAT_SUPPORT_SYSTEM_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

// Those that this process may run on; at least 1.
uint32_t processor_count(void);

// The machine's memory, in bytes; 0 if unknown.
size_t physical_memory(void);

// The most memory that the process has held since it started its program, in bytes; 0 if unknown.
size_t peak_memory(void);

// Hints about memory that starts at a page: to back it with huge pages, or to map all of it now.
// The system may ignore either.
void prefer_huge_pages(void *memory, size_t size);
void prefault_pages(void *memory, size_t size);

// Sleeps until wake_sleepers(word), unless `*word` is no longer `value`. May also return early.
void sleep_on(atomic_uint *word, unsigned value);
void wake_sleepers(atomic_uint *word);

// Opens an empty file that has no path and is closed on exec. Returns -1 and sets errno on failure.
int open_memory_file(const char *label);

// An environment variable. NULL if it is unset or empty, or if the process has more privileges than
// the user who set it.
const char *environment_setting(const char *name);

#endif
