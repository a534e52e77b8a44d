/* summary.json. Series are written one at a time, so that a long sweep needs no large tree. */
#include "io/results.h"

#include "core/memory.h"
#include "io/folder.h"
#include "io/output.h"
#include "sim/findings.h"
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const experiment *results;
    uint64_t fingerprint;
    file_list files;
} summary;

/* json_real gives null for what is not finite, and the member would vanish. */
static json_t *number_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

/* A value as a setting's text has it: a number, a boolean or a word. */
static json_t *value_of(const char *text)
{
    json_t *literal = json_loads(text, JSON_DECODE_ANY, nullptr);
    if (json_is_number(literal) || json_is_boolean(literal))
        return literal;
    json_decref(literal);
    json_t *word = json_string(text);
    return word ? word : json_string("(text that is not UTF-8)");
}

/* A null object or value spoils the whole, and the caller sees null. */
static json_t *with_member(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return nullptr;
}

static json_t *point_of(const settings *all, const series *of)
{
    size_t count;
    const axis *axes = settings_axes(all, &count);
    json_t *point = json_object();
    for (size_t k = 0; k < count; k++) {
        const setting *value = series_swept(of, axes, k);
        if (value)
            point = with_member(point, value->key, value_of(value->text));
    }
    return point;
}

static json_t *parameters_of(const series *of)
{
    json_t *used = json_object();
    for (size_t k = 0; k < of->plugin->own_parameters; k++) {
        char text[VALUE_TEXT_SIZE];
        parameter_format(&of->plugin->parameters[k], of->setup.parameters[k], text);
        if (!(of->traits.unused >> k & 1))
            used = with_member(used, of->plugin->parameters[k].name, value_of(text));
    }
    if (of->traits.no_rate)
        return used;
    used = with_member(used, "rate", number_or_null(of->setup.rate));
    return with_member(used, "anneal",
                       isinf(of->setup.anneal) ? json_string("off") : json_real(of->setup.anneal));
}

static json_t *final_of(const series *of)
{
    json_t *final = json_object();
    for (metric which = 0; which < METRIC_COUNT; which++)
        if (has_metric(of->metrics, which))
            final =
                with_member(final, metric_names[which], number_or_null(series_final(of, which)));
    return final;
}

static json_t *series_json(const settings *all, const series *of)
{
    findings found = findings_of(of);
    char folder[FOLDER_NAME_SIZE];
    json_int_t diverged_at = (json_int_t)of->outcome.diverged_at;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"rule", json_string(of->plugin->rule.name)},
        {"values", json_string(of->values)},
        {"point", point_of(all, of)},
        {"parameters", parameters_of(of)},
        {"samples", json_integer((json_int_t)of->plan.samples)},
        {"trials", json_integer((json_int_t)of->plan.trials)},
        {"folder", series_folder(of, folder) ? json_string(folder) : json_null()},
        {"final", final_of(of)},
        {"judged_on", json_string(metric_names[of->lead])},
        {"diverged_at", diverged_at ? json_integer(diverged_at) : json_null()},
        {"baseline", number_or_null(found.standing == NO_BASELINE ? NAN : of->baseline)},
        {"beats_baseline", found.standing == NO_BASELINE
                               ? json_null()
                               : json_boolean(found.standing == BEATS_BASELINE)},
        {"samples_to_target", number_or_null(found.samples_to_target)},
        {"slope", number_or_null(found.slope)},
        {"undetermined_weights", json_integer((json_int_t)of->outcome.undetermined)},
        {"verdict", json_string(verdict_names[found.verdict])},
    };
    json_t *object = json_object();
    for (size_t k = 0; k < COUNT_OF(members); k++)
        object = with_member(object, members[k].key, members[k].value);
    return object;
}

static bool write_item(FILE *file, size_t index, json_t *item)
{
    char *text = item ? json_dumps(item, JSON_ENCODE_ANY) : nullptr;
    bool ok = text != nullptr;
    if (ok)
        fprintf(file, "%s\n    %s", index > 0 ? "," : "", text);
    free(text);
    json_decref(item);
    return ok;
}

static bool write_json(FILE *file, const void *context, hebb_error *error)
{
    const summary *self = context;
    bool ok = true;
    fprintf(file, "{\n  \"format\": %d,\n  \"version\": \"%s\",\n", RESULTS_FORMAT,
            PACKAGE_VERSION);
    fprintf(file, "  \"fingerprint\": \"%016" PRIx64 "\",\n  \"series\": [", self->fingerprint);
    for (size_t i = 0; ok && i < self->results->series_count; i++)
        ok = write_item(file, i, series_json(self->results->settings, &self->results->series[i]));
    fputs("\n  ],\n  \"files\": [", file);
    for (size_t i = 0; ok && i < self->files.count; i++)
        ok = write_item(file, i, json_string(self->files.names[i]));
    fputs("\n  ]\n}\n", file);
    return ok || FAIL(error, "out of memory while writing summary.json");
}

bool write_summary(const char *folder, const experiment *results, uint64_t fingerprint,
                   hebb_error *error)
{
    summary self = {.results = results, .fingerprint = fingerprint};
    bool ok = file_list_read(&self.files, folder, error) &&
              write_file(folder, SUMMARY_NAME, write_json, &self, error);
    file_list_free(&self.files);
    return ok;
}
