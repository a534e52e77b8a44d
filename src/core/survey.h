/* Measures the facts that a rule may ask about samples that no formula describes. */
#ifndef CORE_SURVEY_H
#define CORE_SURVEY_H

#include <hebbsim/hebbsim.h>
#include <hebbsim/rule.h>

/* Start from {.inputs = n, .outputs = m}, with n zeros in `mean_square`, which must outlive
 * `facts`. Add the samples in any number of pieces. After each, `facts` describes all so far. */
void survey_add(hebb_source *facts, double *mean_square, const hebb_samples *samples);

/* The same for samples, at least one, that had a survey of their own. */
void survey_join(hebb_source *facts, double *mean_square, const hebb_source *more);

#endif
