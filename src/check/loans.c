/* Lends a callback copies of its buffers, each between two fences. */
#include "check/loans.h"
#include "core/memory.h"
#include <stdint.h>
#include <string.h>

constexpr uint64_t SIGNALLING_NAN = 0x7FF4C0DE5AFEC0DE;

static loan *lend(loans *book, const char *name, size_t bytes)
{
    char *start = book->arena + book->used;
    size_t span = FENCE_BYTES + round_up(bytes, 64) + FENCE_BYTES;
    for (size_t at = 0; at < span; at += sizeof SIGNALLING_NAN)
        memcpy(start + at, &SIGNALLING_NAN, sizeof SIGNALLING_NAN);
    book->used += span;
    loan *entry = &book->out[book->count++];
    *entry = (loan){.name = name, .copy = start + FENCE_BYTES, .bytes = bytes};
    return entry;
}

void *lend_to_read(loans *book, const char *name, const void *original, size_t bytes)
{
    if (!original)
        return nullptr;
    loan *entry = lend(book, name, bytes);
    entry->original = original;
    return memcpy(entry->copy, original, bytes);
}

void *lend_blank(loans *book, const char *name, void *home, size_t bytes)
{
    loan *entry = lend(book, name, bytes);
    entry->home = home;
    return entry->copy;
}

void *lend_to_change(loans *book, const char *name, void *home, size_t bytes)
{
    return memcpy(lend_blank(book, name, home, bytes), home, bytes);
}

/* `offset` is how far the fence's first byte lies into a double. */
static bool is_intact(const char *fence, size_t offset)
{
    const size_t period = sizeof SIGNALLING_NAN;
    const uint64_t twice[] = {SIGNALLING_NAN, SIGNALLING_NAN};
    return memcmp(fence, (const char *)twice + offset, period) == 0 &&
           memcmp(fence, fence + period, FENCE_BYTES - period) == 0;
}

static bool collect(const loan *entry, const char *callback, hebb_error *error)
{
    bool before = !is_intact(entry->copy - FENCE_BYTES, 0);
    if (before || !is_intact(entry->copy + entry->bytes, entry->bytes % sizeof SIGNALLING_NAN))
        return REFUSE(error,
                      "%s writes %s of %s, which has %zu bytes (%zu doubles).\nCheck the bounds of "
                      "its loops. State, digest and scratch are only as large as `memory` asks.",
                      callback, before ? "before the start" : "past the end", entry->name,
                      entry->bytes, entry->bytes / sizeof(double));
    if (entry->original && memcmp(entry->copy, entry->original, entry->bytes) != 0)
        return REFUSE(error,
                      "%s changes %s, which it may only read.\nOther threads share that memory. "
                      "Work on a copy, in scratch or in the unit's state.",
                      callback, entry->name);
    if (entry->home)
        memcpy(entry->home, entry->copy, entry->bytes);
    return true;
}

bool loans_collect(loans *book, const char *callback, hebb_error *error)
{
    size_t count = book->count;
    book->count = book->used = 0;
    for (size_t i = 0; i < count; i++)
        if (!collect(&book->out[i], callback, error))
            return false;
    return true;
}
