/* Small made-up tasks to try a rule on. Each target is a copy of one input. */
#ifndef CHECK_EXERCISE_H
#define CHECK_EXERCISE_H

#include "core/learner.h"

constexpr size_t EXERCISE_SAMPLES = 300; /* more than one batch */
constexpr size_t EXERCISE_SIDE = 70;     /* the most inputs or outputs */
constexpr size_t EXERCISE_WEIGHTS = EXERCISE_SIDE * EXERCISE_SIDE;

typedef enum {
    CONTINUOUS_SAMPLES,
    BINARY_SAMPLES,
    STORED_PATTERNS
} exercise_kind;

typedef struct {
    exercise_kind kind;
    size_t inputs, outputs;
} exercise_shape;

/* What is going on, for when the rule crashes or hangs. */
typedef struct {
    const char *calling; /* a literal, such as "`gain`"; null until the rule is loaded */
    char exercise[256];
    bool without_targets;
    size_t passed;
} whereabouts;

typedef struct {
    const plugin *plugin;
    rule_values values;
    whereabouts *now;
    learner learner;

    uint64_t globals; /* their hash when the rule was loaded */
    hebb_source source;
    const double *inputs, *targets, *start; /* the last two may be null */
    double plain[EXERCISE_WEIGHTS];         /* the weights after a plain rehearsal */

    struct {
        double inputs[EXERCISE_SAMPLES * EXERCISE_SIDE], targets[EXERCISE_SAMPLES * EXERCISE_SIDE];
        double start[EXERCISE_WEIGHTS], mean_square[EXERCISE_SIDE], values[EXERCISE_SIDE];
        size_t starts[EXERCISE_SIDE + 1];
        uint32_t columns[EXERCISE_SIDE];
        hebb_sparse optimum;
    } room;
} exercise;

/* Given the first three fields, makes the samples and the learner. Fails if the rule refuses. */
bool exercise_make(exercise *self, exercise_shape shape, hebb_error *error);

#endif
