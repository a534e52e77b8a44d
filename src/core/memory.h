/* Checked allocation, and how much memory the process may have. */
#ifndef CORE_MEMORY_H
#define CORE_MEMORY_H

#include "core/error.h"
#include "loops.h"

constexpr size_t CACHE_LINE = 64;

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Asks early for a line that is about to be written, and may be anywhere. Samples go where other
 * cores have just read, and taking a line back from them can cost more than filling it. */
static inline void claim_line(const double *line)
{
#ifdef __x86_64__
    __asm__("prefetchw (%0)" : : "r"(line));
#else
    __builtin_prefetch(line, 1);
#endif
}

/* Zeroed, aligned to 64 bytes, and released with free(). */
void *allocate(size_t count, size_t size, hebb_error *error);

/* The same, but not zeroed, so that pages cost nothing until they are used. */
void *reserve(size_t count, size_t size, hebb_error *error);

/* A formatted string, released with free(). */
PRINTF_LIKE(2) char *format_text(hebb_error *error, const char *format, ...);

/* Cuts one block into aligned parts. With a null base it only adds up their sizes. */
typedef struct {
    char *base;
    size_t used;
} carver;

void *carve(carver *block, size_t count, size_t size);

/* Bytes that may still be allocated, under the machine's memory, rlimits and cgroups. */
double memory_available();

/* Refuses, with both figures, if `what` needs more than that. A double cannot overflow. */
bool memory_check(double bytes, const char *what, hebb_error *error);

#endif
