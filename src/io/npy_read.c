/* Reads the chosen columns of a .npy array as doubles, in blocks of rows side by side. */
#include "core/memory.h"
#include "core/team.h"
#include "io/decimal.h"
#include "io/table.h"
#include <errno.h>
#include <float.h>
#include <hebbsim/rule.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr size_t BLOCK_VALUES = 1 << 15;
constexpr size_t COLUMN_RUN = 1024; /* rows read at once from an array stored column by column */

typedef struct {
    const table *from;
    const table_request *request;
    double *values;
    size_t block_rows, run; /* `run` is the most values in one read */
    bool whole_rows;        /* every column is wanted, in order */
    bool mapped;            /* the values are the file's own bytes */
    double marker;
    atomic_bool unreadable, too_large, has_gaps;
} reading;

static double from_half(uint16_t bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 0    ? ldexp(fraction, -24)
                  : exponent == 31 ? (fraction ? NAN : INFINITY)
                                   : ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 ? -size : size;
}

static void swap_bytes(unsigned char *bytes, size_t count, size_t size)
{
    for (unsigned char *item = bytes; item < bytes + count * size; item += size)
        for (size_t k = 0; k < size / 2; k++) {
            unsigned char kept = item[k];
            item[k] = item[size - 1 - k];
            item[size - 1 - k] = kept;
        }
}

#define CONVERT(type, how)                                                                         \
    for (size_t k = 0; k < count; k++)                                                             \
        to[k] = how(((const type *)raw)[k]);                                                       \
    break

static void convert(const array_layout *array, const void *restrict raw, size_t count,
                    double *restrict to)
{
    switch (array->kind << 8 | (int)array->item_bytes) {
    case 'i' << 8 | 1:
        CONVERT(int8_t, (double));
    case 'i' << 8 | 2:
        CONVERT(int16_t, (double));
    case 'i' << 8 | 4:
        CONVERT(int32_t, (double));
    case 'i' << 8 | 8:
        CONVERT(int64_t, (double));
    case 'f' << 8 | 2:
        CONVERT(uint16_t, from_half);
    case 'f' << 8 | 4:
        CONVERT(float, (double));
    case 'f' << 8 | 8:
        CONVERT(double, (double));
    case 'u' << 8 | 2:
        CONVERT(uint16_t, (double));
    case 'u' << 8 | 4:
        CONVERT(uint32_t, (double));
    case 'u' << 8 | 8:
        CONVERT(uint64_t, (double));
    default:
        if (array->kind == 'f') {
            CONVERT(long double, (double));
        }
        CONVERT(uint8_t, (double));
    }
}

static void blank_marker(double *values, size_t count, double marker)
{
    for (size_t k = 0; k < count; k++)
        values[k] = values[k] == marker ? NAN : values[k];
}

/* Notes whether any value is too large or missing. */
HEBB_VECTORISED static void screen_array_values(reading *job, const double *values, size_t count)
{
    int64_t large = 0, missing = 0;
#pragma omp simd reduction(| : large, missing)
    for (size_t k = 0; k < count; k++) {
        large |= fabs(values[k]) > MAX_MAGNITUDE;
        missing |= isnan(values[k]);
    }
    if (large)
        job->too_large = true;
    if (missing)
        job->has_gaps = true;
}

static bool holds_doubles(const array_layout *array)
{
    return array->kind == 'f' && array->item_bytes == sizeof(double);
}

static void fetch(reading *job, size_t first, size_t count, void *raw, double *to)
{
    const array_layout *array = &job->from->array;
    bool native = holds_doubles(array);
    void *bytes = native ? to : raw;
    size_t size = count * array->item_bytes;
    off_t place = (off_t)(array->offset + first * array->item_bytes);
    if (pread(job->from->file, bytes, size, place) != (ssize_t)size)
        job->unreadable = true;
    if (array->swapped)
        swap_bytes(bytes, count, array->item_bytes);
    if (!native)
        convert(array, raw, count, to);
}

static void read_block(void *context, size_t index, void *scratch)
{
    reading *job = context;
    const size_t *columns = job->request->columns;
    size_t all_rows = job->from->array.rows, width = job->from->width, count = job->request->count;
    size_t first = index * job->block_rows, rows = smaller(job->block_rows, all_rows - first);
    double *to = job->values + first * count, *run = scratch;
    void *raw = run + job->run;
    if (job->from->array.by_column) {
        for (size_t c = 0; c < count; c++) {
            fetch(job, columns[c] * all_rows + first, rows, raw, run);
            for (size_t r = 0; r < rows; r++)
                to[r * count + c] = run[r];
        }
    } else if (!job->mapped) {
        fetch(job, first * width, rows * width, raw, job->whole_rows ? to : run);
        for (size_t r = 0; r < rows && !job->whole_rows; r++)
            for (size_t c = 0; c < count; c++)
                to[r * count + c] = run[r * width + columns[c]];
    }
    if (!isnan(job->marker))
        blank_marker(to, rows * count, job->marker);
    screen_array_values(job, to, rows * count);
}

static bool refuse_large(const table *self, const table_request *request, const table_rows *rows,
                         hebb_error *error)
{
    size_t k = 0;
    while (k + 1 < rows->rows * rows->columns && !(fabs(rows->values[k]) > MAX_MAGNITUDE))
        k++;
    return REFUSE(error, "%s: row %zu, column %zu: %g is past the limit of %g", self->path,
                  k / rows->columns + 1, request->columns[k % rows->columns] + 1, rows->values[k],
                  MAX_MAGNITUDE);
}

static bool number_labels(const table *self, label_set *labels, table_rows *rows, hebb_error *error)
{
    for (size_t r = 0; r < rows->rows; r++) {
        double *label = &rows->values[(r + 1) * rows->columns - 1];
        char text[NUMBER_TEXT_SIZE];
        size_t length = decimal_write(*label, text);
        if (length > 0 && !labels_find(labels, (cell){text, length}, '.', label, error))
            return LOCATE(error, "%s: row %zu", self->path, r + 1);
    }
    return true;
}

/* The marker as the array's own type holds it: -999.9 is another number in float32. */
static double marker_of(const table *self)
{
    constexpr size_t HALF_DIGITS = 11;
    if (self->array.kind != 'f' || self->array.item_bytes > sizeof(float))
        return self->marker;
    int digits = self->array.item_bytes == sizeof(float) ? FLT_MANT_DIG : HALF_DIGITS, exponent = 0;
    double fraction = frexp(self->marker, &exponent);
    return ldexp(nearbyint(ldexp(fraction, digits)), exponent - digits);
}

static bool can_map(const reading *job)
{
    const array_layout *array = &job->from->array;
    return job->request->brief && job->whole_rows && isnan(job->marker) && holds_doubles(array) &&
           !array->swapped && !array->by_column && array->offset % sizeof(double) == 0;
}

static double *find_room(const reading *job, table_rows *into, hebb_error *error)
{
    const table *from = job->from;
    size_t count = from->array.rows * job->request->count;
    if (!job->mapped)
        return memory_check((double)count * sizeof(double), from->path, error)
                   ? reserve(count, sizeof(double), error)
                   : nullptr;
    char *bytes = mmap(nullptr, from->file_bytes, PROT_READ, MAP_PRIVATE, from->file, 0);
    if (bytes == MAP_FAILED) {
        error_set(error, HEBB_FAILURE, "%s: %s", from->path, strerror(errno));
        return nullptr;
    }
    into->mapping = bytes;
    into->mapped_bytes = from->file_bytes;
    return (void *)(bytes + from->array.offset);
}

bool npy_read(const table *self, const table_request *request, table_rows *into, hebb_error *error)
{
    const array_layout *array = &self->array;
    reading job = {.from = self, .request = request};
    job.marker = marker_of(self);
    job.block_rows = array->by_column ? COLUMN_RUN : pieces(BLOCK_VALUES, self->width);
    job.run = round_up(job.block_rows * (array->by_column ? 1 : self->width), HEBB_LANES);
    job.whole_rows = request->count == self->width;
    for (size_t c = 0; c < request->count; c++)
        job.whole_rows &= request->columns[c] == c;
    job.mapped = can_map(&job);
    if (!(job.values = into->values = find_room(&job, into, error)))
        return false;
    into->rows = array->rows;
    if (!team_for(pieces(array->rows, job.block_rows),
                  job.run * (sizeof(double) + array->item_bytes), read_block, &job))
        return FAIL(error, "%s: out of memory", self->path);
    if (job.unreadable)
        return FAIL(error, "%s: the file could not be read to its end", self->path);
    if (job.too_large)
        return refuse_large(self, request, into, error);
    into->complete = !job.has_gaps;
    return !request->labels || number_labels(self, request->labels, into, error);
}
