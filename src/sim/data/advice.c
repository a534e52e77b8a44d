/* Looks for outsize rows, uneven columns, a missing bias and classes that cannot be learnt. */
#include "sim/data/advice.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "sim/data/dropouts.h"
#include <stdlib.h>
#include <string.h>

/* With the automatic rate and number of samples, the delta rule leaves a few percent of what it
 * should learn where these ratios are reached. */

/* Of the mean x'x to the second moment in the weakest direction. */
constexpr double SLOW_COLUMNS = 5e3;

constexpr double SLOW_ROWS = 2e4; /* of the largest x'x to the square of a typical input */

#define UNEVEN "The input columns differ in scale or lie far from 0, which can hinder it: try "

/* A geometric mean stands for the typical row, since the outsize ones sway the plain mean. */
static bool advise_on_rows(data_samples *self, notes *said, hebb_error *error)
{
    const hebb_source *facts = &self->base.facts;
    const row_set *train = &self->sets[TRAIN];
    if (facts->max_norm2 <= fmin(20, (double)train->count / 2) * facts->mean_norm2)
        return true;
    double *x = reserve(facts->inputs, sizeof *x, error), logs = 0, counted = 0, most = 0;
    if (!x)
        return false;
    size_t longest = 0;
    for (size_t r = 0; r < train->count; r++) {
        data_fetch(self, train->of, &train->rows[r], 1, x, nullptr);
        double norm2 = dot(x, x, facts->inputs);
        logs += norm2 > 0 ? log(norm2) : 0;
        counted += norm2 > 0;
        longest = norm2 > most ? train->rows[r] : longest;
        most = fmax(most, norm2);
    }
    free(x);
    double ratio = most / exp(logs / counted);
    if (ratio > 100 && ratio * (double)facts->inputs > SLOW_ROWS) {
        notes_add(said,
                  "%s%s: these inputs are %.0f times as large as a typical row's; are they right?",
                  train->of->x.path, row_place(train->of->x.read, longest).text, sqrt(ratio));
        self->base.advice = "A few rows are far larger than the rest, which keeps a safe rate low: "
                            "mend or remove them, or try nlms or rls without data.scale.";
    }
    return true;
}

typedef struct {
    double constant; /* the sum of the squares of the columns that never vary */
    double least;    /* variance among the others */
    double offsets;  /* the sum of their squared means over their variances */
} spread;

static spread spread_of(column_summary x)
{
    spread found = {.least = INFINITY};
    for (size_t c = 0; c < x.width; c++) {
        double square = x.mean[c] * x.mean[c];
        if (x.variance[c] > 0) {
            found.least = fmin(found.least, x.variance[c]);
            found.offsets += square / x.variance[c];
        } else {
            found.constant += square;
        }
    }
    return found;
}

/* The least second moment in any direction, were the columns uncorrelated. Beside a constant input,
 * columns far from 0 make a weak direction of their own. */
static double weakest_moment(spread x)
{
    return x.constant > 0 ? fmin(x.least, x.constant / (1 + x.offsets)) : x.least;
}

static void advise_on_columns(data_samples *self, column_summary x, column_summary t, notes *said)
{
    spread inputs = spread_of(x);
    bool supervised = self->config->supervised, standard = self->inputs.scale == SCALE_STANDARD;
    double offset = supervised && inputs.constant == 0 ? dot(t.mean, t.mean, t.width) : 0;
    double variance = column_total(t.variance, t.width);
    /* The inputs' own means can give the targets' only so far, by the Cauchy-Schwarz inequality. */
    bool needs_bias = offset > (0.01 + inputs.offsets) * variance;
    if (standard && needs_bias)
        notes_add(said,
                  "data.scale = standard centres the inputs, so they cannot give the targets' "
                  "mean; set data.bias = true");
    if (self->base.facts.input.binary)
        return;
    if (needs_bias)
        inputs.constant = 1; /* as it will be once the advice is taken */
    /* Standard columns would bring this down to their number. */
    double slowness = self->base.facts.mean_norm2 / weakest_moment(inputs);
    if (!standard && slowness > fmax(SLOW_COLUMNS, 10 * (double)x.width))
        self->base.advice = supervised && !self->inputs.bias ? UNEVEN
                                "data.scale = standard and data.bias = true."
                                                             : UNEVEN "data.scale = standard.";
    else if (needs_bias)
        self->base.advice = "The targets are not centred on 0: try data.bias = true.";
}

/* One threshold serves inputs and targets, so it can wipe out a side that was 0 and 1 already. */
static void note_if_wiped_out(const preparation *steps, column_summary side, const char *name,
                              notes *said)
{
    size_t width = side.width - steps->bias;
    if (!steps->threshold.given || steps->scale != SCALE_NONE || width == 0)
        return;
    double share = column_total(side.mean, width) / (double)width;
    if (share == 0 || share == 1)
        notes_add(said, "data.threshold = %g makes every %s %g", steps->threshold.value, name,
                  share);
}

static void note_unseen_classes(const data_samples *self, column_summary t, notes *said)
{
    size_t unseen = 0;
    const char *first = "";
    for (size_t k = 0; k < self->data->labels.count; k++)
        if (t.mean[k] == 0 && unseen++ == 0)
            first = self->data->labels.names[k];
    if (unseen > 0)
        notes_add(said, "no training row has the label '%s'%s, so it cannot be learnt",
                  excerpt_of(first, strlen(first)).text, unseen > 1 ? ", among others" : "");
}

bool data_advise(data_samples *self, column_summary x, column_summary t, notes *said,
                 hebb_error *error)
{
    note_if_wiped_out(&self->inputs, x, "input", said);
    note_if_wiped_out(&self->config->targets, t, "target", said);
    note_unseen_classes(self, t, said);
    const row_set *train = &self->sets[TRAIN];
    note_dropouts(&train->of->x, train->rows, train->count, said);
    if (!self->config->files.labels)
        note_dropouts(&train->of->t, train->rows, train->count, said);
    advise_on_columns(self, x, t, said);
    return self->base.facts.input.binary || advise_on_rows(self, said, error);
}
