/* The tables, and the remarks that go with them. */
#include "cli/terminal.h"

#include "cli/results_table.h"
#include "cli/text_table.h"
#include "sim/findings.h"
#include <string.h>

/* Each kind of values with each lead metric. */
constexpr size_t MOST_TASKS = 2 * (size_t)METRIC_COUNT;

constexpr size_t REMARK_SIZE = 1024;
constexpr size_t KINDS = UNDETERMINED + 1; /* of remark: one for each verdict */
constexpr size_t NO_REMARK = KINDS;

/* A sweep gets one remark of each kind for each rule, on the first series that earns it. */
typedef struct {
    const series *first;
    size_t count;
    char text[REMARK_SIZE];
} remark;

/* Fills in the text, and returns its kind. */
typedef size_t remarker(const series *one, char text[REMARK_SIZE]);

static size_t explain(const series *one, bool troubles, char text[REMARK_SIZE])
{
    findings found = findings_of(one);
    bool trouble = found.verdict == DIVERGED || found.standing == LOSES_TO_BASELINE;
    if (trouble != troubles)
        return NO_REMARK;
    findings_explain(one, &found, text, REMARK_SIZE);
    return *text ? (size_t)found.verdict : NO_REMARK;
}

static size_t remark_on_meaning(const series *one, char text[REMARK_SIZE])
{
    return explain(one, false, text);
}

static size_t remark_on_trouble(const series *one, char text[REMARK_SIZE])
{
    return explain(one, true, text);
}

static size_t remark_on_weights(const series *one, char text[REMARK_SIZE])
{
    if (one->outcome.undetermined == 0 || one->outcome.diverged_at)
        return NO_REMARK;
    snprintf(text, REMARK_SIZE,
             "The first trial's samples left %zu of its %zu weights undetermined, and those are 0.",
             one->outcome.undetermined, one->facts.inputs * one->facts.outputs);
    return 0;
}

static void print_remark(FILE *to, const settings *all, const remark *self)
{
    char point[256], others[64] = "", line[2 * REMARK_SIZE];
    series_point(self->first, all, point, sizeof point);
    if (self->count > 1)
        snprintf(others, sizeof others, " (and %zu more like it)", self->count - 1);
    snprintf(line, sizeof line, "%s%s%s%s%s: %s", to == stderr ? "warning: " : "",
             self->first->plugin->rule.name, *point ? " at " : "", point, others, self->text);
    /* Standard error keeps to a line a message, for logs and grep. */
    if (to == stderr)
        fprintf(to, "%s\n", line);
    else
        print_wrapped(to, line);
}

static void print_remarks(FILE *to, const experiment *results, remarker *remark_on)
{
    const char *gap = to == stdout ? "\n" : "";
    const series *one = results->series, *end = one + results->series_count;
    while (one < end) {
        remark remarks[KINDS] = {};
        for (size_t rule = one->rule; one < end && one->rule == rule; one++) {
            char text[REMARK_SIZE];
            size_t kind = remark_on(one, text);
            if (kind != NO_REMARK && remarks[kind].count++ == 0) {
                remarks[kind].first = one;
                memcpy(remarks[kind].text, text, strlen(text) + 1);
            }
        }
        for (size_t kind = 0; kind < KINDS; kind++)
            if (remarks[kind].count) {
                fputs(gap, to);
                gap = "";
                print_remark(to, results->settings, &remarks[kind]);
            }
    }
}

void print_results(const experiment *results)
{
    const series *tasks[MOST_TASKS];
    size_t count = 0;
    for (size_t k = 0; k < results->series_count && count < MOST_TASKS; k++) {
        size_t known = 0;
        while (known < count && !same_task(tasks[known], &results->series[k]))
            known++;
        if (known == count)
            tasks[count++] = &results->series[k];
    }
    for (size_t k = 0; k < count; k++) {
        if (k > 0)
            putchar('\n');
        print_task(results, tasks[k]);
    }
    print_remarks(stdout, results, remark_on_meaning);
}

void print_troubles(const experiment *results)
{
    fflush(stdout);
    print_remarks(stderr, results, remark_on_trouble);
    print_remarks(stderr, results, remark_on_weights);
}
