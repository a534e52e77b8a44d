/* The order in which a trial meets the rows of a table. */
#ifndef SIM_DATA_ORDER_H
#define SIM_DATA_ORDER_H

#include "core/stream.h"

/* Fills `places` with the rows, out of `rows`, that are samples `first` to `first + count - 1`, for
 * a count up to HEBB_MAX_BATCH. Each epoch has every row once: shuffled anew, or in order if `from`
 * is null. */
void order_rows(const stream *from, uint32_t rows, uint64_t first, size_t count, uint32_t *places);

#endif
