/* Blocks of rows are predicted and put into text side by side, while one thread writes those
 * before. */
#include "io/prediction_file.h"
#include "core/classify.h"
#include "core/memory.h"
#include "core/team.h"
#include "io/decimal.h"
#include "io/npy.h"
#include "io/output.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_BLOCK_ROWS = 256,
    BLOCK_VALUES = 1 << 18,
    BLOCKS_AT_ONCE = 16
};

typedef struct {
    char *bytes;
    size_t size;
    bool whole;
} block_output;

typedef struct {
    const prediction_file *of;
    FILE *file;
    size_t first, block_rows;
    block_output blocks[BLOCKS_AT_ONCE], earlier[BLOCKS_AT_ONCE];
    size_t earlier_count;
    int cause;  /* the errno of a failed write, which may be another thread's */
    bool whole; /* all the blocks written so far */
} writing;

size_t predictable_rows(const prediction_file *self, size_t first, size_t count, uint32_t *chosen)
{
    const table_rows *inputs = self->inputs;
    size_t found = 0;
    for (size_t r = first; r < first + count; r++)
        if (!row_is_empty(inputs, r) &&
            (self->saved->prepare.missing_as.given ||
             !any_missing(inputs->values + r * inputs->columns, inputs->columns)))
            chosen[found++] = (uint32_t)r;
    return found;
}

static bool write_header(FILE *file, const model *saved, hebb_error *error)
{
    if (saved->labels)
        write_text_cell(file, saved->label_name ? saved->label_name : "label");
    for (size_t i = 0; i < saved->outputs; i++) {
        char *name = saved->labels         ? format_text(error, "score_%s", saved->labels[i])
                     : saved->target_names ? format_text(error, "%s", saved->target_names[i])
                                           : format_text(error, "output_%zu", i + 1);
        if (!name)
            return false;
        if (i > 0 || saved->labels)
            fputc(',', file);
        write_text_cell(file, name);
        free(name);
    }
    fputc('\n', file);
    return true;
}

/* `y` is NULL for a row without a prediction. */
static void write_row(FILE *file, const prediction_file *of, const double *y, const char *label)
{
    const model *saved = of->saved;
    if (of->as_array && y) {
        fwrite_unlocked(y, sizeof *y, saved->outputs, file);
        return;
    }
    for (size_t i = 0; of->as_array && i < saved->outputs; i++)
        fwrite_unlocked(&(double){NAN}, sizeof(double), 1, file);
    if (of->as_array)
        return;
    if (label)
        write_text_cell(file, label);
    for (size_t i = 0; i < saved->outputs; i++) {
        char text[NUMBER_TEXT_SIZE + 1] = ",";
        size_t length = decimal_write(y ? y[i] : NAN, text + 1), lead = i > 0 || saved->labels;
        /* Readers skip a line with nothing on it, which would shift the rows below. */
        if (length + lead == 0 && saved->outputs == 1)
            fputs_unlocked("\"\"", file);
        fwrite_unlocked(text + 1 - lead, 1, length + lead, file);
    }
    fputc_unlocked('\n', file);
}

static void predict_block(void *context, size_t index, void *scratch)
{
    writing *job = context;
    const model *saved = job->of->saved;
    const table_rows *inputs = job->of->inputs;
    size_t n = saved->inputs, m = saved->outputs, first = job->first + index * job->block_rows;
    size_t rows = smaller(job->block_rows, inputs->rows - first);
    uint32_t chosen[MAX_BLOCK_ROWS] = {0}, classes[MAX_BLOCK_ROWS];
    size_t count = predictable_rows(job->of, first, rows, chosen);
    double *x = scratch, *y = x + rows * n;
    prepare_rows(&saved->prepare,
                 hebb_view(inputs->values, inputs->rows, inputs->columns, inputs->columns), chosen,
                 count, x);
    if (count > 0 && !predict_classes(saved->activation, hebb_view(job->of->weights, m, n, n),
                                      hebb_view(x, count, n, n), y, saved->labels ? classes : NULL))
        return;
    block_output *output = &job->blocks[index];
    FILE *file = open_memstream(&output->bytes, &output->size);
    if (!file)
        return;
    for (size_t r = first, k = 0; r < first + rows; r++) {
        bool known = k < count && chosen[k] == r;
        write_row(file, job->of, known ? y + k * m : NULL,
                  known && saved->labels ? saved->labels[classes[k]] : NULL);
        k += known;
    }
    output->whole = !ferror(file);
    output->whole &= fclose(file) == 0;
}

static void write_earlier(writing *job)
{
    for (size_t k = 0; k < job->earlier_count; k++) {
        job->whole &= job->earlier[k].whole;
        if (job->whole)
            fwrite(job->earlier[k].bytes, 1, job->earlier[k].size, job->file);
        free(job->earlier[k].bytes);
    }
    job->earlier_count = 0;
    if (!job->cause && ferror(job->file))
        job->cause = errno;
}

static void write_or_predict(void *context, size_t index, void *scratch)
{
    if (index == 0)
        write_earlier(context);
    else
        predict_block(context, index - 1, scratch);
}

bool prediction_file_write(FILE *file, const void *context, hebb_error *error)
{
    const prediction_file *self = context;
    size_t rows = self->inputs->rows, width = self->saved->inputs + self->saved->outputs;
    size_t block_rows = smaller(MAX_BLOCK_ROWS, larger(16, BLOCK_VALUES / width));
    if (self->as_array)
        npy_write_header(file, rows, self->saved->outputs);
    else if (!write_header(file, self->saved, error))
        return false;
    writing job = {.of = self, .file = file, .block_rows = block_rows, .whole = true};
    for (; job.whole && job.first < rows && !job.cause; job.first += BLOCKS_AT_ONCE * block_rows) {
        size_t count = smaller(BLOCKS_AT_ONCE, pieces(rows - job.first, block_rows));
        memset(job.blocks, 0, sizeof job.blocks);
        if (!team_for(1 + count, block_rows * width * sizeof(double), write_or_predict, &job))
            job.whole = false;
        write_earlier(&job); /* in case no thread had the scratch to start */
        memcpy(job.earlier, job.blocks, sizeof job.blocks);
        job.earlier_count = count;
    }
    write_earlier(&job);
    errno = job.cause;
    return job.whole || FAIL(error, "out of memory");
}
