/* An experiment's sources: one for each distinct configuration, open while in use. A sweep can
 * have 100000, so only the last few stay open beyond that. Any thread may borrow and return. */
#ifndef SIM_SOURCE_POOL_H
#define SIM_SOURCE_POOL_H

#include "sim/measure.h"

constexpr size_t MAX_MEASURES = 12;

typedef struct source_pool source_pool;

typedef struct {
    alignas(16) char config[SOURCE_CONFIG_BYTES];
    size_t id; /* from 0, in order of first mention */
    size_t users;
    source *open;
    void *fixed[MAX_MEASURES]; /* what each of its measures made in `open` */
} pooled_source;

source_pool *pool_new(const source_type *type, notes *remarks, hebb_error *error);
void pool_free(source_pool *self);

/* The entry for these settings and this rule's codings. It is not opened. For one thread only. */
pooled_source *pool_find(source_pool *self, settings_view *view, const hebb_traits *traits,
                         hebb_error *error);

/* Opens the source, and measure k for each bit k of `measures`. */
const source *pool_borrow(source_pool *self, pooled_source *entry, unsigned measures,
                          hebb_error *error);
void pool_return(source_pool *self, pooled_source *entry);

#endif
