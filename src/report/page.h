/* The text of report.html. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "report/figure.h"
#include "report/report.h"
#include "report/task.h"

typedef struct {
    const report_request *request;
    const task *tasks; /* TASK_KINDS of them */
    const album *figures;
} page;

/* A file_writer, whose context is a page. */
bool write_page(FILE *file, const void *context, hebb_error *error);

/* A task's heading and its table of results. */
void write_task_table(FILE *file, const task *of);

/* A rule's name, after a spot of its colour. */
void write_rule_name(FILE *file, const settings *all, size_t rule);

#endif
