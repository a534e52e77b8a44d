/* How many patterns each memory holds, and a few of them side by side for each rule's best. */
#include "cli/terminal.h"
#include "core/memory.h"
#include "sim/patterns/gallery.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

constexpr size_t LINE_WIDTH = 80;
constexpr size_t MOST_ROWS = 16;
constexpr int LABEL_WIDTH = 10;
constexpr size_t GAP = 3;
constexpr size_t LEAST_FOR_CAPACITY = 10; /* patterns */
constexpr size_t MOST_FOR_CAPACITY = 30;  /* series */
constexpr size_t LEAST_WIDTH = 8;         /* of a picture's column, so that "12 wrong" fits */

static const char *const STAGE_NAMES[PICTURE_STAGES] = {"stored", "damaged", "recalled"};

static size_t column_width(const gallery *pictures)
{
    return larger(pictures->columns, LEAST_WIDTH) + GAP;
}

static void print_stage(const gallery *pictures, size_t shown, picture_stage stage)
{
    for (size_t row = 0; row < pictures->rows; row++) {
        printf("  %-*s", LABEL_WIDTH, row == 0 ? STAGE_NAMES[stage] : "");
        for (size_t p = 0; p < shown; p++) {
            const uint8_t *pixels = gallery_picture(pictures, p, stage) + row * pictures->columns;
            printf("%*s", p ? (int)(column_width(pictures) - pictures->columns) : 0, "");
            for (size_t column = 0; column < pictures->columns; column++)
                putchar(pixels[column] ? '#' : '.');
        }
        putchar('\n');
    }
}

static void print_gallery(const gallery *pictures)
{
    size_t room = LINE_WIDTH - 2 - LABEL_WIDTH + GAP;
    size_t shown = smaller(pictures->count, room / column_width(pictures));
    for (picture_stage stage = 0; stage < PICTURE_STAGES; stage++) {
        putchar('\n');
        print_stage(pictures, shown, stage);
    }
    int indent = 2 + LABEL_WIDTH;
    for (size_t p = 0; p < shown; p++) {
        printf("%*s", indent, "");
        int length = pictures->wrong[p] ? printf("%zu wrong", pictures->wrong[p]) : printf("exact");
        indent = (int)column_width(pictures) - length;
    }
    putchar('\n');
}

static void print_name(const experiment *results, const series *of)
{
    char point[256];
    series_point(of, results->settings, point, sizeof point);
    printf("%s%s%s", of->plugin->rule.name, *point ? " at " : "", point);
}

/* With one pass, each checkpoint stands for a number of patterns. */
static bool traces_capacity(const series *of)
{
    return of->plan.samples >= LEAST_FOR_CAPACITY && of->plan.samples <= of->details &&
           of->plan.checkpoints > 1;
}

static void print_capacity(const experiment *results, const series *of)
{
    size_t held = 0, length = series_length(of);
    while (held < length && series_estimate(of, RECALL_RATE, held).mean >= 0.9)
        held++;
    printf("  ");
    print_name(results, of);
    if (held == 0)
        printf(": not even with %" PRIu64 " stored\n", of->samples[0]);
    else
        printf(": %s %" PRIu64 " patterns, or %.3g n\n", held == length ? "with all" : "up to",
               of->samples[held - 1], (double)of->samples[held - 1] / (double)of->facts.inputs);
}

static bool worth_showing(const source *from)
{
    return from->rows <= MOST_ROWS && from->columns <= LINE_WIDTH - 2 - LABEL_WIDTH;
}

static bool print_series(const experiment *results, const series *of, hebb_error *error)
{
    const source *from = experiment_borrow_source(results, of, error);
    if (!from)
        return false;
    gallery pictures = {};
    bool done = !worth_showing(from) || gallery_make(&pictures, from, of, of->weights.first, error);
    experiment_return_source(results, from);
    if (pictures.pixels) {
        putchar('\n');
        print_name(results, of);
        printf(", in the first trial:\n");
        print_gallery(&pictures);
    }
    free(pictures.pixels);
    return done;
}

void print_recall(const experiment *results)
{
    const series *end = results->series + results->series_count;
    const char *heading = "\nNine probes in ten or more are recalled exactly:\n";
    for (const series *of = results->series; of < end; of++)
        if (results->series_count <= MOST_FOR_CAPACITY && traces_capacity(of)) {
            fputs(heading, stdout);
            heading = "";
            print_capacity(results, of);
        }
    hebb_error error;
    for (const series *of = results->series; of < end; of++)
        if (has_metric(of->metrics, RECALL_RATE) && of->weights.first &&
            !print_series(results, of, &error))
            fprintf(stderr, "hebbsim: the patterns cannot be shown: %s\n", error.message);
}
