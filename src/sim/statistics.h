/* Running means and their Student intervals. */
#ifndef SIM_STATISTICS_H
#define SIM_STATISTICS_H

#include <stddef.h>

/* Welford's running sums. Start from {}. */
typedef struct {
    double count, mean, squares;
} tally;

/* What is undefined is NAN. */
typedef struct {
    size_t n;
    double mean, sd;
    double low, high; /* the 95% interval of the mean */
} estimate;

/* A NAN is not counted. */
void tally_add(tally *sums, double value);
estimate tally_estimate(const tally *sums);

/* The factor that turns a standard error into a 95% margin. */
double student_975(size_t freedom);

#endif
