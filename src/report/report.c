/* Chooses the figures, has them drawn, and writes the page. */
#include "report/report.h"

#include "io/output.h"
#include "report/colour.h"
#include "report/families.h"
#include "report/gnuplot.h"
#include "report/page.h"

typedef bool task_family(album *into, const task *of);
typedef bool subject_family(album *into, const subject *best);

static bool for_tasks(album *into, const task *tasks, task_family *add)
{
    for (size_t k = 0; k < TASK_KINDS; k++)
        if (tasks[k].series_count > 0 && !add(into, &tasks[k]))
            return false;
    return true;
}

static bool for_subject(album *into, const experiment *results, const series *of,
                        subject_family *add)
{
    char label[LABEL_SIZE];
    series_label(of, results, label, sizeof label);
    subject best = {of, experiment_borrow_source(results, of, into->error), label,
                    rule_colour(of->rule)};
    if (!best.from)
        return false;
    bool done = add(into, &best);
    experiment_return_source(results, best.from);
    return done;
}

static bool for_subjects(album *into, const experiment *results, subject_family *add)
{
    for (size_t k = 0; k < results->series_count; k++) {
        const series *of = &results->series[k];
        if (of->best && of->weights.first && !for_subject(into, results, of, add))
            return false;
    }
    return true;
}

static bool add_figures(album *into, const experiment *results, const task *tasks)
{
    const source_type *type = settings_source(results->settings);
    const series *first = tasks[tasks[0].series_count == 0].leaders[0];
    /* With a few patterns the pictures tell most, and with many the capacity curves do. */
    bool memory = type == &patterns_source, few = first->facts.rows <= FEW_PATTERNS;
    return (!memory || !few || for_subjects(into, results, add_recall)) &&
           add_curves(into, tasks) && for_tasks(into, tasks, add_sweep_lines) &&
           for_tasks(into, tasks, add_sweep_maps) && for_tasks(into, tasks, add_error_parts) &&
           (!memory || few || for_subjects(into, results, add_recall)) &&
           (type != &data_source || for_subjects(into, results, add_predictions)) &&
           (type != &grid_source || for_subject(into, results, first, add_grids)) &&
           for_subjects(into, results, add_weights);
}

bool report_write(const char *folder, const report_request *request, notes *warnings,
                  hebb_error *error)
{
    path_text figures_folder = path_in(folder, "figures");
    task tasks[TASK_KINDS];
    album figures = {.folder = figures_folder.text, .error = error};
    bool done = tasks_find(tasks, request->results, error);
    if (done && request->plots)
        done = make_folder(figures.folder, error) &&
               add_figures(&figures, request->results, tasks) && album_draw(&figures, warnings);
    done = done &&
           write_file(folder, "report.html", write_page, &(page){request, tasks, &figures}, error);
    album_free(&figures);
    tasks_free(tasks);
    return done;
}
