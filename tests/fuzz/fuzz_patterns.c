/* Whatever a pattern file holds, it is refused or gives pixels of 0 and 1 within the limits. */
#include "fuzz.h"
#include "io/pattern_file.h"
#include <stdlib.h>

static void read_as(const char *path, picture_shape expected)
{
    pattern_list list;
    hebb_error error;
    if (!pattern_file_read(path, expected, &list, &error))
        return;
    size_t pixels = list.shape.columns * list.shape.rows;
    if (!list.count || !pixels || !pattern_limits_check(list.count, list.shape, &error))
        abort();
    if (expected.columns && pixels != expected.columns * expected.rows)
        abort();
    for (size_t k = 0; k < list.count * pixels; k++)
        if (list.pixels[k] > 1)
            abort();
    free(list.pixels);
}

void fuzz_patterns(const char *path)
{
    read_as(path, (picture_shape){0, 0});
    read_as(path, (picture_shape){3, 2});
}
