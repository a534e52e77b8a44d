/* Notices a logger's marks for dropouts, which would otherwise be learnt as readings. */
#ifndef SIM_DATA_DROPOUTS_H
#define SIM_DATA_DROPOUTS_H

#include "io/prepare.h"

/* Adds a note if some column of these rows seems to hold such a mark. */
void note_dropouts(const table_view *from, const uint32_t *rows, size_t count, notes *said);

#endif
