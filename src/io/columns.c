/* Names match in any case of the letters A to Z, unless that would make two columns alike. */
#include "io/columns.h"
#include "core/memory.h"
#include "core/parameter.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

constexpr size_t NOT_FOUND = SIZE_MAX;
constexpr size_t REPEATED = SIZE_MAX - 1;

/* A table's columns in the order of their names, so that wide tables are matched quickly. */
typedef struct {
    const table *from;
    size_t *order; /* null without a header */
} name_index;

static int compare_names(const void *a, const void *b, void *names)
{
    return strcasecmp(((char **)names)[*(const size_t *)a], ((char **)names)[*(const size_t *)b]);
}

static bool index_names(name_index *index, const table *from, hebb_error *error)
{
    *index = (name_index){from, nullptr};
    if (!from->names)
        return true;
    if (!(index->order = reserve(from->width, sizeof(size_t), error)))
        return false;
    for (size_t c = 0; c < from->width; c++)
        index->order[c] = c;
    qsort_r(index->order, from->width, sizeof(size_t), compare_names, from->names);
    return true;
}

static size_t find_name(const name_index *index, const char *name)
{
    if (!index->order || !*name)
        return NOT_FOUND;
    char *const *names = index->from->names;
    size_t low = 0, width = index->from->width;
    for (size_t high = width; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcasecmp(names[index->order[middle]], name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    size_t alike = NOT_FOUND, exact = NOT_FOUND;
    for (; low < width && exact != REPEATED && !strcasecmp(names[index->order[low]], name); low++) {
        alike = alike == NOT_FOUND ? index->order[low] : REPEATED;
        if (strcmp(names[index->order[low]], name) == 0)
            exact = exact == NOT_FOUND ? index->order[low] : REPEATED;
    }
    return exact != NOT_FOUND ? exact : alike;
}

static bool refuse_name(const table *from, const char *name, size_t found, hebb_error *error)
{
    excerpt shown = excerpt_of(name, strlen(name));
    if (found == REPEATED)
        return REFUSE(error, "%s has several columns named '%s'; rename one, or use numbers",
                      from->path, shown.text);
    if (!from->names)
        return REFUSE(error, "%s has no header, so no column '%s'; use numbers from 1 to %zu",
                      from->path, shown.text, from->width);
    suggestion best = {.typed = name};
    bool readable = true;
    for (size_t c = 0; c < smaller(from->width, 10000); c++) {
        if (*from->names[c] && strlen(from->names[c]) < sizeof shown.text)
            suggestion_offer(&best, from->names[c]);
        readable &= is_utf8(from->names[c]);
    }
    const char *nearest = best.nearest ? best.nearest : from->names[0];
    return REFUSE(error, "%s has no column '%s'; the nearest name is '%s'%s", from->path,
                  shown.text, excerpt_of(nearest, strlen(nearest)).text,
                  readable ? "" : ", but the header is not UTF-8, so save the file as UTF-8");
}

static char *trimmed(char *text)
{
    text += strspn(text, " \t");
    for (size_t n = strlen(text); n > 0 && strchr(" \t", text[n - 1]); n--)
        text[n - 1] = '\0';
    return text;
}

static bool is_numeral(const char *word)
{
    return *word && word[strspn(word, "0123456789")] == '\0';
}

/* A number that is a place in the table is that, and any other word is a name. */
static size_t find_column(const name_index *index, const char *word)
{
    size_t number = is_numeral(word) ? strtoul(word, nullptr, 10) : 0;
    return number >= 1 && number <= index->from->width ? number - 1 : find_name(index, word);
}

static bool find_range(const name_index *index, const char *word, size_t range[2])
{
    char copy[256];
    if (strlen(word) >= sizeof copy)
        return false;
    for (const char *dash = strchr(word, '-'); dash; dash = strchr(dash + 1, '-')) {
        memcpy(copy, word, strlen(word) + 1);
        copy[dash - word] = '\0';
        range[1] = find_column(index, trimmed(copy + (dash - word) + 1));
        range[0] = find_column(index, trimmed(copy));
        if (range[0] < REPEATED && range[1] < REPEATED)
            return true;
    }
    return false;
}

static bool parse_item(const name_index *index, const char *word, size_t range[2],
                       hebb_error *error)
{
    const table *from = index->from;
    size_t found = find_column(index, word), named = find_name(index, word);
    excerpt shown = excerpt_of(word, strlen(word));
    if (named < REPEATED && named != found)
        return REFUSE(error,
                      "in %s, '%s' is both a place and the name of column %zu; write %s-%s for "
                      "the one, or %zu-%zu for the other",
                      from->path, shown.text, named + 1, shown.text, shown.text, named + 1,
                      named + 1);
    range[0] = range[1] = found;
    if (found < REPEATED || (found == NOT_FOUND && find_range(index, word, range)))
        return range[0] <= range[1] ||
               REFUSE(error, "the range '%s' runs backwards; put its first column first",
                      shown.text);
    if (word[strspn(word, "0123456789- ")] == '\0')
        return REFUSE(error, "'%s' is not among the columns of %s, which are 1 to %zu", shown.text,
                      from->path, from->width);
    return refuse_name(from, word, found, error);
}

static size_t *start_list(const table *from, size_t most, column_list *list, hebb_error *error)
{
    size_t *numbers = reserve(most, sizeof *numbers, error);
    *list = (column_list){.numbers = numbers, .table_width = from->width};
    return numbers;
}

static bool parse_items(const name_index *index, char *text, bool *seen, column_list *list,
                        hebb_error *error)
{
    size_t *numbers = start_list(index->from, index->from->width, list, error);
    const char *separators = find_name(index, text) == NOT_FOUND ? "," : "";
    while (text && numbers) {
        size_t range[2];
        if (!parse_item(index, trimmed(strsep(&text, separators)), range, error))
            return false;
        for (size_t c = range[0]; c <= range[1]; c++) {
            if (seen[c])
                return REFUSE(error, "%s is listed twice", column_place(index->from, c).text);
            seen[c] = true;
            numbers[list->count++] = c;
        }
    }
    return numbers != nullptr;
}

bool columns_parse(table *from, const char *text, column_list *list, hebb_error *error)
{
    /* A header such as 400,410,protein looks like a row, until a column is asked for by name. */
    if (!is_numeral(text) && !text_find_header(from, &text, 1, error))
        return false;
    name_index index = {};
    char *copy = format_text(error, "%s", text);
    bool *seen = allocate(from->width, sizeof *seen, error);
    bool done = copy && seen && index_names(&index, from, error) &&
                parse_items(&index, copy, seen, list, error);
    free(index.order);
    free(seen);
    free(copy);
    return done;
}

static const char *reason_to_skip(const table *from, size_t column)
{
    if (from->numeric && !from->numeric[column])
        return "its first rows hold no numbers";
    if (column == 0 && from->width > 1 && from->names && !*from->names[0])
        return "it has no name, like an index of rows";
    return nullptr;
}

/* Such a column may be meant as an input, so it stays one. */
static void note_if_counter(const table *from, size_t column)
{
    static const char *const words[] = {"date", "time",  "timestamp", "datetime",
                                        "id",   "index", "row",       "Unnamed: 0"};
    for (size_t k = 0; from->names && k < COUNT_OF(words); k++)
        if (strcasecmp(from->names[column], words[k]) == 0)
            notes_add(from->notes,
                      "%s: %s is used like any other; to leave it out, list the columns",
                      from->path, column_place(from, column).text);
}

bool columns_rest(const table *from, const column_list *taken, column_list *list, hebb_error *error)
{
    constexpr size_t MAX_NOTES = 8;
    size_t *numbers = start_list(from, from->width, list, error), skipped = 0;
    if (!numbers)
        return false;
    /* The list starts as a flag for each taken column, and overwrites only flags it has passed. */
    memset(numbers, 0, from->width * sizeof *numbers);
    for (size_t k = 0; taken && k < taken->count; k++)
        numbers[taken->numbers[k]] = 1;
    for (size_t c = 0; c < from->width; c++) {
        const char *reason = reason_to_skip(from, c);
        if (!numbers[c] && !reason) {
            numbers[list->count++] = c;
            note_if_counter(from, c);
        } else if (!numbers[c] && ++skipped <= MAX_NOTES) {
            notes_add(from->notes, "%s: left out %s: %s", from->path, column_place(from, c).text,
                      reason);
        }
    }
    if (skipped > MAX_NOTES)
        notes_add(from->notes, "%s: left out %zu more such columns", from->path,
                  skipped - MAX_NOTES);
    return true;
}

static bool match_names(const name_index *index, const column_list *wanted, column_list *list,
                        hebb_error *error)
{
    size_t *numbers = start_list(index->from, wanted->count, list, error);
    for (; numbers && list->count < wanted->count; list->count++) {
        const char *name = wanted->names[list->count];
        numbers[list->count] = find_name(index, name);
        if (numbers[list->count] >= REPEATED)
            return refuse_name(index->from, name, numbers[list->count], error);
    }
    return numbers != nullptr;
}

static bool match_places(const table *from, const column_list *wanted, column_list *list,
                         hebb_error *error)
{
    bool ascending = true;
    for (size_t k = 1; wanted->numbers && k < wanted->count; k++)
        ascending &= wanted->numbers[k - 1] < wanted->numbers[k];
    if (wanted->numbers && from->width == wanted->table_width) {
        size_t *numbers = start_list(from, wanted->count, list, error);
        list->count = wanted->count;
        return numbers && memcpy(numbers, wanted->numbers, wanted->count * sizeof *numbers);
    }
    if (!columns_rest(from, nullptr, list, error))
        return false;
    if (list->count == wanted->count && ascending)
        return true;
    if (!wanted->numbers || wanted->table_width == wanted->count)
        return REFUSE(error, "%s has %zu column%s of numbers, but needs %zu", from->path,
                      list->count, plural(list->count), wanted->count);
    return REFUSE(error, "%s has %zu column%s; it needs %sthe %zu of the training table%s",
                  from->path, from->width, plural(from->width),
                  wanted->names ? "a header with names, or " : "", wanted->table_width,
                  ascending ? ", or just those that were used" : "");
}

bool columns_match(table *from, const column_list *wanted, column_list *list, hebb_error *error)
{
    if (wanted->names && !text_find_header(from, wanted->names, wanted->count, error))
        return false;
    if (!wanted->names || !from->names)
        return match_places(from, wanted, list, error);
    name_index index;
    bool done = index_names(&index, from, error) && match_names(&index, wanted, list, error);
    free(index.order);
    if (done || !from->names_in_comment || list->count > 0)
        return done;
    columns_free(list);
    return match_places(from, wanted, list, error);
}

bool columns_name(const table *from, column_list *list, hebb_error *error)
{
    name_index index;
    if (!index_names(&index, from, error))
        return false;
    size_t bytes = list->count * sizeof(char *), named = 0;
    for (; index.order && named < list->count; named++) {
        const char *name = from->names[list->numbers[named]];
        if (find_name(&index, name) >= REPEATED || (from->names_in_comment && !is_utf8(name)))
            break;
        bytes += strlen(name) + 1;
    }
    free(index.order);
    if (named < list->count || named == 0)
        return true;
    char **names = reserve(1, bytes, error);
    if (!(list->names = (const char *const *)names))
        return false;
    char *store = (char *)(names + list->count);
    for (size_t k = 0; k < list->count; k++) {
        names[k] = store;
        store = stpcpy(store, from->names[list->numbers[k]]) + 1;
        if (!is_utf8(names[k]))
            return REFUSE(error, "%s: the name of %s is not UTF-8; save the file as UTF-8",
                          from->path, column_place(from, list->numbers[k]).text);
    }
    return true;
}

void columns_free(column_list *list)
{
    free((void *)list->numbers);
    free((void *)list->names);
    *list = (column_list){};
}
