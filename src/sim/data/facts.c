/* What the training rows say: the scaling, the facts for rules and the baseline. */
#include "core/matrix.h"
#include "core/memory.h"
#include "core/survey.h"
#include "core/team.h"
#include "sim/data/advice.h"
#include <stdlib.h>

enum {
    BLOCK_VALUES = 1 << 14
};

/* One pass over the inputs or the targets of a set. Sums are taken about the first row, so that a
 * large offset costs no digits and a constant column has exactly no variance. */
typedef struct {
    const data_samples *from;
    const row_set *set;
    bool of_targets;
    size_t width;
    hebb_source facts;
    double *mean_square; /* NULL if the facts are not wanted */
    double *origin, *mean, *variance;
} column_pass;

HEBB_VECTORISED static void add_column_sums(const column_pass *pass, const double *rows,
                                            size_t count)
{
    const double *origin = pass->origin;
    double *sums = pass->mean, *squares = pass->variance;
    for (size_t r = 0; r < count; r++, rows += pass->width)
#pragma omp simd
        for (size_t c = 0; c < pass->width; c++) {
            double gap = rows[c] - origin[c];
            sums[c] += gap;
            squares[c] += gap * gap;
        }
}

static void fetch_side(const column_pass *pass, size_t first, size_t count, double *to)
{
    data_fetch(pass->from, pass->set->of, pass->set->rows + first, count,
               pass->of_targets ? NULL : to, pass->of_targets ? to : NULL);
}

static void run_pass(void *context, size_t index, void *scratch)
{
    column_pass *pass = (column_pass *)context + index;
    size_t rows = pass->set->count, block = pieces(BLOCK_VALUES, pass->width);
    pass->facts = (hebb_source){.inputs = pass->width};
    fetch_side(pass, 0, 1, pass->origin);
    for (size_t first = 0; first < rows; first += block) {
        size_t count = smaller(block, rows - first);
        fetch_side(pass, first, count, scratch);
        add_column_sums(pass, scratch, count);
        if (pass->mean_square)
            survey_add(&pass->facts, pass->mean_square,
                       &(hebb_samples){.count = count, .inputs = pass->width, .x = scratch});
    }
    for (size_t c = 0; c < pass->width; c++) {
        double offset = pass->mean[c] / (double)rows;
        pass->mean[c] = pass->origin[c] + offset;
        pass->variance[c] = fmax(pass->variance[c] / (double)rows - offset * offset, 0);
    }
}

/* Returns the memory that holds the passes' results. */
static double *run_passes(column_pass *passes, size_t count, hebb_error *error)
{
    size_t widest = 0;
    for (size_t k = 0; k < count; k++)
        widest = larger(widest, round_up(passes[k].width, HEBB_LANES));
    double *room = allocate(3 * count * widest, sizeof *room, error);
    for (size_t k = 0; room && k < count; k++) {
        passes[k].origin = room + 3 * k * widest;
        passes[k].mean = passes[k].origin + widest;
        passes[k].variance = passes[k].mean + widest;
    }
    if (!room || team_for(count, (BLOCK_VALUES + widest) * sizeof *room, run_pass, passes))
        return room;
    free(room);
    error_set(error, HEBB_FAILURE, "out of memory");
    return NULL;
}

static bool fit_scaling(data_samples *self, double *centres, double *spreads, hebb_error *error)
{
    column_pass pass = {self, &self->sets[TRAIN], .width = self->base.facts.inputs};
    self->inputs.scale = SCALE_NONE;
    double *room = run_passes(&pass, 1, error);
    if (!room)
        return false;
    for (size_t c = 0; c < pass.width; c++) {
        centres[c] = pass.mean[c];
        spreads[c] = pass.variance[c] > 0 ? sqrt(pass.variance[c]) : 1;
    }
    free(room);
    self->inputs.scale = SCALE_STANDARD;
    self->inputs.centres = centres;
    self->inputs.spreads = spreads;
    return true;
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

bool data_survey(data_samples *self, notes *said, hebb_error *error)
{
    source *base = &self->base;
    size_t n = base->facts.inputs, m = base->facts.outputs;
    double *numbers = self->numbers = allocate(3 * n + m, sizeof(double), error);
    if (!numbers ||
        (self->inputs.scale == SCALE_STANDARD && !fit_scaling(self, numbers, numbers + n, error)))
        return false;
    column_pass passes[] = {
        {self, &self->sets[TRAIN], false, n, .mean_square = numbers + 2 * n},
        {self, &self->sets[TRAIN], true, m, .mean_square = numbers + 3 * n},
        {self, &self->sets[TEST], true, m, .mean_square = NULL},
    };
    bool targets = data_has_targets(self);
    size_t count = targets ? 2 + data_lead_set(self) : 1;
    double *room = run_passes(passes, count, error);
    if (!room)
        return false;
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
    bool done = data_advise(self, summary_of(&passes[0]), summary_of(&passes[1]), said, error);
    free(room);
    return done;
}
