/* Continuous and binary samples are different tasks, which no table or figure mixes. */
#ifndef REPORT_TASK_H
#define REPORT_TASK_H

#include "sim/experiment.h"

constexpr size_t TASK_KINDS = 2;

/* Up to this many are pictures to look at, not a test of capacity. */
constexpr size_t FEW_PATTERNS = 10;

typedef struct {
    const experiment *results;
    const char *values;     /* "continuous" or "binary" */
    const char *title;      /* "Continuous samples" */
    size_t series_count;    /* 0 if the experiment has no such task */
    const series **leaders; /* the best series of each rule that takes part */
    size_t leader_count;
} task;

/* Free the tasks either way. */
bool tasks_find(task tasks[TASK_KINDS], const experiment *results, hebb_error *error);
void tasks_free(task tasks[TASK_KINDS]);

bool task_has(const task *self, const series *member);

/* A key without its section, if that is the rule's own. */
const char *short_key(const axis *swept, const series *of);

/* The rule's name, and the swept values that affect the series. */
void series_label(const series *of, const experiment *results, char *text, size_t size);

/* What a metric is, in words that suit an axis. */
extern const char *const metric_labels[METRIC_COUNT];

/* Whether a metric is an amount from 0 to 1, which suits a linear axis. */
bool metric_is_share(metric which);

/* Item `index` of `shown`, picked evenly from `total` with both ends among them. */
static inline size_t spread(size_t index, size_t shown, size_t total)
{
    return shown > 1 ? index * (total - 1) / (shown - 1) : 0;
}

#endif
