/* Reads W - W* piece by piece, so that neither it nor a dense optimum need be stored. */
#ifndef SIM_MEASURES_MISS_H
#define SIM_MEASURES_MISS_H

#include <hebbsim/rule.h>

typedef struct {
    const hebb_source *facts;
    const double *weights;
    size_t position;   /* the next weight, counted through all rows */
    size_t row, entry; /* the next entry of the optimum */
} miss_reader;

miss_reader miss_from_row(const hebb_source *facts, const double *weights, size_t row);

/* Fills `miss` with the next `count` differences. */
void miss_read(miss_reader *reader, size_t count, double *miss);

#endif
