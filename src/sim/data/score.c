/* The direct sum of errors, in groups of rows that depend on the sizes alone. */
#include "sim/data/score.h"
#include "core/classify.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "core/team.h"

constexpr size_t MAX_GROUPS = 64;
constexpr size_t GROUP_WORK = 1 << 18; /* multiplications that make a task worth while */

typedef struct {
    const data_samples *from;
    const row_set *set;
    hebb_activation activation;
    hebb_matrix weights;
    uint32_t *choices;
    size_t block, groups;
    score scores[MAX_GROUPS];
    atomic_bool failed;
} scoring;

static bool score_block(const scoring *job, size_t first, double *x, score *sum)
{
    size_t n = job->weights.columns, m = job->weights.rows;
    size_t count = smaller(job->block, job->set->count - first);
    const uint32_t *rows = job->set->rows + first;
    double *t = x + count * n, *y = t + count * m;
    bool labelled = job->from->config->files.labels;
    uint32_t own[HEBB_MAX_BATCH], *choices = job->choices ? job->choices + first : own;
    data_fetch(job->from, job->set->of, rows, count, x, t);
    if (!predict_classes(job->activation, job->weights, hebb_view(x, count, n, n), y,
                         labelled ? choices : nullptr))
        return false;
    sum->squares += distance2(y, t, count * m);
    for (size_t r = 0; labelled && r < count; r++)
        sum->correct += choices[r] == data_class(job->set->of, rows[r]);
    return true;
}

static void score_group(void *context, size_t group, void *scratch)
{
    scoring *job = context;
    size_t blocks = pieces(job->set->count, job->block);
    score sum = {};
    for (size_t b = blocks * group / job->groups; b < blocks * (group + 1) / job->groups; b++)
        if (!score_block(job, b * job->block, scratch, &sum))
            job->failed = true;
    job->scores[group] = sum;
}

size_t score_scratch_bytes(const data_samples *from)
{
    const hebb_source *facts = &from->base.facts;
    return source_chunk(&from->base) * (facts->inputs + 2 * facts->outputs) * sizeof(double);
}

bool score_rows(const data_samples *from, const row_set *set, hebb_activation activation,
                const double *weights, uint32_t *choices, score *total)
{
    size_t n = from->base.facts.inputs, m = from->base.facts.outputs;
    scoring job = {from,       set,
                   activation, hebb_view(weights, m, n, n),
                   choices,    .block = source_chunk(&from->base)};
    job.groups =
        smaller(MAX_GROUPS, pieces(set->count, larger(job.block, GROUP_WORK / (n * (m + 4)))));
    if (!team_for(job.groups, score_scratch_bytes(from), score_group, &job) || job.failed)
        return false;
    *total = (score){};
    for (size_t g = 0; g < job.groups; g++) {
        total->squares += job.scores[g].squares;
        total->correct += job.scores[g].correct;
    }
    return true;
}
