/* What a series' curves mean. */
#ifndef SIM_FINDINGS_H
#define SIM_FINDINGS_H

#include "sim/series.h"

typedef enum {
    DIVERGED,
    CONVERGED,
    GROWING,
    BIASED,
    NOISE_FLOOR,
    CONVERGING,
    PLATEAU,
    UNDETERMINED,
} verdict;

extern const char *const verdict_names[UNDETERMINED + 1];

typedef enum {
    NO_BASELINE,
    BEATS_BASELINE,
    LOSES_TO_BASELINE,
} standing;

typedef struct {
    verdict verdict;
    standing standing;
    double slope, samples_to_target; /* NAN where there is none */
} findings;

findings findings_of(const series *of);

/* Behind a threshold any multiple of the weights does as well, so their error says nothing. */
bool has_no_scale(const series *of);

/* False where a series is run for its result alone, so that `undetermined` is no shortcoming. */
bool curve_matters(const series *of);

/* A few plain sentences, with the likely cause and what to try; "" if all is well. */
void findings_explain(const series *of, const findings *found, char *text, size_t size);

#endif
