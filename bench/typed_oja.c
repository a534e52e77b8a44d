/* Oja's rule as a user would type it into what `hebbsim new-plugin` writes. */
#include <hebbsim/rule.h>

HEBB_VECTORISED static void learn(const hebb_step *step, double *restrict gain,
                                  double *restrict keep)
{
    for (size_t i = 0; i < step->units; i++) {
        gain[i] = step->rate * step->net[i];
        keep[i] = 1 - gain[i] * step->net[i];
    }
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "typed_oja",
    .gain = learn,
    .traits = {.targets = HEBB_NONE, .start = HEBB_START_RANDOM, .goal = HEBB_GOAL_TOP_COMPONENT},
};
