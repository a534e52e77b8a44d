/* What the training rows say: the scaling, the facts for rules and the baseline. */
#include "core/matrix.h"
#include "core/memory.h"
#include "core/survey.h"
#include "core/team.h"
#include "sim/data/advice.h"
#include <stdlib.h>

constexpr size_t BLOCK_VALUES = 1 << 14;
constexpr size_t MAX_PARTS = 32;

/* So that the parts' sums take little memory beside the rows. */
constexpr size_t LEAST_PART_ROWS = 256;

/* One pass over the inputs or the targets of a set. */
typedef struct {
    const data_samples *from;
    const row_set *set;
    bool of_targets;
    size_t width;
    hebb_source facts;
    double *mean_square;     /* null if the facts are not wanted */
    double *mean, *variance; /* one block, which is freed through `mean` */
} column_pass;

/* Some of a pass's rows. Sums are taken about the set's first row, so that a large offset costs no
 * digits and a constant column has exactly no variance. */
typedef struct {
    const column_pass *of;
    size_t first, end;
    hebb_source facts;
    double *origin, *sums, *squares, *mean_square;
} pass_part;

HEBB_VECTORISED static void add_column_sums(const pass_part *part, const double *rows, size_t count)
{
    const double *origin = part->origin;
    double *sums = part->sums, *squares = part->squares;
    size_t width = part->of->width;
    for (size_t r = 0; r < count; r++, rows += width)
#pragma omp simd
        for (size_t c = 0; c < width; c++) {
            double gap = rows[c] - origin[c];
            sums[c] += gap;
            squares[c] += gap * gap;
        }
}

static void fetch_side(const column_pass *pass, size_t first, size_t count, double *to)
{
    data_fetch(pass->from, pass->set->of, pass->set->rows + first, count,
               pass->of_targets ? nullptr : to, pass->of_targets ? to : nullptr);
}

static void sum_part(void *context, size_t index, void *scratch)
{
    pass_part *part = (pass_part *)context + index;
    const column_pass *pass = part->of;
    size_t block = pieces(BLOCK_VALUES, pass->width);
    fetch_side(pass, 0, 1, part->origin);
    for (size_t first = part->first; first < part->end; first += block) {
        size_t count = smaller(block, part->end - first);
        fetch_side(pass, first, count, scratch);
        add_column_sums(part, scratch, count);
        if (pass->mean_square)
            survey_add(&part->facts, part->mean_square,
                       &(hebb_samples){.count = count, .inputs = pass->width, .x = scratch});
    }
}

/* Returns the number of parts, which depends on the sizes alone. */
static size_t carve_pass(column_pass *pass, pass_part *parts, carver *block)
{
    size_t rows = pass->set->count, width = pass->width;
    size_t count = smaller(MAX_PARTS, pieces(rows, larger(LEAST_PART_ROWS, BLOCK_VALUES / width)));
    pass->mean = carve(block, width, sizeof(double));
    pass->variance = carve(block, width, sizeof(double));
    for (size_t k = 0; k < count; k++) {
        parts[k] =
            (pass_part){pass, rows * k / count, rows * (k + 1) / count, .facts.inputs = width};
        parts[k].origin = carve(block, width, sizeof(double));
        parts[k].sums = carve(block, width, sizeof(double));
        parts[k].squares = carve(block, width, sizeof(double));
        parts[k].mean_square = carve(block, width, sizeof(double));
    }
    return count;
}

static void join_parts(column_pass *pass, const pass_part *parts, size_t count)
{
    double rows = (double)pass->set->count;
    pass->facts = (hebb_source){.inputs = pass->width};
    for (size_t k = 0; pass->mean_square && k < count; k++)
        survey_join(&pass->facts, pass->mean_square, &parts[k].facts);
    for (size_t c = 0; c < pass->width; c++) {
        double sum = 0, squares = 0;
        for (size_t k = 0; k < count; k++) {
            sum += parts[k].sums[c];
            squares += parts[k].squares[c];
        }
        double offset = sum / rows;
        pass->mean[c] = parts[0].origin[c] + offset;
        pass->variance[c] = fmax(squares / rows - offset * offset, 0);
    }
}

static bool run_pass(column_pass *pass, hebb_error *error)
{
    pass_part parts[MAX_PARTS];
    carver sizes = {};
    carve_pass(pass, parts, &sizes);
    size_t count = carve_pass(pass, parts, &(carver){allocate(1, sizes.used, error), 0});
    if (!pass->mean ||
        !team_for(count, (BLOCK_VALUES + pass->width) * sizeof(double), sum_part, parts))
        return FAIL(error, "out of memory");
    join_parts(pass, parts, count);
    return true;
}

static bool fit_scaling(data_samples *self, double *centres, double *spreads, hebb_error *error)
{
    column_pass pass = {self, &self->sets[TRAIN], .width = self->base.facts.inputs};
    self->inputs.scale = SCALE_NONE;
    bool done = run_pass(&pass, error);
    for (size_t c = 0; done && c < pass.width; c++) {
        centres[c] = pass.mean[c];
        spreads[c] = pass.variance[c] > 0 ? sqrt(pass.variance[c]) : 1;
    }
    free(pass.mean);
    self->inputs.scale = SCALE_STANDARD;
    self->inputs.centres = centres;
    self->inputs.spreads = spreads;
    return done;
}

static column_summary summary_of(const column_pass *pass)
{
    return (column_summary){pass->mean ? pass->width : 0, pass->mean, pass->variance};
}

/* The error on a pass's rows of always giving one answer, whose squared distance from their mean is
 * `offset`. */
static double error_of_constant(const column_pass *t, double offset)
{
    return (double)t->set->count * (column_total(t->variance, t->width) + offset);
}

/* The passes are over the training inputs and then, if there are targets, those of each set. */
static void take_facts(data_samples *self, const column_pass *passes, size_t count)
{
    source *base = &self->base;
    size_t m = base->facts.outputs;
    bool targets = count > 1;
    base->facts = passes[0].facts;
    base->facts.outputs = m;
    base->facts.target = passes[1].facts.input;
    const column_pass *judged = &passes[count - 1];
    base->baseline =
        targets ? error_of_constant(judged, distance2(judged->mean, passes[1].mean, m)) : NAN;
    for (size_t set = 0; set + 1 < count; set++)
        self->sets[set].target_squares =
            error_of_constant(&passes[set + 1], dot(passes[set + 1].mean, passes[set + 1].mean, m));
    /* Targets of -1 and 1 give four times the error of 0 and 1, so they make another task. */
    bool binary = base->facts.input.binary &&
                  (!targets || (base->facts.target.binary && base->facts.target.least >= 0));
    base->values = binary ? "binary" : "continuous";
}

bool data_survey(data_samples *self, notes *said, hebb_error *error)
{
    size_t n = self->base.facts.inputs, m = self->base.facts.outputs;
    double *numbers = self->numbers = allocate(3 * n + m, sizeof(double), error);
    if (!numbers ||
        (self->inputs.scale == SCALE_STANDARD && !fit_scaling(self, numbers, numbers + n, error)))
        return false;
    column_pass passes[] = {
        {self, &self->sets[TRAIN], false, n, .mean_square = numbers + 2 * n},
        {self, &self->sets[TRAIN], true, m, .mean_square = numbers + 3 * n},
        {self, &self->sets[TEST], true, m, .mean_square = nullptr},
    };
    size_t count = data_has_targets(self) ? 2 + data_lead_set(self) : 1;
    bool done = true;
    for (size_t k = 0; done && k < count; k++)
        done = run_pass(&passes[k], error);
    if (done)
        take_facts(self, passes, count);
    done = done && data_advise(self, summary_of(&passes[0]), summary_of(&passes[1]), said, error);
    for (size_t k = 0; k < count; k++)
        free(passes[k].mean);
    return done;
}
