/* `hebbsim apply` for a saved memory: cleans up the user's own damaged patterns. */
#ifndef CLI_APPLY_MEMORY_H
#define CLI_APPLY_MEMORY_H

#include "core/error.h"

typedef struct model model;

/* `inputs` is any pattern file. The recalled patterns go to `output`, as CSV, .npy or, for .txt,
 * pictures; or as CSV to standard output if it is null. */
bool apply_memory(const model *saved, const double *weights, const char *inputs, const char *output,
                  hebb_error *error);

#endif
