/* For rules whose units are coupled, and which so cut up their own work for the threads. */
#ifndef PLUGINS_STRIPS_H
#define PLUGINS_STRIPS_H

#include "../loops.h"
#include <hebbsim/rule.h>

constexpr size_t STRIP = 64; /* rows of a matrix in one task */
constexpr size_t WORTH_SHARING = 1 << 18;

static inline size_t strips(size_t rows)
{
    return pieces(rows, STRIP);
}

/* Asks for other threads only if the products, in all, are worth the handing over. */
static inline void share_out(const hebb_host *host, size_t products, size_t count,
                             void (*task)(void *, size_t, void *), void *context)
{
    if (products >= WORTH_SHARING)
        host->for_each(count, 0, task, context);
    else
        for (size_t index = 0; index < count; index++)
            task(context, index, nullptr);
}

#endif
