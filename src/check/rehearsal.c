/* Trains a rule without the engine, in plain loops, with every buffer fenced. */
#include "check/rehearsal.h"
#include "check/loans.h"
#include "core/host.h"
#include "core/matrix.h"
#include "core/memory.h"
#include <stdlib.h>
#include <string.h>

#define DOUBLES(count) ((count) * sizeof(double))

typedef struct {
    const exercise *task;
    const learner *by;
    staging how;
    hebb_error *error;
    loans book;
    double *weights, *unit_state, *panel; /* the last is a panel's weights, input by input */
    void *shared_state, *digest;
    size_t seen, count; /* of the batch in hand, which follows */
    double *inputs, *targets, *rates;
} rehearsal;

static size_t lay_out(rehearsal *self, void *block)
{
    const learner *by = self->by;
    const hebb_memory *wants = &by->memory;
    carver parts = {.base = block};
    self->unit_state = carve(&parts, by->outputs, DOUBLES(wants->unit_state));
    self->panel = carve(&parts, round_up(by->outputs, HEBB_LANES), DOUBLES(by->inputs));
    self->shared_state = carve(&parts, 1, wants->shared_state);
    self->digest = carve(&parts, 1, wants->digest);
    self->inputs = carve(&parts, HEBB_MAX_BATCH, DOUBLES(by->inputs));
    self->targets = carve(&parts, HEBB_MAX_BATCH, DOUBLES(by->outputs));
    self->rates = carve(&parts, HEBB_MAX_BATCH, sizeof(double));
    /* One call borrows at most all of that, its scratch, and a few small things. */
    self->book.arena = carve(&parts, 1, parts.used + DOUBLES(EXERCISE_WEIGHTS) + LOANS_OVERHEAD);
    carve(&parts, 1, by->scratch_bytes);
    return parts.used;
}

static bool collect(rehearsal *self)
{
    return loans_collect(&self->book, self->task->now->calling, self->error);
}

static bool check_finite(rehearsal *self, const double *values, size_t count, const char *what,
                         size_t seen)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return REFUSE(self->error,
                          "%s leaves %s not finite, after %zu samples.\nLook for a value that is "
                          "read but never set, or a division by zero: a sample may be all zeros. "
                          "If the rule diverges, choose a smaller rate in `prepare`.",
                          self->task->now->calling, what, seen);
    return true;
}

static void take_batch(rehearsal *self)
{
    const exercise *task = self->task;
    size_t n = self->by->inputs, m = self->by->outputs;
    size_t wanted = self->how.short_batches ? self->count + 1 : HEBB_MAX_BATCH;
    self->count = smaller(wanted, EXERCISE_SAMPLES - self->seen);
    for (size_t t = 0; t < self->count; t++) {
        size_t index = self->seen + t;
        size_t row = self->how.backwards ? EXERCISE_SAMPLES - 1 - index : index;
        memcpy(self->inputs + t * n, task->inputs + row * n, DOUBLES(n));
        if (task->targets)
            memcpy(self->targets + t * m, task->targets + row * m, DOUBLES(m));
        self->rates[t] = self->by->setup.rate / (1 + (double)index / self->by->setup.anneal);
    }
}

static hebb_batch lend_batch(rehearsal *self)
{
    const learner *by = self->by;
    const double *targets = self->task->targets ? self->targets : nullptr;
    hebb_batch batch = {.host = &host_services, .seen = self->seen, .count = self->count};
    loans *book = &self->book;
    batch.setup = lend_to_read(book, "batch->setup", &by->setup, sizeof by->setup);
    batch.inputs =
        lend_to_read(book, "batch->inputs", self->inputs, DOUBLES(self->count * by->inputs));
    batch.targets =
        lend_to_read(book, "batch->targets", targets, DOUBLES(self->count * by->outputs));
    batch.rates = lend_to_read(book, "batch->rates", self->rates, DOUBLES(self->count));
    batch.scratch = lend_blank(book, "batch->scratch", nullptr, by->memory.scratch);
    return batch;
}

static bool call_digest(rehearsal *self)
{
    const hebb_memory *wants = &self->by->memory;
    hebb_batch batch = lend_batch(self);
    batch.digest = lend_blank(&self->book, "batch->digest", self->digest, wants->digest);
    batch.shared_state =
        lend_to_change(&self->book, "batch->shared_state", self->shared_state, wants->shared_state);
    self->task->now->calling = "`digest`";
    self->by->rule->digest(&batch);
    return collect(self);
}

static bool check_spare_units(rehearsal *self, const hebb_panel *panel)
{
    for (size_t j = 0; j < self->by->inputs; j++)
        for (size_t i = panel->units; i < panel->stride; i++)
            if (self->panel[j * panel->stride + i] != 0)
                return REFUSE(self->error, "`update` changes the spare units of a by_input panel."
                                           "\nThose from panel->units on must stay 0.");
    return true;
}

static bool call_update(rehearsal *self, size_t first, size_t units)
{
    const hebb_memory *wants = &self->by->memory;
    size_t n = self->by->inputs, stride = wants->by_input ? round_up(units, HEBB_LANES) : n;
    double *rows = self->weights + first * n;
    if (wants->by_input) {
        memset(self->panel, 0, DOUBLES(n * stride));
        matrix_copy(self->panel, stride, hebb_transposed(hebb_view(rows, units, n, n)));
    }
    loans *book = &self->book;
    hebb_batch batch = lend_batch(self);
    batch.digest = lend_to_read(book, "batch->digest", self->digest, wants->digest);
    batch.shared_state =
        lend_to_read(book, "batch->shared_state", self->shared_state, wants->shared_state);
    hebb_panel panel = {.first = first, .units = units, .stride = stride};
    panel.weights = lend_to_change(book, "panel->weights", wants->by_input ? self->panel : rows,
                                   DOUBLES(n * (wants->by_input ? stride : units)));
    panel.state = lend_to_change(book, "panel->state", self->unit_state + first * wants->unit_state,
                                 DOUBLES(units * wants->unit_state));
    self->task->now->calling = "`update`";
    self->by->rule->update(&batch, &panel);
    if (!collect(self) || (wants->by_input && !check_spare_units(self, &panel)))
        return false;
    if (wants->by_input)
        matrix_copy(rows, n, hebb_transposed(hebb_view(self->panel, n, units, stride)));
    return check_finite(self, rows, units * n, "a weight", self->seen + self->count);
}

static bool call_gain(rehearsal *self, size_t first, size_t units, size_t t)
{
    const learner *by = self->by;
    size_t n = by->inputs, state = by->memory.unit_state;
    const double *x = self->inputs + t * n;
    const double *target = self->task->targets ? self->targets + t * by->outputs + first : nullptr;
    double *rows = self->weights + first * n;
    double net[EXERCISE_SIDE], gain[EXERCISE_SIDE], keep[EXERCISE_SIDE];
    for (size_t i = 0; i < units; i++) {
        net[i] = self->how.wrong_net ? x[0] : dot(rows + i * n, x, n);
        gain[i] = NAN;
        keep[i] = 1;
    }
    loans *book = &self->book;
    hebb_step step = {.units = units, .rate = self->rates[t]};
    step.norm2 = dot(x, x, n) + self->how.wrong_net;
    step.net = lend_to_read(book, "step->net", net, DOUBLES(units));
    step.target = lend_to_read(book, "step->target", target, DOUBLES(units));
    step.parameters =
        lend_to_read(book, "step->parameters", by->setup.parameters, sizeof by->setup.parameters);
    step.state = lend_to_change(book, "step->state", self->unit_state + first * state,
                                DOUBLES(units * state));
    double *lent_gain = lend_to_change(book, "gain[]", gain, DOUBLES(units));
    double *lent_keep = lend_to_change(book, "keep[]", keep, DOUBLES(units));
    self->task->now->calling = "`gain`";
    by->rule->gain(&step, lent_gain, lent_keep);
    if (!collect(self) || !check_finite(self, gain, units, "a gain unset or", self->seen + t) ||
        !check_finite(self, keep, units, "a keep", self->seen + t))
        return false;

    const double *direction = by->rule->digest ? (const double *)self->digest + t * n : x;
    for (size_t i = 0; i < units; i++)
        for (size_t j = 0; j < n; j++)
            rows[i * n + j] = keep[i] * rows[i * n + j] + gain[i] * direction[j];
    return true;
}

static bool present_batch(rehearsal *self)
{
    const learner *by = self->by;
    if (by->rule->digest && !call_digest(self))
        return false;
    if (by->rule->digest && by->rule->gain &&
        !check_finite(self, self->digest, self->count * by->inputs, "part of g(x) unset or",
                      self->seen))
        return false;
    size_t width = by->rule->gain ? by->outputs : by->memory.panel_units;
    if (self->how.narrow_panels)
        width = HEBB_LANES;
    for (size_t first = 0; first < by->outputs; first += width) {
        size_t units = smaller(width, by->outputs - first);
        if (by->rule->update && !call_update(self, first, units))
            return false;
        for (size_t t = 0; by->rule->gain && t < self->count; t++)
            if (!call_gain(self, first, units, t))
                return false;
    }
    return true;
}

static bool read_weights(rehearsal *self, double *weights)
{
    const learner *by = self->by;
    size_t count = by->outputs * by->inputs;
    memmove(weights, self->weights, DOUBLES(count));
    if (by->rule->read) {
        loans *book = &self->book;
        hebb_reading reading = {.host = &host_services, .seen = self->seen};
        reading.setup = lend_to_read(book, "reading->setup", &by->setup, sizeof by->setup);
        reading.weights = lend_to_change(book, "reading->weights", weights, DOUBLES(count));
        reading.unit_state = lend_to_read(book, "reading->unit_state", self->unit_state,
                                          DOUBLES(by->outputs * by->memory.unit_state));
        reading.shared_state = lend_to_read(book, "reading->shared_state", self->shared_state,
                                            by->memory.shared_state);
        reading.scratch = lend_blank(book, "reading->scratch", nullptr, by->memory.read_scratch);
        self->task->now->calling = "`read`";
        by->rule->read(&reading);
    }
    return collect(self) && check_finite(self, weights, count, "a weight", self->seen);
}

/* A run reads the weights before the first sample too. */
static bool perform(rehearsal *self)
{
    double untrained[EXERCISE_WEIGHTS];
    if (!read_weights(self, untrained))
        return false;
    for (; self->seen < EXERCISE_SAMPLES; self->seen += self->count) {
        take_batch(self);
        if (!present_batch(self))
            return false;
    }
    return read_weights(self, self->weights);
}

bool rehearse(const exercise *task, const learner *by, staging how, double *weights,
              hebb_error *error)
{
    rehearsal self = {.task = task, .by = by, .how = how, .error = error, .weights = weights};
    void *block = allocate(1, lay_out(&self, nullptr), error);
    if (!block)
        return false;
    lay_out(&self, block);
    for (size_t k = 0; k < by->outputs * by->inputs; k++)
        weights[k] = task->start && !how.from_zero ? task->start[k] : 0;
    bool done = perform(&self);
    free(block);
    return done;
}
