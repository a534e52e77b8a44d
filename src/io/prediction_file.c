/* Blocks of rows are predicted and put into text side by side, and written in turn. */
#include "io/prediction_file.h"
#include "core/classify.h"
#include "core/memory.h"
#include "core/team.h"
#include "io/decimal.h"
#include "io/npy.h"
#include "io/output.h"
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

constexpr size_t MAX_BLOCK_ROWS = 256;
constexpr size_t BLOCK_VALUES = 1 << 18;

typedef struct {
    const prediction_file *of;
    FILE *file;
    size_t block_rows, blocks;
    atomic_size_t taken;
    size_t written;
    pthread_mutex_t lock;
    pthread_cond_t turned;
    atomic_int cause; /* the errno of the first failure, which may be another thread's */
} writing;

/* Rows `first` on, of which `count` have outputs in `y`. */
typedef struct {
    size_t first, rows, count;
    uint32_t chosen[MAX_BLOCK_ROWS], classes[MAX_BLOCK_ROWS];
    double *y;
} block;

size_t predictable_rows(const prediction_file *self, size_t first, size_t count, uint32_t *chosen)
{
    const table_rows *inputs = self->inputs;
    size_t found = 0;
    for (size_t r = first; r < first + count; r++)
        if (!row_is_empty(inputs, r) &&
            (inputs->complete || self->saved->prepare.missing_as.given ||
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

/* `y` is null for a row without a prediction. */
static void write_row(FILE *file, const model *saved, const double *y, const char *label)
{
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

/* Null if memory ran out. */
static char *put_into_text(const model *saved, const block *from, size_t *size)
{
    char *text = nullptr;
    FILE *file = open_memstream(&text, size);
    if (!file)
        return nullptr;
    for (size_t r = from->first, k = 0; r < from->first + from->rows; r++) {
        bool known = k < from->count && from->chosen[k] == r;
        write_row(file, saved, known ? from->y + k * saved->outputs : nullptr,
                  known && saved->labels ? saved->labels[from->classes[k]] : nullptr);
        k += known;
    }
    close_text(file, &text);
    return text;
}

/* Moves each prediction down to its own row, and fills the rows between with NAN. */
static void spread_rows(const block *of, size_t outputs)
{
    for (size_t r = of->rows, k = of->count; r > k; r--) {
        double *row = of->y + (r - 1) * outputs;
        bool known = k > 0 && of->chosen[k - 1] == of->first + r - 1;
        k -= known;
        for (size_t i = 0; i < outputs; i++)
            row[i] = known ? of->y[k * outputs + i] : NAN;
    }
}

static bool predict_block(const prediction_file *of, block *into, double *x)
{
    const model *saved = of->saved;
    const table_rows *inputs = of->inputs;
    size_t n = saved->inputs, m = saved->outputs;
    into->count = predictable_rows(of, into->first, into->rows, into->chosen);
    into->y = x + into->rows * n;
    prepare_rows(&saved->prepare,
                 hebb_view(inputs->values, inputs->rows, inputs->columns, inputs->columns),
                 into->chosen, into->count, x);
    return into->count == 0 || predict_classes(saved->activation, hebb_view(of->weights, m, n, n),
                                               hebb_view(x, into->count, n, n), into->y,
                                               saved->labels ? into->classes : nullptr);
}

/* `bytes` is null for a block that memory ran out on. */
static void write_in_turn(writing *job, size_t index, const void *bytes, size_t size)
{
    pthread_mutex_lock(&job->lock);
    while (job->written != index)
        pthread_cond_wait(&job->turned, &job->lock);
    if (!job->cause && (!bytes || fwrite(bytes, 1, size, job->file) != size))
        job->cause = bytes ? errno : ENOMEM;
    job->written++;
    pthread_cond_broadcast(&job->turned);
    pthread_mutex_unlock(&job->lock);
}

static void write_block(writing *job, size_t index, double *scratch)
{
    const prediction_file *of = job->of;
    block now = {.first = index * job->block_rows};
    now.rows = smaller(job->block_rows, of->inputs->rows - now.first);
    bool whole = predict_block(of, &now, scratch);
    if (whole && of->as_array) {
        spread_rows(&now, of->saved->outputs);
        write_in_turn(job, index, now.y, now.rows * of->saved->outputs * sizeof *now.y);
        return;
    }
    size_t size = 0;
    char *text = whole ? put_into_text(of->saved, &now, &size) : nullptr;
    write_in_turn(job, index, text, size);
    free(text);
}

/* Blocks are taken in order, so the one whose turn it is always has a thread. */
static void write_blocks(void *context, size_t, void *scratch)
{
    writing *job = context;
    for (size_t index; !job->cause && (index = job->taken++) < job->blocks;)
        write_block(job, index, scratch);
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
    writing job = {self,
                   file,
                   block_rows,
                   pieces(rows, block_rows),
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .turned = PTHREAD_COND_INITIALIZER};
    bool had_room = team_for(smaller(team_size(), job.blocks), block_rows * width * sizeof(double),
                             write_blocks, &job);
    errno = job.cause; /* the caller finds a failed write by ferror */
    return (had_room && (!job.cause || ferror(file))) || FAIL(error, "out of memory");
}
