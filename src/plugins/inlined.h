/* What the built-in rules' hot loops share. */
#ifndef PLUGINS_INLINED_H
#define PLUGINS_INLINED_H

#include <stddef.h>

/* A helper that is compiled into each clone of a HEBB_VECTORISED function. */
#define INLINED __attribute__((always_inline)) static inline

static inline size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

#endif
