/* Trains a rule without the engine, in plain loops, as rule.h promises it will be trained. Every
 * buffer is lent between fences, and all that the rule leaves behind must be finite. */
#ifndef CHECK_REHEARSAL_H
#define CHECK_REHEARSAL_H

#include "check/exercise.h"

/* Ways to depart from the plain rehearsal, which is {}. */
typedef struct {
    bool short_batches; /* of 1, 2, 3... samples, not of HEBB_MAX_BATCH */
    bool narrow_panels; /* of HEBB_LANES units */
    bool backwards;     /* the last sample comes first */
    bool from_zero;     /* whatever the exercise's own starting weights */
    bool wrong_net;     /* `gain` is told other net inputs and norms */
} staging;

/* Fills `weights`, outputs by inputs. `by` is the exercise's learner, or one much like it. */
bool rehearse(const exercise *task, const learner *by, staging how, double *weights,
              hebb_error *error);

#endif
