/* Reads the header of a .npy file, versions 1 to 3, and checks it against the file's size. */
#include "io/table.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr size_t MAX_HEADER_BYTES = 16384;
constexpr size_t PREFIX_BYTES = 12;

/* The header is a Python dictionary. This finds the text of a key's value, or "". */
static const char *value_of(const char *fields, const char *key)
{
    const char *found = strstr(fields, key);
    if (!found)
        return "";
    found += strlen(key);
    return found + strspn(found, "'\": ");
}

/* A plain type is quoted, and one with fields is a list. */
static excerpt type_as_written(const char *text)
{
    if (*text != '[')
        return excerpt_of(text, strcspn(text, "'\""));
    const char *close = strchr(text, ']');
    return excerpt_of(text, close ? (size_t)(close + 1 - text) : strlen(text));
}

static bool read_type(const char *text, array_layout *array, hebb_error *error)
{
    char *end = nullptr;
    bool plain = strlen(text) > 3 && strchr("<>|=", text[0]) && strchr("biuf", text[1]);
    size_t bytes = plain ? strtoul(text + 2, &end, 10) : 0;
    bool known_size = bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
    if (plain && text[1] == 'f')
        known_size = bytes > 1 && (known_size || bytes == sizeof(long double));
    if (!plain || !known_size || (*end != '\'' && *end != '"'))
        return REFUSE(error,
                      "the array's type, '%s', is not a real number, integer or boolean; "
                      "convert it with astype(float)",
                      type_as_written(text).text);
    array->kind = text[1];
    array->item_bytes = bytes;
    array->swapped = text[0] == (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<');
    return true;
}

static bool read_shape(const char *text, table *self, hebb_error *error)
{
    size_t sizes[2] = {0, 1}, dimensions = 0;
    bool opened = *text == '(';
    for (text += opened; *text >= '0' && *text <= '9'; dimensions++) {
        char *end = nullptr;
        sizes[dimensions > 0] = strtoul(text, &end, 10);
        text = end + strspn(end, "L, ");
    }
    if (!opened || *text != ')')
        return REFUSE(error, "the .npy header is damaged: it has no shape");
    if (dimensions < 1 || dimensions > 2)
        return REFUSE(error,
                      "the array has %zu dimensions, but needs a row for each sample; for a stack "
                      "of grids or pictures, use np.save(path, a.reshape(len(a), -1))",
                      dimensions);
    if (sizes[0] == 0 || sizes[1] == 0)
        return REFUSE(error, "the array is empty");
    if (sizes[0] > MAX_TABLE_ROWS || sizes[1] > MAX_TABLE_COLUMNS)
        return REFUSE(error, "the array is %zu by %zu, past the limit of %d rows and %d columns",
                      sizes[0], sizes[1], MAX_TABLE_ROWS, MAX_TABLE_COLUMNS);
    self->array.rows = sizes[0];
    self->width = sizes[1];
    return true;
}

static bool read_fields(table *self, char fields[MAX_HEADER_BYTES + 1], hebb_error *error)
{
    unsigned char prefix[PREFIX_BYTES];
    if (pread(self->file, prefix, sizeof prefix, 0) != sizeof prefix)
        return REFUSE(error, "the .npy header is cut short");
    if (prefix[6] < 1 || prefix[6] > 3)
        return REFUSE(error, "this is version %d of the .npy format; 1 to 3 can be read",
                      prefix[6]);
    size_t start = prefix[6] == 1 ? 10 : 12, length = 0;
    for (size_t k = start; k-- > 8;)
        length = length << 8 | prefix[k];
    if (length > MAX_HEADER_BYTES ||
        pread(self->file, fields, length, (off_t)start) != (ssize_t)length)
        return REFUSE(error, "the .npy header is cut short, or claims a false length");
    fields[length] = '\0';
    self->array.offset = start + length;
    return true;
}

static bool read_header(table *self, hebb_error *error)
{
    char fields[MAX_HEADER_BYTES + 1];
    array_layout *array = &self->array;
    if (!read_fields(self, fields, error) || !read_type(value_of(fields, "descr"), array, error) ||
        !read_shape(value_of(fields, "shape"), self, error))
        return false;
    const char *order = value_of(fields, "fortran_order");
    array->by_column = strncmp(order, "True", 4) == 0;
    if (!array->by_column && strncmp(order, "False", 5) != 0)
        return REFUSE(error, "the .npy header is damaged: it has no fortran_order");
    uint64_t bytes = array->offset + (uint64_t)array->rows * self->width * array->item_bytes;
    if (bytes != self->file_bytes)
        return REFUSE(error,
                      "the header's shape of %zu by %zu needs a file of %llu bytes, "
                      "but it has %zu; it is %s",
                      array->rows, self->width, (unsigned long long)bytes, self->file_bytes,
                      bytes > self->file_bytes ? "cut short" : "damaged, or holds several arrays");
    return true;
}

bool npy_open(table *self, hebb_error *error)
{
    return read_header(self, error) || LOCATE(error, "%s", self->path);
}
