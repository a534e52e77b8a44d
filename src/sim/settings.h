/* The settings of an experiment, checked and constant, as the simulator reads them. */
#ifndef SIM_SETTINGS_H
#define SIM_SETTINGS_H

#include "core/learner.h"
#include "core/parameter.h"

constexpr int MAX_AXES = 32;
constexpr int MAX_COMBINATIONS = 100000;

typedef struct {
    const char *name;
    const hebb_parameter *parameters;
} section;

/* One value. It and its strings live as long as the settings, at a fixed address. */
typedef struct {
    const char *key;    /* "grid.rotation" */
    const char *origin; /* "example.ini:12" or "--set"; null for a default */
    const char *text;   /* tidied, and a path made absolute; null if unset and without a default */
    double number;      /* see parameter_value */
    double rows;
} setting;

/* A line of [sweep]. In combination c it has values[c / stride % count]. */
typedef struct {
    const char *key;
    const char *section;
    const setting *values;
    size_t count, stride;
} axis;

typedef uint32_t axis_set; /* bit k stands for axis k */

typedef struct settings settings;
typedef struct source_type source_type;

const source_type *settings_source(const settings *all);
const plugin *settings_rules(const settings *all, size_t *count); /* the selected ones */
const axis *settings_axes(const settings *all, size_t *count);
size_t settings_combinations(const settings *all);

static inline const setting *axis_value(const axis *line, size_t combination)
{
    return &line->values[combination / line->stride % line->count];
}

/* The settings at one combination of the sweep. A view remembers what was asked of it. That is how
 * a series knows which swept keys affect it, so ask only for what has an effect. */
typedef struct {
    settings *all;
    size_t combination;
    axis_set asked;
} settings_view;

/* `key` is "section.name", and must exist. */
const setting *setting_get(settings_view *view, const char *key);
double setting_number(settings_view *view, const char *key);

/* A selected rule's values. Those that its traits call unused do not count as asked for. */
rule_values settings_rule_values(settings_view *view, const plugin *rule);

/* Adds a warning for each setting that the user changed and no view asked for. */
void settings_note_unused(const settings *all, notes *warnings);

/* Puts the setting's origin and key before the message, and is false. */
bool setting_blame(const setting *culprit, hebb_error *error);

#endif
