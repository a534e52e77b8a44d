/* quantization_error: the mean squared distance from a sample to the nearest row. It is taken on
 * the training rows where a source has rows, and otherwise on the trial's test samples.
 *
 * Products only choose the nearest row, and the distance to it is then summed directly. They are
 * taken about the first row, so that data far from the origin lose no accuracy. */
#include "sim/measures/fresh.h"

#include "core/matrix.h"
#include "core/memory.h"
#include "core/team.h"

constexpr size_t MOST_HELD = 1 << 20; /* values; more are drawn again at each checkpoint */

static metric_set offers(settings_view *view, const source *from, const run_plan *,
                         const hebb_traits *traits, double *option)
{
    if (traits->goal != HEBB_GOAL_CLUSTERS)
        return 0;
    if (from->facts.rows == 0)
        return fresh_offer(view, 1, METRIC_BIT(QUANTIZATION_ERROR), option);
    *option = (double)from->facts.rows;
    return METRIC_BIT(QUANTIZATION_ERROR);
}

static bool draw(const measuring *with, stream trial, size_t first, size_t count, double *inputs)
{
    stream from = with->from->facts.rows > 0 ? trial : fresh_stream(trial);
    return source_draw(with->from, from, first, count, inputs, nullptr);
}

static size_t trial_bytes(const measuring *with)
{
    size_t values = fresh_count(with) * with->from->facts.inputs;
    return values <= MOST_HELD ? values * sizeof(double) : 0;
}

static bool begin_trial(const measuring *with, stream from, void *trial_work)
{
    return trial_bytes(with) == 0 || draw(with, from, 0, fresh_count(with), trial_work);
}

/* With c the first row and v = w - c, |x - w|^2 = |x - c|^2 + 2 (offset - <x, v>). */
typedef struct {
    double *spokes, *offsets; /* v, and |v|^2 / 2 + <c, v>, for each row */
    double *inputs, *net;     /* for one chunk of samples */
} workspace;

static workspace carve_workspace(const measuring *with, carver *block)
{
    size_t n = with->from->facts.inputs, m = with->from->facts.outputs;
    size_t chunk = source_chunk(with->from);
    workspace parts;
    parts.spokes = carve(block, m * n, sizeof(double));
    parts.offsets = carve(block, m, sizeof(double));
    parts.inputs = carve(block, chunk * n, sizeof(double));
    parts.net = carve(block, chunk * m, sizeof(double));
    return parts;
}

static size_t scratch_bytes(const measuring *with)
{
    carver block = {};
    carve_workspace(with, &block);
    return block.used;
}

static void set_spokes(const workspace *work, const double *weights, size_t m, size_t n)
{
    for (size_t i = 0; i < m; i++) {
        double *spoke = work->spokes + i * n;
        for (size_t j = 0; j < n; j++)
            spoke[j] = weights[i * n + j] - weights[j];
        work->offsets[i] = dot(spoke, spoke, n) / 2 + dot(weights, spoke, n);
    }
}

static size_t nearest_row(const double *offsets, const double *net, size_t rows)
{
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < rows; i++)
        if (offsets[i] - net[i] < least) {
            least = offsets[i] - net[i];
            nearest = i;
        }
    return nearest;
}

typedef struct {
    const measuring *with;
    const observation *of;
    double sum;
} quantizing;

static void sum_distances(void *context, size_t, void *scratch)
{
    quantizing *job = context;
    const measuring *with = job->with;
    const double *weights = job->of->weights, *held = job->of->trial_work;
    size_t n = with->from->facts.inputs, m = with->from->facts.outputs;
    size_t total = fresh_count(with), chunk = source_chunk(with->from);
    workspace work = carve_workspace(with, &(carver){scratch, 0});
    set_spokes(&work, weights, m, n);
    for (size_t first = 0; first < total; first += chunk) {
        hebb_samples samples = {smaller(chunk, total - first), n, m, work.inputs, nullptr};
        if (trial_bytes(with) > 0)
            samples.x = held + first * n;
        else if (!draw(with, job->of->from, first, samples.count, work.inputs))
            return; /* and the loop around this one fails too */
        net_inputs(&samples, work.spokes, work.net);
        for (size_t s = 0; s < samples.count; s++) {
            size_t nearest = nearest_row(work.offsets, work.net + s * m, m);
            job->sum += distance2(samples.x + s * n, weights + nearest * n, n);
        }
    }
}

static bool take(const measuring *with, const observation *of, double *values)
{
    if (!has_metric(of->wanted, QUANTIZATION_ERROR))
        return true;
    quantizing job = {with, of, 0};
    bool done = team_for(1, scratch_bytes(with), sum_distances, &job);
    values[QUANTIZATION_ERROR] = job.sum / with->option;
    return done;
}

const measure quantization_measure = {
    .offers = offers,
    .trial_bytes = trial_bytes,
    .begin_trial = begin_trial,
    .scratch_bytes = scratch_bytes,
    .take = take,
};
