/* Values by their row in a table of parameters. */
#include "core/parameter.h"

#include "core/memory.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

constexpr size_t MAX_SIDE = 1 << 20;
constexpr size_t MAX_NAME = 64;

static const char *const BOOLEAN_WORDS = "false, true, no, yes, off, on, 0, 1";
constexpr double MAX_EXACT_COUNT = 9007199254740991.0;

size_t parameter_count(const hebb_parameter *table)
{
    size_t count = 0;
    while (table && table[count].name)
        count++;
    return count;
}

/* Copies word `position` of a comma list. False if there are fewer. */
static bool word_at(const char *words, size_t position, char word[VALUE_TEXT_SIZE])
{
    for (size_t k = 0; words && *(words += strspn(words, ", ")); k++) {
        size_t length = strcspn(words, ", ");
        if (k == position)
            return snprintf(word, VALUE_TEXT_SIZE, "%.*s", (int)length, words) > 0;
        words += length;
    }
    return false;
}

/* Its position, or NAN. */
static double find_word(const char *words, const char *text)
{
    char word[VALUE_TEXT_SIZE];
    for (size_t k = 0; word_at(words, k, word); k++)
        if (strcasecmp(word, text) == 0)
            return (double)k;
    return NAN;
}

static bool may_be_automatic(const hebb_parameter *row)
{
    return row->preset && strcasecmp(row->preset, "auto") == 0 &&
           isnan(find_word(row->words, "auto"));
}

static bool has_range(const hebb_parameter *row)
{
    return row->low != 0 || row->high != 0;
}

static bool in_range(const hebb_parameter *row, double number)
{
    if (row->kind == HEBB_COUNT && (number != floor(number) || fabs(number) > MAX_EXACT_COUNT))
        return false;
    return !has_range(row) || ((row->above ? number > row->low : number >= row->low) &&
                               (row->below ? number < row->high : number <= row->high));
}

/* Decimal only: strtod alone would take "0x10", "nan" and "inf". */
static double parse_number(const hebb_parameter *row, const char *text)
{
    char *end;
    double number = strtod(text, &end);
    bool decimal = end > text && !*end && !text[strspn(text, "0123456789+-.eE")];
    if (decimal && isfinite(number) && in_range(row, number))
        return number + 0.0; /* so that -0 is 0 */
    return -1 - find_word(row->words, text);
}

static double parse_side(const char **text)
{
    char *end;
    *text += strspn(*text, " \t");
    if (!isdigit((unsigned char)**text))
        return NAN;
    unsigned long side = strtoul(*text, &end, 10);
    *text = end + strspn(end, " \t");
    return side >= 1 && side <= MAX_SIDE ? (double)side : NAN;
}

static parameter_value parse_shape(const char *text)
{
    static const char TIMES[] = "\u00d7";
    double columns = parse_side(&text);
    size_t sign = tolower((unsigned char)*text) == 'x';
    if (strncmp(text, TIMES, strlen(TIMES)) == 0)
        sign = strlen(TIMES);
    text += sign;
    double rows = parse_side(&text);
    bool fits = sign > 0 && !*text && columns * rows <= MAX_SIDE;
    return (parameter_value){fits ? columns : NAN, rows};
}

static parameter_value parse_by_kind(const hebb_parameter *row, const char *text)
{
    switch (row->kind) {
    case HEBB_NUMBER:
    case HEBB_COUNT:
        return (parameter_value){.number = parse_number(row, text)};
    case HEBB_BOOLEAN:
        return (parameter_value){.number = fmod(find_word(BOOLEAN_WORDS, text), 2)};
    case HEBB_CHOICE:
        return (parameter_value){.number = find_word(row->words, text)};
    case HEBB_SHAPE:
        return parse_shape(text);
    default:
        return (parameter_value){.number = *text ? 0 : NAN};
    }
}

bool parameter_parse(const hebb_parameter *row, const char *text, parameter_value *value,
                     hebb_error *error)
{
    *value = (parameter_value){.number = NAN};
    if (!text || (may_be_automatic(row) && strcasecmp(text, "auto") == 0))
        return true;
    *value = parse_by_kind(row, text);
    if (!isnan(value->number))
        return true;

    char wanted[256];
    parameter_describe(row, wanted, sizeof wanted);
    if (!*text)
        return REFUSE(error, "the value is missing; give %s", wanted);
    bool comma = row->kind == HEBB_NUMBER && strchr(text, ',');
    return REFUSE(error, "'%.200s' will not do; give %s%s", text, wanted,
                  comma ? " (decimals take a point)" : "");
}

static void format_digits(double number, char text[VALUE_TEXT_SIZE])
{
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, VALUE_TEXT_SIZE, "%.*g", digits, number);
        if (strtod(text, nullptr) == number)
            return;
    }
}

void parameter_format(const hebb_parameter *row, double number, char text[VALUE_TEXT_SIZE])
{
    const char *words = row->kind == HEBB_BOOLEAN ? BOOLEAN_WORDS : row->words;
    double position = row->kind == HEBB_BOOLEAN || row->kind == HEBB_CHOICE ? number : -1 - number;
    if (isnan(number))
        snprintf(text, VALUE_TEXT_SIZE, "auto");
    else if (position < 0 || position > MAX_SIDE || !word_at(words, (size_t)position, text))
        format_digits(number, text);
}

static void describe_range(const hebb_parameter *row, char *text, size_t size)
{
    bool has_low = has_range(row) && isfinite(row->low);
    bool has_high = has_range(row) && isfinite(row->high);
    const char *low = row->above ? "above" : "of at least", *high = row->below ? "below" : "up to";
    if (has_low && has_high && !row->above && !row->below)
        snprintf(text, size, " from %.16g to %.16g", row->low, row->high);
    else if (has_low && has_high)
        snprintf(text, size, " %s %.16g and %s %.16g", low, row->low, high, row->high);
    else if (has_low || has_high)
        snprintf(text, size, " %s %.16g", has_low ? low : high, has_low ? row->low : row->high);
    else
        text[0] = '\0';
}

void parameter_describe(const hebb_parameter *row, char *text, size_t size)
{
    static const char *const kinds[] = {
        [HEBB_NUMBER] = "a number",
        [HEBB_COUNT] = "a whole number",
        [HEBB_BOOLEAN] = "true or false",
        [HEBB_CHOICE] = "one of ",
        [HEBB_SHAPE] = "columns x rows, such as 16x16, with at most 1048576 cells",
        [HEBB_TEXT] = "some text",
        [HEBB_PATH] = "the path of a file",
    };
    char range[128] = "";
    bool numeric = row->kind == HEBB_NUMBER || row->kind == HEBB_COUNT;
    if (numeric)
        describe_range(row, range, sizeof range);
    snprintf(text, size, "%s%s%s%s%s", kinds[row->kind], range,
             numeric && row->words ? ", or " : "", row->words ? row->words : "",
             may_be_automatic(row) ? ", or auto" : "");
}

/* Edits, where swapping two neighbours is one. Case and long tails are passed over. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, MAX_NAME), columns = strnlen(b, MAX_NAME);
    size_t cost[MAX_NAME + 1][MAX_NAME + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t least = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
            least =
                smaller(least, cost[i - 1][j - 1] + (strncasecmp(a + i - 1, b + j - 1, 1) != 0));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = smaller(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    return cost[rows][columns];
}

void suggestion_offer(suggestion *best, const char *known)
{
    size_t distance = edit_distance(best->typed, known);
    if (!best->nearest || distance < best->distance) {
        best->nearest = known;
        best->distance = distance;
    }
}
