/* Tells rows from comments, though both may begin with #, and reads a row's pixels. */
#include "io/pattern_line.h"
#include "io/decimal.h"
#include <ctype.h>
#include <math.h>
#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"
#define WIDE_DIGITS "\xEF\xBC" /* a row of them is refused, not skipped as a title */
#define MINUS_SIGN "\xE2\x88\x92"

constexpr size_t CELL_SIZE = 48;

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_one_of(char c, const char *set)
{
    for (; *set; set++)
        if (c == *set)
            return true;
    return false;
}

/* Skips blanks and the characters in `also`. */
static const char *skip(const char *at, const char *end, const char *also)
{
    for (; at < end; at++) {
        if (*at == NO_BREAK_SPACE[0] && at[1] == NO_BREAK_SPACE[1])
            at++;
        else if (*at != ' ' && *at != '\t' && !is_one_of(*at, also))
            break;
    }
    return at;
}

static const char *next_cell(const char *at, const char *end)
{
    return skip(at, end, ",;\"'[]");
}

static bool starts_number(const char *at)
{
    at += starts_with(at, MINUS_SIGN) ? strlen(MINUS_SIGN) : is_one_of(*at, "+-");
    return isdigit((unsigned char)*at) || starts_with(at, WIDE_DIGITS);
}

static bool starts_comment(const char *at)
{
    return *at == ';' || *at == '%' || starts_with(at, "//");
}

static size_t count_of(const char *start, const char *end, const char *set)
{
    size_t count = 0;
    for (; start < end; start++)
        count += is_one_of(*start, set);
    return count;
}

/* "NaN,1,0" is a row that went wrong, and no header. */
static bool is_mostly_numbers(const char *at, const char *end)
{
    size_t cells = 0, numbers = 0;
    for (; (at = next_cell(at, end)) < end; cells++) {
        numbers += starts_number(at);
        while (at < end && next_cell(at, at + 1) == at)
            at++;
    }
    return 2 * numbers > cells;
}

/* A row whose first cell is a spreadsheet's #N/A or the like. */
static bool is_sheet_error(const char *start, const char *end)
{
    return *start == '#' && isupper((unsigned char)start[1]) && count_of(start, end, ",;\t") &&
           is_mostly_numbers(start, end);
}

/* "# zero", "## 1" and "#first" are comments, but "#x###" and "#..x#" are rows with a slip. */
static bool is_hash_comment(const char *start, const char *other, const char *end)
{
    if (*start != '#' || count_of(start, other, "."))
        return false;
    size_t marks = count_of(start, end, "#."), blanks = count_of(start, end, " \t");
    size_t others = (size_t)(end - start) - marks - blanks;
    if (others >= marks)
        return true;
    return count_of(start, other, " \t") && !count_of(start, end, ".");
}

/* Where the row ends, if what starts at `other` is a comment after it. */
static const char *before_comment(const char *start, const char *other, const char *end)
{
    if (starts_comment(other))
        return other;
    const char *hash = memrchr(start, '#', (size_t)(other - start));
    bool apart = hash && hash > start && isblank((unsigned char)hash[-1]);
    return apart && skip(hash + 1, other, "") == other ? hash : end;
}

/* `other` is the line's first character that has no place in a picture. */
static pattern_line classify_picture(const char *start, const char *other, const char *end)
{
    bool clean = skip(other, end, ",") == end;
    if (!clean && !starts_comment(other) && is_hash_comment(start, other, end))
        return (pattern_line){LINE_COMMENT, start, end, 0};
    end = clean ? other : before_comment(start, other, end);
    size_t marks = count_of(start, end, "#.");
    bool hashes = end <= other && count_of(start, end, "#") == marks;
    return (pattern_line){hashes ? LINE_HASHES : LINE_PICTURE, start, end, marks};
}

pattern_line pattern_line_classify(const char *start, const char *end)
{
    const char *cell = next_cell(start, end);
    start = skip(start, end, "");
    line_kind kind;
    if (cell == end)
        kind = LINE_BLANK;
    else if (starts_comment(start))
        kind = LINE_COMMENT;
    else if (is_one_of(*start, "#.") && !is_sheet_error(start, end))
        return classify_picture(start, skip(start, end, "#."), end);
    else if (starts_number(cell) || *start == ',' || is_mostly_numbers(cell, end))
        kind = LINE_NUMBERS;
    else if (2 * count_of(start, end, "#.") > (size_t)(end - start))
        kind = LINE_PICTURE; /* with a slip in its first pixel */
    else
        kind = LINE_CAPTION;
    return (pattern_line){kind, start, end, 0};
}

/* Whether some pixels touch while others stand well apart, as in ".##.   #..#". */
static bool has_groups(const pattern_line *line)
{
    bool touching = false, apart = false;
    for (const char *at = line->start, *next; at < line->end; at = next) {
        next = skip(at + 1, line->end, "");
        touching |= next < line->end && next == at + 1;
        apart |= next < line->end && (next > at + 2 || at[1] == '\t');
    }
    return touching && apart;
}

bool pattern_line_picture(const pattern_line *line, uint8_t *pixels, size_t *width,
                          hebb_error *error)
{
    *width = 0;
    for (const char *at = line->start; (at = skip(at, line->end, "")) < line->end; at++) {
        if (!is_one_of(*at, "#."))
            return REFUSE(error,
                          "pixel %zu is '%c', but pictures are drawn with # and . only; if the "
                          "line is a comment, start it with ;",
                          *width + 1, isprint((unsigned char)*at) ? *at : '?');
        pixels[(*width)++] = *at == '#';
    }
    return !has_groups(line) ||
           REFUSE(error, "this row has a wide gap; write white as a dot, and put pictures below "
                         "each other, not side by side");
}

/* Where semicolons or tabs part the cells, a comma between digits is a decimal comma. */
static bool has_decimal_commas(const pattern_line *line)
{
    for (const char *at = line->start; at < line->end;) {
        if (!is_one_of(*at++, ";\t"))
            continue;
        at = skip(at, line->end, "\"");
        if (at < line->end && starts_number(at))
            return true;
    }
    return false;
}

/* Copies a cell in plain ASCII with a decimal point, and returns where it ends.
 * One that is too long is cut short, and ends in a question mark. */
static const char *copy_cell(const char *at, const char *end, bool decimal_commas, char *cell)
{
    size_t length = 0;
    if (starts_with(at, MINUS_SIGN)) {
        cell[length++] = '-';
        at += strlen(MINUS_SIGN);
    }
    for (; at < end && length < CELL_SIZE - 1; at++) {
        bool decimal = decimal_commas && *at == ',' && isdigit((unsigned char)at[1]);
        if (!decimal && next_cell(at, at + 1) != at)
            break;
        cell[length++] = (char)(decimal ? '.' : isprint((unsigned char)*at) ? *at : '?');
    }
    if (length == CELL_SIZE - 1)
        cell[length - 1] = '?';
    cell[length] = '\0';
    return at;
}

static double value_of(const char *cell)
{
    double value;
    return decimal_parse(cell, &value) ? value : NAN;
}

/* The length of a cell that holds several pixels, as "01110" does; else 0. */
static size_t unspaced_digits(const char *at, const char *end)
{
    size_t run = strspn(at, "01");
    return run > 1 && (at + run == end || next_cell(at + run, end) != at + run) ? run : 0;
}

/* A semicolon may part cells or start a comment. After a blank and before a word, it is the latter.
 */
static bool ends_row(const char *gap, const char *cell)
{
    bool after_semicolon = *gap != ';' && memchr(gap, ';', (size_t)(cell - gap));
    return (*cell == '#' && gap < cell && isblank((unsigned char)cell[-1])) ||
           starts_comment(cell) || (after_semicolon && !starts_number(cell));
}

bool pattern_line_numbers(const pattern_line *line, white_codes *whites, uint8_t *pixels,
                          size_t *width, hebb_error *error)
{
    bool decimal_commas = has_decimal_commas(line);
    const char *gap = line->start, *end = line->end, *digits_end = gap;
    *width = 0;
    for (const char *at; (at = next_cell(gap, end)) < end && !ends_row(gap, at);) {
        if (count_of(gap, at, ",") > (*width > 0))
            return REFUSE(error, "value %zu is empty%s", *width + 1,
                          *width ? ""
                                 : "; if that column numbers the rows, save the file without it");
        if (at >= digits_end)
            digits_end = at + unspaced_digits(at, end);
        char cell[CELL_SIZE];
        gap = copy_cell(at, at < digits_end ? at + 1 : end, decimal_commas, cell);
        if (!pixel_from_number(value_of(cell), whites, &pixels[(*width)++]))
            return REFUSE(error, "value %zu is '%s', " PIXEL_ADVICE, *width, cell);
    }
    return true;
}
