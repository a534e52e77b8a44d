/* Small made-up tasks to try a rule on. */
#include "check/exercise.h"
#include "core/hash.h"
#include "core/survey.h"
#include <string.h>

constexpr size_t BLANK_SAMPLE = 5; /* has every input 0, or off, which finds divisions by x'x */

/* From 0 up to 1, and always the same. */
static double uniform(uint64_t series, size_t index)
{
    return (double)(hash_word(hash_word(0, series), index) >> 11) * 0x1p-53;
}

static double value_at(exercise_shape shape, hebb_signal signal, size_t sample, size_t input)
{
    double draw = uniform(1, sample * shape.inputs + input);
    if (shape.kind == CONTINUOUS_SAMPLES)
        return sample == BLANK_SAMPLE ? 0 : 2 * draw - 1;
    if (sample != BLANK_SAMPLE && draw < 0.5)
        return 1;
    return signal == HEBB_ANY ? -1 : 0;
}

static void make_samples(exercise *self, exercise_shape shape, hebb_traits traits)
{
    for (size_t s = 0; s < EXERCISE_SAMPLES; s++) {
        for (size_t j = 0; j < shape.inputs; j++) {
            self->room.inputs[s * shape.inputs + j] = value_at(shape, traits.inputs, s, j);
            for (size_t i = j; i < shape.outputs; i += shape.inputs)
                self->room.targets[s * shape.outputs + i] = value_at(shape, traits.targets, s, j);
        }
    }
    self->inputs = self->room.inputs;
    self->targets = traits.targets == HEBB_NONE ? nullptr : self->room.targets;
}

static const hebb_sparse *make_optimum(exercise *self, exercise_shape shape)
{
    for (size_t i = 0; i < shape.outputs; i++) {
        self->room.starts[i + 1] = i + 1;
        self->room.columns[i] = (uint32_t)(i % shape.inputs);
        self->room.values[i] = 1;
    }
    self->room.optimum = (hebb_sparse){self->room.starts, self->room.columns, self->room.values};
    return &self->room.optimum;
}

static void describe_source(exercise *self, exercise_shape shape)
{
    hebb_source *source = &self->source;
    *source = (hebb_source){.inputs = shape.inputs, .outputs = shape.outputs};
    memset(self->room.mean_square, 0, sizeof self->room.mean_square);
    survey_add(source, self->room.mean_square,
               &(hebb_samples){EXERCISE_SAMPLES, shape.inputs, shape.outputs, self->inputs,
                               self->targets});
    source->samples = EXERCISE_SAMPLES;
    source->checkpoints = 1;
    source->patterns = shape.kind == STORED_PATTERNS;
    source->rows = source->patterns ? EXERCISE_SAMPLES : 0;
    if (source->patterns)
        return;
    source->independent = true;
    source->kurtosis = 1.8; /* of a uniform distribution */
    source->noise = 0;
    source->optimum = make_optimum(self, shape);
}

/* Uneven starting weights leave no ties for rounding to break one way or the other. The engine
 * rounds differently from a plain loop in the first form, so that always gets them. */
static const double *make_start(exercise *self)
{
    const learner *by = &self->learner;
    if (by->traits.start == HEBB_START_UNUSED ||
        (by->traits.start == HEBB_START_ZERO && !by->rule->gain))
        return nullptr;
    double scale = by->setup.start_length / sqrt((double)by->inputs);
    for (size_t k = 0; k < by->outputs * by->inputs; k++)
        self->room.start[k] = scale * uniform(2, k);
    return self->room.start;
}

bool exercise_make(exercise *self, exercise_shape shape, hebb_error *error)
{
    self->now->calling = "`adjust`, `prepare` or `memory`";
    hebb_traits traits = rule_traits(self->plugin, &self->values);
    if (shape.kind == CONTINUOUS_SAMPLES &&
        (traits.inputs == HEBB_BINARY || traits.targets == HEBB_BINARY))
        return REFUSE(error, "it needs binary samples");
    make_samples(self, shape, traits);
    describe_source(self, shape);
    self->now->without_targets = !self->targets;
    if (!learner_init(&self->learner, self->plugin, &self->values, &self->source, error))
        return false;
    self->start = make_start(self);
    return true;
}
