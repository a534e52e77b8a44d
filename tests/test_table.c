/* Delimited text as people save it: the same numbers as a clean file, or a message. */
#include "core/memory.h"
#include "io/columns.h"
#include "io/matrix_file.h"
#include "support/files.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double *values; /* null if the table was refused */
    size_t rows, columns;
    const char *said; /* the message, or else the notes */
} outcome;

/* Reads t.csv without its empty rows. `columns` is null for the default ones. */
static outcome read_file(const char *columns, const char *missing)
{
    table from;
    notes said = {};
    hebb_error error;
    column_list chosen = {};
    table_rows read = {};
    bool done = table_open(&from, "t.csv", HEADER_AUTO, missing, &said, &error) &&
                (columns ? columns_parse(&from, columns, &chosen, &error)
                         : columns_rest(&from, nullptr, &chosen, &error)) &&
                columns_name(&from, &chosen, &error) &&
                table_read(&from, &(table_request){chosen.numbers, chosen.count, .labels = nullptr},
                           &read, &error);
    outcome result = {.said = test_format("%s", done ? "" : error.message)};
    for (size_t k = 0; done && k < said.count; k++)
        result.said = test_format("%s%s\n", result.said, said.lines[k]);
    if (done) {
        table_rows_compact(&read);
        result = (outcome){test_keep(read.values), read.rows, read.columns, result.said};
        read.values = nullptr;
    }
    table_rows_free(&read);
    columns_free(&chosen);
    table_close(&from);
    notes_free(&said);
    return result;
}

static outcome read_table(const char *text, const char *columns)
{
    write_text("t.csv", text);
    return read_file(columns, nullptr);
}

static void check_clean(const char *text, const char *columns)
{
    static const double clean[] = {1.5, 2, -3, 0.25, 5, 6};
    outcome read = read_table(text, columns);
    bool same = read.values && read.rows == 3 && read.columns == 2;
    for (size_t k = 0; same && k < COUNT_OF(clean); k++)
        same = read.values[k] == clean[k];
    CHECK_THAT(same, "%s\ngave %zu by %zu: %s", text, read.rows, read.columns, read.said);
}

TEST(every_dialect_gives_the_same_numbers)
{
    const char *const files[] = {
        "a,b\n1.5,2\n-3,0.25\n5,6\n",
        "\xef\xbb\xbf\x61,b\r\n1.5,2\r\n-3,0.25\r5,6",
        "a\tb\n1.5\t2\n-3\t.25\n+5\t6e0\n",
        "a\tb\n1,5\t2\n-3\t0,25\n5\t6\n",
        "  a    b\n  1.5  2 \n-3\t 0.25\n5 6\n",
        "a b\n1,5 2\n-3 0,25\n5 6\n",
        "a;b\n1,5;2\n-3;0,25\n5;6\n",
        "sep=;\na;b\n1.5;2\n-3;0.25\n5;6\n",
        "a|b\n1.5|2\n-3|0.25\n5|6\n",
        "\"A\", \"B\"\n\"1,5\", \"2\"\n-3, \"0,25\"\n5 , 6\n",
        "a,b,\n1.5,2,\n-3,0.25,\n5,6\n",
        "Bench run 7,\n,\na,b\n1.5,2\n,\n\n  \n-3,0.25\n5,6\n,\n",
        "Rate,100\nBy,me\n\na,b\n1.5,2\n-3,0.25\n5,6\n",
        "# it's 5\" wide\na,b\n1.5,2\n# a pause\n-3,0.25\n5,6\n",
        "# a b\n1.5 2\n-3 0.25\n5 6\n",
        "a,b\nm,s\n1.5,2\n-3,0.25\n5,6\n",
        "left,\na,b\n1.5,2\n-3,0.25\n5,6\n",
        "\"a\" \"b\"\n\"1\" 1.5 2\n\"2\" -3 0.25\n\"3\" 5 6\n",
        ",a,b\n0,1.5,2\n1,-3,0.25\n2,5,6\n",
        "day,a,b\n5 Jan 2024,1.5,2\n6 Jan 2024,-3,0.25\n7.1.24,5,6\n",
        "a,b,note\n1.5,2,\"x,\n\"\"y\"\"\"\n-3,0.25,caf\xe9\n5,6,a;b\n",
    };
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        check_clean(files[k], nullptr);
        check_clean(files[k], "a, b");
    }
    check_clean("1.5,2\n-3,0.25\n5,6\n", nullptr);
    check_clean("My own run\n1.5 2\n-3 0.25\n5 6\n", nullptr);
    check_clean("1,5;2\n-3;0,25\n5;6\n", "1-2");
}

TEST(columns_are_chosen_by_name_number_and_range)
{
    const char *text = "x-1,\"p, q\",B,b,400\n9,1.5,2,9,9\n9,-3,0.25,9,9\n9,5,6,9,9\n";
    check_clean(text, "2-3");
    check_clean(text, "2, B");
    check_clean(text, "2 - B");
    CHECK_EQUAL(read_table(text, "p, q").columns, 1);
    CHECK_EQUAL(read_table(text, "x-1").columns, 1);
    CHECK_CONTAINS(read_table("a,b\n1,2\n", "3").said, "1 to 2");
    CHECK_CONTAINS(read_table("a,b\n1,2\n", "2-1").said, "backwards");
    CHECK_CONTAINS(read_table("a,b\n1,2\n", "a,1").said, "twice");
    CHECK_CONTAINS(read_table("a,a\n1,2\n", "a").said, "several");
    CHECK_CONTAINS(read_table("a,lode\n1,2\n", "load").said, "'lode'");
    CHECK_CONTAINS(read_table("0,1,2\n.1,.2,.3\n", "2").said, "both a place and the name");
    CHECK_CONTAINS(read_table("a,b\n1,yes\n2,no\n", "b").said, "data.labels");
    CHECK_EQUAL(read_table("400,410,fat\n1,2,3\n4,5,6\n", "fat").rows, 2);
}

TEST(faults_and_doubts_are_named)
{
    const char *const cases[][3] = {
        {"a,b\n1,2\n3\n4,5\n", "t.csv:3", "1 cell"},
        {"a,b\n1,2\n3,4,5\n4,5\n", "t.csv:3", "3 cells"},
        {"a,b\n1,abc\n3,4\n", "t.csv:2: column 2 (b)", "'abc'"},
        {"1,abc,2\n3,4,5\n6,7,8\n", "t.csv:1: column 2", "'abc'"},
        {"a,b\n#DIV/0!,2\n3,4\n5,6\n", "t.csv:2", "#DIV/0!"},
        {"a,b\n1,2\n3,1e101\n", "t.csv:3", "limit"},
        {"a,b\n1,2\n1,2\n1,2\n3,\"4\n5,6\n", "t.csv:5", "quote"},
        {"a,b\n1,\"1,234.5\"\n2,\"2,345.5\"\n", "t.csv:2", "thousands"},
        {"a,b\n1,$5\n2,$6\n", "t.csv:2", "unit"},
        {"a\tb\n1,234\t5\n2,345\t6\n", "t.csv:2", "thousands"},
        {"a;b\n950;1\n1.200;2\n", "t.csv:3", "thousands"},
        {"a;b\n0,5;1\n2.5;2\n", "t.csv:3", "decimal commas"},
        {"a,b\n1,5,2,5\n3,5,4,5\n", "t.csv:1", "2 names"},
        {"7,5\n-1,05\n", "t.csv:1", "decimal commas"},
        {"7,5\n-0,25\n", "t.csv:1", "decimal commas"},
        {"  7,5\n 12,05 \n", "t.csv:1", "decimal commas"},
        {"7,5\n1,25E-05\n", "t.csv:1", "decimal commas"},
        {"0,5488135039273248\n1,7151893663724195\n", "t.csv:1", "decimal commas"},
        {"load\n7,5\n-1,25\n", "t.csv:2", "decimal commas"},
        {"day,a\nMon,1\nTue,2\nTotal,3\n", "t.csv:4", "total"},
        {"caf\xe9,b\n1,2\n", "column 1", "UTF-8"},
        {"\xff\xfe\x61", "t.csv", "UTF-8"},
        {"a,b\n", "t.csv", "no rows"},
        {"", "t.csv", "no rows"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        outcome read = read_table(cases[k][0], nullptr);
        CHECK_THAT(!read.values && strstr(read.said, cases[k][1]) && strstr(read.said, cases[k][2]),
                   "%s\ngave: %s", cases[k][0], read.said);
    }
}

TEST(what_is_skipped_is_noted)
{
    CHECK_CONTAINS(read_table("Title\na,b\n1,2\n", nullptr).said, "1 line of text above");
    CHECK_CONTAINS(read_table("day,b\nMon,2\nTue,3\n", nullptr).said, "left out column 1 (day)");
    CHECK_CONTAINS(read_table("a,b\n1,2\n#3,4\n5,6\n", nullptr).said, "t.csv:3: skipped 1 row");
    CHECK_CONTAINS(read_table("id,b\n1,2\n2,3\n", nullptr).said, "(id) is used");
    CHECK_CONTAINS(read_table("0,1,2,3,4,5,6,7\n0,0,1,1,0,0,1,0\n", nullptr).said,
                   "read as a header");
    CHECK_CONTAINS(read_table("0,1,2\n1,0,5\n", nullptr).said, "read as data");
    CHECK_TEXT(read_table("a,b\n1,2\n", nullptr).said, "");
}

TEST(missing_values_become_nan)
{
    write_text("t.csv", "a,b\n-200.0,1\nNA,2\n,3\nnan,4\nTRUE,5\n");
    outcome read = read_file(nullptr, "-200");
    REQUIRE_THAT(read.rows == 5, "%s", read.said);
    for (size_t r = 0; r < 4; r++)
        CHECK(isnan(read.values[2 * r]));
    CHECK_EQUAL(read.values[8], 1);
    write_text("t.csv", "1,2\n?,3\n4,5\n");
    read = read_file(nullptr, "?");
    CHECK(read.rows == 3 && isnan(read.values[2]));
    write_text("t.csv", "a;b\n-999,90;1\n0,5;2\n");
    read = read_file(nullptr, "-999,9");
    CHECK(read.rows == 2 && isnan(read.values[0]));
}

TEST(a_first_row_of_markers_is_neither_header_nor_units)
{
    const char *const files[] = {"?,?,1\n2,3,4\n5,6,7\n", "a,b,c\n?,?,?\n2,3,4\n5,6,7\n"};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        write_text("t.csv", files[k]);
        outcome read = read_file(nullptr, "?");
        CHECK(read.rows == 3 && isnan(read.values[0]));
    }
}

TEST(pairs_of_whole_numbers_are_two_columns)
{
    const char *const files[] = {"1,2\n30,4\n", "0,1\n1,0\n", "7,05\n1,-2\n", "# a,b\n7,05\n1,2\n",
                                 "1,1700000000000\n2,1700000000020\n"};
    for (size_t k = 0; k < COUNT_OF(files); k++)
        CHECK_EQUAL(read_table(files[k], nullptr).columns, 2);
}

/* Its quoted line ends fall on the edges of windows, and its first decimal mark comes late. */
TEST(a_file_of_many_windows_keeps_its_rows_and_line_numbers)
{
    constexpr int ROWS = 150000;
    FILE *file = fopen("t.csv", "w");
    REQUIRE(file);
    fputs("n;note;half\r\n", file);
    for (int r = 0; r < ROWS; r++)
        fprintf(file, "%d;\"one\r\n%.*s\";%s\r\n", r, r % 23, "two;\r and so on, and on",
                r < ROWS - 5 ? "1" : "0,5");
    fflush(file);
    outcome read = read_file("n, half", nullptr);
    fputs("x;;1\r\n", file);
    fclose(file);
    REQUIRE_THAT(read.rows == ROWS, "%s", read.said);
    size_t misplaced = 0, lines = 2;
    for (size_t r = 0; r < ROWS; r++) {
        misplaced += read.values[2 * r] != (double)r;
        lines += r % 23 > 4 ? 3 : 2;
    }
    CHECK_EQUAL(misplaced, 0);
    CHECK_EQUAL(read.values[2 * ROWS - 1], 0.5);
    CHECK_CONTAINS(read_file("n", nullptr).said, test_format("t.csv:%zu:", lines));
}

TEST(a_matrix_must_have_its_shape_and_every_value)
{
    hebb_error error;
    write_text("w.csv", "1\n2\n3\n");
    CHECK_ALL_NEAR(test_keep(matrix_file_read("w.csv", 1, 3, &error)), ((double[]){1, 2, 3}), 3, 0);
    write_text("w.csv", "1,2\n3,4\n5,6\n");
    CHECK(!matrix_file_read("w.csv", 2, 3, &error));
    CHECK_CONTAINS(error.message, "transpose");
    write_text("w.csv", "1,2\n3,NA\n");
    CHECK(!matrix_file_read("w.csv", 2, 2, &error));
    CHECK_CONTAINS(error.message, "w.csv:2");
}
