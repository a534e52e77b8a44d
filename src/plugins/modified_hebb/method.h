/* One way for the modified Hebb rule to get u. Its callbacks are those of a hebb_rule. */
#ifndef MODIFIED_HEBB_METHOD_H
#define MODIFIED_HEBB_METHOD_H

#include <hebbsim/rule.h>

/* The rule's parameters. */
enum {
    U,
    FLOOR
};

typedef struct {
    hebb_memory (*memory)(const hebb_source *source);
    void (*digest)(const hebb_batch *batch);
    void (*update)(const hebb_batch *batch, const hebb_panel *panel);
    size_t (*read)(const hebb_reading *reading);
} method;

#endif
