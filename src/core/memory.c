/* Checked allocation. */
#include "core/memory.h"

#include <stdarg.h>
#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

constexpr size_t HUGE_PAGE = 2 << 20;

void *reserve(size_t count, size_t size, hebb_error *error)
{
    size_t bytes;
    void *block = nullptr;
    bool overflows = ckd_mul(&bytes, count, size);
    bool huge = bytes >= 2 * HUGE_PAGE;
    if (overflows || posix_memalign(&block, huge ? HUGE_PAGE : CACHE_LINE, larger(bytes, 1)) != 0) {
        error_set(error, HEBB_FAILURE, "out of memory: %.1f MB more could not be allocated",
                  (double)count * (double)size / 1e6);
        return nullptr;
    }
    /* Faulting a large matrix in by small pages takes longer than filling it. */
    if (huge)
        madvise(block, bytes, MADV_HUGEPAGE);
    return block;
}

void *allocate(size_t count, size_t size, hebb_error *error)
{
    void *block = reserve(count, size, error);
    return block ? memset(block, 0, count * size) : nullptr;
}

char *format_text(hebb_error *error, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length >= 0)
        return text;
    error_set(error, HEBB_FAILURE, "out of memory");
    return nullptr;
}

void *carve(carver *block, size_t count, size_t size)
{
    void *part = block->base ? block->base + block->used : nullptr;
    block->used += round_up(count * size, CACHE_LINE);
    return part;
}
