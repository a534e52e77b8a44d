/* Pattern files as people type and save them. */
#include "io/npy.h"
#include "io/pattern_file.h"
#include "support/files.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PICTURES "2 of 3x2: 101111010110"
#define ROWS "2 of 6x1: 101111010110"

static const picture_shape ANY = {0, 0}, THREE_BY_TWO = {3, 2};

/* What was read, in a few words, or the refusal. */
static const char *reading_of(const char *path, picture_shape expected)
{
    pattern_list list;
    hebb_error error;
    if (!pattern_file_read(path, expected, &list, &error)) {
        CHECK_EQUAL(error.status, HEBB_MISTAKE);
        return test_format("%s", error.message);
    }
    size_t total = list.count * list.shape.columns * list.shape.rows;
    char *digits = test_allocate(total + 1, 1);
    for (size_t k = 0; k < total; k++)
        digits[k] = (char)('0' + list.pixels[k]);
    free(list.pixels);
    return test_format("%zu of %zux%zu: %s", list.count, list.shape.columns, list.shape.rows,
                       digits);
}

static const char *typed(const char *text, picture_shape expected)
{
    write_text("p", text);
    return reading_of("p", expected);
}

static void check_all_read_as(const char *const *texts, const char *wanted)
{
    for (; *texts; texts++) {
        const char *found = typed(*texts, ANY);
        CHECK_THAT(strcmp(found, wanted) == 0, "\n%s\ngave %s", *texts, found);
    }
}

TEST(pictures_survive_any_spacing_and_line_ends)
{
    check_all_read_as(
        (const char *const[]){
            "#.#\n###\n\n.#.\n##.\n", "#.#\n###\n\n.#.\n##.", "#.#\r\n###\r\n\r\n.#.\r\n##.\r\n",
            "#.#\r###\r\r.#.\r##.\r", "#.#\r\r\n###\r\r\n\r\r\n.#.\r\r\n##.",
            "\xEF\xBB\xBF#.#\n###\n\n.#.\n##.\n", "\n\n#.#  \n###\t\n \n\n\n.#.\n##.\n\n\n",
            "  # . #\n  # # #\n\n  . # .\n  # # .\n", "#.#\xC2\xA0\n###\n\n.#.\n##.\n", nullptr},
        PICTURES);
}

TEST(comments_are_told_from_rows_that_begin_with_a_hash)
{
    check_all_read_as(
        (const char *const[]){"# first\n#.#\n###\n\n# second\n.#.\n##.\n",
                              "# 0\n#.#\n###\n#1\n.#.\n##.\n",
                              "#######\n# Two, e.g.\n#\n#.#\n###\n\n### 2 ###\n.#.\n##.\n",
                              "; one\n#.# ; top\n### // black\n\n% two\n.#.  # a cross\n##.\n",
                              "My patterns\n\n0\n#.#\n###\n\nthe other:\n.#.\n##.\n", nullptr},
        PICTURES);
    CHECK_TEXT(typed("###\n###\n\n###\n###\n", ANY), "2 of 3x2: 111111111111");
    CHECK_TEXT(typed("#\n.\n\n#\n#\n", ANY), "2 of 1x2: 1011");
}

TEST(a_comment_inside_a_picture_does_not_cut_it)
{
    CHECK_TEXT(typed("#.#\n; waist\n###\n\n.#.\n##.\n", ANY), PICTURES);
    const char *either_way = "#.#\n; waist\n###\n\n.#.\n; waist\n##.\n";
    CHECK_CONTAINS(typed(either_way, ANY), "patterns.shape to 3x1 or 3x2");
    CHECK_TEXT(typed(either_way, THREE_BY_TWO), PICTURES);
    CHECK_TEXT(typed(either_way, (picture_shape){3, 1}), "4 of 3x1: 101111010110");
}

TEST(an_ellipsis_is_three_white_pixels)
{
    CHECK_TEXT(typed(".###.\n#\u2026#\n\u2026..\n", ANY), "1 of 5x3: 011101000100000");
}

TEST(pictures_side_by_side_are_not_taken_for_one)
{
    CHECK_CONTAINS(typed("#.#   .#.\n###   ##.\n", ANY), "p:1: this row has a wide gap");
    CHECK_TEXT(typed("#  .  #\n#\t#\t#\n\n.#.   \n##.\n", ANY), PICTURES);
}

TEST(a_slip_is_refused_with_its_line)
{
    CHECK_CONTAINS(typed("#.#\n###\n\n.#.\n##\n", ANY),
                   "p:5: this row has 2 pixels, but line 1 has 3");
    CHECK_CONTAINS(typed("#.#\r\n####\r\n", ANY), "p:2: this row has 4");
    CHECK_CONTAINS(typed("#.#\n###\n\n\n.#.\n", ANY), "p:5: this picture has 1 row,");
    CHECK_CONTAINS(typed("#..#.\n#x###\n", ANY), "p:2: pixel 2 is 'x'");
    CHECK_CONTAINS(typed("#..#.\n# o . . #\n", ANY), "p:2: pixel 2 is 'o'");
    CHECK_CONTAINS(typed("o..#.\n#####\n", ANY), "p:1: pixel 1 is 'o'");
    CHECK_CONTAINS(typed("1 0 1\n1 2 1\n", ANY), "p:2: value 2 is '2'");
    CHECK_CONTAINS(typed("1,0,1\nNA,NA,NA\n", ANY), "p:2: value 1 is 'NA'");
    CHECK_CONTAINS(typed("1 0 1\n1 -1 1\n", ANY), "p:2: value 2 is '-1'");
    CHECK_CONTAINS(typed("NaN,0,1\n1,1,1\n", ANY), "p:1: value 1 is 'NaN'");
    CHECK_CONTAINS(typed("1,1,1\n#N/A,0,1\n", ANY), "p:2: value 1 is '#N/A'");
    CHECK_CONTAINS(typed("1,,1\n1,,1\n", ANY), "p:1: value 2 is empty");
    CHECK_CONTAINS(typed(",a,b\n0,1,1\n1,0,1\n", ANY), "numbers the rows");
    CHECK_CONTAINS(typed("1,0,1\n1,1\n", ANY), "p:2: this row has 2");
    CHECK_CONTAINS(typed("# only a comment\n", ANY), "holds no patterns");
    CHECK_CONTAINS(typed("", ANY), "holds no patterns");
}

TEST(rows_of_numbers_in_either_coding)
{
    check_all_read_as(
        (const char *const[]){
            "1 0 1 1 1 1\n0 1 0 1 1 0\n", "101111\n010110", "1,-1,1,1,1,1\n\n-1,1,-1,1,1,-1\n",
            "a,b,c,d,e,f\n1,0,1,1,1,1\n0,1,0,1,1,0\n", "0,1,2,3,4,5\n1,0,1,1,1,1\n0,1,0,1,1,0\n",
            "# rows\n#\n1.0e+00\t0.0\t1\t1\t1\t+1 # first\n0\t1\t0\t1\t1\t0 ; second\n",
            "1,0;0,0;1,0;1,0;1,0;1,0\n0,0;1,0;0,0;1,0;1,0;0,0\n",
            "[[1, \u22121, 1, 1, 1, 1],\n [-1, 1, -1, 1, 1, -1]]\n",
            "\"1\",\"0\",\"1\",\"1\",\"1\",\"1\"\n,,,,,\n0,1,0,1,1,0,\n", nullptr},
        ROWS);
}

TEST(numbers_laid_out_as_pictures_are_pictures_unless_the_shape_says_not)
{
    CHECK_TEXT(typed("101\n111\n\n010\n110\n", ANY), PICTURES);
    CHECK_TEXT(typed("101\n111\n\n010\n110\n", (picture_shape){3, 1}), "4 of 3x1: 101111010110");
    CHECK_TEXT(typed("101\n111\n010\n110\n", THREE_BY_TWO), PICTURES);
    CHECK_TEXT(typed("101111\n010110\n", THREE_BY_TWO), PICTURES);
    CHECK_CONTAINS(typed("101\n111\n\n010\n110\n111\n", ANY), "p:4: this picture has 3 rows");
    CHECK_CONTAINS(typed("#.\n##\n..\n", THREE_BY_TWO), "its patterns are 2x3");
}

TEST(pbm_plain_and_raw_with_several_images)
{
    CHECK_TEXT(typed("P1\n# two\n3 2\n1 0 1\n111\nP1 3 2 010110", ANY), PICTURES);
    CHECK_TEXT(typed("P4\n3 2\n\xBF\xE0P4 3 2# note\n\x40\xC0\n", ANY), PICTURES);
    CHECK_TEXT(typed("P4 9 2\n\n\x80#\x7F", ANY), "1 of 9x2: 000010101001000110");
    CHECK_CONTAINS(typed("P4 9 2\nabc", ANY), "image 1: it is cut short");
    CHECK_CONTAINS(typed("P1 3 2 10111", ANY), "pixel 6 of 6 is missing");
    CHECK_CONTAINS(typed("P1 3 2 1011111", ANY), "more pixels than the 3x2");
    CHECK_CONTAINS(typed("P1 3 2 101111 P1 2 3 101111", ANY), "image 2: it is 2x3");
    CHECK_CONTAINS(typed("P2 3 2 255 0 0 0 0 0 0", ANY), "convert it to PBM");
}

TEST(rows_of_an_array)
{
    hebb_error error;
    double values[] = {1, -1, 1, 1, 1, 1, -1, 1, -1, 1, 1, -1};
    REQUIRE_OK(npy_write(nullptr, "p.npy", values, 2, 6, &error), &error);
    CHECK_TEXT(reading_of("p.npy", ANY), ROWS);
    values[8] = 0.5;
    REQUIRE_OK(npy_write(nullptr, "p.npy", values, 2, 6, &error), &error);
    CHECK_CONTAINS(reading_of("p.npy", ANY), "row 2: value 3 is 0.5");
}

TEST(limits_and_files_of_other_kinds)
{
    CHECK_CONTAINS(typed("P4 300 300\n", ANY), "the limit is 65536");
    CHECK_CONTAINS(typed("P4 99999999999999999999999 1\n", ANY), "its width must be");
    char *many = test_allocate(2 * MAX_PATTERNS + 3, 1);
    for (size_t k = 0; k <= MAX_PATTERNS; k++)
        many[2 * k] = '1', many[2 * k + 1] = '\n';
    CHECK_CONTAINS(typed(many, ANY), "more than 1000000 patterns");
    REQUIRE(truncate("p", MAX_PATTERN_FILE_BYTES + 1) == 0);
    CHECK_CONTAINS(reading_of("p", ANY), "256 MiB");
    write_bytes("p", "\xFF\xFE#\0.\0", 6);
    CHECK_CONTAINS(reading_of("p", ANY), "UTF-16");
    CHECK_CONTAINS(reading_of(".", ANY), "Is a directory");
    CHECK_CONTAINS(reading_of("absent", ANY), "absent: cannot be opened");
}
