/* What a rule makes of a file's rows: predicted against actual values, or a confusion matrix. */
#include "core/memory.h"
#include "report/families.h"
#include "report/picture.h"
#include "report/scale.h"
#include "sim/data/predictions.h"

constexpr size_t MOST_PANELS = 3; /* with more outputs, all share one */
constexpr size_t MOST_LABELS = 24;
constexpr size_t MOST_CELLS = MOST_LABELS * (MOST_LABELS + 1);
constexpr size_t NOTED_LABELS = 16; /* up to this many, there is room for the counts */

/* Draws the points of outputs `first` to `last`. */
static void draw_scatter(const subject *best, const predictions *found, size_t first, size_t last,
                         const char *title, figure *onto)
{
    int side = first == last && found->outputs > 1 ? 250 : 360;
    extent span = NO_EXTENT;
    int block = figure_begin_block(onto);
    for (size_t k = 0; k < found->point_count; k++) {
        const prediction_point *point = &found->points[k];
        if (point->output < first || point->output > last)
            continue;
        extent_add(&span, point->actual);
        extent_add(&span, point->predicted);
        fprintf(onto->data, "%.7g %.7g\n", point->actual, point->predicted);
    }
    figure_end_block(onto);

    char y_label[LABEL_SIZE];
    snprintf(y_label, sizeof y_label, "predicted by %s", best->of->plugin->rule.name);
    figure_panel(onto, &(panel){.width = side,
                                .height = side,
                                .left = 92,
                                .right = 24,
                                .below = 58,
                                .title = title,
                                .x_label = "actual",
                                .y_label = y_label});
    scale both = {};
    scale_fit(&both, span, false);
    scale_write(&both, 'x', side, onto->commands);
    scale_write(&both, 'y', side, onto->commands);
    bool crowded = found->point_count > 40;
    fprintf(onto->commands,
            "plot $data%d with points pt 7 ps %g lc rgb '#%s%06x', x dt (2,4) lc rgb 'black'\n",
            block, crowded ? 0.4 : 0.8, crowded ? "70" : "", best->colour);
}

static void draw_scatters(const subject *best, const predictions *found, figure *onto)
{
    char title[LABEL_SIZE];
    if (found->outputs > MOST_PANELS) {
        snprintf(title, sizeof title, "all %zu outputs", found->outputs);
        draw_scatter(best, found, 0, found->outputs - 1, title, onto);
    }
    for (size_t k = 0; k < found->outputs && found->outputs <= MOST_PANELS; k++) {
        snprintf(title, sizeof title, "output %zu", k + 1);
        draw_scatter(best, found, k, k, found->names ? found->names[k] : title, onto);
    }
    fputs(" On the dotted line a prediction is exact.", onto->caption);
    if (found->point_count < found->rows * found->outputs)
        fprintf(onto->caption, " Shown are %zu of the values, picked evenly.", found->point_count);
}

static size_t mistakes_about(const predictions *found, size_t label)
{
    size_t mistakes = 0;
    for (size_t k = 0; k < found->outputs; k++)
        mistakes += k == label ? 0 : found->confusion[label * found->outputs + k];
    return mistakes;
}

/* Keeps the labels whose rows go wrong most often, in their order, and returns how many. */
static size_t pick_labels(const predictions *found, size_t labels[MOST_LABELS])
{
    size_t mistakes[MOST_LABELS], count = 0;
    for (size_t label = 0; label < found->outputs; label++) {
        size_t own = mistakes_about(found, label);
        if (count == MOST_LABELS) {
            size_t least = 0;
            for (size_t k = 1; k < count; k++)
                least = mistakes[k] <= mistakes[least] ? k : least;
            if (own <= mistakes[least])
                continue;
            for (count--; least < count; least++) {
                labels[least] = labels[least + 1];
                mistakes[least] = mistakes[least + 1];
            }
        }
        labels[count] = label;
        mistakes[count++] = own;
    }
    return count;
}

/* Predictions of labels that are not shown go to an extra cell at the end. */
static void count_row(const predictions *found, const size_t *labels, size_t count, size_t row,
                      double *cells)
{
    const size_t *predicted = &found->confusion[labels[row] * found->outputs];
    size_t others = mistakes_about(found, labels[row]) + predicted[labels[row]];
    for (size_t k = 0; k < count; k++) {
        cells[k] = (double)predicted[labels[k]];
        others -= predicted[labels[k]];
    }
    if (count < found->outputs)
        cells[count] = (double)others;
}

static void draw_confusion(const subject *best, const predictions *found, figure *onto)
{
    size_t labels[MOST_LABELS], count = pick_labels(found, labels);
    size_t columns = count + (count < found->outputs);
    const char *names[MOST_LABELS + 1] = {[MOST_LABELS] = "(any other)"};
    double cells[MOST_CELLS], counts[MOST_CELLS], most = 2;
    for (size_t r = 0; r < count; r++) {
        names[r] = found->names[labels[r]];
        count_row(found, labels, count, r, &cells[r * columns]);
    }
    for (size_t k = 0; k < count * columns; k++) {
        counts[k] = cells[k] > 0 ? cells[k] : NAN;
        most = fmax(most, cells[k]);
    }
    int side = count > 6 ? 420 : 300;
    picture_draw(&(picture){.title = best->of->plugin->rule.name,
                            .cells = cells,
                            .rows = count,
                            .columns = columns,
                            .width = side,
                            .height = side,
                            .x = {"predicted label", names},
                            .y = {"actual label", names},
                            .palette = PALETTE_AMOUNT,
                            .high = 2 * ceil(most / 2),
                            .bar = "rows",
                            .notes = count <= NOTED_LABELS ? counts : nullptr},
                 onto);
    fputs(" Rows on the diagonal got the right label.", onto->caption);
    if (count < found->outputs)
        fprintf(onto->caption, " Of %zu labels, the %zu with the most mistakes are shown.",
                found->outputs, count);
}

static bool add_figure(album *into, const subject *best, const predictions *found)
{
    figure made;
    if (!figure_begin(&made, into))
        return false;
    fprintf(made.caption, "Predictions for the %zu %s rows, from the first trial of %s.",
            found->rows, found->on_test_rows ? "test" : "training", best->label);
    (found->confusion ? draw_confusion : draw_scatters)(best, found, &made);
    return figure_end(&made, "%s_%s", found->confusion ? "confusion" : "predictions",
                      best->of->plugin->rule.name);
}

bool add_predictions(album *into, const subject *best)
{
    if (best->of->traits.targets == HEBB_NONE)
        return true;
    predictions found = {};
    bool done = predictions_make(&found, best->from, best->of->traits.activation,
                                 best->of->weights.first, into->error) &&
                add_figure(into, best, &found);
    predictions_free(&found);
    return done;
}
