/* Opens a source from settings, as the simulator does. All lasts until the test ends. */
#ifndef SUPPORT_GENERATED_H
#define SUPPORT_GENERATED_H

#include "harness.h"
#include "sim/measure.h"

typedef struct {
    settings_view view;
    hebb_traits traits;
    const source *from;
    const void *config;
    run_plan plan;
} opened_source;

/* `assignments` are those of --set, with spaces between them. */
opened_source open_source(hebb_traits traits, const char *assignments);

/* The first samples of a trial. */
hebb_samples first_samples(const opened_source *self, stream from, size_t count);

/* The optimum, outputs by inputs. */
double *dense_optimum(const source *from);

#endif
