/* Trains an exercise with the real engine. Each fills weights, outputs by inputs. */
#ifndef CHECK_ENGINE_RUNS_H
#define CHECK_ENGINE_RUNS_H

#include "check/exercise.h"

constexpr size_t SIDE_BY_SIDE = 3;

bool run_unbroken(const exercise *task, double *weights, hebb_error *error);

/* Halfway, the network is copied elsewhere, and its old memory is used for other training. */
bool run_resumed(const exercise *task, double *weights, hebb_error *error);

/* Several networks at once, on more threads than networks. */
bool run_side_by_side(const exercise *task, double weights[SIDE_BY_SIDE][EXERCISE_WEIGHTS],
                      hebb_error *error);

#endif
