/* Shares sources among the series that configure them alike. */
#include "sim/source_pool.h"

#include "core/memory.h"
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t KEPT_OPEN = 4;

struct source_pool {
    const source_type *type;
    source_context context;
    void *entries; /* a tree of tsearch's */
    size_t count;
    pooled_source *recent[KEPT_OPEN]; /* each counts as a user */
    size_t oldest;
    pthread_mutex_t lock;
};

source_pool *pool_new(const source_type *type, notes *remarks, hebb_error *error)
{
    source_pool *self = allocate(1, sizeof *self, error);
    if (self)
        *self = (source_pool){type, {.notes = remarks}, .lock = PTHREAD_MUTEX_INITIALIZER};
    return self;
}

static void release(pooled_source *entry)
{
    if (!entry || --entry->users > 0)
        return;
    for (size_t k = 0; k < MAX_MEASURES; k++) {
        free(entry->fixed[k]);
        entry->fixed[k] = nullptr;
    }
    entry->open->type->close(entry->open);
    entry->open = nullptr;
}

void pool_free(source_pool *self)
{
    if (!self)
        return;
    for (size_t k = 0; k < KEPT_OPEN; k++)
        release(self->recent[k]);
    tdestroy(self->entries, free);
    if (self->context.cache)
        self->type->free_cache(self->context.cache);
    free(self);
}

static int by_config(const void *a, const void *b)
{
    return memcmp(a, b, SOURCE_CONFIG_BYTES);
}

pooled_source *pool_find(source_pool *self, settings_view *view, const hebb_traits *traits,
                         hebb_error *error)
{
    pooled_source wanted = {.id = self->count};
    if (!self->type->configure(view, traits, wanted.config, error))
        return nullptr;
    pooled_source **found = tfind(&wanted, &self->entries, by_config);
    if (found)
        return *found;

    pooled_source *entry = malloc(sizeof *entry);
    if (!entry || !tsearch(memcpy(entry, &wanted, sizeof wanted), &self->entries, by_config)) {
        free(entry);
        error_set(error, HEBB_FAILURE, "out of memory");
        return nullptr;
    }
    self->count++;
    return entry;
}

static bool open_source(source_pool *self, pooled_source *entry, hebb_error *error)
{
    if (entry->open)
        return true;
    release(self->recent[self->oldest]);
    self->recent[self->oldest] = nullptr;
    entry->open = self->type->open(entry->config, &self->context, error);
    if (!entry->open)
        return false;
    entry->open->pooled = entry;
    entry->users = 1;
    self->recent[self->oldest] = entry;
    self->oldest = (self->oldest + 1) % KEPT_OPEN;
    return true;
}

static bool open_measures(pooled_source *entry, unsigned measures, hebb_error *error)
{
    for (size_t k = 0; entry->open->measures[k]; k++) {
        const measure *each = entry->open->measures[k];
        if (!(measures >> k & 1) || !each->open || entry->fixed[k])
            continue;
        entry->fixed[k] = each->open(entry->open, error);
        if (!entry->fixed[k])
            return false;
    }
    return true;
}

const source *pool_borrow(source_pool *self, pooled_source *entry, unsigned measures,
                          hebb_error *error)
{
    pthread_mutex_lock(&self->lock);
    bool ok = open_source(self, entry, error) && open_measures(entry, measures, error);
    if (ok)
        entry->users++;
    pthread_mutex_unlock(&self->lock);
    return ok ? entry->open : nullptr;
}

void pool_return(source_pool *self, pooled_source *entry)
{
    pthread_mutex_lock(&self->lock);
    release(entry);
    pthread_mutex_unlock(&self->lock);
}
