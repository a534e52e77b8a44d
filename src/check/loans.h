/* Lends a callback copies of its buffers, each between two fences, and sees what it did to them.
 * Fences and blank buffers hold a signalling NAN: reading it shows, and even adding 0 changes it.
 */
#ifndef CHECK_LOANS_H
#define CHECK_LOANS_H

#include "core/error.h"

constexpr size_t MAX_LOANS = 12;
constexpr size_t FENCE_BYTES = 1024;
constexpr size_t LOANS_OVERHEAD = MAX_LOANS * (2 * FENCE_BYTES + 64);

typedef struct {
    const char *name; /* as the rule's author knows it */
    char *copy;
    size_t bytes;
    const void *original; /* of a copy that must not change */
    void *home;           /* where a copy that may change goes back to, or null */
} loan;

/* Start from {.arena = room}, which holds the loans of one call and LOANS_OVERHEAD. */
typedef struct {
    char *arena;
    size_t used, count;
    loan out[MAX_LOANS];
} loans;

/* A copy that must come back unchanged. Null stays null. */
void *lend_to_read(loans *book, const char *name, const void *original, size_t bytes);

/* A copy that goes back to `home`. */
void *lend_to_change(loans *book, const char *name, void *home, size_t bytes);

/* Room with nothing useful in it. It goes to `home`, unless that is null. */
void *lend_blank(loans *book, const char *name, void *home, size_t bytes);

/* Ends all loans. The message says what `callback` wrote that it should not have. */
bool loans_collect(loans *book, const char *callback, hebb_error *error);

#endif
