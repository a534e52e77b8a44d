/* Where samples come from. A new source is one file, and one line in source.c. */
#ifndef SIM_SOURCE_H
#define SIM_SOURCE_H

#include "sim/metric.h"
#include "sim/run.h"

constexpr int MAX_UNITS = 1 << 20;
constexpr size_t SOURCE_CONFIG_BYTES = 384;

typedef struct measure measure;
typedef struct model model;

/* What all sources have. Each embeds it as its first member. Constant once open. */
struct source {
    const source_type *type;
    void *pooled;       /* set by the experiment, to find the source again */
    hebb_source facts;  /* `samples` stays 0 here; each series has a copy with its own */
    const char *values; /* "continuous" or "binary": tasks that are never compared */
    const measure *const *measures; /* those on offer, up to a null */
    uint64_t epochs;                /* if facts.rows is not 0; 0 for "auto" */
    bool fixed_rows;                /* trials differ only in the order of the rows */
    bool fixed_order;               /* and not even in that */
    bool zero_diagonal;   /* weights are read, measured and saved without their diagonal */
    double baseline;      /* lead error of zero weights or of the mean target, or NAN */
    size_t details;       /* numbers that a measure adds at the last checkpoint */
    size_t columns, rows; /* if an input is a picture, its shape; else 0 */
    uint64_t fingerprint; /* of the data read from files */
    const char *advice;   /* null, or what to change if a rule with a rate learns slowly */
};

/* A request for samples `first` to `first + count - 1` of a trial. They start chunk number `chunk`,
 * and stay inside it. Asking for fewer must give the same first samples. */
typedef struct {
    stream from;
    uint64_t chunk, first;
    size_t count;
    double *inputs;  /* count rows of facts.inputs */
    double *targets; /* count rows of facts.outputs; null if nothing needs them */
    void *scratch;   /* of the size that the source's `scratch_bytes` gives */
} draw_request;

/* What outlives one source: a sweep opens many, and should read each file once. */
typedef struct {
    notes *notes;
    void *cache; /* starts null, and belongs to the source type */
} source_context;

struct source_type {
    const section *sections[3]; /* up to a null; the first selects this source */
    const char *default_rules;

    /* Copies the settings that have an effect, and how the rule wants values coded, into `config`:
     * SOURCE_CONFIG_BYTES of zeros, filled member by member. Equal bytes share one source. Quick,
     * since it runs for every series; it refuses what it can without reading files. */
    bool (*configure)(settings_view *view, const hebb_traits *traits, void *config,
                      hebb_error *error);

    /* Checks the memory first. `config` outlives the source. Never runs beside another `open`. */
    source *(*open)(const void *config, source_context *context, hebb_error *error);
    void (*close)(source *self);
    void (*free_cache)(void *cache); /* optional */

    /* Runs on many threads at once. */
    void (*draw)(const source *self, const draw_request *request);
    size_t (*scratch_bytes)(const source *self); /* optional */

    /* Optional: fills the mean of x x', inputs by inputs. False if memory ran out. */
    bool (*second_moments)(const source *self, double *moments);

    /* Optional: adds what a saved model needs besides its weights. The model only borrows it. */
    void (*describe)(const source *self, model *into);
};

extern const source_type grid_source, gaussian_source, data_source, patterns_source;

/* Up to a null. The first is the default. */
extern const source_type *const source_types[];

/* Samples in a chunk: a power of two up to HEBB_MAX_BATCH, and less for very wide sources. */
size_t source_chunk(const source *self);
size_t source_scratch_bytes(const source *self);

/* Draws any number of samples from the start of a chunk, in parallel. False if memory ran out. */
bool source_draw(const source *self, stream from, uint64_t first, size_t count, double *inputs,
                 double *targets);

#endif
