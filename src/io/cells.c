/* Splits records with libcsv, and tells numbers from text. */
#include "io/cells.h"
#include "core/memory.h"
#include "io/decimal.h"
#include <csv.h>
#include <jansson.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Past any table's limit, so no row's memory is without bound. */
constexpr size_t MAX_CELLS = 1 << 22;

static int is_blank(unsigned char c)
{
    return c == ' ' || c == '\t';
}

static int is_nothing(unsigned char)
{
    return 0;
}

static void add_cell(void *bytes, size_t length, void *context)
{
    cells *self = context;
    if (self->count == self->room && self->room < MAX_CELLS) {
        size_t room = larger(64, 2 * self->room);
        cell *more = realloc(self->of, room * sizeof *more);
        self->failed |= !more;
        self->of = more ? more : self->of;
        self->room = more ? room : self->room;
    }
    if (self->count == self->room)
        return;
    const unsigned char *text = bytes;
    for (; length > 0 && is_blank(*text); length--)
        text++;
    while (length > 0 && (is_blank(text[length - 1]) || text[length - 1] == '\0'))
        length--;
    char *copy = self->store + self->stored;
    if (length > 0)
        memcpy(copy, text, length);
    copy[length] = '\0';
    self->stored += length + 1;
    self->of[self->count++] = (cell){copy, length};
    if (length > 0)
        self->filled = self->count;
}

void cells_split(cells *self, const record *line, char separator)
{
    self->count = self->filled = self->stored = 0;
    if (self->store_room < line->length + 2) {
        free(self->store);
        self->store = malloc(2 * line->length + 2);
        self->store_room = self->store ? 2 * line->length + 2 : 0;
    }
    struct csv_parser parser;
    if (!self->store || csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL) != 0) {
        self->failed = true;
        return;
    }
    csv_set_blk_size(&parser, line->length + 2);
    csv_set_delim(&parser, separator == ' ' ? '\n' : (unsigned char)separator);
    if (separator == ' ') {
        /* libcsv skips empty rows but not empty cells, so here each cell is a row to it. */
        csv_set_space_func(&parser, is_nothing);
        csv_set_term_func(&parser, is_blank);
    }
    self->malformed =
        csv_parse(&parser, line->text, line->length, add_cell, nullptr, self) != line->length ||
        csv_fini(&parser, add_cell, nullptr, self) != 0;
    self->failed |= csv_error(&parser) == CSV_ENOMEM;
    csv_free(&parser);
}

void cells_free(cells *self)
{
    free(self->of);
    free(self->store);
}

static bool is_word(cell from, const char *word)
{
    return from.length == strlen(word) && strcasecmp(from.text, word) == 0;
}

cell_kind cell_read(cell from, char mark, double *value)
{
    static const char *const missing[] = {"", "na", "nan", "-nan", "n/a", "#n/a"};
    const char *end = from.text + from.length;
    if (decimal_read(from.text, end, mark, value) == end)
        return CELL_NUMBER;
    *value = NAN;
    for (size_t k = 0; k < COUNT_OF(missing); k++)
        if (is_word(from, missing[k]))
            return CELL_MISSING;
    if (!is_word(from, "true") && !is_word(from, "false"))
        return CELL_TEXT;
    *value = is_word(from, "true");
    return CELL_TRUTH;
}

cell_kind cell_guess(cell from)
{
    double value = 0;
    const char *comma = strchr(from.text, ',');
    return cell_read(from, comma && comma[1] >= '0' && comma[1] <= '9' ? ',' : '.', &value);
}

double marker_value(const char *text)
{
    double value = NAN;
    char mark = strchr(text, ',') ? ',' : '.';
    return cell_read((cell){text, strlen(text)}, mark, &value) == CELL_NUMBER ? value : NAN;
}

bool cell_is_dressed(cell from)
{
    /* The bytes of the pound, the euro, the minus sign and the no-break spaces are among them. */
#define DRESSING ",'%$\xc2\xa3\xe2\x82\xac\x88\x92\xa0\x80\xaf"
    const char *digit = strpbrk(from.text, "0123456789");
    return digit && !strchr(digit, '-') && strpbrk(from.text, DRESSING) &&
           strspn(from.text, "0123456789.+-() " DRESSING) == from.length;
}

bool is_utf8(const char *text)
{
    json_t *checked = json_string(text);
    bool valid = checked != nullptr;
    json_decref(checked);
    return valid;
}

excerpt excerpt_of(const char *text, size_t length)
{
    excerpt shown = {{}};
    size_t kept = smaller(length, sizeof shown.text - sizeof "...");
    while (kept > 0 && kept < length && (text[kept] & 0xC0) == 0x80)
        kept--;
    for (size_t k = 0; k < kept; k++)
        shown.text[k] = (char)((unsigned char)text[k] < ' ' || text[k] == 0x7F ? '?' : text[k]);
    if (!is_utf8(shown.text))
        for (size_t k = 0; k < kept; k++)
            shown.text[k] = (char)(shown.text[k] & 0x80 ? '?' : shown.text[k]);
    if (kept < length)
        memcpy(shown.text + kept, "...", sizeof "...");
    return shown;
}
