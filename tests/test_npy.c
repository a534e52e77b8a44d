/* Arrays in the types, byte orders and layouts that NumPy writes, and those that lie. */
#include "core/memory.h"
#include "io/matrix_file.h"
#include "io/npy.h"
#include "io/table.h"
#include "support/files.h"
#include "support/random.h"
#include "support/results.h"
#include <math.h>
#include <stdlib.h>

static void write_array(const char *type, const char *by_column, const char *shape,
                        const void *bytes, size_t size)
{
    FILE *file = fopen("a.npy", "wb");
    REQUIRE(file);
    const char *fields =
        test_format("{'descr': %s, 'fortran_order': %s, 'shape': (%s), }", type, by_column, shape);
    fprintf(file, "\x93NUMPY%c%c%c%c%-117s\n", 1, 0, 118, 0, fields);
    fwrite(bytes, 1, size, file);
    REQUIRE(fclose(file) == 0);
}

static const double *read_array(size_t rows, size_t columns)
{
    hebb_error error;
    double *values = matrix_file_read("a.npy", rows, columns, &error);
    REQUIRE_OK(values, &error);
    return test_keep(values);
}

TEST(every_numeric_type_is_read)
{
    const struct {
        const char *type, *bytes;
        size_t size;
        double value;
    } cases[] = {
        {"'|b1'", "\1", 1, 1},
        {"'|u1'", "\xfe", 1, 254},
        {"'|i1'", "\xfe", 1, -2},
        {"'<i2'", "\xfe\xff", 2, -2},
        {"'>u2'", "\xff\xfe", 2, 65534},
        {"'>i4'", "\xff\xff\xff\xfe", 4, -2},
        {"'<u4'", "\xfe\xff\xff\xff", 4, 4294967294},
        {"'<i8'", "\xfe\xff\xff\xff\xff\xff\xff\xff", 8, -2},
        {"'>u8'", "\x80\0\0\0\0\0\0\0", 8, 0x1p63},
        {"'<f2'", "\0\xbe", 2, -1.5},
        {"'>f2'", "\0\1", 2, 0x1p-24},
        {"'>f4'", "\xbf\xc0\0\0", 4, -1.5},
        {"'>f8'", "\xbf\xf8\0\0\0\0\0\0", 8, -1.5},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        write_array(cases[k].type, "False", "1,", cases[k].bytes, cases[k].size);
        CHECK_THAT(*read_array(1, 1) == cases[k].value, "%s was misread", cases[k].type);
    }
}

TEST(a_marker_is_rounded_as_the_array_rounded_it)
{
    const struct {
        const char *type, *bytes;
        size_t size;
    } cases[] = {{"'>f4'", "\xc4\x79\xf9\x9a", 4}, {"'>f2'", "\xe3\xd0", 2}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        write_array(cases[k].type, "False", "1,", cases[k].bytes, cases[k].size);
        table from;
        table_rows read = {};
        hebb_error error;
        bool done =
            table_open(&from, "a.npy", HEADER_AUTO, "-999.9", nullptr, &error) &&
            table_read(&from, &(table_request){(size_t[]){0}, 1, .labels = nullptr}, &read, &error);
        CHECK(done && isnan(*read.values));
        table_rows_free(&read);
        table_close(&from);
    }
}

TEST(both_layouts_span_blocks)
{
    const size_t rows = 2500, columns = 30;
    const double *values = random_matrix(rows, columns, 1);
    hebb_error error;
    REQUIRE_OK(npy_write(nullptr, "a.npy", values, rows, columns, &error), &error);
    CHECK_ALL_NEAR(read_npy("a.npy").values, values, rows * columns, 0);
    CHECK_ALL_NEAR(read_array(rows, columns), values, rows * columns, 0);

    double *turned = test_allocate(rows * columns, sizeof *turned);
    for (size_t k = 0; k < rows * columns; k++)
        turned[k % columns * rows + k / columns] = values[k];
    write_array("'=f8'", "True", "2500, 30", turned, rows * columns * sizeof *turned);
    CHECK_ALL_NEAR(read_array(rows, columns), values, rows * columns, 0);
}

TEST(false_and_unusable_headers_are_refused)
{
    const char *const cases[][4] = {
        {"'=f8'", "False", "3, 1", "cut short"},
        {"'=f8'", "False", "1, 1", "damaged"},
        {"'=f8'", "False", "4294967296, 4294967296", "limit"},
        {"'=f8'", "False", "-2, 1", "shape"},
        {"'=f8'", "False", "0, 2", "empty"},
        {"'=f8'", "False", "2, 1, 1", "3 dimensions"},
        {"'=f8'", "False", "2, 1, 1", "a.reshape(len(a), -1)"},
        {"'=f8'", "Maybe", "2, 1", "fortran_order"},
        {"'<c8'", "False", "2,", "'<c8'"},
        {"'|O'", "False", "2,", "astype"},
        {"[('a', '<f8')]", "False", "2,", "astype"},
        {"'=f8'", "False", "2,", "row 2, column 1"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        write_array(cases[k][0], cases[k][1], cases[k][2], (double[]){1, INFINITY}, 16);
        hebb_error error;
        CHECK(!matrix_file_read("a.npy", 2, 1, &error));
        CHECK_CONTAINS(error.message, cases[k][3]);
    }
}
