/* Any bytes as the saved state of a small sweep. */
#include "fuzz.h"

#include "../support/planned.h"
#include "io/state.h"
#include <stdlib.h>

void fuzz_state(const char *path)
{
    planned run;
    hebb_error error;
    FILE *file = fopen(path, "rb");
    if (!file || !planned_init(&run, &error))
        abort();
    /* What is accepted must also run on to the end. */
    bool ok = state_read(file, &run.schedule, 0, &error);
    while (ok && !schedule_finished(&run.schedule))
        ok = planned_step(&run, &error);
    planned_free(&run);
    fclose(file);
}
