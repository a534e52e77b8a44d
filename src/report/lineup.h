/* The series of a task that a chart of one metric has room for. */
#ifndef REPORT_LINEUP_H
#define REPORT_LINEUP_H

#include "report/chart.h"
#include "report/task.h"

typedef struct {
    const task *in;
    metric which;
    const series *only; /* if not null, the other rules are left out */
    const series *shown[CHART_LINES];
    size_t count, total;
    bool leaders; /* each rule's best stands for all its series */
} lineup;

/* All the series if they are few. Otherwise the leaders, or an even pick if there is one rule. */
lineup lineup_of(const task *in, metric which, const series *only);

/* The same, except that one rule's many series are left to its leader too. */
lineup short_lineup_of(const task *in, metric which);

/* Adds a line for each series, in shades of its rule's colour. */
void lineup_trace(const lineup *self, metric which, chart *onto);

/* Says so, if series were left out. */
void lineup_explain(const lineup *self, FILE *caption);

#endif
