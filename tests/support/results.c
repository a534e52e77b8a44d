/* Reads a results folder with code that the program does not share. */
#include "results.h"
#include "files.h"
#include <stdlib.h>
#include <string.h>

constexpr uint64_t LAST_CHECKPOINT = UINT64_MAX;

static size_t column_position(const char *header, const char *name)
{
    char *rest = test_format("%s", header);
    for (size_t position = 0; rest; position++)
        if (strcmp(strsep(&rest, ",\r"), name) == 0)
            return position;
    test_abandon(SITE("curves.csv"), "has no column %s", name);
}

static const char *cell_at(const char *line, size_t position)
{
    for (; position > 0; position--) {
        line = strchr(line, ',');
        REQUIRE(line);
        line++;
    }
    return line;
}

static bool opens_with_cells(const char *text, const char *cells)
{
    size_t length = strlen(cells);
    return strncmp(text, cells, length) == 0 && text[length] == ',';
}

static double cell_number(const char *cell)
{
    char *end = nullptr;
    double value = strtod(cell, &end);
    return end == cell ? NAN : value;
}

double curve_at(const char *folder, const char *rule, const char *metric, const char *column,
                uint64_t samples)
{
    char *rest = read_text(test_format("%s/curves.csv", folder));
    const char *header = strsep(&rest, "\n");
    size_t samples_position = column_position(header, "samples");
    size_t metric_position = column_position(header, "metric");
    const char *found = nullptr;
    while (rest) {
        const char *line = strsep(&rest, "\n");
        if (opens_with_cells(line, rule) &&
            opens_with_cells(cell_at(line, metric_position), metric) &&
            (samples == LAST_CHECKPOINT ||
             cell_number(cell_at(line, samples_position)) == (double)samples))
            found = line;
    }
    REQUIRE_THAT(found, "%s/curves.csv has no such row of %s for %s", folder, metric, rule);
    return cell_number(cell_at(found, column_position(header, column)));
}

double curve_last(const char *folder, const char *rule, const char *metric, const char *column)
{
    return curve_at(folder, rule, metric, column, LAST_CHECKPOINT);
}

static void release_json(void *value)
{
    json_decref(value);
}

json_t *read_json(const char *path)
{
    json_error_t error;
    json_t *value = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    REQUIRE_THAT(value, "%s:%d: %s", path, error.line, error.text);
    return test_keep_with(value, release_json);
}

json_t *summary_series(const char *folder)
{
    json_t *series = json_object_get(read_json(test_format("%s/summary.json", folder)), "series");
    REQUIRE(json_is_array(series));
    return series;
}

json_t *summary_of(const char *folder, const char *rule)
{
    json_t *series = summary_series(folder);
    for (size_t i = 0; i < json_array_size(series); i++) {
        const char *name = text_in(json_array_get(series, i), "rule");
        if (name && strcmp(name, rule) == 0)
            return json_array_get(series, i);
    }
    test_abandon(SITE("summary.json"), "has no series of %s", rule);
}

/* A swept key has a dot of its own, so the whole of the remaining path is tried first. */
static const json_t *member(const json_t *object, const char *path)
{
    char *rest = test_format("%s", path);
    while (object && rest && !json_object_get(object, rest))
        object = json_object_get(object, strsep(&rest, "."));
    REQUIRE_THAT(object && rest, "there is no %s", path);
    return json_object_get(object, rest);
}

double number_in(const json_t *object, const char *path)
{
    const json_t *value = member(object, path);
    if (json_is_boolean(value))
        return json_is_true(value);
    REQUIRE_THAT(json_is_number(value) || json_is_null(value), "%s is no number", path);
    return json_is_null(value) ? NAN : json_number_value(value);
}

const char *text_in(const json_t *object, const char *path)
{
    const json_t *value = member(object, path);
    REQUIRE_THAT(json_is_string(value) || json_is_null(value), "%s is no text", path);
    return json_string_value(value);
}

test_matrix read_npy(const char *path)
{
    size_t size = 0;
    const char *bytes = read_bytes(path, &size);
    REQUIRE(size > 10 && memcmp(bytes, "\x93NUMPY\x01", 7) == 0);
    size_t start = 10 + (unsigned char)bytes[8] + 256 * (size_t)(unsigned char)bytes[9];
    const char *header = bytes + 10;
    const char *shape = strchr(header, '(');
    REQUIRE(shape && strstr(header, "'<f8'") && strstr(header, "False"));

    char *end = nullptr;
    test_matrix matrix = {.rows = strtoul(shape + 1, &end, 10)};
    matrix.columns = strtoul(end + 1, nullptr, 10);
    size_t count = matrix.rows * matrix.columns;
    REQUIRE(size == start + count * sizeof(double));
    matrix.values = memcpy(test_allocate(count, sizeof(double)), bytes + start, size - start);
    return matrix;
}
