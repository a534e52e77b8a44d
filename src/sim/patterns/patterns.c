/* The source of [patterns]: each pattern in turn, as both the input and the target. */
#include "sim/patterns/patterns.h"
#include "core/hash.h"
#include "io/model.h"
#include "sim/patterns/config.h"
#include <stdlib.h>
#include <string.h>

/* The file read last. The next source of a sweep most likely wants it again. */
typedef struct {
    const setting *file;
    picture_shape expected;
    pattern_list list;
} file_cache;

static void free_file_cache(void *cache)
{
    if (cache)
        free(((file_cache *)cache)->list.pixels);
    free(cache);
}

static const pattern_list *read_cached(const patterns_config *config, source_context *context,
                                       hebb_error *error)
{
    if (!context->cache)
        context->cache = allocate(1, sizeof(file_cache), error);
    file_cache *cache = context->cache;
    if (!cache)
        return nullptr;
    picture_shape expected = config->scan.shape;
    if (cache->file == config->file && memcmp(&cache->expected, &expected, sizeof expected) == 0)
        return &cache->list;
    free(cache->list.pixels);
    cache->file = nullptr;
    if (!pattern_file_read(config->file->text, expected, &cache->list, error)) {
        setting_blame(config->file, error);
        return nullptr;
    }
    cache->file = config->file;
    cache->expected = expected;
    return &cache->list;
}

static bool load_file(patterns *self, const patterns_config *config, source_context *context,
                      hebb_error *error)
{
    const pattern_list *list = read_cached(config, context, error);
    if (!list)
        return false;
    picture_shape shape = list->shape;
    if (list->numbers && !list->vectors && !config->scan.shape.columns)
        notes_add(context->notes,
                  "%s is read as %zu pictures of %zux%zu; if each row is a pattern, set "
                  "patterns.shape = %zux1",
                  config->file->text, list->count, shape.columns, shape.rows, shape.columns);
    self->count = list->count;
    self->scan.shape = shape;
    self->from_file = bits_from_list(list, self->scan.by_columns, error);
    if (!self->from_file)
        return false;
    size_t bytes = self->count * words_for(shape.columns * shape.rows) * sizeof(uint32_t);
    self->base.fingerprint =
        hash_bytes(hash_word(shape.columns, shape.rows), self->from_file, bytes);
    return true;
}

static bool plan_damage(patterns *self, const patterns_config *config, notes *warnings,
                        hebb_error *error)
{
    picture_shape shape = self->scan.shape;
    double hide = config->hide->number;
    size_t hidden = (size_t)lround(hide * (double)shape.rows);
    if (hide > 0 && shape.rows == 1) {
        error_set(error, HEBB_MISTAKE,
                  "whole rows are hidden, and these patterns are one row of %zu pixels; give "
                  "their columns x rows in patterns.shape",
                  shape.columns);
        return setting_blame(config->hide, error);
    }
    if (hide > 0 && hidden == 0)
        notes_add(warnings, "recall.hide = %g rounds to none of the %zu rows", hide, shape.rows);
    self->flips = (size_t)config->flip->number;
    if (self->flips > self->pixels) {
        error_set(error, HEBB_MISTAKE,
                  "%zu pixels cannot be flipped in patterns of %zu; give a "
                  "number from 0 to %zu",
                  self->flips, self->pixels, self->pixels);
        return setting_blame(config->flip, error);
    }
    self->visible = allocate(self->words, sizeof(uint32_t), error);
    if (!self->visible)
        return false;
    for (size_t row = 0; row < shape.rows - hidden; row++)
        for (size_t column = 0; column < shape.columns; column++)
            bit_flip(self->visible, unit_at(self->scan, row, column));
    return true;
}

static void close_patterns(source *base)
{
    patterns *self = (patterns *)base;
    free(self->from_file);
    free(self->visible);
    free(self->mean_square);
    free(self);
}

static const measure *const MEASURES[] = {&recall_measure, &norm_measure, &quantization_measure,
                                          nullptr};

static bool fill(patterns *self, const patterns_config *config, source_context *context,
                 hebb_error *error)
{
    if (config->file && !load_file(self, config, context, error))
        return false;
    self->base.columns = self->scan.shape.columns;
    self->base.rows = self->scan.shape.rows;
    self->pixels = self->base.columns * self->base.rows;
    self->words = words_for(self->pixels);
    self->base.details = config->hide ? self->count : 0;
    if (config->hide && !plan_damage(self, config, context->notes, error))
        return false;
    self->mean_square = allocate(self->pixels, sizeof(double), error);
    if (self->mean_square)
        patterns_survey(self);
    return self->mean_square != nullptr;
}

static source *open_patterns(const void *configured, source_context *context, hebb_error *error)
{
    const patterns_config *config = configured;
    patterns *self = allocate(1, sizeof *self, error);
    if (!self)
        return nullptr;
    *self = (patterns){
        .base = {.type = &patterns_source,
                 .values = "binary",
                 .measures = MEASURES,
                 .epochs = config->epochs,
                 .fixed_rows = config->file != nullptr,
                 .fixed_order = config->file != nullptr,
                 .zero_diagonal = config->zero_diagonal},
        .count = config->random,
        .scan = config->scan,
        .white_input = config->white_input,
        .white_target = config->white_target,
        .probes = config->probes,
        .run = config->run,
    };
    if (fill(self, config, context, error))
        return &self->base;
    close_patterns(&self->base);
    return nullptr;
}

static size_t draw_scratch_bytes(const source *base)
{
    return HEBB_MAX_BATCH * ((const patterns *)base)->words * sizeof(uint32_t);
}

/* Fetches each pattern once, however often the request goes round them. */
static void draw_patterns(const source *base, const draw_request *request)
{
    const patterns *self = (const patterns *)base;
    uint32_t *bits = request->scratch;
    size_t n = self->pixels, first = request->first % self->count;
    size_t distinct = smaller(request->count, self->count);
    size_t before_wrap = smaller(distinct, self->count - first);
    patterns_fetch(self, request->from, first, before_wrap, bits);
    patterns_fetch(self, request->from, 0, distinct - before_wrap,
                   bits + before_wrap * self->words);
    for (size_t k = 0, p = 0; k < request->count; k++, p = p + 1 < distinct ? p + 1 : 0) {
        bits_to_values(bits + p * self->words, n, self->white_input, request->inputs + k * n);
        if (request->targets)
            bits_to_values(bits + p * self->words, n, self->white_target, request->targets + k * n);
    }
}

static void describe_memory(const source *base, model *into)
{
    const patterns *self = (const patterns *)base;
    if (!self->visible)
        return; /* a rule without targets is no memory */
    into->memory = (memory_model){
        .columns = base->columns,
        .rows = base->rows,
        .scan_columns = self->scan.by_columns,
        .zero_diagonal = base->zero_diagonal,
        .zero_one_targets = self->white_target == 0,
        .steps = self->run.steps,
        .sequential = self->run.sequential,
    };
}

const source_type patterns_source = {
    .sections = {&patterns_section, &recall_section},
    .default_rules = "hebb, pseudoinverse",
    .configure = patterns_configure,
    .open = open_patterns,
    .close = close_patterns,
    .free_cache = free_file_cache,
    .draw = draw_patterns,
    .scratch_bytes = draw_scratch_bytes,
    .describe = describe_memory,
};
