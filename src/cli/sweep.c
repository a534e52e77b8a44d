/* Turns the lists and ranges of [sweep] into axes. */
#include "cli/sweep.h"

#include "cli/range.h"
#include "cli/value_text.h"
#include "core/memory.h"
#include "io/output.h"
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static size_t position_of(const sweep *self, const slot *key)
{
    size_t k = 0;
    while (k < self->count && self->lines[k].key != key)
        k++;
    return k;
}

bool sweep_put(sweep *self, slot *key, const assignment *from, hebb_error *error)
{
    size_t k = position_of(self, key);
    if (k == MAX_AXES)
        return REFUSE(error, "%s: %s: at most %d keys can be swept", from->origin, key->value.key,
                      MAX_AXES);
    if (k < self->count && from->in_file)
        return REFUSE(error, "%s: %s is already swept at %s; keep one of the two", from->origin,
                      key->value.key, self->lines[k].from->origin);
    self->lines[k] = (sweep_line){key, from};
    self->count = larger(self->count, k + 1);
    return true;
}

void sweep_remove(sweep *self, const slot *key)
{
    size_t k = position_of(self, key);
    if (k < self->count)
        memmove(&self->lines[k], &self->lines[k + 1], (--self->count - k) * sizeof *self->lines);
}

static bool is_numeric(const hebb_parameter *row)
{
    return row->kind == HEBB_NUMBER || row->kind == HEBB_COUNT;
}

/* Whether a word without blanks may be one number, as 0,5 and 10,000 may, though 0,30,60 and
 * 0.1,0.2 may not. */
static bool may_be_one_number(const char *word, bool whole)
{
    const char *first = strchr(word, ',');
    if (!first)
        return false;
    bool only_comma = first == strrchr(word, ',');
    for (const char *comma = first; comma; comma = strchr(comma + 1, ','))
        if (comma[1] == '0' && strspn(comma + 1, DIGITS) > 1)
            return true;

    size_t before = (size_t)(first - word), after = strspn(first + 1, DIGITS);
    if (whole)
        return only_comma && before <= 2 && strspn(word, DIGITS) == before && after == 3;
    return after > 0 && strspn(word, "+-:" DIGITS) == before && !strchr(word, '.') &&
           (only_comma || strchr(word, ':'));
}

static bool check_commas(settings *all, const hebb_parameter *row, const char *list,
                         hebb_error *error)
{
    char *rest = store_copy(all, list, error);
    if (!rest)
        return false;
    while (rest) {
        char *word = strsep(&rest, " \t");
        size_t length = strlen(word);
        if (length && word[length - 1] == ',')
            word[length - 1] = '\0';
        if (may_be_one_number(word, row->kind == HEBB_COUNT))
            return REFUSE(error,
                          "\"%.60s\" may be one number or a list; put a space after each comma of "
                          "a list, and write numbers as in 0.5 and 10000",
                          word);
    }
    return true;
}

/* One line on its way to being an axis. */
typedef struct {
    settings *all;
    const hebb_parameter *row;
    const char *folder;
    setting blank; /* with the key and the origin */
    setting *values;
    size_t count;
    FILE *tidy;
} expansion;

static bool is_range(const expansion *self, const char *item)
{
    return is_numeric(self->row) && strchr(item, ':');
}

/* Counts before making anything, so that a sweep past the limit is refused at once. */
static bool count_values(const expansion *self, const char *list, size_t *count, hebb_error *error)
{
    char *rest = store_copy(self->all, list, error);
    if (!rest)
        return false;
    double total = 0;
    for (const char *item = next_item(&rest); item; item = next_item(&rest)) {
        range steps = {.step = 1};
        if (is_range(self, item) && !range_parse(&steps, item, error))
            return false;
        total += (double)range_count(&steps);
    }
    if (total == 0)
        return REFUSE(error, "give a list such as 1, 2, 4 or a range such as 0:45:15");
    double combinations = total * (double)self->all->combinations;
    if (combinations > MAX_COMBINATIONS)
        return REFUSE(error, "the sweep reaches %.0f combinations, and the limit is %d",
                      combinations, MAX_COMBINATIONS);
    *count = (size_t)total;
    return true;
}

static bool add_value(expansion *self, const char *text, hebb_error *error)
{
    setting *into = &self->values[self->count++];
    *into = self->blank;
    return read_value(self->all, self->row, text, self->folder, into, error);
}

static bool add_item(expansion *self, char *item, hebb_error *error)
{
    if (self->count)
        fputs(", ", self->tidy);
    if (!is_range(self, item)) {
        if (!add_value(self, unquote(item), error))
            return false;
        write_value(self->tidy, self->values[self->count - 1].text, true);
        return true;
    }
    range steps;
    if (!range_parse(&steps, item, error))
        return false;
    range_write(&steps, self->tidy);
    for (uint64_t k = 0; k < range_count(&steps); k++) {
        char text[VALUE_TEXT_SIZE];
        range_value(&steps, k, text);
        if (!add_value(self, text, error))
            return false;
    }
    return true;
}

/* Returns the tidied list. */
static const char *add_items(expansion *self, char *list, hebb_error *error)
{
    char *text = nullptr;
    size_t size = 0;
    self->tidy = open_memstream(&text, &size);
    bool done = true;
    for (char *item = nullptr; self->tidy && done && (item = next_item(&list));)
        done = add_item(self, item, error);
    if (!close_text(self->tidy, &text))
        done = FAIL(error, "out of memory for the sweep");
    const char *kept = done ? store_copy(self->all, text, error) : nullptr;
    free(text);
    return kept;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(((const setting *)a)->text, ((const setting *)b)->text);
}

/* Two series at one point could not be told apart in the results. */
static bool check_distinct(const expansion *self, hebb_error *error)
{
    setting *sorted = reserve(self->count, sizeof *sorted, error);
    if (!sorted)
        return false;
    memcpy(sorted, self->values, self->count * sizeof *sorted);
    qsort(sorted, self->count, sizeof *sorted, by_text);
    bool distinct = true;
    for (size_t k = 1; distinct && k < self->count; k++)
        if (by_text(&sorted[k - 1], &sorted[k]) == 0)
            distinct = REFUSE(error, "%.200s comes twice; give each value once", sorted[k].text);
    free(sorted);
    return distinct;
}

static bool add_axis(settings *all, const sweep_line *line, hebb_error *error)
{
    slot *key = line->key;
    expansion self = {all, key->row, line->from->folder,
                      .blank = {.key = key->value.key, .origin = line->from->origin}};
    /* Quotes around text make one item of it; around anything else they hold the whole list. */
    char *list = key->row->kind < HEBB_TEXT ? unquote(line->from->value) : line->from->value;
    size_t count = 0;
    if ((is_numeric(key->row) && !check_commas(all, key->row, list, error)) ||
        !count_values(&self, list, &count, error))
        return setting_blame(&self.blank, error);

    self.values = store_allocate(all, count, sizeof *self.values, error);
    key->sweep_text = self.values ? add_items(&self, list, error) : nullptr;
    if (!key->sweep_text)
        return false;
    if (!check_distinct(&self, error))
        return setting_blame(&self.blank, error);

    for (size_t k = 0; k < all->axis_count; k++)
        all->axes[k].stride *= count;
    all->axes[all->axis_count] = (axis){key->value.key, key->section, self.values, count, 1};
    key->swept = &all->axes[all->axis_count++];
    key->asked = false;
    all->combinations *= count;
    return true;
}

bool sweep_expand(const sweep *self, settings *all, hebb_error *error)
{
    for (size_t k = 0; k < self->count; k++)
        if (!add_axis(all, &self->lines[k], error))
            return false;
    return true;
}
