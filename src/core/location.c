/* An installed program must never load code from a build tree, which may be gone or not ours. */
#include "core/location.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *built_in_folder(const char *in_build, const char *installed)
{
    char program[PATH_MAX], tree[PATH_MAX];
    if (!realpath("/proc/self/exe", program) || !realpath(BUILD_DIR, tree))
        return installed;
    size_t length = strlen(tree);
    return strncmp(program, tree, length) == 0 && program[length] == '/' ? in_build : installed;
}
