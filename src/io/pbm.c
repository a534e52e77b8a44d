/* Netpbm's bitmaps, plain (P1) and raw (P4), any number of them in one file. */
#include "core/memory.h"
#include "io/pattern_formats.h"
#include <ctype.h>
#include <string.h>

typedef struct {
    const char *at, *end;
} cursor;

static void skip_comment(cursor *in)
{
    if (*in->at == '#')
        in->at += strcspn(in->at, "\r\n");
}

static void skip_blanks(cursor *in)
{
    for (skip_comment(in); isspace((unsigned char)*in->at); skip_comment(in))
        in->at++;
}

static bool read_side(cursor *in, const char *name, size_t *side, hebb_error *error)
{
    skip_blanks(in);
    *side = 0;
    while (isdigit((unsigned char)*in->at) && *side <= MAX_PATTERN_PIXELS)
        *side = *side * 10 + (size_t)(*in->at++ - '0');
    if (*side == 0 || *side > MAX_PATTERN_PIXELS)
        return REFUSE(error, "its %s must be a whole number from 1 to %d", name,
                      MAX_PATTERN_PIXELS);
    return true;
}

static bool read_header(cursor *in, bool *raw, picture_shape *shape, hebb_error *error)
{
    if (in->at[0] != 'P' || !isdigit((unsigned char)in->at[1]))
        return REFUSE(error, "it must start with P1 or P4");
    if (in->at[1] != '1' && in->at[1] != '4')
        return REFUSE(error,
                      "P%c is not a black and white image; convert it to PBM (P1 or P4), for "
                      "instance with `pgmtopbm -threshold`",
                      in->at[1]);
    *raw = in->at[1] == '4';
    in->at += 2;
    return read_side(in, "width", &shape->columns, error) &&
           read_side(in, "height", &shape->rows, error);
}

static bool read_plain(cursor *in, picture_shape shape, uint8_t *pixels, hebb_error *error)
{
    size_t count = shape.columns * shape.rows;
    for (size_t i = 0; i < count; i++) {
        skip_blanks(in);
        if (*in->at != '0' && *in->at != '1')
            return REFUSE(error, "pixel %zu of %zu is missing, or is neither 0 nor 1", i + 1,
                          count);
        pixels[i] = *in->at++ == '1';
    }
    return true;
}

/* Exactly one blank ends the header, since the first pixels may look like another. */
static bool read_raw(cursor *in, picture_shape shape, uint8_t *pixels, hebb_error *error)
{
    skip_comment(in);
    if (!isspace((unsigned char)*in->at))
        return REFUSE(error, "a line end must follow its height");
    in->at++;
    size_t row_bytes = pieces(shape.columns, 8), left = (size_t)(in->end - in->at);
    if (left < row_bytes * shape.rows)
        return REFUSE(error, "it is cut short, with %zu of its %zu bytes", left,
                      row_bytes * shape.rows);
    for (size_t r = 0; r < shape.rows; r++, in->at += row_bytes)
        for (size_t c = 0; c < shape.columns; c++)
            *pixels++ = ((unsigned char)in->at[c / 8] >> (7 - c % 8)) & 1;
    return true;
}

static bool read_image(cursor *in, pattern_list *list, hebb_error *error)
{
    bool raw;
    picture_shape shape;
    if (!read_header(in, &raw, &shape, error) ||
        !pattern_limits_check(list->count + 1, shape, error))
        return false;
    if (list->count && (shape.columns != list->shape.columns || shape.rows != list->shape.rows))
        return REFUSE(error, "it is %zux%zu, but the first is %zux%zu; all must be one size",
                      shape.columns, shape.rows, list->shape.columns, list->shape.rows);
    list->shape = shape;
    uint8_t *pixels = list->pixels + list->count * shape.columns * shape.rows;
    return raw ? read_raw(in, shape, pixels, error) : read_plain(in, shape, pixels, error);
}

bool pbm_parse(const pattern_bytes *file, pattern_list *into, hebb_error *error)
{
    size_t most = smaller(8 * (size_t)(file->end - file->start), MAX_PIXELS_IN_ALL);
    into->pixels = reserve(most, 1, error);
    if (!into->pixels)
        return false;
    cursor in = {file->start, file->end};
    for (; in.at < in.end; into->count++) {
        if (!read_image(&in, into, error))
            return LOCATE(error, "%s: image %zu", file->path, into->count + 1);
        skip_blanks(&in);
        if (in.at < in.end && *in.at != 'P')
            return REFUSE(error, "%s: image %zu: it has more pixels than the %zux%zu of its header",
                          file->path, into->count + 1, into->shape.columns, into->shape.rows);
    }
    return true;
}
