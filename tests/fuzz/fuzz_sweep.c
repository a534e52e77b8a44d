/* Any bytes as the list of a swept key, of each kind in turn. */
#include "core/memory.h"
#include "fuzz.h"
#include "round_trip.h"

void fuzz_sweep(const char *path)
{
    static const char *const keys[] = {"grid.rotation", "delta.anneal", "run.seed",   "grid.input",
                                       "data.bias",     "data.labels",  "data.inputs"};
    char list[512] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        abort();
    list[fread(list, 1, sizeof list - 1, file)] = '\0';
    fclose(file);

    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        char word[sizeof list + 32];
        snprintf(word, sizeof word, "sweep.%s=%s", keys[k], list);
        const char *words[] = {word, "run.plugins=delta"};
        check_round_trip(&(options){.assignments = words, .assignment_count = COUNT_OF(words)});
    }
}
