/* A rule fitted to a source: all that stays constant while its networks train. */
#ifndef CORE_LEARNER_H
#define CORE_LEARNER_H

#include "core/plugin.h"

/* A value for each row of plugin.parameters, as parameter_parse reads them. */
typedef struct {
    double of[HEBB_MAX_PARAMETERS + 2];
} rule_values;

typedef struct method method;

typedef struct {
    const hebb_rule *rule;
    const method *method;
    hebb_traits traits;
    hebb_setup setup; /* with nothing left automatic */
    hebb_memory memory;
    size_t inputs, outputs;
    size_t panels, panel_doubles; /* the latter is the weights of a full panel */
    size_t network_bytes; /* a network is this many bytes, aligned to 64, with no pointers */
    size_t batch_bytes;   /* working space for each batch in one call of network_train */
    size_t scratch_bytes; /* for each thread */
    double norm2_limit;   /* of a panel's stored weights, past which they have diverged */
} learner;

/* The defaults, then each "key=value" in `settings`, which is null or ends with null. */
bool rule_values_parse(const plugin *from, const char *const *settings, rule_values *values,
                       hebb_error *error);

hebb_traits rule_traits(const plugin *from, const rule_values *values);

/* `from` and `source` must outlive the learner. */
bool learner_init(learner *self, const plugin *from, const rule_values *values,
                  const hebb_source *source, hebb_error *error);

#endif
