/* Hands each of libFuzzer's inputs, as a file, to the reader that FUZZ_TARGET names. */
#include "fuzz.h"
#include "io/output.h"
#include <gsl/gsl_errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* In memory, since a disk would set the pace. */
    char folder[] = "/dev/shm/hebbsim-fuzz-XXXXXX";
    char path[sizeof folder + sizeof "/input"];
    if (!mkdtemp(folder))
        abort();
    snprintf(path, sizeof path, "%s/input", folder);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();

    gsl_set_error_handler_off();
    FUZZ_TARGET(path);
    remove_tree(folder);
    return 0;
}
