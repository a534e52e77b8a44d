/* Any bytes as a settings file. */
#include "fuzz.h"
#include "round_trip.h"

void fuzz_settings(const char *path)
{
    check_round_trip(&(options){.config = path});
}
