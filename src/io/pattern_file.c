/* Loads a pattern file, tells its format from its first bytes, and holds it to the limits. */
#include "core/memory.h"
#include "io/npy.h"
#include "io/pattern_formats.h"
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool pattern_limits_check(size_t count, picture_shape shape, hebb_error *error)
{
    size_t pixels = shape.columns * shape.rows;
    if (pixels > MAX_PATTERN_PIXELS)
        return REFUSE(error, "a pattern of %zux%zu has %zu pixels, and the limit is %d",
                      shape.columns, shape.rows, pixels, MAX_PATTERN_PIXELS);
    if (count > MAX_PATTERNS)
        return REFUSE(error, "there are more than %d patterns, which is the limit", MAX_PATTERNS);
    if (count * pixels > MAX_PIXELS_IN_ALL)
        return REFUSE(error, "%zu patterns of %zu pixels pass the limit of %d pixels in all", count,
                      pixels, MAX_PIXELS_IN_ALL);
    return true;
}

/* The length is only a forecast, since a pipe has none: the buffer's pages cost nothing unused. */
static bool forecast_length(FILE *file, size_t *length, hebb_error *error)
{
    struct stat status;
    if (fstat(fileno(file), &status) != 0)
        return REFUSE(error, "cannot be read: %s", strerror(errno));
    *length = S_ISREG(status.st_mode) ? (size_t)status.st_size : MAX_PATTERN_FILE_BYTES;
    if (*length > MAX_PATTERN_FILE_BYTES)
        return REFUSE(error, "has %zu bytes, and the limit for a pattern file is %d MiB", *length,
                      MAX_PATTERN_FILE_BYTES >> 20);
    return true;
}

static bool load(FILE *file, char **bytes, size_t *length, hebb_error *error)
{
    size_t room;
    if (!forecast_length(file, &room, error) ||
        !memory_check(2.0 * (double)room, "reading it", error))
        return false;
    *bytes = reserve(room + 1, 1, error);
    if (!*bytes)
        return false;
    *length = fread(*bytes, 1, room + 1, file);
    if (ferror(file))
        return REFUSE(error, "cannot be read: %s", strerror(errno));
    if (*length > room)
        return REFUSE(error, "is still growing, or passes the limit of %d MiB for a pattern file",
                      MAX_PATTERN_FILE_BYTES >> 20);
    (*bytes)[*length] = '\0';
    return true;
}

/* Word processors turn three dots into one character, which happens to take three bytes. */
static void restore_dots(char *text)
{
    while ((text = strstr(text, "\xE2\x80\xA6")))
        memset(text, '.', 3);
}

static bool parse(pattern_bytes *file, pattern_list *into, hebb_error *error)
{
    if (strncmp(file->start, "\xEF\xBB\xBF", 3) == 0)
        file->start += 3;
    const char *magic = file->start;
    if (magic[0] == 'P' && isdigit((unsigned char)magic[1]) &&
        (isspace((unsigned char)magic[2]) || magic[2] == '#'))
        return pbm_parse(file, into, error);
    if (strncmp(magic, NPY_MAGIC, strlen(NPY_MAGIC)) == 0)
        return pattern_array_read(file, into, error);
    if (memchr(file->start, '\0', (size_t)(file->end - file->start)))
        return REFUSE(error,
                      "%s: is not PBM, .npy or plain text; save text as UTF-8 rather than UTF-16, "
                      "and convert other images to PBM",
                      file->path);
    restore_dots(file->start);
    return pattern_text_parse(file, into, error);
}

static bool has_expected_shape(const pattern_bytes *file, picture_shape found, hebb_error *error)
{
    picture_shape expected = file->expected;
    if (!expected.columns || (found.columns == expected.columns && found.rows == expected.rows))
        return true;
    return REFUSE(error,
                  "%s: its patterns are %zux%zu (columns x rows), where pictures of %zux%zu or "
                  "rows of %zu numbers are wanted",
                  file->path, found.columns, found.rows, expected.columns, expected.rows,
                  expected.columns * expected.rows);
}

bool pattern_file_read(const char *path, picture_shape expected, pattern_list *into,
                       hebb_error *error)
{
    *into = (pattern_list){};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return REFUSE(error, "%s: cannot be opened: %s", path, strerror(errno));
    char *bytes = nullptr;
    size_t length = 0;
    bool done = load(stream, &bytes, &length, error) || LOCATE(error, "%s", path);
    (void)fclose(stream);
    if (done) {
        pattern_bytes file = {path, bytes, bytes + length, expected};
        done = parse(&file, into, error) && has_expected_shape(&file, into->shape, error);
    }
    free(bytes);
    if (!done) {
        free(into->pixels);
        *into = (pattern_list){};
    }
    return done;
}
