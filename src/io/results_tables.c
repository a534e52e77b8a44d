/* curves.csv and recall.csv. */
#include "io/results.h"

#include "core/memory.h"
#include "core/team.h"
#include "io/decimal.h"
#include "io/output.h"
#include <stdlib.h>

constexpr size_t SERIES_AT_ONCE = 256;

/* `start` is the cells that name the series, which begin each of its rows. */
typedef void row_writer(FILE *file, const char *start, const series *of);

typedef struct {
    const experiment *results;
    const char *columns; /* after the rule and the swept keys */
    row_writer *write_rows;
} table;

typedef struct {
    const table *layout;
    const series *first;
    char *texts[SERIES_AT_ONCE]; /* null where memory ran out */
} formatting;

static void write_number_cell(FILE *file, double value)
{
    char text[1 + NUMBER_TEXT_SIZE] = ",";
    fwrite(text, 1, 1 + decimal_write(value, text + 1), file);
}

static void write_curve_rows(FILE *file, const char *start, const series *of)
{
    size_t length = series_length(of);
    for (size_t k = 0; k < length; k++)
        for (metric which = 0; which < METRIC_COUNT; which++) {
            if (!has_metric(of->metrics, which))
                continue;
            estimate found = series_estimate(of, which, k);
            fprintf(file, "%s,%ju,%s", start, (uintmax_t)of->samples[k], metric_names[which]);
            write_number_cell(file, found.mean);
            write_number_cell(file, found.sd);
            write_number_cell(file, found.low);
            write_number_cell(file, found.high);
            fprintf(file, ",%zu", found.n);
            write_number_cell(file, series_theory(of, which, k));
            fputc('\n', file);
        }
}

static void write_recall_rows(FILE *file, const char *start, const series *of)
{
    for (size_t pattern = 0; pattern < of->details; pattern++) {
        fprintf(file, "%s,%zu", start, pattern);
        write_number_cell(file, series_detail(of, pattern));
        fputc('\n', file);
    }
}

static char *name_cells(const settings *all, const series *of)
{
    char *text = nullptr;
    size_t size, count;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return nullptr;
    const axis *axes = settings_axes(all, &count);
    fputs(of->plugin->rule.name, file);
    for (size_t k = 0; k < count; k++) {
        const setting *value = series_swept(of, axes, k);
        fputc(',', file);
        write_text_cell(file, value ? value->text : "");
    }
    close_text(file, &text);
    return text;
}

static void format_series(void *context, size_t index, void *)
{
    formatting *job = context;
    size_t size;
    char *start = name_cells(job->layout->results->settings, job->first + index);
    FILE *file = start ? open_memstream(&job->texts[index], &size) : nullptr;
    if (file) {
        job->layout->write_rows(file, start, job->first + index);
        close_text(file, &job->texts[index]);
    }
    free(start);
}

/* Turning numbers into digits is a large part of a sweep of small runs, so threads share it. */
static bool write_table(FILE *file, const void *context, hebb_error *error)
{
    const table *layout = context;
    const experiment *results = layout->results;
    size_t axis_count;
    const axis *axes = settings_axes(results->settings, &axis_count);
    fputs("rule,", file);
    for (size_t k = 0; k < axis_count; k++)
        fprintf(file, "%s,", axes[k].key);
    fprintf(file, "%s\n", layout->columns);

    bool ok = true;
    for (size_t first = 0; ok && first < results->series_count; first += SERIES_AT_ONCE) {
        formatting job = {.layout = layout, .first = results->series + first};
        size_t count = smaller(SERIES_AT_ONCE, results->series_count - first);
        team_for(count, 0, format_series, &job);
        for (size_t i = 0; i < count; i++) {
            ok = ok && job.texts[i];
            if (ok)
                fputs(job.texts[i], file);
            free(job.texts[i]);
        }
    }
    return ok || FAIL(error, "out of memory while writing the results");
}

bool write_tables(const char *folder, const experiment *results, hebb_error *error)
{
    table curves = {results, "samples,metric,mean,sd,ci_low,ci_high,n,theory", write_curve_rows};
    table recall = {results, "pattern,recall_rate", write_recall_rows};
    return write_file(folder, "curves.csv", write_table, &curves, error) &&
           (results->series[0].details == 0 ||
            write_file(folder, "recall.csv", write_table, &recall, error));
}
