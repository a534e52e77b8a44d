/* A memory as threshold units: unit i turns black where its net input reaches the threshold.
 *
 * Recall follows net inputs in 32-bit fixed point, which halves the memory traffic and adds up
 * without drift. Rounding moves a net input by less than `doubt`. A unit that lies nearer than that
 * to its threshold is decided in double precision, so the results are those of the plain sum. */
#ifndef SIM_PATTERNS_UNITS_H
#define SIM_PATTERNS_UNITS_H

#include "sim/patterns/bits.h"
#include <hebbsim/rule.h>

/* How a network's outputs are to be read as pixels. */
typedef struct {
    hebb_activation activation;
    int white_input, white_target; /* -1 or 0 */
    bool zero_diagonal; /* the weights come without one, and no unit is to vote on itself */
} readout;

typedef struct {
    size_t pixels, words;
    int white;
    double threshold;
    const double *weights; /* as given, or recast so that a threshold will do */
    double *magnitudes;    /* each row's sum of |w| */
    int32_t *all_white;    /* each net input less the threshold, for a white picture */
    int32_t doubt;
    bool finite; /* every weight is */
    bool blank;  /* every weight is 0, and then no array here is filled */

    /* The units of one word are a strip. What pixel j adds to strip s by turning black is the
     * WORD_BITS numbers from (s * pixels + j) * WORD_BITS. */
    int32_t *strips;
} units;

size_t units_bytes(size_t pixels, const readout *how);

/* `room` has units_bytes, aligned to 64. It and the weights must outlive the units. */
void units_init(units *self, const double *weights, size_t pixels, const readout *how, void *room);

/* Whether one unit turns black, in double precision. `work` holds `pixels` doubles. */
bool units_decide(const units *self, size_t unit, const uint32_t *state, double *work);

#endif
