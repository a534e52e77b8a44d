/* The [patterns] and [recall] sections, as they stand for one series. */
#ifndef SIM_PATTERNS_CONFIG_H
#define SIM_PATTERNS_CONFIG_H

#include "sim/patterns/recall.h"
#include "sim/settings.h"

extern const section patterns_section, recall_section;

/* The settings kept as such are checked against the patterns, and may have to take the blame. */
typedef struct {
    const setting *file;        /* null if the patterns are random */
    const setting *hide, *flip; /* null for a rule that is not asked to recall */
    size_t random;
    scanning scan; /* its shape is zeros if left to the file */
    uint64_t epochs;
    size_t probes;
    dynamics run;
    int white_input, white_target;
    bool zero_diagonal;
} patterns_config;

bool patterns_configure(settings_view *view, const hebb_traits *traits, void *config,
                        hebb_error *error);

#endif
