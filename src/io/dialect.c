/* Chooses the separator that makes most of the text into numbers, and finds the decimal mark. */
#include "io/dialect.h"
#include "core/memory.h"
#include "io/decimal.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    char separator;
    size_t usual_count;
    size_t numeric_bytes;
    bool even; /* all the rows have the usual count */
} candidate;

static bool holds(const record *line, char c)
{
    return memchr(line->text, c, line->length) != nullptr;
}

static size_t count_cells(text_sample *sample, size_t index, char separator, size_t *numeric_bytes)
{
    if (!holds(sample->of[index], separator) && separator != ' ')
        return 1;
    cells_split(&sample->row, sample->of[index], separator);
    for (size_t c = 0; c < sample->row.count; c++)
        if (cell_guess(sample->row.of[c]) == CELL_NUMBER)
            *numeric_bytes += sample->row.of[c].length;
    return larger(1, sample->row.count);
}

/* The first record, most often the header, breaks a tie between counts. */
static candidate try_separator(text_sample *sample, char separator)
{
    candidate tried = {.separator = separator, .usual_count = 1};
    size_t counts[SAMPLE_RECORDS], first = sample->count / 2, most = 0, ignored = 0;
    size_t at_top = count_cells(sample, 0, separator, &ignored);
    for (size_t r = first; r < sample->count; r++)
        counts[r] = count_cells(sample, r, separator, &tried.numeric_bytes);
    for (size_t r = first; r < sample->count; r++) {
        size_t alike = 0;
        for (size_t other = first; other < sample->count; other++)
            alike += counts[other] == counts[r];
        if (alike > most ||
            (alike == most && (tried.usual_count == 1 || (counts[r] == at_top && at_top > 1)))) {
            most = alike;
            tried.usual_count = counts[r];
        }
    }
    tried.even = most == sample->count - first;
    return tried;
}

/* Whether, between spaces, every comma is a decimal comma. */
static bool commas_are_decimal(text_sample *sample)
{
    for (size_t r = 0; r < sample->count; r++) {
        cells_split(&sample->row, sample->of[r], ' ');
        for (size_t c = 0; c < sample->row.count; c++)
            if (strchr(sample->row.of[c].text, ',') && cell_guess(sample->row.of[c]) != CELL_NUMBER)
                return false;
        if (sample->row.malformed)
            return false;
    }
    return true;
}

char dialect_separator(text_sample *sample, size_t *usual_count)
{
    candidate best = {.separator = ',', .usual_count = 1};
    for (const char *separator = "\t;,|"; *separator; separator++) {
        candidate next = try_separator(sample, *separator);
        if (next.usual_count > 1 &&
            (best.usual_count == 1 || next.numeric_bytes > best.numeric_bytes))
            best = next;
    }
    if (best.usual_count == 1 || (best.separator == ',' && commas_are_decimal(sample))) {
        candidate spaces = try_separator(sample, ' ');
        if (spaces.usual_count > 1 && spaces.numeric_bytes > best.numeric_bytes)
            best = spaces;
    }
    if (best.separator == '\t' && !best.even) {
        candidate blanks = try_separator(sample, ' ');
        best = blanks.even ? blanks : best;
    }
    *usual_count = best.usual_count;
    return best.separator;
}

static pair_reading judge_pair(const record *line)
{
    constexpr size_t LONG_FRACTION = 14; /* digits, more than a clock in milliseconds has */
    const char *start = line->text + strspn(line->text, " "), *end = line->text + line->length;
    while (end > start && end[-1] == ' ')
        end--;
    double value = 0;
    const char *comma = memchr(start, ',', (size_t)(end - start));
    if (!comma || comma == start || decimal_read(start, end, ',', &value) != end)
        return TWO_COLUMNS;
    size_t digits = strspn(comma + 1, "0123456789");
    bool exponent = comma + 1 + digits != end;
    bool padded = digits > 1 && comma[1] == '0';
    bool odd = exponent || padded || digits >= LONG_FRACTION || strncmp(start, "-0,", 3) == 0;
    return odd ? LIKELY_DECIMALS : MAYBE_DECIMALS;
}

pair_reading dialect_pairs(const text_sample *sample, size_t first)
{
    bool likely = false, binary = true;
    for (size_t r = first; r < sample->count; r++) {
        const record *line = sample->of[r];
        if (!holds(line, ','))
            continue;
        pair_reading one = judge_pair(line);
        if (one == TWO_COLUMNS)
            return TWO_COLUMNS;
        likely |= one == LIKELY_DECIMALS;
        binary &= strtoul(strchr(line->text, ',') + 1, nullptr, 10) <= 1;
    }
    return likely ? LIKELY_DECIMALS : binary ? TWO_COLUMNS : MAYBE_DECIMALS;
}

/* Whether a number has the form of 1,234 or 12.500. */
static bool may_be_thousands(const char *text)
{
    text += *text == '-' || *text == '+';
    size_t lead = strspn(text, "0123456789");
    return lead >= 1 && lead <= 3 && *text != '0' && strspn(text + lead + 1, "0123456789") == 3 &&
           text[lead + 4] == '\0';
}

enum {
    SEEN_WHOLE = 1,
    SEEN_DOUBTFUL = 2
};

typedef struct {
    const table *from;
    unsigned char *seen; /* for each column */
    char certain, likely;
    size_t line, column; /* of the first number that is in doubt; line 0 if none is */
    excerpt text;
} evidence;

/* Files with semicolons mostly have decimal commas, and all others decimal points. A point between
 * semicolons is in doubt only if its column also has whole numbers, as in 950 and 1.200. */
static void weigh_number(evidence *found, cell number, size_t line, size_t column)
{
    char usual = found->from->separator == ';' ? ',' : '.';
    const char *mark = strpbrk(number.text, ".,");
    unsigned char *seen = &found->seen[column];
    if (!mark) {
        *seen |= SEEN_WHOLE;
    } else if (!may_be_thousands(number.text) || (*mark == '.' && usual == '.')) {
        found->certain = *mark;
    } else {
        found->likely = *mark;
        *seen |= *mark == usual ? 0 : SEEN_DOUBTFUL;
        if (!found->line)
            found->text = excerpt_of(number.text, number.length);
    }
    if (!found->line && *seen & SEEN_DOUBTFUL && (usual == '.' || *seen & SEEN_WHOLE)) {
        found->line = line;
        found->column = column;
    }
}

static bool shows_marks(const record *records, size_t count, char separator)
{
    for (size_t r = 0; r < count; r++)
        if (holds(&records[r], '.') || holds(&records[r], separator == ',' ? '"' : ','))
            return true;
    return false;
}

bool dialect_mark(const table *from, const record *records, size_t count, const bool *used,
                  char *mark, hebb_error *error)
{
    if (!shows_marks(records, count, from->separator))
        return true;
    evidence found = {.from = from, .seen = allocate(from->width, 1, error)};
    if (!found.seen)
        return false;
    cells row = {};
    for (size_t r = 0; r < count && !found.certain; r++) {
        if (is_comment(&records[r]))
            continue;
        if (from->separator == ',' && holds(&records[r], '.') && !holds(&records[r], '"'))
            found.certain = '.';
        cells_split(&row, &records[r], from->separator);
        for (size_t c = 0; c < smaller(row.count, from->width) && !found.certain; c++)
            if (used[c] && cell_guess(row.of[c]) == CELL_NUMBER)
                weigh_number(&found, row.of[c], records[r].line, c);
    }
    cells_free(&row);
    free(found.seen);
    if (row.failed)
        return FAIL(error, "%s: out of memory", from->path);
    if (!found.certain && found.line)
        return REFUSE(error,
                      "%s:%zu: %s: '%s' may hold a decimal mark or a thousands separator; "
                      "save the file with commas between cells, decimal points "
                      "and no thousands separators",
                      from->path, found.line, column_place(from, found.column).text,
                      found.text.text);
    *mark = (char)(found.certain ? found.certain : found.likely);
    return true;
}
